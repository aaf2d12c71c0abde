"""Making sheets, and reading them with faults raised."""

import io
import zipfile

import openpyxl

from sim.core.report import Report


def workbook(rows, *merged, **other_sheets):
    book = openpyxl.Workbook()
    for sheet, content in [
        (book.active, rows),
        *((book.create_sheet(n), r) for n, r in other_sheets.items()),
    ]:
        for row in content:
            sheet.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def edited(data, part, edit):
    """A workbook with `edit` applied to the bytes of the parts whose names hold `part`."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, edit(old.read(name)) if part in name else old.read(name))
    return result.getvalue()


def read(reader, folder, content, *arguments, sheet="", **keywords):
    name = "sheet.xlsx" if content[:2] == b"PK" else "sheet.csv"
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    report = Report()
    result = reader(folder / (name + sheet), report, *arguments, **keywords)
    report.raise_errors()
    return result
