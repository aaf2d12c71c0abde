"""A batch as one HTML page that needs no other file."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sim.core.atomic import write_atomically
from sim.core.extras import require_extra
from sim.core.words import counted
from sim.draw import Scene, svg_text
from sim.study import tables
from sim.study.batch import Batch
from sim.study.fairness import finding
from sim.study.tallies import Tally

_MOST_OBJECTIVES = 100
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #26221a; }
body { max-width: 1100px; margin: 2em auto; padding: 0 1em; }
h1 { margin-bottom: 0; } h2 { margin-top: 1.8em; font-size: 1.2em; } h1, h2, p { overflow-wrap: anywhere; }
.note, figcaption { color: #5f5646; } .lead { font-size: 1.15em; }
.trouble { background: #fdeee6; border-left: 4px solid #b3261e; padding: .4em .8em; }
.scroll { overflow-x: auto; } table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: .25em 1.4em .25em 0; border-bottom: 1px solid #e2dccb; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(440px, 100%), 1fr)); gap: 1em; }
figure { margin: 0 0 1em; } figcaption { font-weight: 600; } img { max-width: 100%; }
.plots img { width: 100%; }
"""
_METHODS = (
    "Rates have Wilson intervals and means have Student's. A variant is played on the same seeds as the "
    "scenario as written, and compared with it game by game. The intervals cover the luck of the dice and "
    "of the agents' choices; other players may find another balance."
)


def require_plots() -> None:
    require_extra("plots", "--html", "matplotlib")


def write_report(batch: Batch, path: Path) -> None:
    page = f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<link rel="icon" href="data:,">
<title>{escape(batch.scenario)}: balance study</title>
<style>{_STYLE}</style></head>
<body>
{chr(10).join(_sections(batch))}
</body></html>
"""
    write_atomically(path, page.encode(errors="backslashreplace"))


def _sections(batch: Batch) -> Iterator[str]:
    outcome, tally = batch.findings[0].outcome, batch.findings[0].tally
    yield f"<h1>{escape(batch.scenario)}</h1>"
    yield _paragraph(finding(batch), "lead")
    yield _paragraph(f"A balance study of {tables.batch_heading(batch)}. {tables.INTERVALS}", "note")
    yield from (_paragraph(line, "trouble") for line in tables.batch_troubles(batch))
    yield _table(tables.sides_table(batch))
    yield _paragraph(tables.course(outcome))
    if tally.played:
        yield _plots(batch)
    yield from map(_table, tables.variant_tables(batch))
    if outcome.objectives:
        yield _table(tables.objectives_table(outcome, _MOST_OBJECTIVES))
    if tally.played:
        yield "<h2>On the map</h2>"
        yield from (f"<figure>{_image(svg_text(scene), scene.title)}</figure>" for scene in _maps(tally))
    if batch.faults:
        yield _table(tables.faults_table(batch.faults))
    yield "<h2>Method</h2>"
    yield _paragraph(_METHODS, "note")


def _paragraph(text: str, kind: str = "plain") -> str:
    return f'<p class="{kind}">{escape(text)}</p>'


def _table(table: tables.Table) -> str:
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in table.headings)
    rows = ("".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in table.rows)
    body = "".join(f"<tr>{cells}</tr>" for cells in rows)
    return f'<h2>{escape(table.title)}</h2><div class="scroll"><table><tr>{head}</tr>{body}</table></div>'


def _plots(batch: Batch) -> str:
    require_plots()
    from sim.study.plots import plots

    figures = (
        f"<figure><figcaption>{escape(caption)}</figcaption>{_image(svg, caption)}</figure>"
        for caption, svg in plots(batch)
    )
    return f'<div class="plots">{"".join(figures)}</div>'


def _image(svg: str, description: str) -> str:
    """As an image, a picture keeps its ids to itself and can be saved from the page."""
    data = b64encode(svg.encode(errors="backslashreplace")).decode()
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">'


def _maps(tally: Tally) -> Iterator[Scene]:
    board = tally.opening.scenario.board
    battles = np.full(board.grid.shape, np.nan)
    for hex, count in tally.battles.items():
        battles[board.index(hex)] = count / tally.played
    caption = "Battles a game" if tally.battles else "There were none"
    yield replace(_scene(tally, "Where battles are fought", battles, caption), focus=sorted(tally.battles))
    for side, games in zip(tally.sides, tally.control, strict=True):
        held = np.where(games > 0, 100 * games / tally.played, np.nan)
        yield _scene(tally, f"What {side} controls at the end", held, "Percentage of games")


def _scene(tally: Tally, title: str, heat: NDArray[np.float64], caption: str) -> Scene:
    scenario = tally.opening.scenario
    return Scene(
        scenario.board,
        title=title,
        subtitle=f"{counted(tally.played, 'game')}, as written",
        objectives={tally.opening.label(cell): "" for cell in scenario.victory.objectives},
        heat=(heat, caption),
        looks=scenario.rules.data.looks,
    )
