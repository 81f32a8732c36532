"""Small convolutions, edge and corner detectors, and the styles that are drawn with them."""

import numpy as np
from model import MODELS, clamp, grey, luma, model, neighbors, ratio, split, with_alpha
from pictures import noise, premultiply, unpremultiply

STEPS = {"texel_width": 0.12}
SQUARE = [(i, j) for j in (-1, 0, 1) for i in (-1, 0, 1)]
ROUNDING = 1e-9  # Sampling at a pixel's centre is exact only to this, and ties must hold.


def red(image):
    return image[..., :1]


def drawn(color, image):
    """Premultiplied by the image's alpha."""
    alpha = image[..., 3:]
    return with_alpha(np.broadcast_to(color, image[..., :3].shape) * alpha, alpha)


def opaque(*channels):
    return np.dstack([*channels, np.ones_like(channels[0])])


def blurred(name, image, **params):
    return MODELS[name].formula(image, **params)


def gradient(values, center_weight, **steps):
    at = neighbors(values, **steps)
    weights = {-1: 1, 0: center_weight, 1: 1}
    dx = sum(weight * (at(1, k) - at(-1, k)) for k, weight in weights.items())
    dy = sum(weight * (at(k, 1) - at(k, -1)) for k, weight in weights.items())
    return dx, dy


def sobel(values, **steps):
    return np.hypot(*gradient(values, 2, **steps))


def up_to_white(edge, image):
    alpha = image[..., 3:]
    return grey(np.minimum(edge, np.where(alpha < 1, alpha, np.inf)))


def convolved(image, kernel, is_raw, **steps):
    """Where a neighbour is fainter than the centre, the centre's colour makes up the rest."""
    color, alpha = split(image)
    at = neighbors(image if is_raw else premultiply(image), **steps)
    total = 0
    for (i, j), weight in zip(SQUARE, np.ravel(kernel), strict=True):
        other, coverage = split(at(i, j) if is_raw else unpremultiply(at(i, j)))
        share = 1 if is_raw else np.minimum(ratio(coverage, alpha), 1)
        total = total + weight * (share * other + (1 - share) * color)
    return total


LOPSIDED = {"convolution_kernel": ((-0.5, -0.25, 0), (0.1, 1.2, 0.35), (0, 0.3, -0.15))}


@model(LOPSIDED, LOPSIDED | STEPS, composite=True)
def convolution_3x3(image, is_raw, convolution_kernel=((0, 0, 0), (0, 1, 0), (0, 0, 0)), **steps):
    return convolved(image, convolution_kernel, is_raw, **steps)


@model(LOPSIDED, composite=True)
def laplacian(
    image, is_raw, convolution_kernel=((0.5, 1, 0.5), (1, -6, 1), (0.5, 1, 0.5)), **steps
):
    return convolved(image, convolution_kernel, is_raw, **steps) + 0.5


@model({"small": True}, composite=True)
def laplacian_unbiased(image, is_raw, small=False):
    kernel = ((0, 1, 0), (1, -4, 1), (0, 1, 0)) if small else ((2, 0, 2), (0, -8, 0), (2, 0, 2))
    return convolved(image, kernel, is_raw)


@model({"sharpness": 0.3}, composite=True)
def sharpen(image, is_raw, sharpness=0):
    k = sharpness
    return convolved(image, ((0, -k, 0), (-k, 1 + 4 * k, -k), (0, -k, 0)), is_raw)


@model({"intensity": 0.2}, {"intensity": 0.3} | STEPS, composite=True)
def emboss(image, is_raw, intensity=1, **steps):
    k = intensity
    return convolved(image, ((-2 * k, -k, 0), (-k, 1, k), (0, k, 2 * k)), is_raw, **steps)


GENTLE = ({"edge_strength": 0.3}, {"edge_strength": 0.3} | STEPS)


@model(*GENTLE, premultiplied=True)
def prewitt_edge_detection(image, edge_strength=1, **steps):
    return up_to_white(edge_strength * np.hypot(*gradient(luma(image), 1, **steps)), image)


@model(*GENTLE, premultiplied=True)
def sketch(image, edge_strength=1, **steps):
    return image[..., 3:] - up_to_white(edge_strength * sobel(luma(image), **steps), image)


@model({"threshold": 0.6, "edge_strength": 1.3}, STEPS, premultiplied=True, steps=True)
def threshold_edge_detection(image, threshold=0.25, edge_strength=1, **steps):
    at = neighbors(luma(image), **steps)
    edge = edge_strength * np.hypot(at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1))
    return drawn(edge >= threshold, image)


@model({"threshold": 0.6, "edge_strength": 0.5}, STEPS, premultiplied=True, steps=True)
def threshold_sketch(image, threshold=0.25, edge_strength=1, **steps):
    return drawn(edge_strength * sobel(luma(image), **steps) < threshold, image)


