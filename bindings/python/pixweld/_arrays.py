"""The libraries whose arrays hold pictures: where an array's numbers lie, and how to make one."""

import sys
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._formats import SAMPLES
from .errors import FrameError

ON_HOST = -1
DEFAULT_STREAM = 1  # CU_STREAM_LEGACY, which is also DLPack's number for it.


class View(NamedTuple):
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # In bytes.
    sample: int
    owner: object
    gpu: int = ON_HOST
    stream: int = 0  # 0 if its library may use or free it out of any stream's order.


@cache
def sample_of(dtype: object) -> int:
    name = str(dtype).removeprefix("torch.")
    if name not in SAMPLES:
        raise FrameError(
            f"an array of {name} cannot be a picture: convert it to one of {', '.join(SAMPLES)}. "
            "Floats run from 0 to 1, and uint8 from 0 to 255"
        )
    return SAMPLES[name]


class Library:
    """NumPy, which is also the model for the rest."""

    def view(self, array: Any) -> View:
        sample = sample_of(array.dtype)
        return View(_core.address_of(array), array.shape, array.strides, sample, array)

    def gpu_of(self, array: Any) -> int:
        return ON_HOST

    def is_writable(self, array: Any) -> bool:
        return bool(array.flags.writeable)

    def compact(self, array: Any) -> Any:
        return array.copy(order="C")

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        """Something that `library_of` knows, for `adopt` to finish."""
        return np.empty(shape, dtype)

    def adopt(self, like: Any, filled: Any) -> Any:
        return filled


class Torch(Library):
    def view(self, array: Any) -> View:
        torch = sys.modules["torch"]
        if array.requires_grad and torch.is_grad_enabled():
            raise FrameError("no gradient flows through a graph: give it tensor.detach()")
        gpu = self.gpu_of(array)
        # As Triton asks. torch.cuda.current_stream would add a sixth to the time of a call.
        stream = 0 if gpu < 0 else torch._C._cuda_getCurrentRawStream(gpu) or DEFAULT_STREAM
        size = array.element_size()
        strides = tuple([stride * size for stride in array.stride()])
        sample = sample_of(array.dtype)
        return View(array.data_ptr(), tuple(array.shape), strides, sample, array, gpu, stream)

    def gpu_of(self, array: Any) -> int:
        if array.is_cuda and sys.modules["torch"].version.hip is None:
            return int(array.get_device())
        if not array.is_cpu:
            raise FrameError(f"a tensor on {array.device} cannot be reached: only CUDA and the CPU")
        return ON_HOST

    def is_writable(self, array: Any) -> bool:
        return True

    def compact(self, array: Any) -> Any:
        return array.contiguous()

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        return like.new_empty(shape, dtype=getattr(sys.modules["torch"], dtype))


class CuPy(Library):
    def view(self, array: Any) -> View:
        gpu = self.gpu_of(array)
        stream = sys.modules["cupy"].cuda.get_current_stream(gpu).ptr or DEFAULT_STREAM
        sample = sample_of(array.dtype)
        return View(array.data.ptr, array.shape, array.strides, sample, array, gpu, stream)

    def gpu_of(self, array: Any) -> int:
        return int(array.device.id)

    def is_writable(self, array: Any) -> bool:
        return True

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        with like.device:
            return sys.modules["cupy"].empty(shape, dtype)


class DLPack(Library):
    CPU, CUDA, PINNED = 1, 2, 3

    def view(self, array: Any) -> View:
        gpu = self.gpu_of(array)
        capsule = array.__dlpack__() if gpu < 0 else array.__dlpack__(stream=DEFAULT_STREAM)
        address, shape, strides, code, bits, owner = _core.open_dlpack(capsule)
        family = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}.get(code, "other")
        return View(address, shape, strides, sample_of(f"{family}{bits}"), owner, gpu)

    def gpu_of(self, array: Any) -> int:
        kind, index = array.__dlpack_device__()
        if kind not in (self.CPU, self.CUDA, self.PINNED):
            raise FrameError(f"DLPack's device {kind} cannot be reached: only CUDA and the CPU")
        return int(index) if kind == self.CUDA else ON_HOST

    def is_writable(self, array: Any) -> bool:
        return self.gpu_of(array) >= 0 or bool(np.from_dlpack(array).flags.writeable)

    def compact(self, array: Any) -> Any:
        if self.gpu_of(array) >= 0:
            raise FrameError("this array's strides do not suit a GPU: give a contiguous copy")
        return np.from_dlpack(array).copy(order="C")

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        if self.gpu_of(like) < 0:
            return np.empty(shape, dtype)
        if not hasattr(like, "__array_namespace__"):
            raise FrameError(f"pixweld cannot make a {type(like).__name__} on a GPU: give out=")
        namespace = like.__array_namespace__()
        return namespace.empty(shape, dtype=getattr(namespace, dtype), device=like.device)

    def adopt(self, like: Any, filled: Any) -> Any:
        if not isinstance(filled, np.ndarray):
            return filled
        if hasattr(like, "__array_namespace__"):
            return like.__array_namespace__().from_dlpack(filled)
        package = sys.modules[type(like).__module__.partition(".")[0]]
        return getattr(package, "from_dlpack", np.asarray)(filled)


NUMPY = Library()


LIBRARIES: dict[type, Library] = {np.ndarray: NUMPY}  # Of the types of array seen so far.


def library_of(array: object) -> Library:
    kind = type(array)
    return LIBRARIES.get(kind) or LIBRARIES.setdefault(kind, _library_of_type(kind))


def _library_of_type(kind: type) -> Library:
    if issubclass(kind, np.ndarray):
        return NUMPY
    for module, name, library in (("torch", "Tensor", Torch), ("cupy", "ndarray", CuPy)):
        if issubclass(kind, getattr(sys.modules.get(module), name, ())):
            return library()
    if hasattr(kind, "__dlpack__"):
        return DLPack()
    raise TypeError(
        f"a {kind.__name__} is no array: give one of NumPy, PyTorch or CuPy, or one with DLPack. "
        "numpy.asarray makes one of a Pillow image"
    )
