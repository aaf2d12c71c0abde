"""The planner's inner loops, compiled. They see only the records of `layout`, and apply no rule exactly.

They use no function but arithmetic, so that a plan is the same on every machine.
"""
