"""Whether a peer made the picture that pixweld did."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from workloads import Pixels

Check = Callable[[Any, Pixels], tuple[bool, str]]

# Libraries differ in what lies past an edge.
INSIDE = np.s_[16:-16, 16:-16]


def levels(most: float, on_average: float) -> Check:
    def check(theirs: Any, ours: Pixels) -> tuple[bool, str]:
        gaps = np.abs(theirs[INSIDE][..., :3].astype(np.int16) - ours[INSIDE][..., :3])
        words = f"within {gaps.max()}" + (f", mean {gaps.mean():.2f}" if gaps.max() > 1 else "")
        return bool(gaps.max() <= most and gaps.mean() <= on_average), words

    return check


def marks(distance: int, least_share: float) -> Check:
    """For edges and corners, whose details each library settles in its own way."""

    def share_near(these: Any, those: Any) -> float:
        near: Any = np.pad(those, distance)
        for axis in (0, 1):
            near = sliding_window_view(near, 2 * distance + 1, axis).any(axis=-1)
        return float(near[these].mean()) if these.any() else 0

    def check(theirs: Any, ours: Pixels) -> tuple[bool, str]:
        a, b = theirs[INSIDE] > 0, ours[INSIDE][..., 0] > 0
        share = min(share_near(a, b), share_near(b, a))
        return share >= least_share, f"{share:.0%} of marks within {distance} px"

    return check


def strongest_peaks(check: Check) -> Check:
    """Of a corner response: as many as pixweld marked."""

    def on_response(response: Any, ours: Pixels) -> tuple[bool, str]:
        around = np.pad(response, 1)
        for axis in (0, 1):
            around = sliding_window_view(around, 3, axis).max(axis=-1)
        peaks = np.where(response == around, response, 0)
        count = np.count_nonzero(ours[..., 0])
        return check(peaks >= np.partition(peaks.ravel(), -count)[-count], ours)

    return on_response


EXACT = levels(0, 0)
ROUNDED = levels(1, 0.5)
ROUNDED_OFTEN = levels(3, 1)
# Half of a step of 8-bit hue is up to 4.25 levels, and there are two more roundings.
IN_8_BIT_HSV = levels(9, 2)
EDGES = marks(2, 0.5)
CORNERS = strongest_peaks(marks(4, 0.5))
