"""Who is in supply, by what line, and what would cut it."""
