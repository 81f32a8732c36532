import colorsys

import numpy as np
from blend_models import alpha_blend
from model import (
    MODELS,
    centers_of,
    clamp,
    dot,
    grey,
    highest,
    luma,
    mix,
    model,
    ratio,
    split,
    with_alpha,
)
from spatial_models import box_blur, gaussian_blur

TIE = 1e-12
IDENTITY_CURVE = ((0, 0), (0.5, 0.5), (1, 1))


def rgb_of(image):
    return image[..., :3]


def over(s, t):
    return np.where(s < 0.5, 2 * s * t, 1 - 2 * (1 - s) * (1 - t))


def in_hsv(image, change):
    def convert(pixel):
        h, s, v = change(*colorsys.rgb_to_hsv(*pixel))
        return colorsys.hsv_to_rgb(h % 1, s, v)

    return np.array([[convert(pixel) for pixel in line] for line in rgb_of(image)])


@model()
def null(image):
    return image


@model({"brightness": -0.3})
def brightness(image, brightness=0):
    return rgb_of(image) + brightness


@model({"exposure": 0.7})
def exposure(image, exposure=0):
    return rgb_of(image) * 2.0**exposure


@model({"contrast": 1.6})
def contrast(image, contrast=1):
    return (rgb_of(image) - 0.5) * contrast + 0.5


@model({"saturation": 1.4})
def saturation(image, saturation=1):
    return mix(luma(image), rgb_of(image), saturation)


@model({"gamma": 0.45}, {"gamma": 0.01})
def gamma(image, gamma=1):
    return np.maximum(rgb_of(image), 0) ** gamma


@model(
    {"min": (0.1, 0.2, 0), "gamma": (0.6, 1.5, 4), "max": (0.8, 0.9, 1), "min_out": (0.1, 0, 0.9)},
    {"min": (0.2, 0.4, 0.6), "max": (0.2, 0.4, 0.6)},
    {"gamma": (0, 0, 0), "max": (0.2, 0.4, 0.6)},
)
def levels(image, min=0, gamma=1, max=1, min_out=0, max_out=1):
    c, low, exponent, high = rgb_of(image), np.array(min), np.array(gamma), np.array(max)
    t = np.minimum(ratio(np.maximum(c - low, 0), high - low, c > low), 1)
    t = np.where(exponent == 0, t == 1, t ** ratio(1, exponent))
    return mix(np.array(min_out), np.array(max_out), t)


@model({"red": 0.5, "green": 1.3, "blue": 0.9})
def rgb(image, red=1, green=1, blue=1):
    return rgb_of(image) * (red, green, blue)


@model({"color_matrix": np.random.default_rng(1).uniform(-0.2, 0.6, (4, 4)), "intensity": 0.7})
def color_matrix(image, color_matrix=None, intensity=1):
    rows = np.eye(4) if color_matrix is None else np.reshape(color_matrix, (4, 4))
    return mix(image, image @ rows.T, intensity)


@model({"intensity": 0.3})
def sepia(image, intensity=1):
    rows = np.eye(4)
    rows[:3, :3] = (0.3588, 0.7044, 0.1368), (0.2990, 0.5870, 0.1140), (0.2392, 0.4696, 0.0912)
    return color_matrix(image, rows, intensity)


@model({"hue": 20}, {"hue": -500})
def hue(image, hue=90):
    i = dot(image, (0.595716, -0.274453, -0.321263))
    q = dot(image, (0.211456, -0.522591, 0.31135))
    cos, sin = np.cos(np.radians(hue)), np.sin(np.radians(hue))
    i, q = i * cos + q * sin, q * cos - i * sin
    light = dot(image, (0.299, 0.587, 0.114))
    return light + i * (0.9563, -0.2721, -1.1070) + q * (0.6210, -0.6474, 1.7046)


@model({"hue": 70, "saturation": 1.3, "brightness": 0.8, "intensity": 0.6})
def hsb(image, hue=0, saturation=1, brightness=1, intensity=1):
    c = rgb_of(image)
    r, g, b = c.transpose(2, 0, 1)
    k = np.dstack([b - g, r - b, g - r]) / np.sqrt(3)
    light, light_k = (dot(z, (0.3, 0.59, 0.11)) for z in (c, k))
    turned = (c - light) * np.cos(np.radians(hue)) + (k - light_k) * np.sin(np.radians(hue))
    return mix(c, brightness * (light + saturation * turned), intensity)


@model(
    {"hue_shift": 40},
    {"hue_shift": -1000, "saturation": 1.7, "value": 0.8},
    {"hue_shift": 40, "set_hue": 200, "saturation": 0.5, "value": 1.3},
)
def hsv_adjust(image, hue_shift=0, set_hue=None, saturation=1, value=1):
    def change(h, s, v):
        h = h + hue_shift / 360 if set_hue is None else set_hue / 360
        return h, min(s * saturation, 1), v * value

    return in_hsv(image, change)


