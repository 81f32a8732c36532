"""Blurs that are wide, local, directed or keep edges."""

import math

import numpy as np
from model import (
    centers,
    centers_of,
    clamp,
    grey,
    luma,
    mix,
    model,
    neighbors,
    sample,
    split,
    with_alpha,
)
from pictures import cube_table, noise, premultiply, unpremultiply
from spatial_models import box_blur, exact, gaussian_blur

NINE_TAPS = dict(enumerate((0.05, 0.09, 0.12, 0.15, 0.18, 0.15, 0.12, 0.09, 0.05), start=-4))


def smooth_step(start, end, t):
    k = clamp((t - start) / (end - start)) if end != start else 1.0 * (t >= end)
    return (k * k * (3 - 2 * k))[..., None]


def weighing_alpha(is_raw, linear, image):
    return linear(image) if is_raw else unpremultiply(linear(premultiply(image)))


def gaussian_matrix(length, sigma):
    """Row i holds what each pixel gives to pixel i. The edge pixels take all that lies beyond."""
    reach = math.ceil(8 * sigma)
    offsets = np.arange(-reach, reach + 1)
    weights = np.exp(-0.5 * (offsets / sigma) ** 2)
    rows = [np.bincount((i + offsets).clip(0, length - 1), weights, length) for i in range(length)]
    return np.array(rows) / weights.sum()


@model(*({"sigma": sigma} for sigma in (1e-30, 0.3, 1.7, 5, 13.3)), premultiplied=True)
def blur(image, sigma=4):
    for axis in (0, 1) if sigma > 0 else ():
        matrix = gaussian_matrix(image.shape[axis], sigma)
        image = np.moveaxis(np.tensordot(matrix, image, (1, axis)), 0, axis)
    return image


def pass_steps(usual, vertical_texel_spacing=None, horizontal_texel_spacing=None):
    return (
        (0, usual if vertical_texel_spacing is None else vertical_texel_spacing),
        (usual if horizontal_texel_spacing is None else horizontal_texel_spacing, 0),
    )


def nine_taps(image, across, down):
    at = neighbors(image)
    return [(weight, at(i * across, i * down)) for i, weight in NINE_TAPS.items()]


@model(
    {"distance_normalization_factor": 1, "texel_spacing_multiplier": 1},
    {"distance_normalization_factor": 1.5, "texel_spacing_multiplier": 1.3},
    {"distance_normalization_factor": 1, "vertical_texel_spacing": 0.6},
    premultiplied=True,
)
def bilateral(image, distance_normalization_factor=8, texel_spacing_multiplier=4, **spacings):
    for step in pass_steps(texel_spacing_multiplier, **spacings):
        total, weights = 0, 0
        for bell, tap in nine_taps(image, *step):
            distance = np.linalg.norm(tap - image, axis=2, keepdims=True)
            weight = bell * (1 - np.minimum(distance * distance_normalization_factor, 1))
            total, weights = total + weight * tap, weights + weight
        image = total / weights
    return image


def distance_from(point, image, aspect):
    u, v = centers_of(image)
    return np.hypot(u - point[0], (v - 0.5) * aspect + 0.5 - point[1])


@model(
    {"blur_size": 1.4, "blur_center": (0.3, 0.6), "blur_radius": 0.3},
    {"horizontal_texel_spacing": 2, "blur_center": (0.525, 0.525), "blur_radius": 0.25},
    {"blur_radius": -1},
    premultiplied=True,
)
def gaussian_blur_position(image, blur_size=1, blur_center=(0.5, 0.5), blur_radius=1, **spacings):
    distance = distance_from(blur_center, image, image.shape[0] / image.shape[1])
    inside = distance.round(12)[..., None] < blur_radius
    for step in pass_steps(blur_size, **spacings):
        image = np.where(inside, sum(bell * tap for bell, tap in nine_taps(image, *step)), image)
    return image


@model(
    {"exclude_circle_radius": 0.4, "exclude_circle_point": (0.3, 0.6), "exclude_blur_size": 0.3},
    {"blur_radius_in_pixels": 2, "exclude_circle_radius": 0.4, "aspect_ratio": 1.6},
    premultiplied=True,
)
def gaussian_selective_blur(
    image,
    blur_radius_in_pixels=5,
    exclude_circle_radius=0.1875,
    exclude_circle_point=(0.5, 0.5),
    exclude_blur_size=0.09375,
    aspect_ratio=None,
):
    aspect = image.shape[0] / image.shape[1] if aspect_ratio is None else aspect_ratio
    distance = distance_from(exclude_circle_point, image, aspect)
    k = smooth_step(exclude_circle_radius - exclude_blur_size, exclude_circle_radius, distance)
    return mix(image, gaussian_blur(image, blur_radius_in_pixels), k)


