"""Detectors that list corners and lines."""

import numpy as np
from edge_models import canny_edge_detection, drawn, is_peak, opaque, red, xy_derivative
from model import clamp, model, ratio
from pictures import noise
from spatial_models import gaussian_blur


def corner_response(image, measure, blur_radius_in_pixels=2):
    """`measure` takes the structure tensor's smaller and larger eigenvalue."""
    products = gaussian_blur(xy_derivative(image), blur_radius_in_pixels)
    xx, yy, xy = products[..., 0], products[..., 1], 2 * products[..., 2] - 1
    tensors = np.moveaxis([[xx, xy], [xy, yy]], (0, 1), (2, 3))
    return measure(*np.split(np.linalg.eigvalsh(tensors), 2, axis=2))


def corner_peaks(image, measure, sensitivity=5, threshold=0.2, **blur):
    response = sensitivity * corner_response(image, measure, **blur)
    return np.maximum(response, 0) * is_peak(response) >= threshold


def harris(small, large):
    return small * large - 0.04 * (small + large) ** 2


def noble(small, large):
    return ratio(small * large, small + large)


def shi_tomasi(small, _):
    return 2 * small


CORNER_CASES = (
    {"blur_radius_in_pixels": 1},
    {"blur_radius_in_pixels": 1, "sensitivity": 2.5, "threshold": 0.6},
)
corner_model = model(*CORNER_CASES, premultiplied=True, steps=True)


@corner_model
def harris_corner_detection(image, **params):
    return drawn(corner_peaks(image, harris, **params), image)


@corner_model
def noble_corner_detection(image, **params):
    return drawn(corner_peaks(image, noble, **params), image)


@corner_model
def shi_tomasi_feature_detection(image, sensitivity=1.5, **params):
    return drawn(corner_peaks(image, shi_tomasi, sensitivity=sensitivity, **params), image)


def stroke(start, end, width, height):
    """The rows and columns that a stroke covers, from left to right. A tie goes left or up."""
    (x0, y0), (x1, y1) = ((np.array(point) + 1) / 2 * (width, height) for point in (start, end))
    tie = 1e-9
    is_steep = abs(y1 - y0) > x1 - x0 + tie
    x, y = np.arange(width) + 0.5, np.arange(height) + 0.5
    along = (y - y0) / (y1 - y0) if is_steep else (x - x0) / (x1 - x0)
    along = along[(along > -tie) & (along < 1 - tie)]
    rows, columns = (np.ceil(a + along * (b - a) - tie) - 1 for a, b in ((y0, y1), (x0, x1)))
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    return rows[inside].astype(int), columns[inside].astype(int)


def votes_of(voters):
    height, width = voters.shape
    votes = np.zeros((height, width))
    for y, x in 2 * np.argwhere(voters) / (height, width) - 1:
        votes[stroke((-1, -y), (0, x), width, height)] += 1
        votes[stroke((0, x), (1, y), width, height)] += 1
    return votes


@model({"every_pixel": True}, premultiplied=True, is_data=True)
def parallel_coordinate_line_transform(image, every_pixel=False):
    voters = image[..., 0] > 0
    is_even = np.arange(voters.size).reshape(voters.shape) % 2 == 0
    level = (votes_of(voters) / 2 if every_pixel else votes_of(voters & is_even)) / 255
    return opaque(level, level, level)


def wedge(width, height, translucent):
    """Bright noise below a slanting line, and dark noise above it."""
    pixels = noise(width, height, translucent=translucent)
    y, x = np.mgrid[:height, :width]
    pixels[..., :3] = pixels[..., :3] // 8 + 220 * (y > 0.3 * (x + height))[..., None]
    pixels[..., 3] = np.maximum(pixels[..., 3], 200)
    return [pixels]


def line_peaks(image, line_detection_threshold=0.12, edge_threshold=0):
    firm = edge_threshold or 0.4
    over_black = opaque(*np.moveaxis(image[..., :3], 2, 0))
    edges = clamp(canny_edge_detection(over_black, upper_threshold=firm, lower_threshold=firm / 4))
    votes = red(parallel_coordinate_line_transform(edges, every_pixel=True))
    return votes * is_peak(votes) >= line_detection_threshold


@model(
    {"line_detection_threshold": 0.015},
    {"line_detection_threshold": 0.007, "edge_threshold": 0.02},
    premultiplied=True,
    inputs=wedge,
    sets_alpha=True,
    steps=True,
)
def hough_transform_line_detector(image, **params):
    peaks = 1.0 * line_peaks(image, **params)
    return opaque(peaks, peaks, peaks)
