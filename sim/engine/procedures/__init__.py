"""The only code that changes a state. Each procedure checks a whole order before it carries any out."""
