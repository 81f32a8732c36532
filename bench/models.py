"""The workloads in float64, to check what was timed. Pictures are (rows, columns, 3) in [0, 1]."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Picture = NDArray[np.float64]

# GPUImage ends a Gaussian where its weight falls under 1/256.
LOOK_REACH = 10

LUMA = np.array([0.2125, 0.7154, 0.0721])
TO_YIQ = np.array(
    [[0.299, 0.587, 0.114], [0.595716, -0.274453, -0.321263], [0.211456, -0.522591, 0.31135]]
)
FROM_YIQ = np.array([[1, 0.9563, 0.6210], [1, -0.2721, -0.6474], [1, -1.1070, 1.7046]])
COS, SIN = np.cos(np.radians(20)), np.sin(np.radians(20))
HUE = FROM_YIQ @ np.array([[1, 0, 0], [0, COS, SIN], [0, -SIN, COS]]) @ TO_YIQ
SEPIA = np.array([[0.3588, 0.7044, 0.1368], [0.2990, 0.5870, 0.1140], [0.2392, 0.4696, 0.0912]])


def shift_hue(rgb: Picture, degrees: float) -> Picture:
    top = rgb.max(axis=2)
    spread = top - rgb.min(axis=2)
    r, g, b = np.moveaxis(rgb, 2, 0) / np.where(spread == 0, 1, spread)
    sixths = np.select([top == rgb[..., 0], top == rgb[..., 1]], [g - b, b - r + 2], r - g + 4)
    k = (sixths[..., None] + degrees / 60 + np.array([5, 3, 1])) % 6
    return np.asarray(top[..., None] - spread[..., None] * np.clip(np.minimum(k, 4 - k), 0, 1))


def hue(rgb: Picture) -> Picture:
    return shift_hue(rgb, 40)


def bounded(values: Picture) -> Picture:
    return np.clip(values, 0, 1)


def saturate(rgb: Picture, amount: float) -> Picture:
    luma = (rgb @ LUMA)[..., None]
    return bounded(luma + (rgb - luma) * amount)


def vignette(rgb: Picture, u: Picture, v: Picture) -> Picture:
    t = bounded((np.hypot(u - 0.5, v - 0.5) - 0.3) / (0.75 - 0.3))
    return np.asarray(rgb * (1 - t * t * (3 - 2 * t))[..., None])


def look(rgb: Picture, u: Picture, v: Picture) -> Picture:
    """Of a part at these places in a picture. `rgb` has LOOK_REACH more pixels on each side."""
    reach = LOOK_REACH
    sharp = saturate(bounded(rgb * 2**0.2), 1.2)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / 4) ** 2)
    soft = sharp
    for axis in (0, 1):
        soft = sliding_window_view(soft, len(weights), axis) @ (weights / weights.sum())
    sharp = sharp[reach:-reach, reach:-reach]
    return vignette(bounded(sharp + (sharp - soft) * 0.5), u, v)


def grade(rgb: Picture) -> Picture:
    c = bounded(rgb * 2**0.2)
    c = bounded((c - 0.5) * 1.1 + 0.5)
    c = saturate(c, 1.2) ** 0.9

    warm = np.array([0.93, 0.54, 0.0])
    overlaid = np.where(c < 0.5, 2 * c * warm, 1 - 2 * (1 - c) * (1 - warm))
    c = bounded(c + (overlaid - c) * (5600 - 5000) * 0.00006)

    c = bounded(c @ HUE.T)
    c = bounded(c + (c @ SEPIA.T - c) * 0.3)

    rows, columns = c.shape[:2]
    v, u = np.meshgrid(
        (np.arange(rows) + 0.5) / rows, (np.arange(columns) + 0.5) / columns, indexing="ij"
    )
    return vignette(c, u, v)