@model(
    {"blur_radius_in_pixels": 2, "top_focus_level": 0.2, "bottom_focus_level": 0.5},
    {"focus_fall_off_rate": 0.35},
    {"focus_fall_off_rate": 0, "top_focus_level": 0.25, "bottom_focus_level": 0.75},
    premultiplied=True,
)
def tilt_shift(
    image,
    blur_radius_in_pixels=7,
    top_focus_level=0.4,
    bottom_focus_level=0.6,
    focus_fall_off_rate=0.2,
):
    _, v = centers_of(image)
    k = 1 - smooth_step(top_focus_level - focus_fall_off_rate, top_focus_level, v)
    k += smooth_step(bottom_focus_level, bottom_focus_level + focus_fall_off_rate, v)
    return mix(image, gaussian_blur(image, blur_radius_in_pixels), k)


@model(
    {"blur_radius_in_pixels": 1, "saturation": 1.6, "downsampling": 3},
    {"blur_radius_in_pixels": 2, "downsampling": 1.4, "range_reduction_factor": 0.2},
    {"blur_radius_in_pixels": 1, "downsampling": 0},
    composite=True,
)
def ios_blur(
    image,
    is_raw,
    blur_radius_in_pixels=12,
    saturation=0.8,
    downsampling=4,
    range_reduction_factor=0.6,
):
    height, width, _ = image.shape
    factor = exact(max(downsampling, 1))
    columns, rows = max(width // factor, 1), max(height // factor, 1)
    small = weighing_alpha(is_raw, lambda each: sample(each, *centers(columns, rows)), image)
    small[..., :3] = clamp(mix(luma(small), small[..., :3], saturation))

    def blur_and_enlarge(each):
        across, down = float(factor * columns / width), float(factor * rows / height)
        spacings = {"horizontal_texel_spacing": across, "vertical_texel_spacing": down}
        return sample(gaussian_blur(each, blur_radius_in_pixels, **spacings), *centers_of(image))

    color, alpha = split(weighing_alpha(is_raw, blur_and_enlarge, small))
    return with_alpha(color + (0.5 - luma(color)) * range_reduction_factor, alpha)


@model(
    *({"blur_size": 1.3, "blur_angle": angle} for angle in (35, 90, -110, 3645)),
    premultiplied=True,
)
def motion_blur(image, blur_size=2.5, blur_angle=0):
    angle = math.radians(blur_angle)
    taps = nine_taps(image, blur_size * math.cos(angle), blur_size * math.sin(angle))
    return sum(bell * tap for bell, tap in taps)


@model({"blur_size": 9, "blur_center": (0.2, 0.7)}, premultiplied=True)
def zoom_blur(image, blur_size=1, blur_center=(0.5, 0.5)):
    u, v = centers_of(image)
    across, down = (blur_center[0] - u) * blur_size / 100, (blur_center[1] - v) * blur_size / 100
    return sum(bell * sample(image, u + i * across, v + i * down) for i, bell in NINE_TAPS.items())


def shifted(image, across, down):
    height, width = image.shape[:2]
    rows = (np.arange(height) + down).clip(0, height - 1)
    return image[rows][:, (np.arange(width) + across).clip(0, width - 1)]


@model(
    {"kernel_size": 3, "sigma_color": 200},
    {"kernel_size": 10, "sigma_spatial": 2.5, "sigma_color": 150},
    premultiplied=True,
)
def kernel_bilateral(image, kernel_size=5, sigma_spatial=10, sigma_color=10):
    n = int(kernel_size) // 2
    total, weights = 0, 0
    for i, j in np.argwhere(np.hypot(*np.mgrid[-n : n + 1, -n : n + 1]) <= n) - n:
        tap = shifted(image, i, j)
        levels = 255 * np.abs(tap - image).sum(axis=2, keepdims=True)
        weight = np.exp(-((i**2 + j**2) / sigma_spatial**2 + levels**2 / sigma_color**2) / 2)
        total, weights = total + weight * tap, weights + weight
    return total / weights


def whitening_tables():
    """Smooth grades in the layouts of gpupixel's tables, whose alpha is noise."""
    curves, origin, skin = (noise(*size, translucent=True) for size in ((256, 1), *[(64, 64)] * 2))
    curves[0, :, :3] = np.rint(255 * np.linspace(0, 1, 256)[:, None] ** (0.6, 0.9, 1.4))
    y, x = np.mgrid[:64, :64]
    color = np.dstack([x % 16, y % 16, x // 16 + 4 * (y // 16)]) / 15
    origin[..., :3] = np.rint(255 * mix(color**2, np.roll(color, 1, axis=2), 0.3))
    skin[..., :3] = np.rint(255 * mix(np.sqrt(color), np.roll(color, 2, axis=2), 0.2))
    return [curves, origin, skin, cube_table(graded=True)]


def face_inputs(width, height, translucent):
    """Noise about a skin colour, faint enough in places to be smoothed."""
    pixels = noise(width, height, 0, translucent)
    strength = np.random.default_rng(1).random((height, width, 1)) ** 2
    pixels[..., :3] = mix(np.array((150, 110, 90)), pixels[..., :3], strength)
    return [pixels, *whitening_tables()]


def through_cube(table, color):
    tiles = round(len(table) ** (1 / 3))
    levels = tiles**2
    place = clamp(color) * (levels - 1)
    lowest = np.minimum(place.astype(int), levels - 2)
    result = 0
    for corner in np.ndindex(2, 2, 2):
        r, g, b = np.moveaxis(lowest + corner, 2, 0)
        share = (1 - np.abs(place - lowest - corner)).prod(axis=2, keepdims=True)
        result += share * table[b // tiles * levels + g, b % tiles * levels + r, :3]
    return result


def whitened(color, whiteness, curves, origin, skin, light):
    leveled = clamp(1.02657 * (color - 0.025882))
    curved = [np.interp(256 * leveled[..., i] - 0.5, range(256), curves[0, :, i]) for i in range(3)]
    toned = clamp(mix(color, (leveled + np.dstack(curved)) / 2, 0.7))
    pale = through_cube(skin, mix(through_cube(origin, toned), leveled, 0.7))
    return mix(color, mix(pale, through_cube(light, pale), whiteness), min(whiteness, 1))


def softened(image):
    offsets = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    return sum(shifted(image, i, j) / 2 ** (2 + abs(i) + abs(j)) for i, j in offsets)


@model(
    {"skin_smoothing": 0.9},
    {"skin_smoothing": 0.6, "sharpen": 0.3, "radius": 1, "high_pass_delta": 3},
    {"skin_smoothing": -0.5, "sharpen": 1},
    {"skin_smoothing": 0.5, "whiteness": 0.6},
    composite=True,
    inputs=face_inputs,
)
def beauty_face(
    image, *tables, is_raw, skin_smoothing=0, whiteness=0, sharpen=0, radius=4, high_pass_delta=7.07
):
    color = image[..., :3]
    if skin_smoothing >= 0:
        local = weighing_alpha(
            is_raw, lambda each: box_blur(each, radius, texel_spacing_multiplier=4), image
        )[..., :3]
        detail = np.minimum((high_pass_delta * (color - local)) ** 2, 1).mean(axis=2, keepdims=True)
        skin = clamp(4 * (np.minimum(color, local - 0.1)[..., :1] - 0.2))
        k = clamp(skin_smoothing * skin * 0.1 / (detail + 0.1))
        fine = color - weighing_alpha(is_raw, softened, image)[..., :3]
        color = clamp(mix(color, local, k) + 2 * sharpen * fine)
    return whitened(color, whiteness, *tables) if whiteness > 0 else color


def box_mean(image, size):
    offsets = np.arange(size) - size // 2
    image = sum(shifted(image, 0, j) for j in offsets) / size
    return sum(shifted(image, i, 0) for i in offsets) / size


def guided(guide, signal, box_size=10, eps=1e-6):
    size = int(box_size)
    rows, columns = (
        (2 * np.arange(-(-side // 8)) + 1) * side // (2 * -(-side // 8)) for side in guide.shape[:2]
    )
    g, s = guide[rows][:, columns], signal[rows][:, columns]
    mean_g, mean_s = box_mean(g, size), box_mean(s, size)

    def outer(color):
        return color[..., :, None] * color[..., None, :]

    matrix = box_mean(outer(g), size) - outer(mean_g) + eps * np.eye(3)
    k = np.linalg.solve(matrix, (box_mean(g * s, size) - mean_g * mean_s)[..., None])[..., 0]
    m = mean_s - (k * mean_g).sum(axis=2, keepdims=True)
    k, m = (sample(box_mean(each, size), *centers_of(guide)) for each in (k, m))
    return clamp((k * guide).sum(axis=2, keepdims=True) + m)


GUIDED_CASES = ({"box_size": 2, "eps": 0.01}, {"box_size": 3, "eps": 0.001})


def guide_and_signal(width, height, translucent):
    signal = noise(width, height, 1)
    signal[..., 1:3] = signal[..., :1]
    return [noise(width, height, 0, translucent), signal]


@model(*GUIDED_CASES, inputs=guide_and_signal, sets_alpha=True)
def guided_filter(guide, signal, **params):
    result = guided(guide[..., :3], signal[..., :1], **params)
    return with_alpha(grey(result), np.ones_like(result))


@model(*GUIDED_CASES)
def guided_matting(image, **params):
    return with_alpha(image[..., :3], guided(*split(image), **params))
