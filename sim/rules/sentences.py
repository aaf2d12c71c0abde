"""Clauses joined by "and" and "or", said as a person would say them, without brackets."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

UNIT, HEX, STEP, IT = "the unit", "the hex", "the step", "it"
_SAID_OF = {UNIT: (UNIT, STEP, IT), HEX: (HEX, IT)}
_PLURAL = {"is": "are", "has": "have", "does": "do"}


class Clause(NamedTuple):
    """`IT` stands for a unit or a hex, whichever is being spoken of.

    Before a noun the clause can be said as its `adjective`, or it can be the `noun`.
    """

    subject: str
    rest: str
    adjective: str = ""
    noun: str = ""


class Joined(NamedTuple):
    joint: str
    parts: "tuple[Statement, ...]"


Statement = Clause | Joined
ALWAYS, NEVER = Joined("and", ()), Joined("or", ())


def joined(joint: str, statements: Iterable[Statement]) -> Statement:
    """What every alternative shares is said once, before them."""
    parts = tuple(dict.fromkeys(part for each in statements for part in _parts(each, joint)))
    if (settled := NEVER if joint == "and" else ALWAYS) in parts:
        return settled
    if len(parts) == 1:
        return parts[0]
    groups = [_parts(part, "and") for part in parts] if joint == "or" else []
    if groups and (shared := [each for each in groups[0] if all(each in group for group in groups)]):
        rests = (joined("and", (each for each in group if each not in shared)) for group in groups)
        return joined("and", [*shared, joined("or", rests)])
    return Joined(joint, tuple(sorted(parts, key=_is_long)) if joint == "and" else parts)


def said(statement: Statement) -> str:
    if statement in (ALWAYS, NEVER):
        return "always" if statement == ALWAYS else "never"
    return _said(statement, 0, None, False)


def said_of(someone: str, statement: Statement) -> str:
    """As in "every attacker is armor", where the statement has "the unit"."""
    if statement == ALWAYS:
        return f"{someone} will do"
    if _is_about(statement, UNIT):
        return f"{someone} {_said(statement, 1, UNIT, False)}"
    return f"for {someone}, {said(statement)}"


def described(subject: str, statement: Statement, many: bool, kind: str = "", beside: str = "") -> str:
    """The units or hexes of which it holds, with no article: "enemy hq unit that is engaged"."""
    parts = list(_parts(statement, "and"))
    own = [part for part in parts if isinstance(part, Clause) and part.subject == subject]
    adjective = next((clause for clause in own if clause.adjective), None)
    named = next((clause for clause in own if clause.noun), None)
    head, _, tail = (named.noun if named else subject.removeprefix("the ")).partition("|")
    head += ("es" if head.endswith("x") else "s") * many
    thing = " ".join(filter(None, (kind, adjective and adjective.adjective, head + tail, beside)))
    rest = joined("and", (part for part in parts if part not in (adjective, named)))
    if rest == ALWAYS:
        return thing
    if _is_about(rest, subject):
        return f"{thing} that {_said(rest, 1, subject, many)}"
    return f"{thing} for which {_said(rest, 1, None, False)}"


def _parts(statement: Statement, joint: str) -> tuple[Statement, ...]:
    return statement.parts if isinstance(statement, Joined) and statement.joint == joint else (statement,)


def _clauses(statement: Statement) -> Iterator[Clause]:
    if isinstance(statement, Clause):
        yield statement
    else:
        for part in statement.parts:
            yield from _clauses(part)


def _is_about(statement: Statement, subject: str) -> bool:
    return statement != NEVER and all(clause.subject in _SAID_OF[subject] for clause in _clauses(statement))


def _is_long(statement: Statement) -> bool:
    """Whether what follows it needs a comma, so as not to seem a part of it."""
    return isinstance(statement, Joined) or any(
        word in statement.rest for word in (" that ", " which", " and ")
    )


def _said(statement: Statement, depth: int, known: str | None, many: bool) -> str:
    """`known` is the subject that has been named already, for all of it."""
    if isinstance(statement, Clause):
        verb, space, rest = statement.rest.partition(" ")
        if many:
            verb = _PLURAL.get(verb, verb.removesuffix("es" if verb.endswith(("sses", "oes")) else "s"))
        return f"{'' if known else statement.subject} {verb}{space}{rest}".strip()
    if not statement.parts:
        return "nothing holds"
    texts, before = [], ""
    for part in statement.parts:
        subject = part.subject if isinstance(part, Clause) else ""
        is_same = bool(before) and subject in (before, *(_SAID_OF[UNIT] if before == UNIT else ()))
        texts.append(_said(part, depth + 1, known or (before if is_same else None), many))
        before = "" if _is_long(part) else before if is_same else subject
    is_long = any(map(_is_long, statement.parts))
    if statement.joint == "and":
        return (", and " if is_long and depth < 2 else " and ").join(texts)
    if not depth:
        return ("; or " if is_long else ", or ").join(texts)
    text = "either " + (", or else " if is_long else ", or " if " or " in " ".join(texts) else " or ").join(
        texts
    )
    return f"({text})" if depth > 2 else text
