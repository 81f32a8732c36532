"""Filters that measure the whole picture, and those that act on what they measure."""

import numpy as np
from model import clamp, grey, luma, model, ratio, with_alpha
from pictures import noise

RED, GREEN, BLUE, RGB, LUMINANCE = range(5)
TIE = 1e-9  # More than float64's error, so that exact ties fall as the formulas say.
EVERY_PIXEL = {"downsampling_factor": 1}
HISTOGRAM_CASES = (
    EVERY_PIXEL,
    {"downsampling_factor": 3},
    *({"histogram_type": kind, "downsampling_factor": 2} for kind in (RED, GREEN, BLUE)),
    {"histogram_type": LUMINANCE, **EVERY_PIXEL},
)


def mean_color(image, is_raw=False):
    pixels = image.reshape(-1, 4)
    weights = np.ones(len(pixels)) if is_raw else pixels[:, 3]
    return np.append(ratio(weights @ pixels[:, :3], weights.sum()), pixels[:, 3].mean())


def byte(values):
    return np.floor(255 * clamp(values) + 0.5 + TIE).astype(int)


def counts_of(bins):
    """A row for each bin, and a column for each of the last axis."""
    columns = bins.reshape(-1, bins.shape[-1]).T
    return np.stack([np.bincount(column, minlength=256) for column in columns], axis=1)


def shown(pixels, is_raw):
    return pixels.reshape(-1, 4) if is_raw else pixels[pixels[..., 3] > 0]


def counted_channels(histogram_type):
    return (np.arange(3) == histogram_type) | (histogram_type >= RGB)


def sampled_counts(image, histogram_type=RGB, downsampling_factor=16, is_raw=False):
    pixels, step = image.reshape(-1, 4), int(downsampling_factor)
    samples = shown(pixels[::step][: len(pixels) // step], is_raw)
    if histogram_type == LUMINANCE:
        return counts_of(np.floor(255 * clamp(luma(samples)) + TIE).astype(int)).repeat(3, axis=1)
    return counts_of(byte(samples[:, :3])) * counted_channels(histogram_type)


def curve(table, values):
    return np.interp(256 * values - 0.5, np.arange(256), table)


@model()
def average_color(image):
    return image


@model()
def luminosity(image):
    return image


@model(is_data=True)
def reduce_sum(image):
    return image.sum(axis=(0, 1), keepdims=True)


@model(is_data=True)
def reduce_min(image):
    return image.min(axis=(0, 1), keepdims=True)


@model(is_data=True)
def reduce_max(image):
    return image.max(axis=(0, 1), keepdims=True)


@model({"threshold_multiplier": 0.7}, composite=True)
def average_luminance_threshold(image, is_raw, threshold_multiplier=1):
    return grey(luma(image) + TIE >= threshold_multiplier * luma(mean_color(image, is_raw)))


@model(*HISTOGRAM_CASES, {"full_count": 0, **EVERY_PIXEL}, composite=True, is_data=True)
def histogram(image, full_count=255, **sampling):
    counts = sampled_counts(image, **sampling)
    picture = np.zeros((3, 256, 3))
    picture[1] = ratio(counts, full_count or counts.max())
    return with_alpha(picture, np.ones((3, 256, 1)))


@model(is_data=True)
def histogram_counts(image):
    return counts_of(byte(image))[None]


@model({"total": 200}, inputs=lambda *_, **__: [noise(256, 1, translucent=True)], is_data=True)
def histogram_lut(counts, total=0):
    return ratio(counts.cumsum(axis=1), total or counts.sum(axis=1))


@model(*HISTOGRAM_CASES, composite=True)
def histogram_equalization(image, histogram_type=RGB, **sampling):
    sums = sampled_counts(image, histogram_type, **sampling).cumsum(axis=0)
    before = grey(luma(image)) if histogram_type == LUMINANCE else image[..., :3]
    after = before.copy()
    for channel in np.flatnonzero(sums[255]):
        running = sums[:, channel]
        after[..., channel] = curve((running - running[0]) / running[255], before[..., channel])
    return image[..., :3] + after - before


@model(composite=True)
def luma_equalization(image, is_raw):
    sums = counts_of(byte(luma(shown(image, is_raw))))[:, 0].cumsum()
    return image[..., :3] + ratio(sums, sums[255])[byte(luma(image))] - luma(image)
