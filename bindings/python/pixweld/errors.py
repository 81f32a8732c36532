"""What pixweld raises. Each is also the built-in exception that one would expect."""


class Error(Exception):
    """Any failure of pixweld's."""


class FrameError(Error, ValueError):
    """A picture's shape, format or tags."""


class GraphError(Error, ValueError):
    """Syntax, an unknown name, a cycle, or a missing input."""


class ParameterError(Error, ValueError):
    """An unknown key, or a value that makes no sense."""


class FilterError(Error, ValueError):
    """A shader's source."""


class LimitError(Error, ValueError):
    """Past a limit of pixweld's or of the device's."""


class UnsupportedError(Error, NotImplementedError):
    """Something that this graph, frame or back end cannot do."""


class DeviceError(Error, RuntimeError):
    """The device is missing, has failed, or cannot be used in this process."""


class OutOfMemoryError(Error, MemoryError):
    """On the host or on the device."""


class FileError(Error, OSError):
    """A file is missing or damaged, or cannot be read or written."""


def _type_of(status: int) -> type[Error]:
    types: dict[int, type[Error]] = {
        -1: ParameterError,
        -2: FrameError,
        -3: GraphError,
        -4: ParameterError,
        -5: FilterError,
        -6: DeviceError,
        -7: DeviceError,
        -8: OutOfMemoryError,
        -9: LimitError,
        -10: UnsupportedError,
        -12: FileError,
    }
    return types.get(status, Error)
