"""Spreadsheets, as people save them. Each reader adds its faults to the report that it is given."""

from sim.formats.sheets.effects import Effect
from sim.formats.sheets.results import read_results_table
from sim.formats.sheets.terrain import ChartRow, Footnote, TerrainChart, read_terrain_chart
from sim.formats.sheets.units import read_units

__all__ = [
    "ChartRow",
    "Effect",
    "Footnote",
    "TerrainChart",
    "read_results_table",
    "read_terrain_chart",
    "read_units",
]
