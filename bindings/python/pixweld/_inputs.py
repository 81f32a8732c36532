"""What a graph is called with, as frames."""

import io
import os
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from . import _core, _formats
from ._arrays import LIBRARIES, NUMPY, ON_HOST, Library, library_of
from ._frame import TAGS, Frame
from ._layouts import order_of
from ._planes import view_and_place
from .errors import FrameError

Wrap = Callable[[Any, _core.Frame, str], Any]
ENCODED = (bytes, bytearray, memoryview)


class Form(NamedTuple):
    """How the results of an input are handed back."""

    library: Library = NUMPY
    like: Any = None
    layout: str = "hwc"
    order: int = _formats.RGBA  # 0: none in particular.
    alpha: int = 0
    wrap: Wrap | None = None  # Takes the array, its frame and its layout.
    duration: Fraction | None = None


class Input(NamedTuple):
    frames: list[_core.Frame]
    forms: list[Form]
    grouping: str  # "one", "list" or "stack"


def gpu_of(value: Any) -> int:
    """The CUDA device of a picture, of a list's first or of a tuple's, or ON_HOST."""
    if value is None:
        return ON_HOST
    if library := LIBRARIES.get(type(value)):
        return library.gpu_of(value)
    if isinstance(value, (list, tuple)):
        return gpu_of(value[0]) if value else ON_HOST
    if isinstance(value, Frame):
        return gpu_of(value.data)
    if isinstance(value, ENCODED) or is_pillow(value):
        return ON_HOST
    return _library_of_picture(value).gpu_of(value)


def _library_of_picture(value: Any) -> Library:
    try:
        return library_of(value)
    except TypeError:
        is_path = isinstance(value, (str, os.PathLike))
        hint = " To read a file, use pixweld.read_image." if is_path else ""
        raise TypeError(
            f"a {type(value).__name__} is no picture: give an array, a Pillow image, a "
            f"pixweld.Frame, an image file's bytes, or a list of those.{hint}"
        ) from None


def read(value: Any, layout: str | None, order: str | None, context: _core.Context) -> Input:
    if not isinstance(value, (list, tuple)):
        return _read_one(value, layout, order, context)
    files = [bytes(item) for item in value if isinstance(item, ENCODED)]
    decoded = iter(_core.decode(context, files) if files else ())
    result = Input([], [], "list")
    for item in value:
        is_file = isinstance(item, ENCODED)
        one = of_decoded(next(decoded), order) if is_file else read(item, layout, order, context)
        if one.grouping != "one":
            raise TypeError("a batch is a list of pictures, and not of batches")
        result.frames.extend(one.frames)
        result.forms.extend(one.forms)
    return result


def _read_one(value: Any, layout: str | None, order: str | None, context: _core.Context) -> Input:
    if type(value) not in LIBRARIES:
        if isinstance(value, Frame):
            return _of_frame(value)
        if isinstance(value, ENCODED):
            return of_decoded(_core.decode(context, [bytes(value)])[0], order)
        if is_pillow(value):
            return _of_pillow(value)
        _library_of_picture(value)
    return _of_array(value, layout, order)


def _of_array(array: Any, layout: str | None, order: str | None) -> Input:
    view, found = view_and_place(array, layout, order)
    form = Form(library_of(array), array, found.layout, found.order)
    frames = []
    for index in range(found.pictures or 1):
        frame = _core.Frame(found.width, found.height, found.format)
        address = view.address + index * found.picture_stride
        frame.point_at(address, found.planes or (), view.owner, view.gpu, view.stream)
        frames.append(frame)
    return Input(frames, [form] * len(frames), "one" if found.pictures is None else "stack")


def _of_frame(frame: Frame) -> Input:
    def wrap(data: Any, shape: _core.Frame, layout: str) -> Frame:
        return Frame._of(data, shape, layout, frame.duration)

    like, shape = frame._first_array, frame._shape
    order = 0 if _formats.describe(shape.format).is_yuv else shape.format & _formats.ORDER_MASK
    form = Form(library_of(like), like, frame._layout, order, shape.alpha, wrap, frame.duration)
    return Input([frame._bind()], [form], "one")


def of_decoded(frame: _core.Frame, order: str | None) -> Input:
    own = frame.format & _formats.ORDER_MASK
    wanted = order_of(_formats.describe(frame.format).channels, order)
    form = Form(layout="hw" if own == _formats.GRAY else "hwc", order=wanted)
    return Input([frame], [form], "one")


def is_pillow(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("PIL.Image"), "Image", ()))


def _of_pillow(image: Any) -> Input:
    info = dict(image.info)
    if image.mode in ("CMYK", "LAB"):
        image = _in_srgb(image, info.pop("icc_profile", None))
    if image.mode == "La":
        image = image.convert("LA")
    if image.mode in ("LA", "PA") or (image.mode in ("L", "P", "RGB") and "transparency" in info):
        if image.mode.startswith("L"):
            info.pop("icc_profile", None)  # A grey one does not suit RGB.
        image = image.convert("RGBA")
        info.pop("transparency", None)
    elif image.mode not in ("L", "RGB", "RGBA", "RGBa", "F", "I") and ";16" not in image.mode:
        image = image.convert("L" if image.mode == "1" else "RGB")
    mode = image.mode
    array = np.asarray(image)
    if mode == "I" and array.size and not 0 <= array.min() <= array.max() <= 65535:
        raise FrameError("a Pillow image of mode I must hold 16-bit grey: give an array of floats")
    if ";16" in mode or mode == "I":  # Older versions open a 16-bit PNG as that.
        array = array.astype(np.uint16, copy=False)

    def wrap(data: Any, shape: _core.Frame, layout: str) -> Any:
        if isinstance(data, tuple):
            return Frame._of(data, shape, layout, None)
        if layout == "hwc" and data.shape[2] == 1:
            data, layout = data[..., 0], "hw"
        in_order = shape.format & _formats.ORDER_MASK in (_formats.RGB, _formats.RGBA)
        if layout == "chw" or (layout == "hwc" and not (data.dtype == np.uint8 and in_order)):
            return data  # Pillow has no such mode.
        pillow = sys.modules["PIL.Image"]
        made = pillow.fromarray(
            data.astype(np.int32) if mode == "I" and data.dtype == np.uint16 else data
        )
        if mode == "RGBa" and made.mode == "RGBA":
            made = pillow.frombytes(mode, made.size, made.tobytes())
        made.info = dict(info)
        if (made.mode in ("RGB", "RGBA", "RGBa")) != (array.ndim == 3):
            made.info.pop("icc_profile", None)
        return made

    (frame,), (form,), _ = _of_array(array, "hwc", None)
    frame.alpha = TAGS["alpha"].index("premultiplied" if mode == "RGBa" else "straight")
    return Input([frame], [form._replace(wrap=wrap, alpha=frame.alpha)], "one")


def _in_srgb(image: Any, profile: bytes | None) -> Any:
    if not profile:
        return image.convert("RGB")
    from PIL import ImageCms

    srgb = ImageCms.createProfile("sRGB")
    return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB")
