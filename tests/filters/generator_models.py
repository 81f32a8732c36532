"""Generators, and filters that draw on a picture."""

import itertools

import numpy as np
from model import centers, mix, model, sample, with_alpha
from pictures import noise

POINTS = ((0.21, 0.32), (0.52, 0.47), (0.58, 0.55), (0.5, 0.5), (0, 0), (1, 0.98), (-0.07, 1.3))
LINES = ((0.31, 0.113), (-2.7, 0.23), (1e5, -0.413), (0, -0.617), (0, 0), (0.2, 5), (-1e5, 0.5))


def source_of_size(width, height, translucent):
    return [noise(width, height, 0, translucent)]


def size_of(source, output_size):
    return source.shape[1::-1] if output_size is None else tuple(map(int, output_size))


def pairs(values):
    return np.reshape(values, (-1, 2)).astype(float)


def whole(width):
    return max(1, int(width + 0.5))


def nearest(count, positions, size):
    """The `count` pixels nearest to each position. What is all but a tie goes right or down."""
    first = np.floor(positions + 5e-7 * size - (count - 1) / 2).astype(int)
    return first[..., None] + np.arange(count)


def squares(points, side, width, height):
    """The rows and the columns of a square round each point."""
    x, y = pairs(points).T
    columns, rows = nearest(side, x * width, width), nearest(side, y * height, height)
    return np.broadcast_arrays(rows[:, :, None], columns[:, None, :])


def tally(rows, columns, width, height):
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    counts = np.bincount((rows * width + columns)[inside], minlength=width * height)
    return counts.reshape(height, width, 1)


@model(
    {"color": (0.2, 0.6, 0.8, 0.4), "output_size": (7, 5)},
    {"use_existing_alpha": True},
    inputs=source_of_size,
    sets_alpha=True,
)
def solid_color_generator(source, color=(0, 0, 0.5, 1), use_existing_alpha=False, output_size=None):
    result = np.tile(np.array(color, float), (*size_of(source, output_size)[::-1], 1))
    return result[..., :3] if use_existing_alpha else result


@model(
    {"scale": 4.5, "color_start": (0.1, 0.2, 0.6, 1), "color_finish": (1, 0.8, 0.2, 0.6)},
    {"scale": 700.3, "output_size": (64, 48)},
    {"scale": -3.3},
    inputs=source_of_size,
    sets_alpha=True,
)
def perlin_noise(
    source, scale=8, color_start=(0, 0, 0, 1), color_finish=(1, 1, 1, 1), output_size=None
):
    def perm(k):
        return (34 * k * k + k) % 289

    (i, j), (x, y) = np.divmod(scale * np.array(centers(*size_of(source, output_size))), 1)

    def corner(m, n):
        t = 2 * (perm(perm((i + m) % 289) + (j + n) % 289) % 41) / 41 - 1
        ex, ey = t - np.floor(t + 0.5), np.abs(t) - 0.5
        gain = 1.79284291400159 - 0.85373472095314 * (ex**2 + ey**2)
        return gain * (ex * (x - m) + ey * (y - n))

    wx, wy = (6 * f**5 - 15 * f**4 + 10 * f**3 for f in (x, y))
    value = 2.3 * mix(mix(corner(0, 0), corner(1, 0), wx), mix(corner(0, 1), corner(1, 1), wx), wy)
    return mix(np.array(color_start), np.array(color_finish), (value[..., None] + 1) / 2)


@model(
    {"background_color": (0.2, 0.3, 0.4, 0.5), "output_size": (33, 21)},
    inputs=lambda width, height, _: [noise(width, height)],
    sets_alpha=True,
    steps=True,
)
def histogram_generator(histogram, background_color=(0, 0, 0, 0), output_size=None):
    u, v = centers(*size_of(histogram, output_size))
    bars = sample(histogram, u, np.full_like(v, 0.5))[..., :3] >= 1 - v[..., None]
    is_bar = bars.any(axis=2, keepdims=True)
    return np.where(is_bar, with_alpha(bars, is_bar), np.array(background_color, float))


