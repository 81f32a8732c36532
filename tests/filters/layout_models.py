"""Filters that put pictures together: overlay, mask_merge and the stacks."""

import math

import blend_models
import numpy as np
from model import clamp, mix, model, ratio, split, with_alpha
from pictures import noise, premultiply, unpremultiply

MODE_NAMES = """normal add subtract multiply divide screen overlay hard_light soft_light darken
lighten difference exclusion color_burn color_dodge linear_burn color luminosity hue saturation"""
MODES = MODE_NAMES.split()


def base_and_logo(width, height, translucent):
    logo = noise(width // 2 + 1, height // 2 + 2, 1, translucent)
    return [noise(width, height, 0, translucent), logo]


def placed(picture, shape, left, top):
    """The picture on a clear canvas, which cuts off what does not fit."""
    y, x = np.mgrid[: shape[0], : shape[1]] - np.array([top, left], int)[:, None, None]
    inside = (x >= 0) & (x < picture.shape[1]) & (y >= 0) & (y < picture.shape[0])
    canvas = np.zeros(shape)
    canvas[inside] = picture[y[inside], x[inside]]
    return canvas


@model(
    {"x": 13, "y": -3, "opacity": 0.6},
    {"x": 2, "y": 1, "anchor": 8, "mode": MODES.index("multiply")},
    {"x": -2, "y": 3, "anchor": 4, "mode": MODES.index("hue"), "opacity": 0.8},
    inputs=base_and_logo,
)
def overlay(base, top, x=0, y=0, opacity=1, mode=0, anchor=0):
    """The general formula of W3C's Compositing and Blending."""
    down, across = np.subtract(base.shape[:2], top.shape[:2])
    left = (x, across // 2 + x, across - x)[anchor % 3]
    upper = (y, down // 2 + y, down - y)[anchor // 3]
    (b, ba), (s, sa) = split(base), split(placed(top, base.shape, left, upper))
    sa = sa * opacity
    blend = getattr(blend_models, MODES[mode] + "_blend")
    both = clamp(blend(*(with_alpha(color, np.ones_like(ba)) for color in (b, s)))[..., :3])
    alpha = sa + ba - sa * ba
    color = sa * (1 - ba) * s + sa * ba * both + (1 - sa) * ba * b
    return with_alpha(ratio(color, alpha, b), alpha)


@model(composite=True)
def mask_merge(original, filtered, mask, is_raw):
    weight = np.minimum(mask[..., :3].mean(axis=2, keepdims=True), mask[..., 3:])
    if is_raw:
        return mix(original, filtered, weight)
    return unpremultiply(mix(premultiply(original), premultiply(filtered), weight))


def alike(count):
    return lambda width, height, translucent: [
        noise(width, height, seed, translucent) for seed in range(count)
    ]


def table(pictures, columns, rows, align=0, padding=0, margin=0, fill=(0, 0, 0, 1)):
    def starts(lines, axis):
        first = pictures[0].shape[axis]
        extents = [max((each.shape[axis] for each in line), default=first) for line in lines]
        return margin + np.cumsum([0] + [extent + int(padding) for extent in extents]).astype(int)

    lefts = starts([pictures[i::columns] for i in range(columns)], 1).astype(int)
    tops = starts([pictures[i * columns :][:columns] for i in range(rows)], 0).astype(int)
    size = (int(tops[-1] - padding + margin), int(lefts[-1] - padding + margin), 1)
    result = np.tile(np.array(fill, float), size)
    for i, picture in enumerate(pictures):
        row, column = divmod(i, columns)
        height, width, _ = picture.shape
        left = lefts[column] + int(np.diff(lefts)[column] - padding - width) * align // 2
        top = tops[row] + int(np.diff(tops)[row] - padding - height) * align // 2
        result[top : top + height, left : left + width] = picture
    return result


SPACED = {"padding": 2, "margin": 1, "fill": (0.2, 0.4, 0.6, 0.5)}


@model(SPACED, {"inputs": 2}, inputs=alike(2), refuses=({"inputs": 16},))
def hstack(*pictures, inputs=None, **style):
    return table(pictures, int(inputs or len(pictures)), 1, **style)


@model(SPACED, {"inputs": 2}, inputs=alike(2), refuses=({"inputs": 16},))
def vstack(*pictures, inputs=None, **style):
    return table(pictures, 1, int(inputs or len(pictures)), **style)


@model(SPACED, {"columns": 3}, {"rows": 3}, {"columns": 3, "rows": 2}, inputs=alike(4))
def grid(*pictures, columns=0, rows=0, **style):
    count = len(pictures)
    columns = int(columns) or math.ceil(count / rows if rows else math.sqrt(count))
    return table(pictures, columns, int(rows) or math.ceil(count / columns), **style)
