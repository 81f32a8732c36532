"""Filters that remove a coloured screen."""

import numpy as np
from model import clamp, dot, mix, model, ratio, split, with_alpha
from pictures import premultiply, unpremultiply

KEY_CASES = (
    {"color_to_replace": (0.2, 0.8, 0.15), "threshold_sensitivity": 0.15, "smoothing": 0.38},
    {"smoothing": -0.2},
)


def kept(image, threshold_sensitivity=0.4, smoothing=0.1, color_to_replace=(0, 1, 0)):
    def chroma(z):
        return (0.7132, 0.5647) * (z[..., [0, 2]] - dot(z, (0.2989, 0.5866, 0.1145)))

    d = np.linalg.norm(chroma(image) - chroma(np.array(color_to_replace)), axis=2, keepdims=True)
    k = clamp((d - threshold_sensitivity) / smoothing) if smoothing else d >= threshold_sensitivity
    return k * k * (3 - 2 * k)


@model(*KEY_CASES, sets_alpha=True)
def chroma_key(image, **params):
    color, alpha = split(image)
    return with_alpha(color, alpha * kept(image, **params))


@model(*KEY_CASES, composite=True)
def chroma_key_blend(subject, background, is_raw, **params):
    keep = kept(subject, **params)
    if is_raw:
        return mix(background, subject, keep)
    return unpremultiply(mix(premultiply(background), premultiply(subject), keep))


@model(
    {"chroma_color": (0.1, 0.2, 0.9), "luma_mask": 3, "alpha_scale": 4, "alpha_exponent": 0.8},
    {"despill_scale": 0.7, "despill_exponent": 0.9, "alpha_scale": 2, "ambient_scale": 0.4},
    {"ambient_color": (0.9, 0.5, 0.2), "ambient_scale": 1, "despill_exponent": 2, "alpha_scale": 2},
    sets_alpha=True,
    steps=True,
)
def chroma_key_despill(
    image,
    chroma_color=(0, 0, 0),
    luma_mask=1,
    alpha_cutoff_min=0.2,
    alpha_scale=10,
    alpha_exponent=0.1,
    despill_scale=0,
    despill_exponent=0.1,
    ambient_color=(0, 0, 0),
    ambient_scale=0,
):
    def chromaticity(z):
        s = z.sum(axis=-1, keepdims=True)
        z = mix(z, s, np.exp(-2 * np.pi * s / luma_mask)) if luma_mask else z
        return ratio(z, 2 * z.sum(axis=-1, keepdims=True), 1 / 6)

    def power(t, exponent):
        return np.where(t > 0, clamp(t**exponent), 0)

    color, alpha = split(image)
    key = np.array(chroma_color if any(chroma_color) else (0, 1, 0))
    ambient = np.array(ambient_color if any(ambient_color) else (1, 1, 1))
    d = np.linalg.norm(chromaticity(color) - chromaticity(key), axis=2, keepdims=True)
    t = np.maximum(0, (d - alpha_cutoff_min) * alpha_scale)
    spill = 1 - power(t, despill_exponent)
    gain = 1 - spill * despill_scale * key + spill * ambient_scale * (0.3, 0.59, 0.11) * ambient
    return with_alpha(color * gain, alpha * power(t, alpha_exponent))
