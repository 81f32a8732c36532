from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np
from workloads import FRAMES, HEIGHT, WIDTH, Pixels

from . import Form, agreement, time_on_host

time = time_on_host


def version() -> str:
    return str(cv2.__version__)


def forms(rgba: Pixels, threads: int) -> Iterator[Form]:
    cv2.setNumThreads(threads)
    edge = {"borderType": cv2.BORDER_REPLICATE}

    def rotated(source: Any, target: Any) -> list[tuple[Any, Any]]:
        return [(source.copy(), target.copy()) for _ in range(FRAMES)]

    colour = rotated(rgba, rgba)

    def form(
        workload: str,
        name: str,
        call: Callable[[Any, Any], Any],
        check: agreement.Check,
        pairs: list[tuple[Any, Any]] = colour,
    ) -> Form:
        return Form(workload, name, lambda i: call(*pairs[i]), lambda made: made, check)

    table = np.repeat(np.arange(256, dtype=np.uint8).reshape(1, 256, 1), 3, axis=2)
    table[0, :180, 0] = (np.arange(180) + 20) % 180  # Its 8-bit hue counts in steps of 2 degrees.
    hsv = np.zeros((HEIGHT, WIDTH, 3), np.uint8)

    def hue(source: Any, target: Any) -> Any:
        cv2.LUT(cv2.cvtColor(source, cv2.COLOR_RGB2HSV, hsv), table, hsv)
        return cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB, target, 4)

    yield form("hue", "cvtColor, LUT, cvtColor", hue, agreement.IN_8_BIT_HSV)
    yield form(
        "gauss",
        "GaussianBlur",
        lambda a, b: cv2.GaussianBlur(a, (25, 25), 4, b, **edge),
        agreement.ROUNDED_OFTEN,
    )
    yield form("box", "blur", lambda a, b: cv2.blur(a, (21, 21), b, **edge), agreement.ROUNDED)
    square = np.ones((9, 9), np.uint8)
    yield form("dilate", "dilate", lambda a, b: cv2.dilate(a, square, b), agreement.EXACT)
    yield form("median3", "medianBlur", lambda a, b: cv2.medianBlur(a, 3, b), agreement.EXACT)
    yield form("median5", "medianBlur", lambda a, b: cv2.medianBlur(a, 5, b), agreement.EXACT)
    yield form(
        "bilateral",
        "bilateralFilter, of RGB",
        lambda a, b: cv2.bilateralFilter(a, 9, 10, 10, b, **edge),
        agreement.ROUNDED,
        rotated(rgba[..., :3], hsv),
    )

    gray, soft = np.zeros((2, HEIGHT, WIDTH), np.uint8)

    def canny(source: Any, target: Any) -> Any:
        cv2.GaussianBlur(cv2.cvtColor(source, cv2.COLOR_RGBA2GRAY, gray), (9, 9), 2, soft, **edge)
        return cv2.Canny(soft, 0.2 * 255, 0.25 * 255, target, L2gradient=True)

    yield form("canny", "GaussianBlur, Canny, to grey", canny, agreement.EDGES, rotated(rgba, gray))

    def harris(source: Any, target: Any) -> Any:
        return cv2.cornerHarris(cv2.cvtColor(source, cv2.COLOR_RGBA2GRAY, gray), 7, 3, 0.04, target)

    responses = rotated(rgba, gray.astype(np.float32))
    yield form("harris", "cornerHarris, the response alone", harris, agreement.CORNERS, responses)
