"""What play changes: the columns, the read-only position, and the state that the procedures write."""
