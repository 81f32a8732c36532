"""Arguments, checked before C would cut them short or take a 0 for its default."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

from .errors import Error, FileError, ParameterError

File = str | os.PathLike[str]


def checked_text(text: Any, name: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{name} is {text!r}: give a string")
    if "\0" in text:
        raise ParameterError(f"{name} holds a zero byte")
    return text


def checked_path(file: File) -> bytes:
    return os.fsencode(checked_text(os.fsdecode(file), "the path"))


def checked_int(number: Any, name: str, least: int, most: int = 2**31 - 1) -> int:
    if not isinstance(number, Integral):
        raise TypeError(f"{name} is {number!r}: give a whole number")
    if not least <= int(number) <= most:
        raise ParameterError(f"{name} is {number}: give {least} to {most}")
    return int(number)


def checked_float(number: Any, name: str) -> float:
    if not isinstance(number, Real):
        raise TypeError(f"{name} is {number!r}: give a number")
    return float(number)


def checked_quality(quality: int) -> int:
    return checked_int(quality, "quality", 1, 100)


def checked_max_pixels(limit: int) -> int:
    if not checked_float(limit, "max_pixels") >= 1:
        raise ParameterError(f"max_pixels is {limit}: give 1 or more")
    return int(min(limit, 2**63))


def looks_like_path(text: str) -> bool:
    return re.fullmatch(r"[^=#{\n]*[./\\]\w+", text) is not None


@contextmanager
def about_file(file: File) -> Iterator[None]:
    """Makes a failure to read or to use the file one of pixweld's, which names it."""
    name = os.fsdecode(checked_path(file))
    try:
        yield
    except Error as error:
        raise type(error)(f"{name}: {error}") from None
    except OSError as error:
        raise FileError(f"{name}: cannot read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise FileError(f"{name}: not UTF-8 text; save it as UTF-8") from None
