"""One call of a graph: its pictures, their values and their outputs."""

from collections.abc import Mapping, Sequence
from typing import Any

from . import _core, _inputs
from ._arrays import library_of
from ._checks import checked_text
from ._inputs import Form
from ._outputs import NewOutput, check_formats_agree, point_at_given
from ._steps import spell
from .errors import FrameError, ParameterError


def setting(address: str, value: Any) -> tuple[str, str, str]:
    node, _, key = checked_text(address, "a node's name or key").rpartition(".")
    if not node:
        raise ParameterError(f"{address!r} should be a node's name, a dot and a key")
    return node, key, spell(value)


class Call:
    __slots__ = ("count", "edits", "forms", "frames", "grouping", "made", "targets")

    def __init__(
        self,
        inputs: list[_inputs.Input],
        values: Mapping[str, Any] | None,
        each: Mapping[str, Sequence[Any]] | None,
    ) -> None:
        self.edits: list[_core.Edit] = []
        if len(inputs) == 1 and not each:
            self.frames, self.forms, self.grouping = inputs[0]
            self.count = len(self.frames)
        else:
            self._broadcast(inputs, each or {})
        if values or each:
            shared = [setting(*item) for item in (values or {}).items()]
            columns = {key: _as_list(column) for key, column in (each or {}).items()}
            self.edits = [
                _core.Edit(shared + [setting(key, column[i]) for key, column in columns.items()])
                for i in range(self.count)
            ]

    def _broadcast(self, inputs: list[_inputs.Input], each: Mapping[str, Sequence[Any]]) -> None:
        """A single picture among batches serves every picture of the batch."""
        counts = {f"input {i}": len(x.frames) for i, x in enumerate(inputs) if x.grouping != "one"}
        counts |= {f"each[{key!r}]": len(column) for key, column in each.items()}
        if len(set(counts.values())) > 1:
            told = ", ".join(f"{name} has {count}" for name, count in counts.items())
            raise FrameError(f"the batch's lengths differ: {told}")
        self.count = next(iter(counts.values()), 1)
        self.grouping = next(
            (x.grouping for x in inputs if x.grouping != "one"), "list" if each else "one"
        )
        self.frames = [
            x.frames[0 if x.grouping == "one" else i] for i in range(self.count) for x in inputs
        ]
        forms = inputs[0].forms if inputs else [Form()]
        self.forms = forms if len(forms) == self.count else forms * self.count

    def place_outputs(
        self,
        graph: _core.Graph,
        outs: Sequence[Any],
        to: str | None,
        like: Any,
        order: str | None,
        stack: bool,
    ) -> None:
        """`outs` has the caller's memory, or None, for each of the graph's outputs."""
        forms = self.forms
        if like is not None:
            library = library_of(like)
            forms = [form._replace(library=library, like=like, wrap=None) for form in forms]
        if stack:
            self.grouping = "stack"
        self.made: list[Any] = []
        self.targets: list[_core.Frame | None] = [None] * (self.count * len(outs))
        for index, out in enumerate(outs):
            shapes = graph.describe(self.count, self.frames, self.edits, index)
            if shapes[0].width == 0:  # Its branch is disabled.
                self.made.append(None)
                continue
            if out is not None:
                point_at_given(shapes, out, forms[0], order)
                self.made.append(out)
            elif self.grouping == "list":
                pairs = zip(shapes, forms, strict=True)
                self.made.append([NewOutput([shape], form, to, False) for shape, form in pairs])
            else:
                if to is None and self.count > 1:
                    check_formats_agree(shapes, forms)
                self.made.append(NewOutput(shapes, forms[0], to, self.grouping == "stack"))
            self.targets[index :: len(outs)] = shapes

    def look(self, order: str | None) -> tuple[str, str | None]:
        """The layout and order of the first output's first picture. `order` is the call's."""
        made = self.made[0]
        first = made[0] if type(made) is list else made
        if type(first) is NewOutput:
            return first.layout, first.order
        return self.forms[0].layout, order

    def finish(self, outs: Sequence[Any]) -> list[Any]:
        results = self.made.copy()
        for index, made in enumerate(results):
            if type(made) is NewOutput:
                results[index] = made.finish()
            elif made is not None and outs[index] is None:
                results[index] = [one.finish() for one in made]
        return results


def _as_list(column: Any) -> Any:
    return column.tolist() if hasattr(column, "tolist") else column
