"""Filters that redraw the picture in cells, dots, lines or flat patches."""

import numpy as np
from distort_models import TIE, aspect, isotropic, points_of, sample_at, sample_straight, widths
from model import centers, centers_of, dot, grey, luma, model, ratio, split, with_alpha
from numpy.lib.stride_tricks import sliding_window_view
from pictures import noise

CELL_CASES = ({"fractional_width_of_a_pixel": 0.23}, {"fractional_width_of_a_pixel": 0.125})
CGA_PALETTE = np.array([(0, 0, 0), (1, 1, 1), (1 / 3, 1, 1), (1, 1 / 3, 1)])


def whole(t):
    return np.floor(t + TIE)


def earliest_least(costs):
    """Along the first axis."""
    return np.argmax(costs <= costs.min(axis=0) + TIE, axis=0)


def square_cells(image, fraction):
    """The centre of each pixel's cell, and the cells' width."""
    f = max(fraction, 1 / image.shape[1])
    u, v = centers_of(image)
    height = f / aspect(image)
    return (whole(u / f) + 0.5) * f + 1j * (whole(v / height) + 0.5) * height, f


def visible_color(image, points, is_raw):
    color, alpha = split(sample_straight(image, points, is_raw))
    return np.where(alpha > TIE, color, image[..., :3])


@model(*CELL_CASES, premultiplied=True)
def pixellate(image, fractional_width_of_a_pixel=0.05):
    return sample_at(image, square_cells(image, fractional_width_of_a_pixel)[0])


@model(
    {"center": (0.42, 0.38), "radius": 0.33},
    premultiplied=True,
    base={"fractional_width_of_a_pixel": 0.17},
)
def pixellate_position(image, fractional_width_of_a_pixel, center=(0.5, 0.5), radius=0.25):
    inside = np.abs(isotropic(image) - complex(*center)) < radius - TIE
    return np.where(inside[..., None], pixellate(image, fractional_width_of_a_pixel), image)


@model(*CELL_CASES, {"fractional_width_of_a_pixel": 0.25, "dot_scaling": 0.8}, premultiplied=True)
def polka_dot(image, fractional_width_of_a_pixel=0.05, dot_scaling=0.9):
    m, f = square_cells(image, fractional_width_of_a_pixel)
    color, alpha = split(sample_at(image, m))
    in_dot = widths(image, points_of(image) - m) <= dot_scaling * f / 2 + TIE
    return with_alpha(color * in_dot[..., None], alpha)


@model(
    {"fractional_width_of_a_pixel": 0.125},
    {"fractional_width_of_a_pixel": 0.33},
    composite=True,
    steps=True,
    base=CELL_CASES[0],
)
def halftone(image, fractional_width_of_a_pixel, is_raw):
    m, f = square_cells(image, fractional_width_of_a_pixel)
    radius = (1 - luma(visible_color(image, m, is_raw))) * f / 2
    return grey(widths(image, points_of(image) - m)[..., None] > radius - TIE)


@model(
    {"center": (0.45, 0.55), "pixel_size": (0.19, 0.43)},
    {"center": (0.525, 0.25), "pixel_size": (-0.2, 0.7)},
    {"pixel_size": (0, -0.5)},
    {"pixel_size": (0.3, 0)},
    premultiplied=True,
)
def polar_pixellate(image, center=(0.5, 0.5), pixel_size=(0.05, 0.05)):
    def snapped(t, size):
        return size * whole(t / size) if size else t

    away = 2 * (points_of(image) - complex(*center))
    reach = snapped(np.abs(away), pixel_size[0]) + 0.03
    angle = snapped(np.angle(away), pixel_size[1])
    return sample_at(image, complex(*center) + reach * np.exp(1j * angle) / 2)


@model(
    {"cross_hatch_spacing": 0.21, "line_width": 0.05},
    {"cross_hatch_spacing": 0.33, "line_width": 0.1},
    steps=True,
)
def crosshatch(image, cross_hatch_spacing=0.03, line_width=0.003):
    s = max(cross_hatch_spacing, 1 / image.shape[1])
    u, v = centers_of(image)
    inked = np.zeros(u.shape, bool)
    for limit, t in ((1, u + v), (0.75, u - v), (0.5, u + v - s / 2), (0.3, u - v - s / 2)):
        inked |= (luma(image)[..., 0] < limit - TIE) & (t - s * whole(t / s) <= line_width + TIE)
    return grey(~inked[..., None])


@model({"color_levels": 4})
def posterize(image, color_levels=10):
    return np.floor(color_levels * image + 0.5) / color_levels


def calmest_quadrant(image, radius, order):
    """`order` has each quadrant's side across and down: 0 for before the pixel, 1 for after."""
    height, width, _ = image.shape
    padded = np.pad(image, ((radius, radius), (radius, radius), (0, 0)), "edge")
    windows = sliding_window_view(padded, (radius + 1, radius + 1), axis=(0, 1))
    quadrants = np.array([windows[y * radius :, x * radius :][:height, :width] for x, y in order])
    choice = earliest_least(quadrants.var(axis=(4, 5)).sum(axis=3))
    means = quadrants.mean(axis=(4, 5))
    color, alpha = split(np.take_along_axis(means, choice[None, ..., None], axis=0)[0])
    return ratio(color, alpha) * image[..., 3:]


