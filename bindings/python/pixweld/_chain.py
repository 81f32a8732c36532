"""A graph that is built by chaining calls."""

from __future__ import annotations

import os
from functools import cached_property
from typing import Any

from ._checks import looks_like_path
from ._filters import Filters
from ._graph import Graph
from ._steps import NO_DEFAULT, Steps, text_of
from .errors import FilterError


class Chain(Filters):
    """A picture to come: `Chain()` is a graph's first input, and `Chain(1)` its second.

    Each filter is a method that gives a new chain, and a chain can be read many times:

    >>> picture = Chain()
    >>> glow = picture.screen_blend(picture.gaussian_blur(8), amount=0.6)

    Call it as you would a Graph, or give it to Graph to choose a device or to change its values.
    """

    def filter(self, filter: str, /, *others: Steps, name: str = "", **values: Any) -> Chain:
        """Any filter by its name, such as one in a folder of PIXWELD_FILTER_PATH."""
        given = [(key, value, NO_DEFAULT) for key, value in values.items()]
        return self._then(filter, name, [self, *others], given)

    def shader(
        self, source: str | os.PathLike[str], /, *others: Steps, name: str = "", **values: Any
    ) -> Chain:
        """Your own GLSL: a string is its source, and a Path its file. `values` set its uniforms."""
        if isinstance(source, str) and looks_like_path(source):
            raise FilterError(f"a string is GLSL: for a file, give pathlib.Path({source!r})")
        key = "source" if isinstance(source, str) else "file"
        return self.filter("shader", *others, name=name, **{key: source}, **values)

    def lut(self, file: str | os.PathLike[str], /, *, name: str = "", **values: Any) -> Chain:
        """A colour table: a .cube or .3dl file, or a Hald picture."""
        return self.filter("lut", name=name, file=file, **values)

    @cached_property
    def _graph(self) -> Graph:
        return Graph(self)

    def __call__(self, *inputs: Any, **options: Any) -> Any:
        """As Graph's."""
        return self._graph(*inputs, **options)

    def __repr__(self) -> str:
        return f"<pixweld.Chain {text_of([self])}>"
