"""Makes the workbooks beside this file: `python make.py`, with LibreOffice installed.

Each row of the first sheet has a value under a number format. `shown.csv` is what LibreOffice shows for it.
"""

import datetime
import subprocess
import tempfile
from pathlib import Path

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment

CSV_AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true"
SAYS_MORE = [
    (1, "+0;-0;0"), (1, r"\+General"), (-2, '"R"0;"L"0'), (2, '"x"0'), (0.5, '"x"0.0'), (7, "000"),
    (7, '"U"000'), (101, r"00\-00"), (101, '00"."00'), (2.1, "00.00"), (2.1, "0.00"), (3, '0":1"'),
    (0.5, "0%"), (2, '0" MP"'), (0, '0;-0;"P"'), (0, '0;-0;"-"'), (0.6, "0"), (-2, "0;[Red]0"),
    (99, '[>=99]"all";0'), ("1", '"+"@'),
]  # fmt: skip
SAYS_NO_MORE = [
    (2, "0.00"), (0.375, "0.00"), (1500, "#,##0"), (0.5, "# ?/?"), (-2, "0;(0)"), (-1, "+0;-0;0"),
    (0, "0;-0;;@"), (12000, "0.00E+00"), (3, '[>=99]"all";0'), (4, "_(* #,##0_)"), (5, "[Blue]General"),
]  # fmt: skip


def book():
    made = openpyxl.Workbook()
    for row, (value, code) in enumerate(SAYS_MORE + SAYS_NO_MORE, 1):
        made.active.cell(row, 1, value).number_format = code
    other = made.create_sheet("Other")
    other.append(["sum", "=1+2", "=1/0", '=""', True])
    other.append(["when", datetime.date(2026, 1, 3), datetime.time(3, 1)])
    other.append(["raised", CellRichText("2", TextBlock(InlineFont(vertAlign="superscript"), "1"))])
    other.append(["merged", "two  words", None, 1, 1])
    other.append([None, None, None, 1, 1])
    other.merge_cells("B4:C5")
    other["A1"].comment = Comment("no part of the cell", "")
    made.create_sheet("Hidden").append(["unseen"])
    made["Hidden"].sheet_state = "hidden"
    return made


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        book().save(source := Path(folder, "shown.xlsx"))
        for kind in ("xlsx", "xls", "ods", CSV_AS_SHOWN):
            command = ["soffice", "--headless", "--convert-to", kind, "--outdir", Path(__file__).parent]
            subprocess.run([*command, source], check=True)
