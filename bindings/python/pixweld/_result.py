"""All that one call made."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _core


@dataclass(frozen=True)
class Result:
    """A notebook shows its first picture.

    Attributes:
        outputs: What the call would give, for each of the graph's outputs.
        results: What nodes measured, as `results[node][name]`. A batch has a list of those.
        pass_ms: The time of each pass, by the device's clock. A batch has one for each launch.
    """

    outputs: tuple[Any, ...]
    results: Any
    pass_ms: list[float]
    # Whether it is a batch, and its arrays' layout and order.
    _look: tuple[bool, str, str | None] | None = field(repr=False)

    @property
    def picture(self) -> Any:
        return self.outputs[0]

    def _repr_png_(self) -> bytes | None:
        from ._images import png_of

        if self.picture is None or self._look is None:
            return None
        is_batch, layout, order = self._look
        return png_of(self.picture[0] if is_batch else self.picture, layout, order)


def read_results(ticket: _core.Ticket, pictures: int) -> list[dict[str, dict[str, Any]]]:
    results: list[dict[str, dict[str, Any]]] = [{} for _ in range(pictures)]
    for picture, node, name, kind, components, data in ticket.results():
        numbers = np.frombuffer(data).reshape((-1, components) if components > 1 else -1)
        value: Any = numbers
        if "[" not in kind:
            value = None if len(numbers) == 0 else numbers[0] if components > 1 else numbers.item()
        results[picture].setdefault(node, {})[name] = value
    return results
