"""The planner where units duel while moving: taking holdings, exploring, building and ferrying."""
