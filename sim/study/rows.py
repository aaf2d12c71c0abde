"""One game's result, and how it is written as a line of CSV or JSON."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, BinaryIO, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt

from sim.study.plan import Kind, Plan

Number = int | float
_HOLDERS = "nabcd"  # nobody, then the sides in order of play
_RUN = re.compile(f"([{_HOLDERS}])([0-9]+)")
_RISKY_IN_A_CELL = re.compile(r"\s*[=+\-@＝＋－＠']|[\t\r\n]")


class Row(BaseModel):
    """Of a game that could not be played to a result, only `error` and what the plan says are known."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: Literal[1] = 1
    study: str
    game: PositiveInt
    variant: str = ""
    scenario: str = ""
    agents: dict[str, str] = Field(default_factory=dict)
    seed: int
    winner: str | None = None
    turns: NonNegativeInt = 0
    decisions: NonNegativeInt = 0
    digest: str = ""
    score: dict[str, Number] = Field(default_factory=dict)
    losses: dict[str, Number] = Field(default_factory=dict)
    forfeit: str | None = None
    reason: str | None = None
    error: str | None = None
    fell: dict[str, PositiveInt] = Field(default_factory=dict)
    battles: dict[str, PositiveInt] = Field(default_factory=dict)
    control: str = Field("", pattern=f"^({_RUN.pattern})*$")
    taken: dict[str, dict[str, PositiveInt]] = Field(default_factory=dict)
    unit_turns: dict[str, NonNegativeInt] = Field(default_factory=dict)
    supplied: dict[str, NonNegativeInt] = Field(default_factory=dict)
    choices: dict[str, NonNegativeInt] = Field(default_factory=dict)
    seconds: dict[str, float] = Field(default_factory=dict)

    @classmethod
    def of(cls, plan: Plan, game: int, **results: Any) -> "Row":
        job = plan.job(game)
        name = {"variant" if plan.kind == "batch" else "scenario": job.fixture.name}
        return cls(study=plan.fingerprint, game=game, agents=job.agents, seed=job.seed, **name, **results)


_LEFT_OUT: dict[Kind, set[str]] = {
    "batch": {"scenario", "taken", "unit_turns", "supplied", "choices", "seconds"},
    "tournament": {"variant", "fell", "battles", "control"},
}
_BY_SIDE = ("agents", "score", "losses", "unit_turns", "supplied", "choices", "seconds")
_TABLES = ("fell", "battles", "taken")


def number(exact: Fraction | int) -> Number:
    """A spreadsheet would take 7/3 for a date."""
    return int(exact) if exact.denominator == 1 else float(exact)


def control_text(control: NDArray[np.int8]) -> str:
    """Row after row, each run of hexes as its holder's letter and its length."""
    flat = control.ravel()
    starts = np.flatnonzero(np.diff(flat, prepend=-2))
    runs = zip(flat[starts].tolist(), np.diff(starts, append=flat.size).tolist(), strict=True)
    return "".join([f"{_HOLDERS[side + 1]}{length}" for side, length in runs])


def control_runs(text: str) -> tuple[list[int], list[int]]:
    """The sides, and the lengths of their runs."""
    runs = _RUN.findall(text)
    return [_HOLDERS.index(letter) - 1 for letter, _ in runs], [int(length) for _, length in runs]


class JsonLines:
    """`opening` is how every row of the study begins."""

    header = b""

    def __init__(self, plan: Plan) -> None:
        self._left_out = _LEFT_OUT[plan.kind]
        self.opening = f'{{"format":1,"study":"{plan.fingerprint}",'.encode()

    def encode(self, row: Row) -> bytes:
        return json.dumps(row.model_dump(exclude=self._left_out), separators=(",", ":")).encode() + b"\n"

    def decode(self, record: bytes) -> Row:
        return Row.model_validate(json.loads(record))

    def read(self, file: BinaryIO) -> bytes:
        return file.readline()

    def is_whole(self, record: bytes) -> bool:
        return record.endswith(b"\n")


class Csv:
    """A table by side is spread over columns, as is `fell` if `objectives` lists its keys."""

    def __init__(self, plan: Plan, objectives: Sequence[str] | None = None) -> None:
        sides = list(dict.fromkeys(side for fixture in plan.fixtures for side in fixture.seatings[0]))
        spread: dict[str, Sequence[str | None] | None] = {
            **dict.fromkeys(_BY_SIDE, sides),
            "fell": objectives,
        }
        self._columns: list[tuple[str, str | None]] = [
            (field, key)
            for field in Row.model_fields
            if field not in _LEFT_OUT[plan.kind]
            for key in spread.get(field) or [None]
        ]
        self.header = _csv_line([field if key is None else f"{field}.{key}" for field, key in self._columns])
        self.opening = f"1,{plan.fingerprint},".encode()

    def encode(self, row: Row) -> bytes:
        fields = row.model_dump()
        return _csv_line(
            [_cell(fields[field] if key is None else fields[field].get(key)) for field, key in self._columns]
        )

    def decode(self, record: bytes) -> Row:
        csv.field_size_limit(max(csv.field_size_limit(), len(record)))
        try:
            cells = next(csv.reader(io.StringIO(record.decode(), newline="")))
        except csv.Error as error:
            raise ValueError(error) from error
        fields: dict[str, Any] = {}
        for (field, key), cell in zip(self._columns, cells, strict=True):
            if cell and key is not None:
                fields.setdefault(field, {})[key] = cell.removeprefix("'")
            elif cell:
                is_json = field in (*_TABLES, "format")
                fields[field] = json.loads(cell) if is_json else cell.removeprefix("'")
        return Row.model_validate(fields)

    def read(self, file: BinaryIO) -> bytes:
        return b"".join(_lines_of_a_record(file))

    def is_whole(self, record: bytes) -> bool:
        return record.endswith(b"\n") and record.count(b'"') % 2 == 0


def _lines_of_a_record(file: BinaryIO) -> Iterator[bytes]:
    quotes = 0
    while line := file.readline():
        yield line
        quotes += line.count(b'"')
        if quotes % 2 == 0:
            return


def _cell(value: object) -> object:
    if isinstance(value, Mapping):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _RISKY_IN_A_CELL.match(value) else value


def _csv_line(cells: Sequence[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().encode(errors="backslashreplace")
