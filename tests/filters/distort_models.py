"""Filters that bend the picture like a lens."""

import numpy as np
from model import centers_of, clamp, model, sample, with_alpha
from pictures import premultiply, unpremultiply

# Far above the rounding of float64, and far below any gap between two positions in a test.
TIE = 1e-10
BALL_CASES = (
    {"center": (0.45, 0.58), "radius": 0.34, "refractive_index": 0.55},
    {"radius": 0.4, "refractive_index": 1.5},
)
JAW_AND_NOSE = [
    *((3, 44), (29, 44), (7, 45), (25, 45), (10, 46), (22, 46)),
    *((14, 49), (18, 49), (16, 49)),
]
PUPIL_AND_LID = [(74, 72), (77, 75)]


def aspect(image):
    return image.shape[0] / image.shape[1]


def points_of(image):
    """Pixel centres as complex numbers."""
    u, v = centers_of(image)
    return u + 1j * v


def isotropic(image):
    u, v = centers_of(image)
    return u + 1j * ((v - 0.5) * aspect(image) + 0.5)


def widths(image, offset):
    return np.hypot(offset.real, offset.imag * aspect(image))


def sample_at(image, points):
    return sample(image, points.real, points.imag)


def scaled_within(image, center, radius, factor):
    """`factor` is a function of the depth in the circle, from 0 at its rim to 1."""
    t = points_of(image) - complex(*center)
    inside = widths(image, t) < radius
    t[inside] *= factor((radius - widths(image, t[inside])) / radius)
    return sample_at(image, complex(*center) + t)


@model({"center": (0.42, 0.36), "radius": 0.35, "scale": -0.4}, premultiplied=True)
def bulge_distortion(image, center=(0.5, 0.5), radius=0.25, scale=0.5):
    return scaled_within(image, center, radius, lambda depth: (1 - scale * depth) ** 2)


@model({"center": (0.42, 0.3), "radius": 0.3, "scale": -0.35}, premultiplied=True)
def pinch_distortion(image, center=(0.5, 0.5), radius=1, scale=0.5):
    return scaled_within(image, center, radius, lambda depth: 1 + scale * depth)


@model({"center": (0.42, 0.58)}, premultiplied=True)
def stretch_distortion(image, center=(0.5, 0.5)):
    def stretched(t):
        k = clamp((2 * np.abs(t) - 0.25) / 0.25)
        return t * (1 + k * k * (3 - 2 * k)) / 2

    u, v = centers_of(image)
    return sample(image, center[0] + stretched(u - center[0]), center[1] + stretched(v - center[1]))


def ball(image, center=(0.5, 0.5), radius=0.25, refractive_index=0.71):
    """Where it is, its normal across the picture and towards the viewer, and the refraction."""
    t = (isotropic(image) - complex(*center)) / max(radius, TIE)
    inside = np.abs(t) <= 1 + TIE
    z = np.sqrt(np.maximum(1 - np.abs(t) ** 2, 0))
    k = 1 - refractive_index**2 * np.abs(t) ** 2
    e = np.where(inside & (k >= -TIE), (refractive_index * z - np.sqrt(np.abs(k))) * t, 0)
    return inside[..., None], t, z, e


@model(*BALL_CASES, premultiplied=True, sets_alpha=True)
def sphere_refraction(image, **params):
    inside, _, _, e = ball(image, **params)
    return inside * sample_at(image, 0.5 + 0.5j + e / 2)


@model(*BALL_CASES, composite=True, sets_alpha=True)
def glass_sphere(image, is_raw, **params):
    inside, t, z, e = ball(image, **params)
    facing = (-t.real / 2 + t.imag / 2 + z) / np.sqrt(1.5)
    light = 2.5 * (1 - z**0.25) + 0.8 * clamp(facing) ** 15
    seen = sample_straight(image, 0.5 + 0.5j - e, is_raw)
    return inside * with_alpha(seen[..., :3] + light[..., None], seen[..., 3:])


def sample_straight(image, points, is_raw):
    """Weighs colour by alpha, unless the image is raw or clear there."""
    plain = sample_at(image, points)
    if is_raw:
        return plain
    weighed = unpremultiply(sample_at(premultiply(image), points))
    return np.where(plain[..., 3:] > TIE, weighed, plain)


def face():
    """A plausible outline, nose and eyes. The points that must not count are noise."""
    points = np.random.default_rng(3).random((106, 2))
    turns = np.linspace(np.pi, 0, 33)
    points[:33] = np.c_[0.51 + 0.3 * np.cos(turns), 0.36 + 0.5 * np.sin(turns)]
    points[[44, 45, 46, 49]] = (0.5, 0.44), (0.5, 0.5), (0.51, 0.56), (0.51, 0.62)
    points[[74, 72, 77, 75]] = (0.38, 0.37), (0.38, 0.34), (0.63, 0.36), (0.635, 0.335)
    return points


@model(
    {"thin_face": -0.2, "big_eye": 1.5},
    {"face_landmark": ()},
    premultiplied=True,
    base={"thin_face": 0.04, "big_eye": 0.08, "face_landmark": face()},
    refuses=({"face_landmark": (0, 0, 1, 1)},),
)
def face_reshape(image, thin_face, big_eye, face_landmark):
    marks = np.reshape(face_landmark, (-1, 2)) @ (1, 1j)
    q = points_of(image)
    if not marks.size:
        return image
    for jaw, nose in marks[JAW_AND_NOSE]:
        if jaw != nose:
            t = widths(image, q - jaw) / widths(image, nose - jaw)
            q = q - thin_face * (nose - jaw) * clamp(1 - t)
    for pupil, lid in marks[PUPIL_AND_LID]:
        if pupil != lid:
            t = widths(image, q - pupil) / (5 * widths(image, lid - pupil))
            q = pupil + (q - pupil) * clamp(1 - big_eye * (1 - t * t))
    return sample_at(image, q)
