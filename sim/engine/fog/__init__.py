"""What each side knows."""