@model(
    {"crosshair_width": 15, "crosshair_color": (0.4, 0.3, 0.2), "output_size": (64, 41)},
    *({"crosshair_width": width} for width in (0, 2, 4, 6.4, 12)),
    {"points": ()},
    base={"points": POINTS},
    inputs=source_of_size,
    sets_alpha=True,
)
def crosshair_generator(
    source, points=(), crosshair_width=5, crosshair_color=(0, 1, 0), output_size=None
):
    size, side = size_of(source, output_size), whole(crosshair_width)
    stroke = min(range(side, 0, -2), key=lambda each: abs(each - 0.18 * (side + 1)))
    is_stroke = np.abs(np.arange(side) - (side - 1) / 2) < stroke / 2
    cross = is_stroke[:, None] | is_stroke
    rows, columns = squares(points, side, *size)
    return (tally(rows[:, cross], columns[:, cross], *size) > 0) * np.array([*crosshair_color, 1.0])


@model(
    {"line_width": 3, "line_color": (0.4, 0.3, 0.2), "output_size": (31, 64)},
    {"line_width": 1.6},
    {"line_width": 0},
    {"lines": ()},
    base={"lines": LINES},
    inputs=source_of_size,
    sets_alpha=True,
)
def line_generator(source, lines=(), line_width=1, line_color=(0, 1, 0), output_size=None):
    width, height = size_of(source, output_size)
    lines = pairs(lines)
    is_vertical = lines[:, 0] > 9000
    is_level = ~is_vertical & (np.abs(lines[:, 0]) * height <= width)
    steep = lines[~is_level & ~is_vertical]
    # The others as X = slope Y + intercept.
    turned = [*zip(1 / steep[:, 0], -steep[:, 1] / steep[:, 0], strict=True)]
    turned += zip(itertools.repeat(0), lines[is_vertical, 1])

    def by_columns(lines, width, height):
        x = np.arange(width)
        y = lines[:, :1] * ((2 * x + 1) / width - 1) + lines[:, 1:]
        rows = nearest(whole(line_width), (y + 1) / 2 * height, height)
        return tally(*np.broadcast_arrays(rows, x[:, None]), width, height)

    counts = by_columns(lines[is_level], width, height)
    counts += by_columns(pairs(turned), height, width).swapaxes(0, 1)
    return counts * np.array([*line_color, 1.0])


def painted(image, where, color):
    return np.where(where, mix(image[..., :3], np.array(color[:3]), color[3]), image[..., :3])


@model(
    {"radius": 3, "color": (0.2, 0.9, 0.4, 0.5)},
    {"radius": 4},
    {"radius": 0},
    {"points": ()},
    base={"points": POINTS},
)
def draw_points(image, points=(), radius=1, color=(1, 0, 0, 1)):
    height, width, _ = image.shape
    rows, columns = squares(points, whole(radius), width, height)
    counts = tally(rows.clip(0, height - 1), columns.clip(0, width - 1), width, height)
    return painted(image, counts > 0, color)


@model(
    {"rect": (0.2, 0.7, 0.25, 0.8), "color": (0.2, 0.9, 0.4, 0.5)},
    *({"rect": (0.27, 0.93, 0.3, 1.2), "radius": radius} for radius in (0, 2, 3, 4, 7)),
    {"rect": (0.7, 0.2, 0.8, -0.25)},
)
def draw_rect(image, rect=(0, 1, 0, 1), radius=1, color=(1, 0, 0, 1)):
    height, width, _ = image.shape
    x0, x1, y0, y1 = np.trunc(np.round(np.multiply(rect, (width, width, height, height)), 9))
    y, x = np.mgrid[:height, :width]
    is_near_edge = np.abs([x - x0, x - x1, y - y0, y - y1]).min(axis=0) <= radius
    distance = np.hypot(x - x.clip(*sorted((x0, x1))), y - y.clip(*sorted((y0, y1))))
    return painted(image, (is_near_edge & (distance < radius / 2))[..., None], color)