@model({"radius": 1}, {"radius": 4}, {"radius": 5}, {"radius": 6}, premultiplied=True, steps=True)
def kuwahara(image, radius=3):
    return calmest_quadrant(image, int(radius), ((0, 0), (1, 0), (1, 1), (0, 1)))


@model(premultiplied=True, steps=True)
def kuwahara_radius3(image):
    return calmest_quadrant(image, 3, ((0, 0), (0, 1), (1, 1), (1, 0)))


@model(composite=True, steps=True)
def cga_colorspace(image, is_raw):
    u, v = centers_of(image)
    color = visible_color(image, whole(200 * u) / 200 + 1j * whole(320 * v) / 320, is_raw)
    return CGA_PALETTE[earliest_least(np.linalg.norm(color - CGA_PALETTE[:, None, None], axis=3))]


def sheet_and_picture(width, height, translucent):
    return [noise(16, 12, 0, translucent), noise(width, height, 1, translucent)]


@model(
    {"display_tile_size": (0.25, 0.2), "color_on": False},
    {"display_tile_size": (0.13, 0.31), "input_tile_size": (0.2, 0.25), "num_tiles": 20},
    {"display_tile_size": (0.1, 0.1), "input_tile_size": (0.3, 0.4), "output_size": (31, 9)},
    composite=True,
    steps=True,
    inputs=sheet_and_picture,
    base={"display_tile_size": (0.11, 0.17)},
)
def mosaic(
    tiles,
    picture,
    is_raw,
    display_tile_size,
    input_tile_size=(0.125, 0.125),
    num_tiles=64,
    color_on=True,
    output_size=None,
):
    size = output_size or picture.shape[1::-1]
    zx, zy = (z or 1 / side for z, side in zip(display_tile_size, size, strict=True))
    tx, ty = input_tile_size
    u, v = centers(*size)
    mx, my = whole(u / zx) * zx, whole(v / zy) * zy
    s = sample_straight(picture, mx + 1j * my, is_raw)
    k = whole(num_tiles * (1 - dot(s, (0.299, 0.587, 0.114))))[..., 0].clip(0, num_tiles - 1)
    per_row = 1 / max(tx, TIE)
    row = whole(k / per_row)
    place = (k - row * per_row + (u - mx) / zx) * tx + 1j * (row + (v - my) / zy) * ty
    tint = s if color_on else with_alpha(np.ones_like(s[..., :3]), s[..., 3:])
    return sample_straight(tiles, place, is_raw) * tint


def coded_seeds(width, height, count, seed=0):
    """A clear picture with opaque pixels that hold their own positions."""
    random = np.random.default_rng(seed)
    x, y = random.integers(width, size=count), random.integers(height, size=count)
    pixels = np.zeros((height, width, 4), np.uint8)
    pixels[y, x] = np.c_[x % 256, y % 256, x // 256 + 8 * (y // 256), np.full(count, 255)]
    return pixels


def squared_distances_to_seeds(is_seed):
    """One picture for each seed, in reading order."""
    y, x = np.indices(is_seed.shape)
    return (x - x[is_seed][:, None, None]) ** 2 + (y - y[is_seed][:, None, None]) ** 2


def seeds_without_ties(width, height, translucent):
    """No pixel is equally near to two seeds, so the brute-force answer is the only right one."""
    pixels = noise(width, height, 0, translucent)
    pixels[..., 3] = np.minimum(pixels[..., 3], 254) if translucent else 0
    for attempt in range(1000):
        is_seed = coded_seeds(width, height, 4, attempt)[..., 3] > 0
        distances = squared_distances_to_seeds(is_seed)
        if ((distances == distances.min(axis=0)).sum(axis=0) == 1).all():
            pixels[is_seed, 3] = 255
            return [pixels]
    raise AssertionError("every layout has a tie")


@model(inputs=seeds_without_ties, refuses=({"size_in_pixels": (2048, 2048)},))
def jfa_voronoi(image, size_in_pixels=(0, 0)):
    is_seed = image[..., 3] == 1
    return image[is_seed][squared_distances_to_seeds(is_seed).argmin(axis=0)]


def picture_and_map(width, height, translucent):
    codes = noise(9, 6, 1, translucent)
    codes[..., :3] %= np.uint8((9, 6, 1))
    codes[0, :3, 2] = 1, 8, 19
    return [noise(width, height, 0, translucent), codes]


@model(
    {"size_in_pixels": (12, 0)},
    {"size_in_pixels": (800, 600)},
    composite=True,
    inputs=picture_and_map,
)
def voronoi_consumer(image, codes, is_raw, size_in_pixels=(0, 0)):
    height, width, _ = codes.shape
    u, v = centers_of(image)
    code = np.rint(255 * codes[whole(v * height).astype(int), whole(u * width).astype(int)])
    x, y = code[..., 0] + 256 * (code[..., 2] % 8), code[..., 1] + 256 * (code[..., 2] // 8)
    across, down = size_in_pixels[0] or width, size_in_pixels[1] or height
    return sample_straight(image, (x + 0.5) / across + 1j * (y + 0.5) / down, is_raw)
