"""The base has colour b and alpha ba; the top has colour s and alpha sa."""

import numpy as np
from model import (
    centers_of,
    clamp,
    dot,
    highest,
    lowest,
    mix,
    model,
    neighbors,
    ratio,
    sample,
    split,
    with_alpha,
)

TIE = 1e-12
lerp = mix  # Several filters have a parameter of that name.


def layers(base, top):
    return *split(base), *split(top)


def uncovered(base, top):
    return top * (1 - base[..., 3:]) + base * (1 - top[..., 3:])


def with_union(color, base, top):
    ba, sa = base[..., 3:], top[..., 3:]
    return with_alpha(color, sa + ba - sa * ba)


def plus_uncovered(color, base, top):
    return with_union(color + uncovered(base, top)[..., :3], base, top)


@model()
def normal_blend(base, top):
    b, ba, s, sa = layers(base, top)
    return with_union(ratio(s * sa + b * ba * (1 - sa), sa + ba * (1 - sa)), base, top)


@model()
def source_over_blend(base, top):
    b, _, s, sa = layers(base, top)
    return with_union(mix(b, s, sa), base, top)


@model({"mix": 0.8})
def alpha_blend(base, top, mix=0.5):
    b, _, s, sa = layers(base, top)
    return lerp(b, s, sa * mix)


@model({"mix": 0.3}, premultiplied=True)
def dissolve_blend(base, top, mix=0.5):
    return lerp(base, top, mix)


@model(premultiplied=True)
def add_blend(base, top):
    b, ba, s, sa = layers(base, top)
    full = sa * ba + uncovered(base, top)[..., :3]
    return with_union(np.where(s * ba + b * sa >= sa * ba, full, s + b), base, top)


@model(premultiplied=True)
def subtract_blend(base, top):
    return (base - top)[..., :3]


@model(premultiplied=True)
def multiply_blend(base, top):
    return top * base + uncovered(base, top)


@model(premultiplied=True)
def divide_blend(base, top):
    b, ba, s, sa = layers(base, top)
    is_full = (sa == 0) | np.where(s == 0, b > 0, ratio(b, s) > ratio(ba, sa))
    return plus_uncovered(np.where(is_full, sa * ba, ratio(b * sa**2, s)), base, top)


@model(premultiplied=True)
def screen_blend(base, top):
    return 1 - (1 - base) * (1 - top)


def multiply_where(condition, base, top):
    b, ba, s, sa = layers(base, top)
    color = np.where(condition, 2 * s * b, sa * ba - 2 * (ba - b) * (sa - s))
    return plus_uncovered(color, base, top)


@model(premultiplied=True)
def overlay_blend(base, top):
    return multiply_where(2 * base[..., :3] < base[..., 3:], base, top)


@model(premultiplied=True)
def hard_light_blend(base, top):
    return multiply_where(2 * top[..., :3] < top[..., 3:], base, top)


@model(premultiplied=True)
def soft_light_blend(base, top):
    n = ratio(base, base[..., 3:], base)
    return base * (top[..., 3:] * n + 2 * top * (1 - n)) + uncovered(base, top)


@model(premultiplied=True)
def darken_blend(base, top):
    b, ba, s, sa = layers(base, top)
    return plus_uncovered(np.minimum(s * ba, b * sa), base, top)


@model(premultiplied=True)
def lighten_blend(base, top):
    return np.maximum(base, top)


@model(premultiplied=True)
def difference_blend(base, top):
    return np.abs(top - base)[..., :3]


@model(premultiplied=True)
def exclusion_blend(base, top):
    return (top + base - 2 * top * base)[..., :3]


@model()
def color_burn_blend(base, top):
    return np.where(top == 0, base == 1, 1 - ratio(1 - base, top))


@model(premultiplied=True)
def color_dodge_blend(base, top):
    b, ba, s, sa = layers(base, top)
    dodged = b * sa / (1 - np.minimum(s / np.maximum(sa, 0.01), 0.99))
    return plus_uncovered(np.where(s * ba + b * sa <= sa * ba + TIE, dodged, sa * ba), base, top)


@model()
def linear_burn_blend(base, top):
    return (base + top - 1)[..., :3]


def light_of(z):
    return dot(z, (0.3, 0.59, 0.11))


def spread(z):
    return highest(z) - lowest(z)


def relight(z, light):
    z = z + light - light_of(z)
    low, high = lowest(z), highest(z)
    z = np.where(low < 0, light + (z - light) * ratio(light, light - low), z)
    return np.where(high > 1, light + (z - light) * ratio(1 - light, high - light), z)


def respread(z, amount):
    return ratio(amount * (z - lowest(z)), spread(z))


@model()
def color_blend(base, top):
    b, _, s, sa = layers(base, top)
    return mix(b, relight(s, light_of(b)), sa)


@model()
def luminosity_blend(base, top):
    b, _, s, sa = layers(base, top)
    return mix(b, relight(b, light_of(s)), sa)


@model()
def hue_blend(base, top):
    b, _, s, sa = layers(base, top)
    return mix(b, relight(respread(s, spread(b)), light_of(b)), sa)


@model()
def saturation_blend(base, top):
    b, _, s, sa = layers(base, top)
    return mix(b, relight(respread(b, spread(s)), light_of(b)), sa)


@model(sets_alpha=True)
def mask(base, top):
    b, _, s, sa = layers(base, top)
    return with_alpha(b, sa * s.mean(axis=2, keepdims=True))


@model({"mix": 0.9, "num_iterations": 3})
def poisson_blend(base, top, mix=0.5, num_iterations=10, **steps):
    def around(color):
        at = neighbors(color, **steps)
        return (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) / 4

    result, _, s, sa = layers(base, top)
    for _ in range(max(1, int(num_iterations))):
        result = clamp(lerp(result, around(result) + s - around(s), sa * mix))
    return result


@model(
    {"center_x": 0.6, "center_y": 0.45, "width": 0.5, "height": 0.7, "transparency": 0.35},
    {"center_x": 0.5, "center_y": 0.5, "transparency": -1},
    premultiplied=True,
)
def positioned_blend(base, top, center_x=0, center_y=0, width=0.4, height=0.4, transparency=0.2):
    u, v = centers_of(base)
    u, v = u - (center_x - width / 2), v - (center_y - height / 2)
    inside = (u >= -TIE) & (u < width - TIE) & (v >= -TIE) & (v < height - TIE)
    inset = sample(top, ratio(u, width), ratio(v, height))
    return np.where(inside[..., None], mix(inset, base, clamp(transparency)), base)


@model({"divider": 0.3, "side_by_side": True})
def split_view(first, second, divider=0.5, side_by_side=False):
    height, width, _ = first.shape
    y, x = np.mgrid[:height, :width]
    return np.where(
        ((x / width if side_by_side else y / height) > divider)[..., None], second, first
    )


@model()
def mask_overlay(marks, picture):
    return np.where(marks[..., :1] * marks[..., 3:] > 0, (1, 0, 0, 1), picture)
