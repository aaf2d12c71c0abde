"""The characters that XML has no way to hold."""

import re

from sim.core.errors import InputError

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def require_xml_text(document: str, path: object) -> None:
    """Refuse to write a file that no XML reader would open."""
    if found := _FORBIDDEN.search(document):
        around = document[max(found.start() - 20, 0) : found.end() + 20]
        raise InputError.of(f"XML cannot hold the character {found[0]!r}, in {around!r}", path)
