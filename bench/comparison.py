"""pixweld beside its peers, as a table and a chart."""

import importlib.util
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from figures import Time, draw_chart, print_table, ratio
from peers import Timed
from workloads import WORKLOADS

# The others are compilers, or made for another purpose.
LIBRARIES = ("NPP", "CV-CUDA", "OpenCV", "libvips")


class Row(NamedTuple):
    workload: str
    ours: Time
    peer: str
    version: str
    theirs: Timed

    @property
    def gain(self) -> float:
        return self.theirs.time.median / self.ours.median


def fastest(rows: list[Row]) -> dict[str, Row]:
    """The peer to beat, for each workload."""
    return {
        name: min(offered, key=lambda row: row.gain)
        for name in WORKLOADS
        if (offered := [row for row in rows if row.workload == name])
    }


class Comparison:
    def __init__(self, packages: dict[str, str]) -> None:
        self.peers = [peer for peer, name in packages.items() if importlib.util.find_spec(name)]
        self.absent = [peer for peer in packages if peer not in self.peers]
        self.rows: list[Row] = []

    def add(self, workload: str, ours: Time, peer: str, version: str, theirs: Timed) -> None:
        self.rows.append(Row(workload, ours, peer, version, theirs))

    def show(self, title: str, chart: Path) -> None:
        table: list[list[object]] = [
            ["Workload", "Peer", "Its best form", "Time", "÷ pixweld", "Agreement, in levels"]
        ]
        for row in sorted(self.rows, key=lambda row: list(WORKLOADS).index(row.workload)):
            form, time, agreement = row.theirs
            peer = f"{row.peer} {row.version}"
            table.append([f"`{row.workload}`", peer, form, time, ratio(time, row.ours), agreement])
        print_table(title, table)
        if self.absent:
            print(f"\nNot installed, and so not timed: {', '.join(self.absent)}.")
        if libraries := fastest([row for row in self.rows if row.peer in LIBRARIES]):
            mean = geometric_mean(row.gain for row in libraries.values())
            print(f"\nOver the best library, the geometric mean of {len(libraries)} is {mean:.2f}.")
        if gains := {f"{name}, {row.peer}": row.gain for name, row in fastest(self.rows).items()}:
            draw_chart(chart, f"{title}: the best peer's time over pixweld's", gains)
