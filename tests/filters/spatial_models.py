"""Filters that depend on where a pixel is or on its neighbours."""

import math
from fractions import Fraction

import numpy as np
from model import centers_of, clamp, grey, luma, mix, model, neighbors, sample, with_alpha

BLUR_CASES = (
    {"blur_radius_in_pixels": 2.5},
    {"blur_radius_in_pixels": 3, "texel_spacing_multiplier": 2.5},
    {"texel_spacing_multiplier": 0.7, "vertical_texel_spacing": 1},
    {"horizontal_texel_spacing": 3, "blur_passes": 2},
    {"blur_radius_as_fraction_of_image_width": 0.15},
    {"blur_radius_as_fraction_of_image_height": 0.25},
)


def exact(number):
    return Fraction(str(number))


def convolve(image, weights, spacings=(1, 1)):
    """`weights` run from the centre outwards, and need not sum to 1."""
    g = weights / (2 * weights.sum() - weights[0])
    for (across, down), spacing in zip(((0, 1), (1, 0)), spacings[::-1], strict=False):
        taps = [(i, g[i]) for i in range(1, len(g))]
        if spacing != 1:
            pairs = [(i, g[i] + g[i + 1]) for i in range(1, len(g), 2)]
            taps = [((i + g[i + 1] / h) * spacing, h) for i, h in pairs]
        at = neighbors(image)
        sides = (h * (at(t * across, t * down) + at(-t * across, -t * down)) for t, h in taps)
        image = g[0] * image + sum(sides)
    return image


def gpuimage_blur(
    image,
    weights_for,
    size,
    texel_spacing_multiplier=1,
    blur_radius_as_fraction_of_image_width=0,
    blur_radius_as_fraction_of_image_height=0,
    blur_passes=0,
    vertical_texel_spacing=None,
    horizontal_texel_spacing=None,
):
    if blur_radius_as_fraction_of_image_width > 0:
        size = exact(blur_radius_as_fraction_of_image_width) * image.shape[1]
    elif blur_radius_as_fraction_of_image_height > 0:
        size = exact(blur_radius_as_fraction_of_image_height) * image.shape[0]
    spacings = [
        texel_spacing_multiplier if spacing is None else spacing
        for spacing in (horizontal_texel_spacing, vertical_texel_spacing)
    ]
    for _ in range(max(1, int(blur_passes))):
        image = convolve(image, weights_for(size), spacings)
    return image


def bell(radius, sigma):
    return np.exp(-(np.arange(radius + 1) ** 2) / (2 * sigma**2))


def gaussian_radius(sigma):
    """GPUImage's, which holds up to a sigma of 62."""
    radius = int(sigma * math.sqrt(-2 * math.log(sigma * math.sqrt(2 * math.pi) / 256)))
    return 4 if sigma == 2 else radius + radius % 2


@model(*BLUR_CASES, premultiplied=True)
def gaussian_blur(image, blur_radius_in_pixels=2, **others):
    def weights_for(size):
        sigma = math.floor(size + 0.5)
        return bell(gaussian_radius(sigma), sigma) if sigma else np.ones(1)

    return gpuimage_blur(image, weights_for, blur_radius_in_pixels, **others)


@model(*BLUR_CASES, premultiplied=True)
def box_blur(image, blur_radius_in_pixels=4, **others):
    def weights_for(size):
        return np.ones(2 * math.floor(size / 2 + 0.5) + 1)

    return gpuimage_blur(image, weights_for, blur_radius_in_pixels, **others)


@model({"blur_radius": 3, "sigma": 2.5}, {"blur_radius": 25}, {"sigma": 1e-30}, premultiplied=True)
def kernel_gaussian_blur(image, blur_radius=4, sigma=0):
    return convolve(image, bell(blur_radius, sigma if sigma > 0 else 0.3 * (blur_radius - 1) + 0.8))


@model({"edge_strength": 0.3}, {"edge_strength": 0.3, "texel_width": 0.12}, premultiplied=True)
def sobel_edge_detection(image, edge_strength=1, **steps):
    at = neighbors(luma(image), **steps)
    dx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - (at(-1, -1) + 2 * at(-1, 0) + at(-1, 1))
    dy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - (at(-1, -1) + 2 * at(0, -1) + at(1, -1))
    alpha = image[..., 3:]
    white = np.where(alpha < 1, alpha, np.inf)
    return with_alpha(grey(np.minimum(edge_strength * np.hypot(dx, dy), white)), alpha)


@model({"center": (0.4, 0.65), "radius": 0.35, "angle": -0.4}, premultiplied=True)
def swirl(image, center=(0.5, 0.5), radius=0.5, angle=1):
    u, v = centers_of(image)
    t = (u - center[0]) + 1j * (v - center[1])
    inside = np.abs(t) < radius
    t[inside] *= np.exp(8j * angle * ((radius - np.abs(t[inside])) / radius) ** 2)
    return sample(image, center[0] + t.real, center[1] + t.imag)


@model(
    {"vignette_center": (0.3, 0.6), "vignette_color": (0.9, 0.2, 0.5), "vignette_start": 0.1},
    {"vignette_start": 0.4, "vignette_end": 0.4},
)
def vignette(
    image, vignette_center=(0.5, 0.5), vignette_color=0, vignette_start=0.3, vignette_end=0.75
):
    u, v = centers_of(image)
    d = np.hypot(u - vignette_center[0], v - vignette_center[1])[..., None]
    span = vignette_end - vignette_start
    k = clamp((d - vignette_start) / span) if span else d >= vignette_start
    return mix(image[..., :3], np.array(vignette_color), k * k * (3 - 2 * k))
