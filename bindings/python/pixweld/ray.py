"""Stages for Ray Data. Each actor compiles the graph once; Ray schedules, and retries."""

import math
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ._checks import File, checked_quality
from ._devices import BEST_ON_CPU
from ._graph import Graph
from ._images import filter_file
from .errors import Error

try:
    import ray.data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}: install pixweld[ray]", name=error.name) from None

Batch = dict[str, Any]


def apply(
    dataset: ray.data.Dataset,
    graph: Graph | str,
    *,
    column: str = "image",
    into: str | None = None,
    each: dict[str, str] | None = None,
    to: str | None = None,
    layout: str | None = None,
    order: str | None = None,
    **resources: Any,
) -> ray.data.Dataset:
    """Filters a column of arrays or of image files' bytes, with one launch for each batch.

    Args:
        into: The column for the results. Otherwise they replace `column`.
        each: Takes parameters from columns, as {"node.key": column}.
        to, layout, order: As for a graph's call on one picture.
        resources: `actors`, and the options of `map_batches`, such as `num_gpus`.
    """
    options = {"to": to, "layout": layout, "order": order}
    return _in_actors(
        dataset, _Arrays, graph, (column, into or column, each or {}, options), **resources
    )


def filter_files(
    files: Iterable[File] | ray.data.Dataset,
    graph: Graph | str,
    *,
    root: File,
    output: File,
    extension: str | None = None,
    quality: int = 90,
    overwrite: bool = False,
    **resources: Any,
) -> ray.data.Dataset:
    """Filters files below `root` to the same places below `output`, as the result is consumed.

    Only names pass through Ray, so every node must see both folders at these paths. A row of the
    result has "path", "output", "status" ("written", "skipped" or "failed") and "message".

    Args:
        files: Paths, or a dataset that has them in the column "path".
        extension: Such as "webp". Otherwise each file keeps its name.
        overwrite: Otherwise an output that is newer than its input is skipped.
        resources: As for `apply`.
    """
    here, quality = Path.cwd(), checked_quality(quality)
    root, output = _absolute(here, root), _absolute(here, output)
    if output.resolve().is_relative_to(root.resolve()):
        raise ValueError("output is root or is inside it, so results could replace inputs")
    if not isinstance(files, ray.data.Dataset):
        paths = dict.fromkeys(_absolute(here, file) for file in files)
        _check_outputs_differ(paths, extension)
        files = ray.data.from_items([{"path": str(path)} for path in paths])
    arguments = (here, root, output, extension, quality, overwrite)
    return _in_actors(files, _Files, graph, arguments, **resources)


def _in_actors(
    dataset: ray.data.Dataset,
    stage: type,
    graph: Graph | str,
    arguments: tuple[Any, ...],
    *,
    actors: int | None = None,
    batch_size: int = 32,
    num_cpus: float = 1,
    num_gpus: float = 0,
    **options: Any,
) -> ray.data.Dataset:
    graph = Graph(graph) if isinstance(graph, str) else graph
    if graph._output_count != 1:
        raise ValueError(f"a stage has one output, and this graph has {graph._output_count}")
    # Only CUDA heeds the GPU that Ray assigns.
    backend = "cuda" if num_gpus else BEST_ON_CPU
    graph = graph._with_defaults(backend, max(1, math.floor(num_cpus)))
    options.setdefault("compute", ray.data.ActorPoolStrategy(size=actors))
    return dataset.map_batches(
        stage,
        fn_constructor_args=(graph, *arguments),
        batch_format="numpy",
        batch_size=batch_size,
        num_cpus=num_cpus,
        num_gpus=num_gpus,
        **options,
    )


class _Arrays:
    def __init__(
        self, graph: Graph, column: str, into: str, each: dict[str, str], options: dict[str, Any]
    ) -> None:
        self.graph, self.column, self.into = graph, column, into
        self.each, self.options = each, options

    def __call__(self, batch: Batch) -> Batch:
        each = {key: batch[column] for key, column in self.each.items()}
        return {
            **batch,
            self.into: _as_column(self.graph(list(batch[self.column]), each=each, **self.options)),
        }


def _as_column(pictures: list[Any]) -> Any:
    if len({picture.shape for picture in pictures}) == 1:
        return np.stack(pictures)
    return np.fromiter(pictures, object)


class _Files:
    def __init__(
        self,
        graph: Graph,
        here: Path,
        root: Path,
        output: Path,
        extension: str | None,
        quality: int,
        overwrite: bool,
    ) -> None:
        self.graph, self.here, self.root, self.output = graph, here, root, output
        self.extension, self.quality, self.overwrite = extension, quality, overwrite
        self.real_root = root.resolve()
        _ = graph.device  # A device that is missing is the job's failure, and not each file's.

    def __call__(self, batch: Batch) -> Batch:
        rows = [self.filter(_absolute(self.here, str(path))) for path in batch["path"]]
        outputs, statuses, messages = map(list, zip(*rows, strict=True))
        return {**batch, "output": outputs, "status": statuses, "message": messages}

    def filter(self, source: Path) -> tuple[str, str, str]:
        if not source.is_relative_to(self.root):
            return "", "failed", f"{source} is not below {self.root}"
        target = self.output / _renamed(source.relative_to(self.root), self.extension)
        if target.resolve().is_relative_to(self.real_root):
            return "", "failed", f"{source} would be written among the inputs, to {target}"
        try:
            if not self.overwrite and _is_newer(target, source):
                return str(target), "skipped", "it is done"
            target.parent.mkdir(parents=True, exist_ok=True)
            filter_file(self.graph, source, target, self.quality)
        except (Error, OSError) as error:
            return str(target), "failed", str(error)
        return str(target), "written", ""


def _absolute(here: Path, file: File) -> Path:
    return Path(os.path.normpath(here / file))


def _renamed(path: Path, extension: str | None) -> Path:
    return path.with_suffix("." + extension.removeprefix(".")) if extension else path


def _is_newer(target: Path, source: Path) -> bool:
    return target.exists() and target.stat().st_mtime_ns >= source.stat().st_mtime_ns


def _check_outputs_differ(paths: Iterable[Path], extension: str | None) -> None:
    claims: dict[Path, Path] = {}
    for path in paths:
        if (other := claims.setdefault(_renamed(path, extension), path)) != path:
            raise ValueError(f"{other} and {path} would be written to one file")
