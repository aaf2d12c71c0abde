"""Many games at once: balance studies, tournaments and the movement suite."""
