"""The validated, immutable set-up of a game."""
