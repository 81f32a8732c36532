"""The devices that are open in this process, and what a fork leaves of them."""

import os
import sys
import threading
import warnings
from dataclasses import dataclass

from . import _core
from .errors import DeviceError

ON_CPU = ("cpu", "reference")
BEST_ON_CPU = "_best_on_cpu"  # In place of a back end's name, within the package.


@dataclass(frozen=True)
class Device:
    """`problem` says why a back end cannot be used, and is empty for a device that can."""

    backend: str
    index: int
    name: str
    is_gpu: bool
    problem: str

    @classmethod
    def _of(cls, described: tuple[str, int, str, int, str]) -> "Device":
        backend, index, name, kind, problem = described
        return cls(backend, index, name, kind == 1, problem)


class Process:
    """A child starts with a new one, by which graphs know that theirs are gone."""

    def __init__(self, inherits_drivers: bool = False) -> None:
        self.lock = threading.RLock()
        self.contexts: dict[tuple[str, str, int], _core.Context] = {}
        self.inherits_drivers = inherits_drivers
        self.has_loaded_drivers = inherits_drivers

    def context(self, backend: str, device: str = "", threads: int = 0) -> _core.Context:
        with self.lock:
            key = (backend, device, threads)
            if key not in self.contexts:
                self.contexts[key] = self._open(*key)
            return self.contexts[key]

    def _open(self, backend: str, device: str, threads: int) -> _core.Context:
        if backend == "auto" and self.inherits_drivers and not device:
            return self.context(BEST_ON_CPU, threads=threads)
        if backend == BEST_ON_CPU:
            try:
                return self.context("cpu", threads=threads)
            except DeviceError as error:
                message = f"pixweld: only the slow 'reference' back end can run here. {error}"
                warnings.warn(message, RuntimeWarning, stacklevel=1)
                return self.context("reference", threads=threads)
        if backend not in ON_CPU:
            self.load_drivers()
        return _core.Context(backend, device, threads)

    def load_drivers(self) -> None:
        if self.inherits_drivers:
            raise DeviceError(
                "a GPU cannot be used in a process that was forked from one that had used it. "
                "Give backend='cpu', or start workers with the method 'spawn' (in a DataLoader, "
                "multiprocessing_context='spawn')"
            )
        self.has_loaded_drivers = True


process = Process()


def devices() -> list[Device]:
    """Every device, best first, and then each back end that cannot be used."""
    process.load_drivers()
    return [Device._of(described) for described in _core.devices()]


def _before_fork() -> None:
    cuda = sys.modules.get("torch.cuda")
    if (cuda is not None and cuda.is_initialized()) or "cupy" in sys.modules:
        process.has_loaded_drivers = True
    _core.before_fork()


def _after_fork_in_child() -> None:
    global process
    _core.after_fork_in_child()
    process = Process(process.has_loaded_drivers)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork,
        after_in_parent=_core.after_fork_in_parent,
        after_in_child=_after_fork_in_child,
    )
