"""Filters that resize, cut, turn or reproject the picture."""

import math
from fractions import Fraction

import numpy as np
from model import centers, centers_of, clamp, mix, model, sample
from pictures import noise, premultiply, unpremultiply
from spatial_models import exact

CLEAR = (0, 0, 0, 0)
TINT = (0.9, 0.4, 0.2, 0.6)
FLIPS = ({"flip_x": True}, {"flip_y": True}, {"flip_x": True, "flip_y": True})
METHODS = ["area", "bilinear", "bicubic", "lanczos", "nearest"]
STRETCH, FIT, FILL = range(3)
AUTO, FRACTIONS, PIXELS, LEVELS = range(4)


def size_of(image):
    return image.shape[1], image.shape[0]


def pixel_centers(width, height):
    return np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)


def on_premultiplied(step, image, is_raw, *colors):
    """Runs `step` on an image and on straight colours, in the form that can be interpolated."""
    colors = [np.array([[color]], float) for color in colors]
    if is_raw:
        return step(image, *colors)
    return unpremultiply(step(premultiply(image), *map(premultiply, colors)))


def sample_or_fill(image, x, y, fill, share=1):
    """Bilinear, at pixels from the top left corner, as if the picture lay on a plane of `fill`."""
    width, height = size_of(image)
    framed = np.tile(fill, (height + 2, width + 2, 1))
    framed[1:-1, 1:-1] = image
    return mix(fill, sample(framed, (x + 1) / (width + 2), (y + 1) / (height + 2)), share)


@model(
    {"crop_region": (0.25, 0.5, 0.7, 0.5)},
    {"crop_region": (0.13, 0.21, 0.56, 0.43)},
    {"crop_region": (0.5, 0.5, 0.001, 0.9)},
    {"w": 7, "h": 4},
    {"w": 7, "h": 4, "x": 2, "y": 12},
    {"x": 3, "h": 5},
    premultiplied=True,
    refuses=({"crop_region": (0, 0, 0, 0)}, {"w": 1920}, {"h": 1080}),
)
def crop(image, crop_region=(0, 0, 1, 1), w=None, h=None, x=None, y=None):
    def span(total, length, start):
        if length is None:
            return slice(min(int(start or 0), total - 1), total)
        start = (total - length) // 2 if start is None else min(start, total - length)
        return slice(int(start), int(start + length))

    image = image[span(image.shape[0], h, y), span(image.shape[1], w, x)]
    left, top, width, height = crop_region
    columns, rows = int(exact(width) * image.shape[1]), int(exact(height) * image.shape[0])
    u, v = centers(max(columns, 1), max(rows, 1))
    return sample(image, left + u * width, top + v * height)


@model(
    {"width": 25, "height": 19, "x": -1, "y": -1, "color": TINT},
    {"width": 30, "x": 3, "y": 2},
)
def pad(image, width=0, height=0, x=0, y=0, color=(0, 0, 0, 1)):
    columns, rows = size_of(image)
    width, height = int(width or columns + max(x, 0)), int(height or rows + max(y, 0))
    left = (width - columns) // 2 if x < 0 else int(x)
    top = (height - rows) // 2 if y < 0 else int(y)
    canvas = np.tile(np.array(color, float), (height, width, 1))
    canvas[top : top + rows, left : left + columns] = image
    return canvas


@model(*FLIPS)
def flip(image, flip_x=False, flip_y=False):
    return image[:: -1 if flip_y else 1, :: -1 if flip_x else 1]


@model(*FLIPS)
def transpose(image, **flips):
    return flip(image.swapaxes(0, 1), **flips)


