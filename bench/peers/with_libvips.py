from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyvips
from large_in_vips import look
from workloads import FRAMES, HEIGHT, WIDTH, Pixels, gaussian

from . import Form, agreement, time_on_host

time = time_on_host


def version() -> str:
    return f"{pyvips.version(0)}.{pyvips.version(1)}"


def forms(rgba: Pixels, threads: int) -> Iterator[Form]:
    pyvips.cache_set_max(0)

    def form(
        workload: str,
        name: str,
        call: Callable[[Any], Any],
        check: agreement.Check,
        source: Any = rgba,
        shape: tuple[int, ...] = rgba.shape,
    ) -> Form:
        def image_of(array: Any) -> Any:
            height, width, bands = array.shape
            return pyvips.Image.new_from_memory(array.data, width, height, bands, "uchar")

        sources = [source.copy() for _ in range(FRAMES)]
        targets = [np.ones(shape, np.uint8) for _ in range(FRAMES)]

        def run(i: int) -> Any:
            call(image_of(sources[i])).write(image_of(targets[i]))
            return targets[i]

        return Form(workload, name, run, lambda made: made, check)

    def separable(weights: Any) -> Callable[[Any], Any]:
        mask = pyvips.Image.new_from_array([weights.tolist()], scale=int(weights.sum()))
        return lambda image: image.convsep(mask, precision="integer")

    bell = np.round(gaussian(12, 4) * 1024)
    yield form("gauss", "convsep, integer", separable(bell), agreement.levels(5, 1.5))
    yield form("box", "convsep, integer", separable(np.ones(21)), agreement.ROUNDED_OFTEN)
    rgb = rgba[..., :3]
    yield form("look", "in 8 bits, of RGB", look, agreement.levels(5, 1), rgb, rgb.shape)
    yield form("median3", "median", lambda image: image.median(3), agreement.EXACT)
    yield form(
        "half",
        "reduce",
        lambda image: image.reduce(2, 2, kernel="lanczos3"),
        agreement.levels(12, 1),
        shape=(HEIGHT // 2, WIDTH // 2, 4),
    )
