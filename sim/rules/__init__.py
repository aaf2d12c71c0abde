"""The ruleset schema, its evaluator, and compiling its rows to arrays."""
