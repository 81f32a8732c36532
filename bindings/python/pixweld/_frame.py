"""A picture with tags."""

from fractions import Fraction
from typing import Any

import numpy as np

from . import _core, _formats, _layouts
from ._arrays import library_of
from ._checks import checked_int
from ._planes import point_at_yuv, view_and_place, yuv_size
from .errors import FrameError

# In the order of their numbers in <pixweld/frame.h>.
TAGS: dict[str, tuple[str | None, ...]] = {
    "alpha": ("straight", "premultiplied", "raw"),
    "transfer": (None, "srgb", "linear", "bt709", "pq", "hlg"),
    "primaries": (None, "bt709", "display_p3", "bt2020"),
    "matrix": (None, "bt601", "bt709", "bt2020"),
    "range": (None, "full", "limited"),
    "chroma_siting": (None, "left", "center", "top_left"),
    "field_order": ("progressive", "top_first", "bottom_first"),
}
Seconds = Fraction | int | float


def to_ratio(value: Seconds | None) -> tuple[int, int]:
    return (0, 0) if value is None else Fraction(value).limit_denominator(10**9).as_integer_ratio()


def from_ratio(ratio: tuple[int, int]) -> Fraction | None:
    return Fraction(*ratio) if ratio[1] else None


class Frame:
    """Arrays that hold a picture, with what their shapes cannot tell.

    A graph gives a Frame for a Frame, with its time and colours' tags carried on.

    Attributes:
        data: An array, or for YUV a tuple with one for each plane. It is not copied.
        duration: How long it is shown, in seconds, or None.
    """

    def __init__(
        self,
        data: Any,
        format: str | None = None,
        *,
        layout: str | None = None,
        time: Seconds | None = None,
        duration: Seconds | None = None,
        orientation: int = 1,
        pixel_aspect: Seconds | None = None,
        icc_profile: bytes = b"",
        **tags: str | None,
    ) -> None:
        """
        Args:
            data: For 4:2:0, also one array that has half as many rows again as the picture.
            format: An order of channels such as "bgr", or a YUV format such as "nv12".
            layout: As for a graph's call.
            orientation: As in EXIF. Filters see the picture upright.
            tags: alpha, transfer, primaries, matrix, range, chroma_siting or field_order, by
                name: `matrix="bt709"`.
        """
        code = _formats.parse(format) if format else 0
        self.data = tuple(data) if isinstance(data, list) else data
        self.duration = from_ratio(to_ratio(duration))
        if code & _formats.SAMPLE_MASK and _formats.describe(code).is_yuv:
            self._layout, self._shape = "hwc", _core.Frame(*yuv_size(self.data, code), code)
        else:
            view = library_of(data).view(data)
            order = _formats.order_name(code)
            layout = layout or ("chw" if code & _formats.PLANAR else None)
            found = _layouts.place(view.shape, view.strides, view.sample, layout, order, False)
            own = found.order | view.sample | (code & _formats.PLANAR)
            if found.pictures is not None or code not in (0, found.order, own):
                raise FrameError(f"an array {view.shape} of {data.dtype} is not one {format} frame")
            self._layout, self._shape = found.layout, _core.Frame(found.width, found.height, own)
        self._shape.time = to_ratio(time)
        self._shape.pixel_aspect = to_ratio(pixel_aspect)
        self._shape.orientation = checked_int(orientation, "orientation", 1, 8)
        self._shape.icc_profile = bytes(memoryview(icc_profile))
        for tag, value in tags.items():
            if value not in TAGS.get(tag, ()):
                choices = [name for name in TAGS.get(tag, TAGS) if name]
                raise FrameError(f"{tag}={value!r} is no tag: choose from {', '.join(choices)}")
            setattr(self._shape, tag, TAGS[tag].index(value))
        self._bind()

    @classmethod
    def _of(cls, data: Any, shape: _core.Frame, layout: str, duration: Fraction | None) -> "Frame":
        frame = cls.__new__(cls)
        frame.data, frame._shape, frame._layout, frame.duration = data, shape, layout, duration
        return frame

    @property
    def width(self) -> int:
        return self._shape.width

    @property
    def height(self) -> int:
        return self._shape.height

    @property
    def format(self) -> str:
        """Such as "rgb8" or "yuv420p10"."""
        return _formats.describe(self._shape.format).name

    @property
    def time(self) -> Fraction | None:
        """In seconds."""
        return from_ratio(self._shape.time)

    @property
    def tags(self) -> dict[str, Any]:
        """The keywords that would give another Frame the same tags."""
        shape = self._shape
        return {tag: names[getattr(shape, tag)] for tag, names in TAGS.items()} | {
            "time": self.time,
            "duration": self.duration,
            "orientation": shape.orientation or 1,
            "pixel_aspect": from_ratio(shape.pixel_aspect),
            "icc_profile": shape.icc_profile,
        }

    def to(self, format: str) -> "Frame":
        """An upright copy in another format, such as "rgb" or "nv12"."""
        from ._images import converter

        converted: Frame = converter(self)(self, to=format)
        return converted

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if _formats.describe(self._shape.format).is_yuv:
            raise TypeError(f"a {self.format} frame is no array: use frame.to('rgb') or frame.data")
        return np.array(self.data, dtype) if copy else np.asarray(self.data, dtype)

    def __repr__(self) -> str:
        at = "" if self.time is None else f" at {float(self.time):g} s"
        return f"<pixweld.Frame {self.width}x{self.height} {self.format}{at}>"

    def _repr_png_(self) -> bytes:
        from ._images import png_of

        return png_of(self)

    def __getstate__(self) -> tuple[Any, ...]:
        return self.data, self.format, self._layout, self.tags, self._shape.hdr

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        data, format, layout, tags, hdr = state
        Frame.__init__(self, data, format, layout=layout, **tags)
        self._shape.hdr = hdr

    @property
    def _first_array(self) -> Any:
        return self.data[0] if isinstance(self.data, tuple) else self.data

    def _bind(self, for_writing: bool = False) -> _core.Frame:
        """A frame that points at the arrays, on the stream that is current now."""
        bound = self._shape.copy()
        if _formats.describe(bound.format).is_yuv:
            point_at_yuv(bound, self.data, for_writing)
            return bound
        order = _formats.order_name(bound.format)
        view, found = view_and_place(self.data, self._layout, order, for_writing)
        if (found.width, found.height, found.pictures) != (bound.width, bound.height, None):
            raise FrameError("a Frame's data cannot change its shape: make a new Frame")
        bound.format = found.format
        bound.point_at(view.address, found.planes or (), view.owner, view.gpu, view.stream)
        return bound
