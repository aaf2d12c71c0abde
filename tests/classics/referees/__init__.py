"""Slow, obvious referees for the two classic games. They share no code with the simulator."""
