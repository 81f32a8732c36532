"""Changes of depth, transfer, channels and layout. One channel reads as an opaque grey."""

import numpy as np
from model import centers, centers_of, dot, grey, mix, model, sample, with_alpha
from pictures import noise, premultiply, unpremultiply

YUV_FORMATS = ["nv12", "i420", "i422", "yuyv", "yvyu", "uyvy", "i420_alpha"]


def one_channel(values):
    return np.dstack([grey(values[..., None]), np.ones_like(values)])


def plane(width, height, seed=0):
    return noise(width, height, seed)[..., [0, 0, 0, 3]]


def bayer(side):
    if side == 1:
        return np.zeros((1, 1), int)
    quarter = 4 * bayer(side // 2)
    return np.block([[quarter, quarter + 2], [quarter + 3, quarter + 1]])


@model({"bits": 3}, {"bits": 5, "method": 1}, {"bits": 10})
def dither(image, bits=8, method=0):
    y, x = np.mgrid[: image.shape[0], : image.shape[1]].astype(np.uint32)
    hashed = x * np.uint32(0x9E3779B1) + y * np.uint32(0x85EBCA77)
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B)):
        hashed = (hashed ^ hashed >> shift) * np.uint32(factor)
    rank = hashed >> 26 if method else bayer(8)[y % 8, x % 8]
    steps = 2**bits - 1
    return np.floor(image * steps + (rank[..., None] + 0.5) / 64) / steps


@model()
def to_linear(image):
    c = np.abs(image[..., :3])
    return np.sign(image[..., :3]) * np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)


@model()
def to_srgb(image):
    c = np.abs(image[..., :3])
    curved = np.where(c <= 0.0031308, 12.92 * c, 1.055 * c ** (1 / 2.4) - 0.055)
    return np.sign(image[..., :3]) * curved


@model()
def alpha_show(image):
    return image[..., [3, 3, 3, 3]]


@model(sets_alpha=True)
def alpha_separate(image):
    return one_channel(image[..., 3])


@model(
    inputs=lambda width, height, clear: [noise(width, height, 0, clear), plane(width, height, 1)],
    sets_alpha=True,
)
def alpha_combine(image, matte):
    return with_alpha(image[..., :3], matte[..., :1])


@model(
    inputs=lambda width, height, clear: [noise(width, height, 0, clear), plane(6, 23, 1)],
    sets_alpha=True,
)
def alpha_combine_scaled(image, matte):
    return with_alpha(image[..., :3], sample(matte, *centers_of(image))[..., :1])


@model(
    {"output_size": (7, 40)},
    {"output_size": (280, 1)},
    inputs=lambda width, height, _: [plane(width, height)],
    refuses=({"output_size": (1, 1)}, {"output_size": (256, 256)}),
    sets_alpha=True,
)
def tensor_to_mask(tensor, fp16=False, output_size=None):
    values = tensor[..., 0]
    return one_channel(values.reshape(output_size[::-1]) if output_size else values)


@model(
    {"mean": (104, 117, 123, 0), "scale": (0.017, 0.018, 0.019, 1), "crop": (0.9, 0.2, 0.1, 0.6)},
    {"out_width": 45, "channel_order": 1},
    base={"out_width": 13, "out_height": 9, "scale": (1 / 255,) * 4},
    composite=True,
    is_data=True,
    precision=2**-10,  # One step of a half float.
)
def image_to_tensor(
    image,
    is_raw,
    out_width=320,
    out_height=240,
    mean=(0, 0, 0, 0),
    scale=(1, 1, 1, 1),
    channel_order=0,
    fp16=False,
    crop=(0, 1, 0, 1),
):
    u, v = centers(int(out_width), int(out_height))
    place = mix(*crop[:2], u), mix(*crop[2:], v)
    c = sample(image, *place)
    if not is_raw:
        weighted = sample(premultiply(image), *place)
        c = np.where(weighted[..., 3:] > 1e-9, unpremultiply(weighted), c)
    values = ((255 * c - mean) * scale)[..., :3].astype(np.float16 if fp16 else float)
    return with_alpha(values, np.ones_like(c[..., 3:]))


def byte_places(name, width, height):
    """The shape of a format's bytes, and which of them hold the planes of Y, U, V and any alpha."""
    rows = {"nv12": 1.5, "i420": 1.5, "i422": 2, "i420_alpha": 2}.get(name, 1)
    shape = (int(rows * height), width * (2 if rows == 1 else 1))
    index = np.arange(np.prod(shape)).reshape(shape)
    luma, rest = index[:height], index[height:]
    if name == "nv12":
        return shape, (luma, rest[:, 0::2], rest[:, 1::2])
    if name in ("i420", "i422"):
        return shape, (luma, *rest.reshape(2, -1, width // 2))
    if name == "i420_alpha":
        (u, v), alphas = (np.split(half, 2) for half in np.hsplit(rest, 2))
        return shape, (luma, u, v, np.stack(alphas, axis=1).reshape(height, -1))
    chroma = (index[:, name.index(letter) :: 4] for letter in "uv")
    return shape, (index[:, name.index("y") :: 2], *chroma)


def bytes_of_any_format(width, height, _):
    return [plane(width + -width % 4, height + -height % 12)]


@model(base={"format": 0}, inputs=bytes_of_any_format, sets_alpha=True)
def yuv_to_rgba(image, format):
    name = YUV_FORMATS[format]
    height, width, _ = image.shape
    if name.startswith(("nv", "i")):
        height = height * 2 // 3 if name in ("nv12", "i420") else height // 2
    else:
        width //= 2
    y, u, v, *alpha = (
        image[..., 0].ravel()[places].repeat(height // len(places), 0)
        for places in byte_places(name, width, height)[1]
    )
    u, v = u.repeat(2, 1) - 0.5, v.repeat(2, 1) - 0.5
    alpha = alpha[0].repeat(2, 1) if alpha else np.ones_like(y)
    return np.dstack([y + 1.402 * v, y - 0.34414 * u - 0.71414 * v, y + 1.772 * u, alpha])


@model(
    {"format": YUV_FORMATS.index("i420_alpha")},
    base={"format": 0},
    inputs=lambda width, height, clear: [noise(width + width % 2, height + height % 2, 0, clear)],
    sets_alpha=True,
)
def rgba_to_yuv(image, format):
    height, width, _ = image.shape
    shape, planes = byte_places(YUV_FORMATS[format], width, height)
    channels = (
        dot(image, (0.299, 0.587, 0.114)),
        dot(image, (-0.1687, -0.3313, 0.5)) + 0.5,
        dot(image, (0.5, -0.4187, -0.0813)) + 0.5,
        image[..., 3],
    )
    result = np.zeros(np.prod(shape))
    for places, values in zip(planes, channels, strict=False):
        rows, columns = places.shape
        result[places] = values.reshape(rows, height // rows, columns, -1).mean(axis=(1, 3))
    return one_channel(result.reshape(shape))
