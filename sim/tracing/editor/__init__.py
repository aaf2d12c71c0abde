"""A map in the course of being traced: its state, the changes that a user makes, and its files."""
