"""Why an answer is what it is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reason:
    """A chart row (`rule`), what it did here (`effect`) and where the rule comes from (`source`)."""

    rule: str
    effect: str
    source: str
    id: str = ""

    def __str__(self) -> str:
        return f"{self.rule}: {self.effect}"
