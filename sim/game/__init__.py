"""State, actions, phases, events and each side's view."""
