"""Invented place names."""

from sim.mapmaking.generator.noise import Chance

_OPENINGS = (
    "Al Am Ar Bal Bel Bren Cal Cor Dal Dor Dun El Esk Fal Fen Gal Gren Hal Hol Is Jor Kar Kel Lan "
    "Lor Mal Mer Nar Nor Ol Os Pel Quen Ran Ros Sal Sel Tal Tor Ul Val Ver Wen Yar Zel"
)
_MIDDLES = "a e i o an en in ar er or el is"
_ENDINGS = "bek by da dal den dor ford gard holm la mar mere mont na ra ros sa stad ta ton va vik wen"
_SHORT_SHARE = 0.6


def invent_names(chance: Chance, count: int) -> list[str]:
    """`count` different names, of the 13,000 or so that there are."""
    openings, middles, endings = _OPENINGS.split(), _MIDDLES.split(), _ENDINGS.split()
    names: dict[str, None] = {}
    draws = 0
    while len(names) < count:
        opening, length, middle, ending = chance.uniform(f"name {draws}", 4).tolist()
        inner = "" if length < _SHORT_SHARE else _pick(middles, middle)
        names[_pick(openings, opening) + inner + _pick(endings, ending)] = None
        draws += 1
    return list(names)


def _pick(syllables: list[str], draw: float) -> str:
    return syllables[int(draw * len(syllables))]
