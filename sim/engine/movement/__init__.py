"""Where units can go, at what cost, and why."""
