"""Units that carry others, such as trucks and ships, in games with a results table."""
