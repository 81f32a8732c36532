"""Image files, and pictures in notebooks."""

import tempfile
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from . import _core, _formats, _inputs
from ._arrays import ON_HOST
from ._checks import File, about_file, checked_max_pixels, checked_path, checked_quality
from ._devices import BEST_ON_CPU
from ._frame import Frame
from ._graph import Graph
from ._outputs import NewOutput
from .errors import FileError, FrameError, LimitError

DROP_OPAQUE_ALPHA, DETECT_GRAY = 2, 4  # As in <pixweld/media.h>.


@cache
def _copier(backend: str) -> Graph:
    return Graph(backend=backend)


def converter(picture: Any) -> Graph:
    """A graph that only copies, and opens no GPU for a picture that is not on one."""
    return _copier(BEST_ON_CPU if _inputs.gpu_of(picture) == ON_HOST else "cuda")


def _copy(copier: _core.Graph, source: _core.Frame, form: _inputs.Form, to: str | None) -> Frame:
    (shape,) = copier.describe(1, [source], [], 0)
    output = NewOutput([shape], form, to, False)
    copier.run(1, [source], [], [shape])
    shape.icc_profile = source.icc_profile
    return Frame._of(output.data, shape, output.layout, form.duration)


def read_image(file: File | bytes, *, max_pixels: int = 2**28) -> Frame:
    """Reads a PNG, JPEG, WebP or TIFF file, or its bytes, upright and with its colour profile.

    A picture of more than `max_pixels` is a LimitError, and is not decoded.
    """
    limit = checked_max_pixels(max_pixels)
    context, graph = converter(None)._engine(ON_HOST)
    with nullcontext() if isinstance(file, bytes) else about_file(file):
        data = file if isinstance(file, bytes) else Path(file).read_bytes()
        try:
            (decoded,) = _core.decode(context, [data], limit)
        except (FileError, LimitError) as error:
            raise type(error)(str(error).removeprefix("file 0: ")) from None
    return _copy(graph, decoded, _inputs.of_decoded(decoded, None).forms[0], None)


def on_host(picture: Any, layout: str | None = None, order: str | None = None) -> Frame:
    """An RGB or grey frame in NumPy's memory."""
    graph = converter(picture)
    context, engine = graph._engine(_inputs.gpu_of(picture))
    frames, forms, grouping = _inputs.read(picture, layout, order, context)
    if grouping != "one":
        raise FrameError("this takes one picture, not a batch")
    given = _formats.describe(frames[0].format)
    to = "gray" if given.channels == 1 else "rgba" if given.channels == 4 else "rgb"
    if given.is_yuv and given.sample_bytes > 1:
        to += "16"
    form = _inputs.Form(layout="hw", alpha=forms[0].alpha, duration=forms[0].duration)
    return _copy(engine, frames[0], form, to)


def write_image(
    file: File,
    picture: Any,
    *,
    quality: int = 90,
    layout: str | None = None,
    order: str | None = None,
) -> None:
    """Writes the type of file that the extension names. It appears whole or not at all."""
    path, quality = checked_path(file), checked_quality(quality)
    _core.write_image(path, on_host(picture, layout, order)._bind(), quality, 0)


def filter_file(graph: Graph, source: File, target: File, quality: int) -> None:
    """A file keeps its channels, unless the graph gives it colour or transparency."""
    picture = read_image(source)
    channels = _formats.describe(picture._shape.format).channels
    flags = (DROP_OPAQUE_ALPHA if channels != 4 else 0) | (DETECT_GRAY if channels == 1 else 0)
    graph.reset()
    _core.write_image(checked_path(target), graph(picture, to="rgba")._bind(), quality, flags)


def show(picture: Any, *, layout: str | None = None, order: str | None = None) -> Frame:
    """Gives any picture, on any device, as something that a notebook draws."""
    return on_host(picture, layout, order)


def png_of(picture: Any, layout: str | None = None, order: str | None = None) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture.png")
        write_image(path, picture, layout=layout, order=order)
        return path.read_bytes()
