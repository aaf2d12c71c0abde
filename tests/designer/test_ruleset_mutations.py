"""A damaged ruleset plays or raises InputError; nothing else may escape."""

import copy
import random
import shutil
import tomllib

import pytest

import sim
from sim.check.checking import check_file
from sim.formats.toml import toml_text
from tests.designer.games import EXAMPLE
from tests.formats.test_reader_mutations import VALUES, mutated, places

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

ROUNDS = 20
WORDS = [*"move woods river horse all P x0 0 +9 L9 -3 1/7".split(), 0, 1, 3, 100, 10**6, True, False]  # noqa: SIM905


def with_other_value(text, dice):
    """One value is dropped, replaced, or copied from elsewhere in the file."""
    document = tomllib.loads(text)
    everywhere = list(places(document))[1:]

    def pick():
        holder = document
        *outer, key = dice.choice(everywhere)
        for step in outer:
            holder = holder[step]
        return holder, key

    holder, key = pick()
    others = [other[other_key] for other, other_key in (pick() for _ in range(8))]
    alike = [value for value in (*others, *WORDS) if type(value) is type(holder[key])] or [None]
    value = copy.deepcopy(dice.choice(dice.choice([VALUES, [None], alike, alike])))
    if value is None:
        del holder[key]
    else:
        holder[key] = value
    return toml_text(document).encode()


def with_other_cell(text, dice):
    rows = [line.split(",") for line in text.splitlines()]
    row = dice.choice(rows)
    row[dice.randrange(len(row))] = str(dice.choice([*WORDS, *dice.choice(rows)]))
    return "\n".join(map(",".join, rows)).encode()


def attempt(folder, name, seed):
    """Whether the damaged example loaded."""
    dice, text = random.Random(seed), (EXAMPLE / name).read_text(encoding="utf-8")
    change = with_other_value if name.endswith(".toml") else with_other_cell
    (folder / name).write_bytes(change(text, dice) if seed % 3 else mutated(text.encode(), dice))
    errors = check_file(folder / "eschau.toml").errors if seed % 5 == 0 else None
    try:
        game = sim.load(folder / "eschau.toml", seed)
        for _ in range(40):
            if not game.over:
                game.apply(dice.choice(game.legal_actions()))
    except sim.InputError:
        assert errors != []
        return False
    return True


@pytest.mark.parametrize("name", ["rules.toml", "terrain.csv", "results.csv"])
def test_damaged_rules(tmp_path, name):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    assert 0 < sum(attempt(tmp_path, name, seed) for seed in range(ROUNDS)) < ROUNDS
