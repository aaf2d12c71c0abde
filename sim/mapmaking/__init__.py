"""Maps made from geography and from a seed."""
