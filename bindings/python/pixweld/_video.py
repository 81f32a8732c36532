"""Video as an iterator of frames."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from . import _core, _formats, _inputs, _layouts
from ._frame import Frame, Seconds, from_ratio, to_ratio
from ._images import File, checked_max_pixels, converter
from ._outputs import NewOutput
from .errors import FrameError


def _listed(options: Mapping[str, object] | None) -> list[str]:
    return [f"{key}={value}" for key, value in (options or {}).items()]


class Video:
    """The Frames of a file, a stream or a camera, in their own format, which as a rule is YUV.

    The next are decoded meanwhile. A live source drops frames for a reader that falls behind.

    Attributes:
        frame_rate: Nominal; each frame has its own time.
        duration: In seconds, or 0 if that is not known.
    """

    def __init__(
        self,
        location: File,
        *,
        start: float = 0,
        duration: float = 0,
        size: tuple[int, int] = (0, 0),
        format: str | None = None,
        frame_rate: Seconds | None = None,
        options: Mapping[str, object] | None = None,
        max_pixels: int = 2**28,
    ) -> None:
        """
        Args:
            location: A path, a URL, or "camera:0".
            start: In seconds. Frames' times count from here.
            duration: 0 is to the end.
            size: With `format` and `frame_rate`, what raw frames are, or a camera's mode.
            options: For FFmpeg's demuxer or protocol.
            max_pixels: A larger frame is a LimitError.
        """
        raw = _core.Frame(*size, _core.parse_format(format) if format else 0)
        place, limit = os.fsencode(location), checked_max_pixels(max_pixels)
        self._source = _core.open_source(
            place, _listed(options), start, duration, raw, to_ratio(frame_rate), limit
        )
        rate, self.duration = self._source.info()
        self.frame_rate = Fraction(*rate)

    def __iter__(self) -> Video:
        return self

    def __next__(self) -> Frame:
        decoded = self._source.next()
        if decoded is None:
            raise StopIteration
        shape, duration, memory = decoded
        format = _formats.describe(shape.format)
        samples = memory.view(format.dtype)
        layout = "chw" if shape.format & _formats.PLANAR else "hwc" if format.channels > 1 else "hw"
        data: Any = ()
        if format.is_yuv:
            for size in format.plane_shapes(shape.width, shape.height):
                data += (samples[: math.prod(size)].reshape(size),)
                samples = samples[math.prod(size) :]
        else:
            size = _layouts.shape_of(layout, shape.width, shape.height, format.channels)
            data = samples.reshape(size)
        return Frame._of(data, shape, layout, from_ratio(duration))

    def close(self) -> None:
        """Stops the decoding. No more frames come."""
        self._source.stop()

    def __enter__(self) -> Video:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def write_video(
    location: File,
    frames: Iterable[Any],
    *,
    source: Video | None = None,
    frame_rate: Seconds | None = None,
    codec: str = "",
    quality: int = 90,
    lossless: bool = False,
    options: Mapping[str, object] | None = None,
    layout: str | None = None,
    order: str | None = None,
) -> int:
    """Encodes pictures of one size, and gives their number. A file appears whole or not at all.

    Args:
        location: A path or a URL.
        source: A Video that has given no frame yet. Its sound, subtitles and frame rate are kept.
        frame_rate: Otherwise that of `source`, of the first Frame's duration, or 25.
        codec: FFmpeg's name of an encoder. Otherwise one that suits the file.
        options: For FFmpeg's encoder, muxer or protocol.
    """

    def open_sink(rate: Seconds | None) -> _core.Sink:
        carried = source._source if source else None
        place, listed = os.fsencode(location), _listed(options)
        return _core.open_sink(place, codec, listed, carried, to_ratio(rate), quality, lossless)

    sink = open_sink(frame_rate) if source or frame_rate else None
    wanted = None
    count = 0
    try:
        for picture in frames:
            context, graph = converter(picture)._engine(_inputs.gpu_of(picture))
            given, forms, grouping = _inputs.read(picture, layout, order, context)
            if grouping != "one":
                raise FrameError("a video's frame is one picture, not a batch")
            duration = forms[0].duration
            sink = sink or open_sink(1 / duration if duration else None)
            (shape,) = graph.describe(1, given, [], 0)
            if wanted is None:
                wanted = shape.copy()
                if not _formats.describe(wanted.format).is_yuv:  # So that RGB gains no alpha.
                    wanted.reformat(given[0].format, wanted.alpha)
                sink.prepare(wanted)
            for tag in ("matrix", "range", "chroma_siting"):
                setattr(shape, tag, getattr(wanted, tag))
            NewOutput([shape], _inputs.Form(), _formats.describe(wanted.format).name, False)
            graph.run(1, given, [], [shape])
            sink.write(shape, to_ratio(duration))
            count += 1
        if sink is None or count == 0:
            raise FrameError(f"{location}: there are no frames to write")
        if source:
            source.close()
        sink.finish()
    finally:
        if source:
            source.close()
        if sink:
            sink.close()
    return count