@model({"vibrance": 0.6})
def vibrance(image, vibrance=0):
    c = rgb_of(image)
    return mix(c, highest(c), -3 * vibrance * (highest(c) - c.mean(axis=2, keepdims=True)))


@model({"temperature": 5600, "tint": 60}, {"temperature": 4300, "tint": -150})
def white_balance(image, temperature=5000, tint=0):
    y, i = dot(image, (0.299, 0.587, 0.114)), dot(image, (0.596, -0.274, -0.322))
    q = np.clip(dot(image, (0.212, -0.523, 0.311)) + 0.0005226 * tint, -0.5226, 0.5226)
    z = y + i * (0.956, -0.272, -1.105) + q * (0.621, -0.647, 1.702)
    k = (temperature - 5000) * (0.0004 if temperature < 5000 else 0.00006)
    return mix(z, over(z, np.array((0.93, 0.54, 0))), k)


def natural_spline(points, t):
    """Solves for each segment's four coefficients. Level outside the points."""
    x, y = np.array(sorted(dict(np.reshape(points, (-1, 2))).items())).T
    count = len(x) - 1
    equations, values = [], []

    def term(segment, at, order):
        d = at - x[segment]
        line = np.zeros((count, 4))
        line[segment] = [(1, d, d**2, d**3), (0, 1, 2 * d, 3 * d**2), (0, 0, 2, 6 * d)][order]
        return line.ravel()

    for k in range(count):
        equations += [term(k, x[k], 0), term(k, x[k + 1], 0)]
        values += [y[k], y[k + 1]]
    for k in range(1, count):
        equations += [term(k - 1, x[k], order) - term(k, x[k], order) for order in (1, 2)]
    equations += [term(0, x[0], 2), term(count - 1, x[-1], 2)]
    cubics = np.linalg.solve(equations, values + [0] * 2 * count).reshape(count, 4)
    t = np.clip(t, x[0], x[-1])
    segment = np.minimum(np.searchsorted(x, t, side="right") - 1, count - 1)
    return clamp(sum(cubics[segment, n] * (t - x[segment]) ** n for n in range(4)))


@model(
    {
        "red_control_points": ((1, 1), (0, 0), (0.4, 0.6)),
        "green_control_points": ((0.2, 0.1), (0.8, 0.7)),
        "blue_control_points": ((0, 1), (0.3, 0.9), (0.3, 0.2), (0.6, 0.9), (1, 0)),
        "rgb_composite_control_points": ((0, 0.05), (0.25, 0.15), (0.7, 0.85), (1, 1)),
    },
    {"red_control_points": np.c_[np.linspace(1, 0, 64), np.random.default_rng(2).random(64)]},
)
def tone_curve(image, **curves):
    def curve(name, t):
        return natural_spline(curves.get(f"{name}_control_points", IDENTITY_CURVE), t)

    own = [curve(name, image[..., i]) for i, name in enumerate(("red", "green", "blue"))]
    return curve("rgb_composite", np.dstack(own))


@model({"shadows": 0.7, "highlights": 0.3})
def highlight_shadow(image, shadows=0, highlights=1):
    light = dot(image, (0.3, 0.3, 0.3))
    e, f = light ** (1 / (1 + shadows)), (1 - light) ** (1 / (2 - highlights))
    lift, cut = clamp(e - 0.76 * e**2 - light), np.clip(1 - f + 0.8 * f**2 - light, -1, 0)
    return rgb_of(image) * ratio(light + lift + cut, light)


@model(
    {"shadow_tint_intensity": 0.5, "highlight_tint_intensity": 0.8},
    {"shadow_tint_intensity": 1, "shadow_tint_color": (0.2, 0.7, 0.4, 0)},
    {"highlight_tint_intensity": 1, "highlight_tint_color": (0.9, 0.5, 0.1, 0)},
)
def highlight_shadow_tint(
    image,
    shadow_tint_intensity=0,
    shadow_tint_color=(1, 0, 0, 1),
    highlight_tint_intensity=0,
    highlight_tint_color=(0, 0, 1, 1),
):
    c, light = rgb_of(image), luma(image)
    s = mix(c, np.maximum(c, mix(np.array(shadow_tint_color[:3]), c, light)), shadow_tint_intensity)
    h = mix(c, np.minimum(s, mix(s, highlight_tint_color[:3], light)), highlight_tint_intensity)
    return mix(s, h, light)


