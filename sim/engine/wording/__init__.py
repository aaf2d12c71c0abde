"""Refusals in words. Nothing here decides what is legal."""
