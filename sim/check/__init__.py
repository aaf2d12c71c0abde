"""Checking a map, a ruleset or a scenario, and the JSON Schemas that let editors do part of it."""
