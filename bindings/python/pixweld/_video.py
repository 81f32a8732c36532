"""Video as an iterator of frames."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from . import _core, _formats, _inputs, _layouts
from ._checks import (
    File,
    checked_float,
    checked_int,
    checked_max_pixels,
    checked_path,
    checked_quality,
    checked_text,
)
from ._frame import Frame, Seconds, from_ratio, to_ratio
from ._images import converter
from ._outputs import NewOutput
from ._timeline import Timeline, rate_of
from .errors import FrameError, ParameterError


def _listed(options: Mapping[str, object] | None) -> list[str]:
    return [checked_text(f"{key}={value}", "an option") for key, value in (options or {}).items()]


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
        duration: float | None = None,
        size: tuple[int, int] | None = None,
        format: str | None = None,
        frame_rate: Seconds | None = None,
        options: Mapping[str, object] | None = None,
        max_pixels: int = 2**28,
    ) -> None:
        """
        Args:
            location: A path, a URL, or "camera:0".
            start: In seconds. Frames' times count from here.
            duration: In seconds. Otherwise it is read to the end.
            size: With `format` and `frame_rate`, what raw frames are, or a camera's mode.
                Any other video refuses these.
            options: For FFmpeg's demuxer or protocol.
            max_pixels: A larger frame is a LimitError.
        """
        if duration == 0:
            raise ParameterError("duration is 0: give more, or None to read to the end")
        span = checked_float(start, "start"), checked_float(duration or 0, "duration")
        width, height = (0, 0) if size is None else (checked_int(n, "size", 1) for n in size)
        code = _core.parse_format(checked_text(format, "format")) if format else 0
        place, limit = checked_path(location), checked_max_pixels(max_pixels)
        raw = _core.Frame(width, height, code)
        self._source = _core.open_source(
            place, _listed(options), *span, raw, to_ratio(frame_rate), limit
        )
        rate, tick, self.duration, container, is_live = self._source.info()
        self.frame_rate, self._tick = Fraction(*rate), Fraction(*tick)
        self._reached: Seconds = -math.inf  # The time of the last frame that was read.
        self._is_only_for_sound = False
        is_camera = is_live and b"://" not in place
        if (width or code or frame_rate) and container != "raw" and not is_camera:
            self.close()
            raise ParameterError(
                f"{location}: it has its own size, format and frame_rate; those are for raw frames "
                "and cameras. A graph can scale its frames, and convert them with to="
            )

    def __iter__(self) -> Video:
        return self

    def __next__(self) -> Frame:
        if self._is_only_for_sound:
            raise ParameterError(
                "write_video is reading this Video for its sound, as the first frame did not come "
                "from it: open another for source="
            )
        return self._read()

    def _skip_to(self, time: Fraction) -> None:
        """A sink gets its source's sound only as the frames are read."""
        with suppress(StopIteration):
            while self._reached < time:
                self._read()

    def _read(self) -> Frame:
        decoded = self._source.next()
        if decoded is None:
            raise StopIteration
        shape, stored, memory = decoded
        self._reached = Fraction(*shape.time)
        duration = Fraction(*stored)
        if abs(duration - 1 / self.frame_rate) < self._tick:  # Matroska rounds 33.37 ms to 33.
            duration = 1 / self.frame_rate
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
        return Frame._of(data, shape, layout, duration)

    def close(self) -> None:
        """Stops the decoding. No more frames come."""
        self._source.stop()
        self._reached, self._is_only_for_sound = math.inf, False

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
    codec: str | None = None,
    quality: int = 90,
    lossless: bool = False,
    options: Mapping[str, object] | None = None,
    layout: str | None = None,
    order: str | None = None,
) -> int:
    """Encodes pictures of one size, and gives their number. A file appears whole or not at all.

    Frames keep their own times, which must rise. They count from the first frame's, unless there
    is a `source`. A picture with no time follows the one before, at the rate of `source`, or 25.

    Args:
        location: A path or a URL.
        source: A Video that has given no frame yet, whether or not `frames` come from it. Its
            sound and subtitles are kept, at their own times, up to about the last frame or as
            far as it was read, whichever is later. It is closed afterwards.
        frame_rate: Spaces the frames evenly from 0, whatever their own times.
        codec: FFmpeg's name of an encoder. Otherwise one that suits the file.
        options: For FFmpeg's encoder, muxer or protocol.
    """
    place, listed, quality = checked_path(location), _listed(options), checked_quality(quality)
    encoder = "" if codec is None else checked_text(codec, "codec")
    rate = from_ratio(to_ratio(frame_rate))
    if rate is not None and rate <= 0:
        raise ParameterError(f"frame_rate is {frame_rate}: give more than 0")
    if source is not None and not isinstance(source, Video):
        raise TypeError(f"source is {source!r}: give a pixweld.Video")
    if source and source._reached > -math.inf:
        raise ParameterError("source has been read or closed, and its sound is gone: open it again")

    def open_sink(nominal: Fraction) -> tuple[_core.Sink, Timeline]:
        timeline = Timeline(nominal, rate is not None, Fraction(0) if source else None)
        carried = source._source if source else None
        timing = to_ratio(nominal), to_ratio(timeline.time_base)
        sink = _core.open_sink(place, encoder, listed, carried, *timing, quality, bool(lossless))
        return sink, timeline

    video = source or (frames if isinstance(frames, Video) else None)
    nominal = rate or (video.frame_rate if video else None)
    sink, timeline = open_sink(nominal) if nominal else (None, None)
    wanted = None
    try:
        for picture in frames:
            context, graph = converter(picture)._engine(_inputs.gpu_of(picture))
            given, forms, grouping = _inputs.read(picture, layout, order, context)
            if grouping != "one":
                raise FrameError("a video's frame is one picture, not a batch")
            if not (sink and timeline):
                sink, timeline = open_sink(rate_of(forms[0].duration))
            time, duration = timeline.place(from_ratio(given[0].time), forms[0].duration)
            if source and (source._is_only_for_sound or source._reached == -math.inf):
                source._is_only_for_sound = True
                source._skip_to(time)  # In step, so that the sound lies beside its pictures.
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
            shape.time = to_ratio(time)
            sink.write(shape, to_ratio(duration))
        if not (sink and timeline and timeline.count):
            raise FrameError(f"{location}: there are no frames to write")
        if source:
            source._skip_to(timeline.end)
            source.close()
        sink.finish()
    finally:
        if source:
            source.close()
        if sink:
            sink.close()
    return timeline.count
