"""Collects figures, and prints them as Markdown tables with geometric means over the clips."""

import math
from collections import defaultdict
from statistics import geometric_mean
from typing import NamedTuple

# None stands for a figure that could not be measured, such as that of a peer which is not installed.
Figures = dict[str, float | None]


class Row(NamedTuple):
    clip: str
    case: str
    figures: Figures


def ratio(numerator: float | None, denominator: float | None) -> float | None:
    return numerator / denominator if numerator is not None and denominator else None


def number(value: float | None) -> str:
    """Returns at least three significant digits, and no exponent."""
    if not value:
        return "" if value is None else "0"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}"


def means(rows: list[Row]) -> list[Row]:
    """Returns a row for each case that several clips have. It has the figures that all of them have."""
    cases: dict[str, list[Figures]] = defaultdict(list)
    for row in rows:
        cases[row.case].append(row.figures)

    def mean(clips: list[Figures], column: str) -> float | None:
        values = [value for figures in clips if (value := figures.get(column))]
        return geometric_mean(values) if len(values) == len(clips) else None

    return [
        Row("**mean**", case, {column: mean(clips, column) for column in clips[0]})
        for case, clips in cases.items()
        if len(clips) > 1
    ]


class Report:
    def __init__(self) -> None:
        self.tables: dict[str, list[Row]] = defaultdict(list)

    def add(self, title: str, clip: str, case: str, figures: Figures) -> None:
        self.tables[title].append(Row(clip, case, figures))

    def markdown(self) -> str:
        lines = []
        for title, rows in self.tables.items():
            columns = list(dict.fromkeys(name for row in rows for name, x in row.figures.items() if x is not None))
            lines += [f"### {title}", "", f"| Clip | | {' | '.join(columns)} |", "|---|---|" + "--:|" * len(columns)]
            for row in rows + means(rows):
                cells = [row.clip, row.case, *(number(row.figures.get(column)) for column in columns)]
                lines.append(f"| {' | '.join(cells)} |")
            lines.append("")
        return "".join(line + "\n" for line in lines)
