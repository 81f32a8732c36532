"""A graph, on whichever devices its pictures turn out to need."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import _core, _devices, _inputs
from ._arrays import ON_HOST
from ._call import Call, setting
from ._checks import about_file, checked_int, checked_text, looks_like_path
from ._result import Result, read_results
from ._steps import Steps, text_of
from .errors import FrameError, GraphError


class Engine(NamedTuple):
    context: _core.Context
    graph: _core.Graph


class Graph:
    """Filters that are compiled together. It can be pickled, and called from many threads.

    The shaders and tables that it names are read when it is made, and again at its first call on
    each device and in each process. So they must stay in place, and unchanged.
    """

    def __init__(
        self,
        source: str | os.PathLike[str] | Steps | Sequence[Steps] = "",
        *,
        backend: str = "auto",
        device: int | str | None = None,
        threads: int = 0,
        compat_gpuimage: bool = False,
    ) -> None:
        """
        Args:
            source: Graph text or JSON, the Path of a file of either, or a Chain for each output.
            backend: "vulkan", "cuda", "opencl", "gles", "gles30", "cpu" or "reference". "auto" is
                "cuda" for arrays on a GPU, and for the rest the best GPU, or else "cpu".
            device: Its index within the back end, or a part of its name.
            threads: For work on the CPU. 0 is all cores.
            compat_gpuimage: Restores GPUImage's quirks.
        """
        if not isinstance(device, str):
            device = "" if device is None else str(checked_int(device, "device", 0))
        options = (
            checked_text(backend, "backend"),
            checked_text(device, "device"),
            checked_int(threads, "threads", 0),
            bool(compat_gpuimage),
        )
        if isinstance(source, os.PathLike):
            with about_file(source):
                text = Path(source).read_text(encoding="utf-8-sig")
                self.__setstate__((text, os.path.dirname(os.path.abspath(source)), *options))
            return
        if isinstance(source, str):
            text = source
        else:
            chains: Sequence[Any] = source if isinstance(source, Sequence) else [source]
            if not all(isinstance(chain, Steps) for chain in chains):
                raise TypeError("a Graph is made from text, a Path, a Chain or a list of Chains")
            if not chains:
                raise GraphError("the list is empty: give a Chain for each output")
            text = text_of(chains)
        try:
            self.__setstate__((text, os.getcwd(), *options))
        except GraphError as error:
            if not looks_like_path(text):
                raise
            hint = f"A string is graph text: for a file, give pathlib.Path({text!r})"
            raise GraphError(f"{error}\n{hint}") from None

    def __getstate__(self) -> tuple[Any, ...]:
        return (self.text, *self._options)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._options = state[1:]
        self._changes = 0
        self._process = _devices.process
        self._engines: dict[int, Engine] = {}
        # No device opens before a picture comes, so a graph can be made before a fork.
        self._model = self._make(self._process.context("reference"), state[0])
        self._output_count = self._model.output_count()

    def __repr__(self) -> str:
        return f"pixweld.Graph({self.text!r})"

    @property
    def text(self) -> str:
        """The graph with its present values."""
        return self._model.save(False)

    @property
    def json(self) -> str:
        return self._model.save(True)

    @property
    def device(self) -> _devices.Device:
        """Where pictures from the host's memory are filtered. This opens it."""
        return _devices.Device._of(self._engine(ON_HOST).context.device())

    def set(self, node: str, /, **values: Any) -> None:
        """Changes a node's values together, for later calls. As a rule nothing is compiled."""
        if not values:
            self.get(node, "enable")  # Fails if there is no such node.
        edit = _core.Edit([setting(f"{node}.{key}", value) for key, value in values.items()])
        with self._own_process().lock:
            self._model.apply(edit)
            for engine in self._engines.values():
                engine.graph.apply(edit)
            self._changes += 1

    def get(self, node: str, key: str) -> list[float]:
        """A value's numbers, always as a list: [1.2] for a scalar, and [1.0] for True."""
        return self._model.numbers(checked_text(node, "node"), checked_text(key, "key"))

    def reset(self) -> None:
        """Makes temporal filters forget the frames so far."""
        with self._own_process().lock:
            for engine in self._engines.values():
                engine.graph.reset()

    def __call__(
        self,
        *inputs: Any,
        out: Any = None,
        to: str | None = None,
        like: Any = None,
        layout: str | None = None,
        order: str | None = None,
        values: Mapping[str, Any] | None = None,
        each: Mapping[str, Sequence[Any]] | None = None,
        stack: bool = False,
    ) -> Any:
        """Filters a picture or a batch, and gives one of the same kind, or a tuple of several.

        Args:
            inputs: Arrays, Pillow images, Frames or image files' bytes. A list of those, or an
                array with one more axis, is a batch.
            out: An array or a Frame to write into, or a list for a batch. It may be the input.
                A graph with several outputs takes a tuple.
            to: The result's format, such as "rgba", "gray32f" or "nv12". Otherwise it has the
                first input's channels, unless the last filter has a format of its own.
            like: An array whose library and device the result should have.
            layout: "hwc", "chw", "nhwc", "nchw" or "nhw", where a shape does not tell.
            order: Of arrays' channels, such as "bgr" for OpenCV's. Otherwise red comes first.
            values: For this call alone, as {"node.key": value}.
            each: Likewise, with a value for each picture of a batch.
            stack: Gives a batch's results as one array.
        """
        made = self._run(inputs, out, to, like, layout, order, values, each, stack)[0]
        return made[0] if len(made) == 1 else tuple(made)

    def run(self, *inputs: Any, **options: Any) -> Result:
        """As a call, but it also gives what nodes such as `histogram` found, and timings."""
        made, call, ticket = self._run(inputs, **options)
        if ticket is None:
            return Result(tuple(made), [], [], None)
        results = read_results(ticket, call.count)
        is_one = call.grouping == "one"
        look = (not is_one, *call.look(options.get("order")))
        return Result(tuple(made), results[0] if is_one else results, ticket.pass_ms(), look)

    def explain(self, *inputs: Any, to: str | None = None, **options: Any) -> str:
        """Tells the passes that one picture would take. `options` are `layout` and `order`."""
        engine = self._engine(max(map(_inputs.gpu_of, inputs), default=ON_HOST))
        layout, order = options.pop("layout", None), options.pop("order", None)
        call = Call([_inputs.read(x, layout, order, engine.context) for x in inputs], None, None)
        if call.count != 1 or options:
            raise TypeError("explain takes one picture for each input, and to, layout and order")
        call.place_outputs(engine.graph, [None] * self._output_count, to, None, order, False)
        return engine.graph.explain(call.frames, call.targets)

    def _run(
        self,
        inputs: tuple[Any, ...],
        out: Any = None,
        to: str | None = None,
        like: Any = None,
        layout: str | None = None,
        order: str | None = None,
        values: Mapping[str, Any] | None = None,
        each: Mapping[str, Sequence[Any]] | None = None,
        stack: bool = False,
    ) -> tuple[list[Any], Call, _core.Ticket | None]:
        outs = [out] * self._output_count if out is None or self._output_count == 1 else out
        if len(outs) != self._output_count or not isinstance(outs, (list, tuple)):
            raise FrameError(f"the graph has {self._output_count} outputs: give out= a tuple")
        if out is not None and (to is not None or like is not None):
            raise FrameError("out= settles the result's format and kind: leave out to= and like=")
        context, graph = self._engine(max(map(_inputs.gpu_of, (*inputs, like, *outs))))
        call = Call([_inputs.read(x, layout, order, context) for x in inputs], values, each)
        if call.count == 0:
            return [[] for _ in outs], call, None
        while True:
            changes = self._changes
            try:
                call.place_outputs(graph, outs, to, like, order, stack)
                ticket = graph.run(call.count, call.frames, call.edits, call.targets)
                return call.finish(outs), call, ticket
            except FrameError:
                # Another thread may have set a size since the outputs were made.
                with self._process.lock:
                    if self._changes == changes:
                        raise

    def _with_defaults(self, backend: str, threads: int) -> Graph:
        """A copy that has these, unless this graph was given its own."""
        text, folder, own_backend, device, own_threads, compat_gpuimage = self.__getstate__()
        backend = backend if own_backend == "auto" and not device else own_backend
        copy = Graph.__new__(Graph)
        copy.__setstate__((text, folder, backend, device, own_threads or threads, compat_gpuimage))
        return copy

    def _make(self, context: _core.Context, text: str) -> _core.Graph:
        folder, _, _, _, compat_gpuimage = self._options
        text = checked_text(text, "the graph's text")
        return _core.Graph(context, text, os.fsencode(folder), compat_gpuimage)

    def _own_process(self) -> _devices.Process:
        if self._process is not _devices.process:
            self._engines = {}
            self._process = _devices.process
        return self._process

    def _engine(self, gpu: int) -> Engine:
        process = self._own_process()
        if gpu not in self._engines:
            with process.lock:
                if gpu not in self._engines:
                    self._engines[gpu] = self._open(gpu)
        return self._engines[gpu]

    def _open(self, gpu: int) -> Engine:
        _, backend, device, threads, _ = self._options
        if gpu != ON_HOST:
            self._process.load_drivers()
        if gpu != ON_HOST and backend in ("auto", "cuda") and not device:
            backend, device = "cuda", str(gpu)
        context = self._process.context(backend, device, threads)
        known = (engine for engine in self._engines.values() if engine.context is context)
        return next(known, None) or Engine(context, self._make(context, self.text))
