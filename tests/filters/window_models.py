"""Means, extremes and medians over rectangles."""

import numpy as np
from model import grey, model, neighbors, ratio, with_alpha
from numpy.lib.stride_tricks import sliding_window_view

SPACED_CASES = (
    {"radius": 0},
    {"radius": 15},
    {"radius": 2, "vertical_texel_spacing": 1.5, "horizontal_texel_spacing": 3},
)
RADIUS_CASES = ({"radius": 0}, {"radius": 3}, {"radius": 15})
SIZE_CASES = ({"kernel_size": 2}, {"kernel_size": 6}, {"kernel_size": 33})


def windows(image, width, height):
    """Two more axes, which run over each pixel's rectangle."""
    reach = ((height // 2, (height - 1) // 2), (width // 2, (width - 1) // 2), (0, 0))
    return sliding_window_view(np.pad(image, reach, "edge"), (height, width), (0, 1))


def over_rectangle(statistic, image, width, height):
    return statistic(windows(image, int(width), int(height)), axis=(3, 4))


def over_taps(statistic, image, radius=1, vertical_texel_spacing=1, horizontal_texel_spacing=1):
    reach = max(int(radius), 1)
    for across, down in ((0, vertical_texel_spacing), (horizontal_texel_spacing, 0)):
        at = neighbors(image)
        image = statistic([at(i * across, i * down) for i in range(-reach, reach + 1)], axis=0)
    return image


def highest_shown(red, alpha, **square):
    """Premultiplied, relative to the most opaque pixel, and never below the pixel's own."""
    most = ratio(over_taps(np.max, red * alpha, **square), over_taps(np.max, alpha, **square), red)
    return np.maximum(most, red)


def coverage(image, is_raw):
    return np.ones_like(image[..., 3:]) if is_raw else image[..., 3:]


@model(*SPACED_CASES, composite=True)
def dilation(image, is_raw, **square):
    red = highest_shown(image[..., :1], coverage(image, is_raw), **square)
    return with_alpha(grey(red), image[..., 3:])


@model(*SPACED_CASES, composite=True)
def erosion(image, is_raw, **square):
    red = 1 - highest_shown(1 - image[..., :1], coverage(image, is_raw), **square)
    return with_alpha(grey(red), image[..., 3:])


@model(*SPACED_CASES, composite=True)
def opening(image, **params):
    return dilation(erosion(image, **params), **params)


@model(*SPACED_CASES, composite=True)
def closing(image, **params):
    return erosion(dilation(image, **params), **params)


@model(*SPACED_CASES, premultiplied=True)
def rgb_dilation(image, **square):
    return over_taps(np.max, image, **square)


@model(*SPACED_CASES, premultiplied=True)
def rgb_erosion(image, **square):
    return over_taps(np.min, image, **square)


@model(*RADIUS_CASES, premultiplied=True)
def rgb_opening(image, radius=1):
    return rgb_dilation(rgb_erosion(image, radius=radius), radius=radius)


@model(*RADIUS_CASES, premultiplied=True)
def rgb_closing(image, radius=1):
    return rgb_erosion(rgb_dilation(image, radius=radius), radius=radius)


@model(*SIZE_CASES, premultiplied=True)
def kernel_dilation(image, kernel_size=3):
    return over_rectangle(np.max, image, kernel_size, kernel_size)


@model(*SIZE_CASES, premultiplied=True)
def kernel_erosion(image, kernel_size=3):
    return over_rectangle(np.min, image, kernel_size, kernel_size)


@model(*SIZE_CASES, premultiplied=True)
def kernel_opening(image, kernel_size=3):
    return kernel_dilation(kernel_erosion(image, kernel_size), kernel_size)


@model(*SIZE_CASES, premultiplied=True)
def kernel_closing(image, kernel_size=3):
    return kernel_erosion(kernel_dilation(image, kernel_size), kernel_size)


@model(
    {"kernel_size_x": 2, "kernel_size_y": 4},
    {"kernel_size_x": 31, "kernel_size_y": 18},
    {"kernel_size_x": 70, "kernel_size_y": 41},
    premultiplied=True,
)
def kernel_box_blur(image, kernel_size_x=5, kernel_size_y=5):
    return over_rectangle(np.mean, image, kernel_size_x, kernel_size_y)


@model({"kernel_size": 2}, {"kernel_size": 7}, {"kernel_size": 9}, premultiplied=True)
def kernel_median(image, kernel_size=5):
    side = 2 * (kernel_size // 2) + 1
    return over_rectangle(np.median, image, side, side)


@model({"texel_width": 0.07, "texel_height": 0.11}, composite=True)
def median(image, is_raw, **steps):
    alpha = coverage(image, is_raw)
    color_at, alpha_at = neighbors(image[..., :3] * alpha, **steps), neighbors(alpha, **steps)
    offsets = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    shown = [np.where(alpha_at(*at) > 1e-9, alpha_at(*at), 0) for at in offsets]
    colors = [
        ratio(color_at(*at), cover, image[..., :3])
        for at, cover in zip(offsets, shown, strict=True)
    ]
    return np.median(colors, axis=0)
