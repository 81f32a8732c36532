"""Figures, tables and charts."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np


class Time(NamedTuple):
    """In milliseconds: the median, and the 10th and 90th percentiles."""

    median: float
    low: float
    high: float

    @staticmethod
    def of(times: Sequence[float]) -> "Time":
        return Time(*map(float, np.percentile(times, [50, 10, 90])))

    def __str__(self) -> str:
        return "{} ({}–{})".format(*(f"{ms:#.3g}" if ms < 99.5 else f"{ms:.0f}" for ms in self))


def ratio(a: Time, b: Time) -> str:
    return f"{a.median / b.median:.2f}"


def print_table(title: str, rows: Sequence[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def draw_chart(path: Path, title: str, gains: dict[str, float]) -> None:
    """A bar for each peer's time over pixweld's."""
    import matplotlib
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 0.9 + 0.26 * len(gains)), layout="constrained")
    axes = figure.subplots()
    colors = ["#2a7ab0" if gain >= 1 else "#d1603d" for gain in gains.values()]
    bars = axes.barh(list(gains), [gain - 1 for gain in gains.values()], left=1, color=colors)
    axes.bar_label(bars, [f"{gain:.2f}×" for gain in gains.values()], padding=3)
    axes.set_xscale("log")
    axes.set(xticks=[], xlim=(min(1, *gains.values()) / 1.6, max(1, *gains.values()) * 1.6))
    axes.minorticks_off()
    axes.invert_yaxis()
    axes.axvline(1, color="#444444", linewidth=0.8)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    figure.suptitle(title, fontsize=10)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "pixweld"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
