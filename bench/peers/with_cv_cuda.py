"""CV-CUDA, on the default stream, where the events that time it are."""

from collections.abc import Callable, Iterator
from typing import Any

import cupy
import cvcuda
import numpy as np
from workloads import FRAMES, HEIGHT, WIDTH, Pixels

from . import Form, agreement, on_cuda

time = on_cuda.time_form
REPLICATE = cvcuda.Border.REPLICATE
Work = Callable[[Any, Any], Any]  # Into the first picture, from the second.


def version() -> str:
    return str(cvcuda.__version__)


def forms(rgba: Pixels, threads: int) -> Iterator[Form]:
    def form(
        workload: str,
        name: str,
        work: Work,
        check: agreement.Check,
        source: Pixels = rgba,
        size: tuple[int, int] = (HEIGHT, WIDTH),
    ) -> Form:
        targets = [cupy.zeros((*size, source.shape[2]), np.uint8) for _ in range(FRAMES)]
        pairs = [(tensor(target), tensor(cupy.asarray(source))) for target in targets]

        def run(i: int) -> Any:
            with cvcuda.Stream.default:
                work(*pairs[i])
            return targets[i]

        return Form(workload, name, run, cupy.asnumpy, check)

    def tensor(picture: Any) -> Any:
        return cvcuda.as_tensor(picture[None], "NHWC")

    between = tensor(cupy.zeros_like(rgba))

    def with_window(
        workload: str, name: str, work: Callable[[Any, Any, Any], Any], side: int
    ) -> Iterator[Form]:
        check = agreement.EXACT if workload == "dilate" else agreement.ROUNDED_OFTEN
        yield form(workload, name, lambda to, source: work(to, source, (side, side)), check)
        yield form(
            workload,
            f"{name}, once for each axis",
            lambda to, source: (work(between, source, (side, 1)), work(to, between, (1, side))),
            check,
        )

    def gaussian(to: Any, source: Any, window: Any) -> None:
        cvcuda.gaussian_into(to, source, window, (4, 4), REPLICATE)

    def average(to: Any, source: Any, window: Any) -> None:
        cvcuda.averageblur_into(to, source, window, (-1, -1), REPLICATE)

    def dilate(to: Any, source: Any, window: Any) -> None:
        kind = cvcuda.MorphologyType.DILATE
        cvcuda.morphology_into(to, source, kind, window, (-1, -1), border=REPLICATE)

    yield from with_window("gauss", "gaussian", gaussian, 25)
    yield from with_window("box", "averageblur", average, 21)
    yield from with_window("dilate", "morphology", dilate, 9)

    for side in (3, 5):

        def median(to: Any, source: Any, side: int = side) -> None:
            cvcuda.median_blur_into(to, source, (side, side))

        yield form(f"median{side}", "median_blur", median, agreement.EXACT)

    def hue(to: Any, source: Any) -> None:
        cvcuda.adjust_hue_into(to, source, 40 / 360)

    def bilateral(to: Any, source: Any) -> None:
        cvcuda.bilateral_filter_into(to, source, 9, 10, 10, REPLICATE)

    rgb = np.ascontiguousarray(rgba[..., :3])
    yield form("hue", "adjust_hue, of RGB", hue, agreement.ROUNDED_OFTEN, rgb)
    for name, source in (("bilateral_filter", rgba), ("bilateral_filter, of RGB", rgb)):
        yield form("bilateral", name, bilateral, agreement.levels(16, 1.5), source)

    def pillow(to: Any, source: Any) -> None:
        cvcuda.pillowresize_into(to, source, cvcuda.Format.RGBA8, cvcuda.Interp.LANCZOS)

    def high_quality(to: Any, source: Any) -> None:
        cvcuda.hq_resize_into(to, source, antialias=True, interpolation=cvcuda.Interp.LANCZOS)

    for name, work in (("pillowresize", pillow), ("hq_resize", high_quality)):
        yield form("half", name, work, agreement.levels(32, 1.5), size=(HEIGHT // 2, WIDTH // 2))
