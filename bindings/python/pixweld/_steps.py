"""Chained calls, as graph text."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._checks import checked_int, checked_text
from .errors import GraphError, ParameterError

if TYPE_CHECKING:
    from typing import Self

    from numpy.typing import ArrayLike

    Numbers = ArrayLike
else:
    Numbers = Any

NO_DEFAULT = object()


def spell(value: Any) -> str:
    """As graph text has it, before any quoting."""
    if type(value) in (int, float):
        return repr(value)
    if isinstance(value, (str, os.PathLike)):
        return checked_text(os.fsdecode(value), "a value")
    if value is None:
        return "null"
    numbers = np.asarray(value.tolist() if hasattr(value, "tolist") else value)
    if numbers.dtype.kind not in "biuf":
        raise ParameterError(f"{value!r} is no value: give numbers, a boolean or a string")
    return "|".join(repr(number).lower() for number in numbers.ravel().tolist())


def checked_name(name: str) -> str:
    if not re.fullmatch(r"[\w-]+", name, re.ASCII):
        raise GraphError(f"{name!r} is no name: those hold letters, digits, '_' and '-'")
    return name


class Steps:
    """One of a graph's inputs, or a filter and the pictures that it reads. It never changes."""

    def __init__(self, input: int = 0) -> None:
        self._input = checked_int(input, "input", 0)
        self._node = ""
        self._sources: tuple[Steps, ...] = ()

    def _then(
        self,
        filter: str,
        name: str,
        sources: Iterable[Steps | None],
        values: Iterable[tuple[str, Any, Any]],
    ) -> Self:
        """Each value comes with its key and its default."""
        step = type(self)()
        step._sources = tuple(source for source in sources if source is not None)
        if not all(isinstance(source, Steps) for source in step._sources):
            raise TypeError(
                f"the inputs of {filter} are chains, such as pixweld.Chain(1) for the graph's "
                "second input. Pictures are given when it is called"
            )
        settings = ":".join(
            f"{checked_name(key)}={_core.quote(spell(value))}"
            for key, value, default in values
            if default is NO_DEFAULT or spell(value) != spell(default)
        )
        named = checked_name(filter) + (f"@{checked_name(name)}" if name else "")
        step._node = f"{named}={settings}" if settings else named
        return step


def text_of(outputs: Sequence[Steps]) -> str:
    labels: dict[Steps, str] = {}
    copies = []
    for index, output in enumerate(outputs):
        if output._node and output not in labels:
            labels[output] = f"out:{index}"
        else:
            copies.append((output, f"out:{index}"))

    lines = []
    written: set[Steps] = set()
    waiting = list(reversed(outputs))  # No recursion, as a chain may be thousands long.
    while waiting:
        step = waiting[-1]
        unwritten = [source for source in step._sources if source not in written]
        if unwritten:
            waiting += reversed(unwritten)
            continue
        waiting.pop()
        if step in written:
            continue
        written.add(step)
        labels.setdefault(step, f"s{len(written)}" if step._node else str(step._input))
        if step._node:
            sources = "".join(f"[{labels[source]}]" for source in step._sources)
            lines.append(f"{sources}{step._node}[{labels[step]}]")
    lines += [f"[{labels[source]}]null[{label}]" for source, label in copies]
    return ";".join(lines)
