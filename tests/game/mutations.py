"""Small random damage to plain data."""

from copy import deepcopy

STRAYS = [
    None,
    True,
    -1,
    0,
    2,
    10**30,
    1.5,
    float("nan"),
    "",
    "x",
    "0101",
    "red",
    "1/0",
    [],
    [[]],
    ["x"],
    {},
    {"x": 1},
]


def _slots(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _slots(value[key])


def mutated(document, dice):
    """A copy with one value replaced, removed or renamed."""
    document = deepcopy(document)
    holder, key = dice.choice(list(_slots(document)))
    how = dice.random()
    if how < 0.7:
        holder[key] = deepcopy(dice.choice(STRAYS))
    elif how < 0.85 or isinstance(holder, list):
        del holder[key]
    else:
        holder[f"{key}x"] = holder.pop(key)
    return document
