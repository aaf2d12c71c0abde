"""What is left of a faulty document, so that one fault need not hide the others."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic

from pydantic import ValidationError

from sim.core.origins import Origins
from sim.core.report import Place, Report
from sim.core.schema import RecordType, place_in

_MOST_ROUNDS = 40


@dataclass(frozen=True)
class Salvage(Generic[RecordType]):
    """`report` gives places as they were. `words` are the keys and texts that were `dropped`."""

    data: RecordType
    report: Report
    dropped: list[Place]
    words: set[str]


def salvage(model: type[RecordType], document: Any, report: Report) -> Salvage[RecordType] | None:
    """The document without its faulty parts; None if it cannot do without one. Reports nothing."""
    document, origins = copy.deepcopy(document), Origins()
    origins.record(document, report)
    dropped: list[Place] = []
    words: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        try:
            return Salvage(
                model.model_validate(document), origins.report_on(document, report), dropped, words
            )
        except ValidationError as error:
            places = {place_in(document, fault["loc"]) for fault in error.errors(include_url=False)}
        if () in places:
            return None
        for place in sorted(places, reverse=True):  # from the end, so that list positions hold
            holder = document
            for key in place[:-1]:
                holder = holder[key]
            words.update(_words([place[-1], holder.pop(place[-1])]))
            dropped.append(place)
    return None


def _words(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _words([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from _words(item)