@model(
    {"threshold": 1.2},
    {"threshold": 0.9, "quantization_levels": 3.7} | STEPS,
    composite=True,
    steps=True,
)
def toon(image, is_raw, threshold=0.2, quantization_levels=10, **steps):
    edge = sobel(luma(image if is_raw else premultiply(image)), **steps)
    color = np.floor(quantization_levels * image[..., :3] + 0.5) / quantization_levels
    return color * (edge < threshold)


@model(
    {"blur_radius_in_pixels": 1, "threshold": 0.4, "quantization_levels": 6} | STEPS,
    composite=True,
    steps=True,
)
def smooth_toon(image, is_raw, blur_radius_in_pixels=2, **others):
    blur = MODELS["gaussian_blur"].raw if is_raw else MODELS["gaussian_blur"].straight
    soft = blur(image, blur_radius_in_pixels=blur_radius_in_pixels)
    return with_alpha(toon(soft, is_raw, **others), soft[..., 3:])


@model(
    {"blur_radius_in_pixels": 1, "horizontal_texel_spacing": 3, "blur_passes": 2},
    {"blur_radius_in_pixels": 0, "blur_radius_as_fraction_of_image_height": 0.25},
    {"blur_radius_as_fraction_of_image_width": 0.02},
    premultiplied=True,
)
def single_component_gaussian_blur(image, **params):
    size = (
        params.get("blur_radius_as_fraction_of_image_width", 0) * image.shape[1]
        or params.get("blur_radius_as_fraction_of_image_height", 0) * image.shape[0]
        or params.get("blur_radius_in_pixels", 2)
    )
    return image if size < 0.5 else blurred("gaussian_blur", image[..., [0, 0, 0, 3]], **params)


@model(*GENTLE, premultiplied=True, sets_alpha=True)
def xy_derivative(image, edge_strength=1, **steps):
    dx, dy = gradient(edge_strength * luma(image), 1, **steps)
    return clamp(opaque(dx * dx, dy * dy, (dx * dy + 1) / 2))


@model(STEPS, premultiplied=True, sets_alpha=True, steps=True)
def directional_sobel_edge_detection(image, **steps):
    dx, dy = gradient(red(image), 2, **steps)
    size = np.hypot(dx, dy)
    angle = np.pi / 4 * np.rint(np.arctan2(dy, dx) / (np.pi / 4))
    across, down = (np.rint(part(angle)) * (size > ROUNDING) for part in (np.cos, np.sin))
    return opaque(size, (across + 1) / 2, (down + 1) / 2)


def gradient_maps(width, height, translucent):
    """They are opaque, or clear where there is nothing."""
    pixels = noise(width, height, translucent=translucent)
    random = np.random.default_rng(1)
    pixels[..., 0] = random.integers(0, 256, (height, width))
    pixels[..., 1:3] = random.choice([0, 128, 255], (height, width, 2))
    pixels[..., 3] = 255 * (pixels[..., 3] > 50)
    return [pixels]


@model(
    {"upper_threshold": 0.9, "lower_threshold": 0.4} | STEPS,
    {"upper_threshold": 0.7, "lower_threshold": 0.7},
    premultiplied=True,
    inputs=gradient_maps,
    steps=True,
)
def directional_non_maximum_suppression(image, upper_threshold=0.5, lower_threshold=0.1, **steps):
    size, at = red(image), neighbors(red(image), **steps)
    across, down = (np.rint(2 * image[..., channel] - 1) for channel in (1, 2))
    is_ridge = size + ROUNDING >= np.maximum(at(across, down), at(-across, -down))
    span = upper_threshold - lower_threshold
    k = clamp((size - lower_threshold) / span) if span else 1.0 * (size >= lower_threshold)
    return drawn(is_ridge * k * k * (3 - 2 * k), image)


def sparse(width, height, translucent):
    pixels = noise(width, height, translucent=translucent)
    pixels[np.random.default_rng(1).random((height, width)) < 0.6, :3] = 0
    return [pixels]


@model(STEPS, premultiplied=True, inputs=sparse, steps=True)
def weak_pixel_inclusion(image, **steps):
    at = neighbors(red(image), **steps)
    return drawn((sum(at(*step) for step in SQUARE) >= 1.5) & (red(image) >= 0.01), image)


@model(
    {"blur_radius_in_pixels": 1, "blur_texel_spacing_multiplier": 1.5},
    {"upper_threshold": 0.15, "lower_threshold": 0.05},
    STEPS,
    premultiplied=True,
    steps=True,
)
def canny_edge_detection(
    image,
    blur_radius_in_pixels=2,
    blur_texel_spacing_multiplier=1,
    upper_threshold=0.4,
    lower_threshold=0.1,
    **steps,
):
    soft = blurred(
        "gaussian_blur",
        luma(image),
        blur_radius_in_pixels=blur_radius_in_pixels,
        texel_spacing_multiplier=blur_texel_spacing_multiplier,
    )
    gradients = clamp(directional_sobel_edge_detection(soft, **steps))
    ridges = directional_non_maximum_suppression(gradients, upper_threshold, lower_threshold)
    return drawn(red(weak_pixel_inclusion(ridges)), image)


