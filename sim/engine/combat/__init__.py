"""Strengths, results tables, duels and their exact distributions."""
