"""Tone mapping and deinterlacing. The registered models take one untagged frame."""

import numpy as np
from model import highest, lowest, model, ratio
from pictures import premultiply, unpremultiply

M1, M2, C1, C2, C3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875
HLG_A = 0.17883277
HLG_B, HLG_C = 1 - 4 * HLG_A, 0.5 - HLG_A * np.log(4 * HLG_A)
BT709 = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
DISPLAY_P3 = ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06))
BT2020 = ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046))


def to_xyz(primaries):
    *colors, white = (np.array([x, y, 1 - x - y]) / y for x, y in (*primaries, (0.3127, 0.3290)))
    return np.transpose(colors) * np.linalg.solve(np.transpose(colors), white)


def pq_signal(nits):
    power = (np.asarray(nits) / 10000) ** M1
    return ((C1 + C2 * power) / (1 + C3 * power)) ** M2


def pq_nits(signal):
    root = signal ** (1 / M2)
    return 10000 * (np.maximum(root - C1, 0) / (C2 - C3 * root)) ** (1 / M1)


def hlg_nits(signal, peak, primaries):
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - HLG_C) / HLG_A) + HLG_B) / 12)
    usual, extended = 1.2 + 0.42 * np.log10(peak / 1000), 1.2 * 1.111 ** np.log2(peak / 1000)
    gamma = usual if 400 <= peak <= 2000 else extended
    luminance = scene @ to_xyz(primaries)[1:2].T
    return peak * ratio(luminance**gamma, luminance) * scene


def eetf(nits, source_peak, target_peak):
    """BT.2390's, between displays whose black is 0."""
    if target_peak >= source_peak:
        return np.minimum(nits, target_peak)
    black, span = pq_signal(0), pq_signal(source_peak) - pq_signal(0)
    e = np.minimum((pq_signal(nits) - black) / span, 1)
    most = (pq_signal(target_peak) - black) / span
    knee = 1.5 * most - 0.5
    t = (e - knee) / (1 - knee)
    spline = (
        (2 * t**3 - 3 * t**2 + 1) * knee
        + (t**3 - 2 * t**2 + t) * (1 - knee)
        + (-2 * t**3 + 3 * t**2) * most
    )
    return pq_nits(np.where(e < knee, e, spline) * span + black)


def sdr_of(nits, source_peak=1000, target_peak=203, primaries=BT2020):
    xyz = nits @ to_xyz(primaries).T
    light, grey = xyz @ np.linalg.inv(to_xyz(BT709)).T, xyz[..., 1:2]
    saturation = ratio(grey, grey - np.minimum(lowest(light), 0))
    light = np.maximum(grey + saturation * (light - grey), 0)
    light *= ratio(eetf(highest(light), source_peak, target_peak), highest(light))
    return (light / target_peak) ** (1 / 2.4)


@model()
def tonemap(image, source_peak=None, target_peak=203):
    return image


def gap(a, b):
    return np.abs(a - b).max(axis=-1, keepdims=True)


def shifted(line, by):
    return line[np.clip(np.arange(len(line)) + by, 0, len(line) - 1)]


def between_lines(above, below):
    means, weights = [], []
    for lean in range(-2, 3):
        gaps = [gap(shifted(above, i + lean), shifted(below, i - lean)) for i in (-1, 0, 1)]
        weights.append((sum(gaps) + 0.02 * (1 + abs(lean))) ** -4)
        means.append((shifted(above, lean) + shifted(below, -lean)) / 2)
    mean = (np.array(means) * weights).sum(axis=0) / sum(weights)
    return np.clip(mean, np.minimum(above, below), np.maximum(above, below))


def progressive(frame, previous, kept):
    """Keeps the rows of parity `kept`."""
    result, height = frame.copy(), len(frame)
    for y in range(1 - kept, height if height > 1 else 0, 2):
        beside = [abs(y - 1), y + 1 if y + 1 < height else y - 1]
        result[y] = between_lines(*frame[beside])
        if previous is not None:
            change = gap(frame, previous)
            motion = np.maximum(change[y] / 2, change[beside].mean(axis=0))
            mean = (frame[y] + previous[y]) / 2
            result[y] = np.clip(result[y], mean - motion, mean + motion)
    return result


@model({"field_order": 1}, {"field_order": 2}, composite=True)
def deinterlace(image, is_raw, field_order=0):
    if field_order == 0:
        return image
    if is_raw:
        return progressive(image, None, field_order - 1)
    return unpremultiply(progressive(premultiply(image), None, field_order - 1))
