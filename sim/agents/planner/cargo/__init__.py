"""Units that carry others, such as trucks and ships. A game of conquest has its own, in `duel`."""
