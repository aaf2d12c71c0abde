"""Computer players, and playing a game to its end."""
