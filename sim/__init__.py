"""Movement, supply and combat on hex maps, for board wargames."""
