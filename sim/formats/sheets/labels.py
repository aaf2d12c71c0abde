"""Cells read as hex labels, which spreadsheets take for numbers."""

import re
from collections.abc import Iterable

from sim.board.board import Board
from sim.formats.sheets.cells import AS_TEXT, CellError, Value, text_of
from sim.formats.sheets.numbers import day_and_month, plain_signs
from sim.formats.sheets.sheet import Sheet

_MOST_ZEROS = 9


def label_of(value: Value, board: Board) -> str:
    """The board's own label for a label or a place name, with any lost zeros put back."""
    text = text_of(value)
    position = board.find(text)
    label = board.label(*position) if position else None
    if label == text and isinstance(value, str):
        return text
    repaired = _repairs(text, board)
    if len(repaired) > 1:
        raise CellError(f"the number {text} could be hex {' or '.join(repaired)}; {AS_TEXT}")
    if found := (repaired[0] if repaired else label):
        return found
    if day_and_month(text):
        raise CellError(f"the spreadsheet turned this label into the date {text}; {AS_TEXT}")
    padded = text.zfill(len(board.label(0, 0))) if text.isdigit() and not board.labels.separator else text
    raise CellError(board.why_unknown(padded))


def labels_of(value: Value, board: Board) -> list[str]:
    """One hex, or several parted by commas, semicolons or spaces."""
    try:
        return [label_of(value, board)]
    except CellError:
        text = text_of(value)
        parts = [part.strip() for part in re.split("[,;]" if re.search("[,;]", text) else " ", text)]
        if len(parts) == 1 or not re.search(r"[\d,;]", text) or len(_repairs(text, board)) > 1:
            raise
    return [label_of(part, board) for part in parts if part]


def check_lost_zeros(sheet: Sheet, columns: Iterable[int], board: Board) -> None:
    """A CSV file's 2.1 may have been 2.10, unless some other label in it has kept its last zero."""
    if board.labels.separator not in (".", ","):
        return
    cells = [sheet.cell(row, column) for column in columns for row in sheet.rows]
    if any(re.search(r"[.,]\d*0$", str(cell.value)) for cell in cells):
        return
    for cell in cells:
        text = str(cell.value)
        if isinstance(cell.value, str) and _is_label(text, board) and _is_label(f"{text}0", board):
            cause = f"{text} is read as written, but a spreadsheet saves hex {text}0 that way too"
            cell.here().warn(f"{cause}; if one saved this file, check such labels, and {AS_TEXT}")
            return


def _repairs(text: str, board: Board) -> list[str]:
    return sorted({spelling for spelling in _spellings(text, board) if _is_label(spelling, board)})


def _is_label(text: str, board: Board) -> bool:
    position = board.find(text)
    return position is not None and board.label(*position) == text


def _spellings(text: str, board: Board) -> list[str]:
    """The labels that a spreadsheet would show as this number."""
    point = board.labels.separator
    if point in (".", ",") and (decimal := re.fullmatch(r"(\d+)(?:[.,](\d+))?", text)):
        whole, part = decimal[1].lstrip("0"), (decimal[2] or "").rstrip("0")
        zeros = ["0" * count for count in range(_MOST_ZEROS)]
        return [f"{before}{whole}{point}{part}{after}" for before in zeros for after in zeros]
    if re.fullmatch(r"[1-9]\d{0,2}([., ]\d{3})+", text):
        text = re.sub(r"\D", "", text)
    number = re.fullmatch(r"(\d+)(?:[.,]0+)?", text)
    if number is None:
        return []
    longest = max(
        len(board.label(*corner)) for corner in ((0, 0), (board.grid.rows - 1, board.grid.columns - 1))
    )
    return [plain_signs(number[1]).zfill(length) for length in range(len(number[1]), longest + 1)]