@model({"intensity": 0.6})
def lookup(image, table, intensity=1):
    place = 63 * clamp(rgb_of(image))
    total = 0
    for corner in np.ndindex(2, 2, 2):
        entry = np.floor(place) + corner
        weight = (1 - np.abs(place - entry)).prod(axis=2, keepdims=True)
        i, j, k = np.minimum(entry, 63).astype(int).transpose(2, 0, 1)
        total = total + weight * table[64 * (k // 8) + j, 64 * (k % 8) + i, :3]
    return mix(rgb_of(image), total, intensity)


@model()
def amatorka(image, table):
    return lookup(image, table)


@model()
def miss_etikate(image, table):
    return lookup(image, table)


def blurred(blur, image, radius, is_raw):
    run = MODELS[blur.__name__].raw if is_raw else MODELS[blur.__name__].straight
    return run(image, blur_radius_in_pixels=radius)


@model(composite=True)
def soft_elegance(image, table_1, table_2, is_raw):
    graded = with_alpha(lookup(image, table_1), image[..., 3:])
    return lookup(alpha_blend(graded, blurred(gaussian_blur, graded, 10, is_raw), 0.14), table_2)


@model({"blur_radius_in_pixels": 2, "intensity": 2.2}, composite=True)
def unsharp_mask(image, is_raw, blur_radius_in_pixels=4, intensity=1):
    soft = blurred(gaussian_blur, image, blur_radius_in_pixels, is_raw)
    return mix(rgb_of(soft), rgb_of(image), intensity)


@model({"blur_radius_in_pixels": 1}, composite=True)
def adaptive_threshold(image, is_raw, blur_radius_in_pixels=4):
    light = with_alpha(grey(luma(image)), image[..., 3:])
    return rgb_of(light >= blurred(box_blur, light, blur_radius_in_pixels, is_raw) - 0.05)


@model(
    {"skin_tone_adjust": -0.25, "skin_hue": 0.95, "skin_hue_threshold": 10, "max_hue_shift": 0.5},
    {"skin_tone_adjust": 0.3, "upper_skin_tone_color": 1, "max_saturation_shift": 0.7},
    {"skin_tone_adjust": -0.3, "upper_skin_tone_color": 1},
)
def skin_tone(
    image,
    skin_tone_adjust=0,
    skin_hue=0.05,
    skin_hue_threshold=40,
    max_hue_shift=0.25,
    max_saturation_shift=0.4,
    upper_skin_tone_color=0,
):
    def change(h, s, v):
        d = 2 * min((h - skin_hue) % 1, (skin_hue - h) % 1)
        k = skin_tone_adjust * clamp(np.exp(-(d**2) * skin_hue_threshold))
        if upper_skin_tone_color == 1 and skin_tone_adjust > 0:
            return h, s + k * max_saturation_shift, v
        return h + k * max_hue_shift, s, v

    return in_hsv(image, change)


@model()
def color_invert(image):
    return 1 - rgb_of(image)


@model()
def grayscale(image):
    return grey(luma(image))


@model({"intensity": 0.7, "color": (0.1, 0.5, 0.9, 0)})
def monochrome(image, intensity=1, color=(0.6, 0.45, 0.3, 1)):
    return mix(rgb_of(image), over(luma(image), np.array(color[:3])), intensity)


@model({"first_color": (0.3, 0.9, 0.1, 0), "second_color": (0.8, 0.2, 1, 0.5)})
def false_color(image, first_color=(0, 0, 0.5, 1), second_color=(1, 0, 0, 1)):
    return mix(np.array(first_color[:3]), np.array(second_color[:3]), luma(image))


@model({"distance": -0.1, "slope": 0.25})
def haze(image, distance=0.2, slope=0):
    d = distance + slope * centers_of(image)[1][..., None]
    return (rgb_of(image) - d) / (1 - d)


@model({"opacity": 0.4})
def opacity(image, opacity=1):
    c, alpha = split(image)
    return with_alpha(c, alpha * opacity)


@model({"range_reduction_factor": 0.25})
def luminance_range(image, range_reduction_factor=0.6):
    return rgb_of(image) + (0.5 - luma(image)) * range_reduction_factor


@model({"threshold": 0.2})
def solarize(image, threshold=0.5):
    return np.where(luma(image) > threshold + TIE, 1 - rgb_of(image), rgb_of(image))


@model({"threshold": 0.2})
def luminance_threshold(image, threshold=0.5):
    return grey(luma(image) >= threshold - TIE)


@model({"red": 2, "green": 3, "blue": 0, "alpha": 1})
def channel_map(image, red=0, green=1, blue=2, alpha=3):
    return image[..., np.array([red, green, blue, alpha], int)]


@model()
def convert_format(image, target=0):
    return np.rint(255 * clamp(image)) / 255 if target == 1 else image