def distinct(width, height, translucent):
    """Noise with few equal neighbours: each level comes once in 256 pixels."""
    random = np.random.default_rng(2)
    levels = [random.permutation(max(width * height, 256))[: width * height] for _ in range(3)]
    pixels = noise(width, height, translucent=translucent)
    pixels[..., :3] = np.transpose(levels).reshape(height, width, 3) % 256
    return [pixels]


def binary_pattern(values, **steps):
    at = neighbors(values, **steps)
    order = ((1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0))
    return sum(2**bit * (at(*step) + ROUNDING >= values) for bit, step in enumerate(order)) / 255


@model(STEPS, premultiplied=True, inputs=distinct, steps=True)
def local_binary_pattern(image, **steps):
    return drawn(binary_pattern(red(image), **steps), image)


@model(STEPS, premultiplied=True, inputs=distinct, steps=True)
def color_local_binary_pattern(image, **steps):
    return drawn(binary_pattern(image[..., :3], **steps), image)


def is_peak(values, wide=False, **steps):
    at = neighbors(values, **steps)
    above = [(0, -1), (-1, -1), (-1, 0), (-1, 1)]
    at_least = [(0, 1), (1, 1), (1, 0), (1, -1)]
    if wide:
        above += [(-2, j) for j in range(-2, 3)] + [(i, 2) for i in (-1, 0, 1)]
        at_least += [(2, j) for j in range(-2, 3)] + [(i, -2) for i in (-1, 0, 1)]
    tests = [values > at(*step) + ROUNDING for step in above]
    return np.all(tests + [values >= at(*step) - ROUNDING for step in at_least], axis=0)


@model(STEPS, premultiplied=True, inputs=distinct, steps=True)
def non_maximum_suppression(image, **steps):
    return image[..., :3] * is_peak(red(image), **steps)


@model(
    {"threshold": 0.45} | STEPS,
    {"packed_colorspace": True},
    premultiplied=True,
    inputs=distinct,
    steps=True,
)
def thresholded_non_maximum_suppression(image, threshold=0.9, packed_colorspace=False, **steps):
    values = image[..., :3] @ [[1], [256], [65536]] if packed_colorspace else red(image)
    return drawn(values * is_peak(values, packed_colorspace, **steps) >= threshold, image)


@model({"detector_variant": 0}, {"threshold": 0.15}, premultiplied=True, steps=True)
def fast_corner_detection(image, detector_variant=1, threshold=20 / 255):
    signs = [(i, j) for i in (-1, 1) for j in (-1, 1)]
    quarter = ((0, 3), (1, 3), (2, 2), (3, 1), (3, 0))
    ring = {(i * x, j * y) for x, y in quarter for i, j in signs}
    at = neighbors(luma(image))
    gaps = np.array(
        [at(*step) - luma(image) for step in sorted(ring, key=lambda s: np.arctan2(*s))]
    )
    arcs = np.array([np.roll(gaps, start, axis=0)[:12] for start in range(16)])
    is_corner = np.maximum(arcs.min(axis=1), -arcs.max(axis=1)).max(axis=0) > threshold + ROUNDING
    return drawn(
        is_peak(is_corner * np.abs(gaps).sum(axis=0)) if detector_variant else is_corner, image
    )


@model(STEPS, composite=True, sets_alpha=True, steps=True)
def color_fast_sampling_operation(image, smoothed, is_raw, **steps):
    if not is_raw:
        image, smoothed = premultiply(image), premultiply(smoothed)
    at = neighbors(smoothed[..., :3], **steps)
    ring = {(i, j): at(i, j) for i in (-3, -1, 1, 3) for j in (-3, -1, 1, 3) if abs(i) != abs(j)}
    d = sum(ring.values()) / 8 - image[..., :3]
    e = sum((np.abs(d) * z).sum(axis=2) * complex(*step) for step, z in ring.items())
    return np.dstack([(d + 1) / 2, np.angle(np.round(e, 9) + 0j) / (2 * np.pi) + 0.5])


@model({"blur_radius_in_pixels": 1}, composite=True, sets_alpha=True, steps=True)
def color_fast_feature_detector(image, is_raw, blur_radius_in_pixels=3):
    shown = image if is_raw else premultiply(image)
    smoothed = blurred("box_blur", shown, blur_radius_in_pixels=blur_radius_in_pixels)
    return color_fast_sampling_operation(shown, smoothed, is_raw=True)
