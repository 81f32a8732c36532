"""libvips' side of large.py, in a process of its own so that its memory can be measured."""

import math
import sys
from functools import cache
from typing import Any

import pyvips

LUMA = (0.2125, 0.7154, 0.0721)


def load(path: str) -> Any:
    return pyvips.Image.new_from_file(path, access="sequential")


def save(image: Any, path: str) -> None:
    """The settings that are nearest to pixweld's."""
    image.pngsave(path, compression=1, filter=pyvips.enums.ForeignPngFilter.PAETH)


def table(values: list[float], sample: str) -> Any:
    return pyvips.Image.new_from_list([values]).cast(sample)


def mirror(source: str, target: str, width: str, height: str) -> None:
    """With grain that repeats past deflate's reach, so that it packs as a photograph does."""
    size = int(width), int(height)
    image = pyvips.Image.new_from_file(source).embed(0, 0, *size, extend="mirror")
    grain = pyvips.Image.gaussnoise(12007, 97, sigma=1.5, mean=0.5, seed=1).copy_memory()
    save((image + grain.embed(0, 0, *size, extend="repeat")).cast("uchar"), target)


def look(image: Any) -> Any:
    """In 8 bits, with tables and the integer blur, which is its fastest form."""
    image = image.maplut(table([level * 2**0.2 + 0.5 for level in range(256)], "uchar"))
    saturate = [[1.2 * (row == c) - 0.2 * LUMA[c] for c in range(3)] for row in range(3)]
    image = image.recomb(saturate).linear(1, 0.5, uchar=True)
    soft = image.gaussblur(4, min_ampl=0.04, precision="integer")
    image = ((image + image + image) - soft).linear(0.5, 0.5, uchar=True)

    steps = 65535  # For squared distances from 0 to 0.5.
    across, down = (
        table([((i + 0.5) / side - 0.5) ** 2 * 2 * steps for i in range(side)], "ushort")
        for side in (image.width, image.height)
    )
    squares = across.zoom(1, image.height) + down.rot90().copy_memory().zoom(image.width, 1)
    return (image * squares.cast("ushort").maplut(light(steps))).linear(1, 0.5, uchar=True)


@cache
def light(steps: int) -> Any:
    fades = (max(0, (math.sqrt(i / 2 / steps) - 0.3) / 0.45) for i in range(steps + 1))
    return table([1 - t * t * (3 - 2 * t) for t in fades], "float").copy_memory()


def look_at_file(source: str, target: str) -> None:
    save(look(load(source)), target)


def columns(source: str, *bars: str) -> None:
    """Prints the bytes of these bars, each LEFT+WIDTH, side by side."""
    image = load(source)
    places = [[int(number) for number in bar.split("+")] for bar in bars]
    joined, *others = (image.crop(left, 0, width, image.height) for left, width in places)
    for bar in others:
        joined = joined.join(bar, "horizontal")
    sys.stdout.buffer.write(joined.write_to_memory())


def version() -> None:
    print(f"{pyvips.version(0)}.{pyvips.version(1)}")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
