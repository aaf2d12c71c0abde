"""Errors, reasons and small helpers that every other package uses."""
