"""Float64 models of the filters: the registry and the shared notation.

They are the textbook forms of the formulas, with none of the filters' algebra. A model takes RGBA
arrays and returns RGBA, or RGB to keep the first input's alpha.
"""

from dataclasses import dataclass, field

import numpy as np
from pictures import premultiply, unpremultiply

MODELS = {}


@dataclass
class Model:
    formula: object
    premultiplied: bool
    composite: bool  # Its stages differ in alpha form, so it is told whether they convert.
    cases: tuple  # Settings to test, beside the defaults and the ends of the ranges.
    base: dict = field(default_factory=dict)  # Settings that every test starts from.
    inputs: object = None  # Makes them from (width, height, translucent), if noise will not do.
    refuses: tuple = ()  # Ends of ranges, as settings, that make no sense on their own.
    sets_alpha: bool = False  # It is its job to make pixels clear or opaque.
    is_data: bool = False  # The result is unbounded numbers, and its fourth channel no alpha.
    precision: float = 1e-4  # Of data, as a share of each number: one step of its format.
    steps: bool = False  # It has thresholds, so pixels that lie on one are not compared.

    def raw(self, *images, **params):
        return self.bounded(self.unbounded(images, True, params))

    def bounded(self, result):
        return result if self.is_data else clamp(result)

    def straight(self, *images, **params):
        if not self.premultiplied:
            return self.bounded(self.unbounded(images, False, params))
        result = self.raw(*map(premultiply, images), **params)
        return result if self.is_data else clamp(unpremultiply(result))

    def unbounded(self, images, is_raw, params):
        result = self.formula(*images, **params, **({"is_raw": is_raw} if self.composite else {}))
        return result if result.shape[2] == 4 else with_alpha(result, images[0][..., 3:])


def model(*cases, premultiplied=False, composite=False, **traits):
    def register(formula):
        MODELS[formula.__name__] = Model(formula, premultiplied, composite, cases, **traits)
        return formula

    return register


def split(image):
    return image[..., :3], image[..., 3:]


def with_alpha(color, alpha):
    return np.concatenate([color, alpha], axis=2)


def clamp(t):
    return np.clip(t, 0, 1)


def mix(s, t, k):
    return s + k * (t - s)


def dot(image, weights):
    return (image[..., :3] @ np.array(weights))[..., None]


def luma(image):
    return dot(image, (0.2125, 0.7154, 0.0721))


def grey(t):
    return np.repeat(t, 3, axis=2).astype(float)


def highest(color):
    return color.max(axis=2, keepdims=True)


def lowest(color):
    return color.min(axis=2, keepdims=True)


def ratio(top, bottom, otherwise=0.0):
    return np.where(bottom == 0, otherwise, top / np.where(bottom == 0, 1, bottom))


def centers(width, height):
    return np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)


def centers_of(image):
    return centers(image.shape[1], image.shape[0])


def sample(image, u, v):
    """Bilinear, clamped to the edge."""
    height, width, _ = image.shape
    x, y = np.clip(u * width - 0.5, 0, width - 1), np.clip(v * height - 0.5, 0, height - 1)
    left, top = x.astype(int), y.astype(int)
    right, bottom = np.minimum(left + 1, width - 1), np.minimum(top + 1, height - 1)
    across, down = (x - left)[..., None], (y - top)[..., None]
    upper = mix(image[top, left], image[top, right], across)
    return mix(upper, mix(image[bottom, left], image[bottom, right], across), down)


def neighbors(image, texel_width=None, texel_height=None):
    """A function of (i, j) that reads the image that many steps away."""
    u, v = centers_of(image)
    across = 1 / image.shape[1] if texel_width is None else texel_width
    down = 1 / image.shape[0] if texel_height is None else texel_height
    return lambda i, j: sample(image, u + i * across, v + j * down)