@model(composite=True, sets_alpha=True)
def color_packing(image, is_raw):
    width, height = size_of(image)
    u, v = centers(max(width // 2, 1), max(height // 2, 1))

    def red_at(i, j):
        def read(pixels):
            return sample(pixels, u + i / width, v + j / height)

        is_exact = width % 2 == height % 2 == 0
        return on_premultiplied(read, image, is_raw or is_exact)[..., 0]

    return np.dstack([red_at(i, j) for j in (-0.5, 0.5) for i in (-0.5, 0.5)])


@model(
    {"linear": False},
    {"new_width": 10, "new_height": 35, "linear": False},
    base={"new_width": 27, "new_height": 5},
    premultiplied=True,
)
def resize(image, new_width, new_height, linear=True):
    width, height = int(new_width), int(new_height)
    if linear:
        return sample(image, *centers(width, height))
    columns = (2 * np.arange(width) + 1) * image.shape[1] // (2 * width)
    rows = (2 * np.arange(height) + 1) * image.shape[0] // (2 * height)
    return image[rows][:, columns]


@model({"fx": 0.35, "fy": 1.7}, {"fx": 2.1, "fy": 0.01, "linear": False}, premultiplied=True)
def resize_scale(image, fx=1, fy=1, linear=True):
    width, height = int(exact(fx) * image.shape[1]), int(exact(fy) * image.shape[0])
    return resize(image, max(width, 1), max(height, 1), linear)


def catmull_rom(x):
    a = -0.5
    outer = np.where(x < 2, a * (x**3 - 5 * x**2 + 8 * x - 4), 0)
    return np.where(x < 1, (a + 2) * x**3 - (a + 3) * x**2 + 1, outer)


KERNELS = {
    "bilinear": lambda x: np.maximum(1 - x, 0),
    "bicubic": catmull_rom,
    "lanczos": lambda x: np.sinc(x) * np.sinc(x / 3) * (x < 3),
    "lanczos2": lambda x: np.sinc(x) * np.sinc(x / 2) * (x < 2),
}


def resampling_matrix(kernel, source_count, count, step):
    """A row of weights for each new pixel. `step` is in source pixels."""
    places = [Fraction(source_count + (2 * i + 1 - count) * step, 2) for i in range(count)]
    pixels, middle = np.arange(source_count), np.array(places, float)[:, None]
    if kernel == "nearest":
        weights = pixels == np.array([math.floor(place) for place in places])[:, None]
    elif kernel == "area":
        half = float(step) / 2
        weights = clamp(np.minimum(pixels + 1, middle + half) - np.maximum(pixels, middle - half))
    else:
        weights = KERNELS[kernel](np.abs(pixels + 0.5 - middle) / max(float(step), 1))
    return weights / weights.sum(axis=1, keepdims=True)


def resample(image, kernel, size, steps, is_raw, bound=clamp):
    """Across and then down. Each pass ends by swapping the axes."""
    for count, step in zip(size, steps, strict=True):
        weights = resampling_matrix(kernel, image.shape[1], count, step)
        image = bound(on_premultiplied(weights.__matmul__, image, is_raw)).swapaxes(0, 1)
    return image


def scaled_size(source, asked, mode=STRETCH, divisible_by=1):
    def proportional(box, axis, unit=1):
        exactly = Fraction(source[axis] * box[1 - axis], source[1 - axis])
        return unit * max(math.floor(exactly / unit + Fraction(1, 2)), 1)

    box = [side if side > 0 else whole for side, whole in zip(asked, source, strict=True)]
    size = [proportional(box, i, -asked[i]) if asked[i] < 0 else box[i] for i in (0, 1)]
    if mode != FIT:
        return size
    if min(asked) >= 0:
        size = [min(box[i], proportional(box, i)) for i in (0, 1)]
    return [max(side // divisible_by, 1) * divisible_by for side in size]


@model(
    *({"width": 7, "height": 33, "method": method} for method in range(len(METHODS))),
    {"width": 10, "height": -1, "method": METHODS.index("lanczos")},
    {"width": -2, "height": 9},
    {"width": 11, "height": 11, "mode": FIT},
    {"width": 33, "height": 11, "mode": FIT, "divisible_by": 2},
    {"width": 9, "height": 9, "mode": FILL},
    {"width": 31, "height": 8, "mode": FILL, "method": METHODS.index("area")},
    {"width": 15, "mode": FILL},
    composite=True,
)
def scale(image, is_raw, width=0, height=0, method=2, mode=STRETCH, divisible_by=1):
    source = size_of(image)
    size = scaled_size(source, (int(width), int(height)), mode, int(divisible_by))
    steps = [Fraction(*sides) for sides in zip(source, size, strict=True)]
    if mode == FILL:
        steps = [min(steps)] * 2
    return resample(image, METHODS[int(method)], size, steps, is_raw)


@model({"output_size": (7, 5)}, {"output_size": (33, 9)}, composite=True)
def lanczos_resampling(image, is_raw, output_size=None):
    size = [int(side) for side in output_size or size_of(image)]
    steps = [Fraction(*sides) for sides in zip(size_of(image), size, strict=True)]
    return resample(image, "lanczos2", size, steps, is_raw)


@model(
    {"affine_transform": (0.72, 0.35, -0.35, 0.72, 0.1, -0.05), "background_color": TINT},
    {"affine_transform": (-1.2, 0.3, 0.1, 0.8, 0, 0.2), "ignore_aspect_ratio": True},
    {"affine_transform": (0.7, 0.15, -0.1, 0.6, 0.12, 0.05), "anchor_top_left": True},
    {"transform_3d": ((0.66, 0, -0.36, -0.25), (0, 0.75, 0, 0.1), (0, 0, 1, 0.3), (0, 0, 0, 1))},
    {"transform_3d": ((1, 0, 1.7, 1.6), (0.1, 1, 0.4, 0), (0, 0, 1, 0), (0.2, 0, 0, 1))},
    {
        "transform_3d": ((0.9, 0.1, 0.8, 0.2), (0, 1, 0.1, 0), (0, 0, 1, 0), (0, 0, -0.1, 1)),
        "anchor_top_left": True,
    },
    composite=True,
)
def transform(
    image,
    is_raw,
    affine_transform=(1, 0, 0, 1, 0, 0),
    transform_3d=None,
    ignore_aspect_ratio=False,
    anchor_top_left=False,
    background_color=CLEAR,
):
    matrix = np.eye(4)
    matrix[[0, 1, 3], :2] = np.reshape(affine_transform, (3, 2))
    if transform_3d is not None:
        matrix = np.reshape(transform_3d, (4, 4))
    k = 1 if ignore_aspect_ratio else image.shape[0] / image.shape[1]
    span, start = (1, 0) if anchor_top_left else (2, -1)
    flat = matrix[np.ix_([0, 1, 3], [0, 1, 3])]
    if np.linalg.matrix_rank(flat) < 3:
        return np.broadcast_to(np.array(background_color, float), image.shape)

    u, v = centers_of(image)
    landed = np.dstack([span * u + start, (span * v + start) * k, np.ones_like(u)])
    s, t, w = np.moveaxis(landed @ np.linalg.inv(flat), 2, 0)
    s, t = s / w, t / w
    moved = np.dstack([s, t, np.zeros_like(s), np.ones_like(s)]) @ matrix
    # A centre may lie exactly on the sheet's edge, which counts as inside.
    u, v = np.round([(s - start) / span, (t / k - start) / span], 12)
    is_drawn = (moved[..., 3] > 0) & (np.abs(moved[..., 2] / moved[..., 3]) <= span / 2)
    is_drawn &= (u == clamp(u)) & (v == clamp(v))

    def draw(pixels, background):
        return np.where(is_drawn[..., None], sample(pixels, u, v), background)

    return on_premultiplied(draw, image, is_raw, background_color)


@model(
    {"angle": 30},
    {"angle": -117.5, "expand": True, "fillcolor": TINT},
    {"angle": 90, "fillcolor": TINT},
    {"angle": 630, "expand": True},
    composite=True,
)
def rotate(image, is_raw, angle=0, expand=False, fillcolor=CLEAR):
    source = np.array(size_of(image))
    turn = np.exp(1j * np.radians(angle))
    extent = np.round(abs(turn.real) * source + abs(turn.imag) * source[::-1], 9)
    size = source + 2 * np.ceil((extent - source) / 2) if expand else source
    middle = size / 2
    if angle % 90 == 0:
        size = extent if expand else source
        middle = (size - extent) // 2 + extent / 2
    x, y = pixel_centers(*size)
    place = (x + 1j * y - complex(*middle)) / turn + complex(*source / 2)

    def draw(pixels, fill):
        return sample_or_fill(pixels, place.real, place.imag, fill)

    return on_premultiplied(draw, image, is_raw, fillcolor)


def picture_and_map(width, height, translucent):
    return [noise(width, height, 0, translucent), noise(width + 2, height + 1, seed=1)]


@model({"units": PIXELS}, {"units": LEVELS, "fill": TINT}, inputs=picture_and_map, composite=True)
def remap(image, places, is_raw, units=AUTO, fill=CLEAR):
    places = places[..., :2]
    if units in (PIXELS, LEVELS):
        places = (places * (65535 if units == LEVELS else 1) + 0.5) / size_of(image)
    is_inside = (places == clamp(places)).all(axis=2, keepdims=True)

    def draw(pixels, color):
        return np.where(is_inside, sample(pixels, places[..., 0], places[..., 1]), color)

    return on_premultiplied(draw, image, is_raw, fill)


@model(
    {"k1": -0.28, "k2": 0.07, "p1": 0.02, "p2": -0.03, "k3": 0.01, "fx": 15, "fy": 17},
    {"k1": 0.4, "k4": 0.1, "k5": -0.05, "k6": 0.2, "cx": 8.3, "cy": 7.9, "fill": TINT},
    {"k1": -0.2, "fx": 14, "zoom": 0.7},
    composite=True,
)
def undistort(image, is_raw, fx=None, fy=None, cx=None, cy=None, zoom=1, fill=CLEAR, **lens):
    k1, k2, p1, p2, k3, k4, k5, k6 = (
        lens.get(name, 0) for name in ("k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6")
    )
    width, height = size_of(image)
    fx = fx or math.hypot(width, height) / 2
    fy = fy or fx
    cx, cy = (width - 1) / 2 if cx is None else cx, (height - 1) / 2 if cy is None else cy
    column, line = np.meshgrid(np.arange(width), np.arange(height))
    x, y = (column - cx) / (zoom * fx), (line - cy) / (zoom * fy)
    r = np.hypot(x, y)
    gain = (1 + k1 * r**2 + k2 * r**4 + k3 * r**6) / (1 + k4 * r**2 + k5 * r**4 + k6 * r**6)
    bent_x = x * gain + 2 * p1 * x * y + p2 * (r**2 + 2 * x**2)
    bent_y = y * gain + p1 * (r**2 + 2 * y**2) + 2 * p2 * x * y

    def draw(pixels, color):
        return sample_or_fill(pixels, fx * bent_x + cx + 0.5, fy * bent_y + cy + 0.5, color)

    return on_premultiplied(draw, image, is_raw, fill)


def turned(direction, yaw, pitch, roll):
    """x is right, y down and z ahead."""
    x, y, z = direction
    for_roll = (x + 1j * y) * np.exp(1j * np.radians(roll))
    for_pitch = (for_roll.imag + 1j * z) * np.exp(1j * np.radians(pitch))
    for_yaw = (for_pitch.imag + 1j * for_roll.real) * np.exp(1j * np.radians(yaw))
    return for_yaw.imag, for_pitch.real, for_yaw.real


@model(
    {"width": 0, "height": 0, "fov": 220, "fill": TINT},
    {"width": 0, "yaw": 40, "pitch": -25, "roll": 70, "radius": 9, "center": (0.45, 0.55)},
    {"height": 0, "lenses": 2},
    {"width": 48, "height": 24, "lenses": 2, "fov": 230, "blend": 40, "pitch": 15},
    {"lenses": 2, "fov": 200, "blend": 90, "back_center": (0.4, 0.6), "back_rotation": (3, -6, 9)},
    base={"width": 10, "height": 6},
    composite=True,
    sets_alpha=True,
)
def fisheye_to_equirect(
    image,
    is_raw,
    width,
    height,
    lenses=1,
    fov=180,
    blend=10,
    yaw=0,
    pitch=0,
    roll=0,
    radius=None,
    center=(0.5, 0.5),
    back_center=(0.5, 0.5),
    back_rotation=(0, 0, 0),
    fill=CLEAR,
):
    height = int(height or width // 2 or image.shape[0])
    width = int(width or 2 * height)
    columns, rows = image.shape[1] / lenses, image.shape[0]
    radius = radius or min(columns, rows) / 2
    u, v = centers(width, height)
    east, south = (2 * u - 1) * np.pi, (v - 0.5) * np.pi
    direction = np.cos(south) * np.sin(east), np.sin(south), np.cos(south) * np.cos(east)
    front = turned(direction, yaw, pitch, roll)
    back = turned((-front[0], front[1], -front[2]), *back_rotation)

    def place(ray, middle):
        away = radius * np.degrees(np.arccos(np.clip(ray[2], -1, 1))) / (fov / 2)
        around = np.arctan2(ray[1], ray[0])
        x, y = middle[0] * columns + away * np.cos(around), middle[1] * rows + away * np.sin(around)
        return x, y, away

    def one_lens(pixels, color):
        x, y, away = place(front, center)
        return sample_or_fill(pixels, x, y, color, clamp(radius - away + 0.5)[..., None])

    def two_lenses(pixels):
        def seen(ray, middle, left):
            x, y, _ = place(ray, middle)
            return sample(pixels, (left + np.clip(x, 0.5, columns - 0.5)) / (2 * columns), y / rows)

        seam = np.radians(max(min(blend, fov - 180), 360 / width))
        k = clamp(0.5 + (front[2] - back[2]) / (4 * np.sin(seam / 2)))[..., None]
        return mix(seen(back, back_center, 0), seen(front, center, columns), k * k * (3 - 2 * k))

    if lenses == 1:
        return on_premultiplied(one_lens, image, is_raw, fill)
    return on_premultiplied(two_lenses, image, is_raw)
