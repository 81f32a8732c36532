"""Each pipeline is tried with several schedules. None weighs colour by alpha, as pixweld does."""

import importlib.metadata
import itertools
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import halide as hl
import numpy as np
from models import HUE, LOOK_REACH, LUMA, SEPIA
from workloads import FRAMES, HEIGHT, WIDTH, Pixels, gaussian

from . import Form, agreement, time_on_host

time = time_on_host
Expr = Any
x, y, xo, yo, xi, yi = (hl.Var(name) for name in ("x", "y", "xo", "yo", "xi", "yi"))
TARGET = hl.get_host_target().with_feature(hl.TargetFeature.NoAsserts)
LANES = TARGET.natural_vector_size(hl.Float(32))


def version() -> str:
    return importlib.metadata.version("halide")


def bounded(value: Expr) -> Expr:
    return hl.clamp(value, 0.0, 1.0)


def dot(row: Any, c: list[Expr]) -> Expr:
    return hl.f32(row[0]) * c[0] + hl.f32(row[1]) * c[1] + hl.f32(row[2]) * c[2]


def unpacked(word: Expr, channels: int = 3) -> list[Expr]:
    """A pixel is one word, so that it is loaded and stored at once."""
    return [hl.f32(hl.i32((word >> 8 * i) & 255)) * hl.f32(1 / 255) for i in range(channels)]


def packed(c: list[Expr], original: Expr) -> Expr:
    word = original & hl.u32(255) << 24 if len(c) == 3 else hl.u32(0)
    for i, channel in enumerate(c):
        word = word | hl.u32(hl.i32(channel * 255.0 + 0.5)) << 8 * i
    return word


def saturated(c: list[Expr]) -> list[Expr]:
    luma = dot(LUMA, c)
    return [bounded(luma + (v - luma) * hl.f32(1.2)) for v in c]


def vignetted(c: list[Expr]) -> list[Expr]:
    u, v = ((hl.f32(at) + 0.5) * hl.f32(1 / n) - 0.5 for at, n in ((x, WIDTH), (y, HEIGHT)))
    t = bounded((hl.sqrt(u * u + v * v) - hl.f32(0.3)) * hl.f32(1 / 0.45))
    return [channel * (1.0 - t * t * (3.0 - 2.0 * t)) for channel in c]


def hue(c: list[Expr]) -> list[Expr]:
    r, g, b = c
    top = hl.max(r, g, b)
    spread = top - hl.min(r, g, b)
    turn = hl.select(top == r, g - b, top == g, b - r + 2.0 * spread, r - g + 4.0 * spread)
    shifted = []
    for phase in (5, 3, 1):  # All times the spread, which spares a division.
        k = turn + spread * hl.f32(phase + 40 / 60)
        k = hl.select(k >= 6.0 * spread, k - 6.0 * spread, k)
        shifted.append(top - hl.clamp(hl.min(k, 4.0 * spread - k), 0.0, spread))
    return shifted


def grade(c: list[Expr]) -> list[Expr]:
    c = [bounded(bounded(v * hl.f32(2**0.2)) * hl.f32(1.1) - hl.f32(0.05)) for v in c]
    c = [hl.fast_pow(v, hl.f32(0.9)) for v in saturated(c)]
    c = [
        bounded(v + hl.f32(0.036 * (2 * warm - 1)) * hl.min(v, 1.0 - v))
        for v, warm in zip(c, (0.93, 0.54, 0.0), strict=True)
    ]
    c = [bounded(dot(row, c)) for row in HUE]
    return vignetted([bounded(dot(row, c)) for row in 0.7 * np.eye(3) + 0.3 * SEPIA])


def blurred(source: Any, radius: int) -> tuple[Any, list[Expr]]:
    """The pass down, and the sums across it."""
    weights = [hl.f32(float(weight)) for weight in gaussian(radius, 4)[radius:]]

    def along(image: Any, dx: int, dy: int) -> list[Expr]:
        sums = [weights[0] * image[x, y][c] for c in range(image.outputs())]
        for i, c in itertools.product(range(1, radius + 1), range(len(sums))):
            pair = image[x + i * dx, y + i * dy][c] + image[x - i * dx, y - i * dy][c]
            sums[c] = sums[c] + weights[i] * pair
        return sums

    down = hl.Func()
    down[x, y] = tuple(along(source, 0, 1))
    return down, along(down, 1, 0)


def pipeline(workload: str, words: Any, schedule: tuple[int, ...]) -> Any:
    out = hl.Func()
    if workload in ("hue", "grade"):
        work = hue if workload == "hue" else grade
        out[x, y] = packed(work(unpacked(words[x, y])), words[x, y])
        return out.vectorize(x, LANES * schedule[0]).parallel(y, 8)

    word = hl.BoundaryConditions.repeat_edge(words)[x, y]
    source = hl.Func()
    if workload == "gauss":
        source[x, y] = tuple(unpacked(word, 4))
        down, result = blurred(source, 12)
    else:
        source[x, y] = tuple(saturated([bounded(v * hl.f32(2**0.2)) for v in unpacked(word)]))
        down, soft = blurred(source, LOOK_REACH)
        result = vignetted([bounded(source[x, y][c] * 1.5 - soft[c] * 0.5) for c in range(3)])
    out[x, y] = packed(result, words[x, y])

    width, height, rows = schedule
    out.tile(x, y, xo, yo, xi, yi, width, height).fuse(xo, yo, xo).parallel(xo).vectorize(xi, LANES)
    if rows == 1:  # A sliding window.
        source.store_at(out, xo).compute_at(out, yi).vectorize(x, LANES)
        down.compute_at(out, yi).vectorize(x, LANES)
    else:  # Whole tiles, with the pass down in columns whose unrolled rows share their loads.
        source.compute_at(out, xo).vectorize(x, LANES)
        down.compute_at(out, xo).tile(x, y, xi, yi, LANES, rows).reorder(xi, yi, y, x)
        down.vectorize(xi).unroll(yi)
    return out


def forms(rgba: Pixels, threads: int) -> Iterator[Form]:
    sources = [rgba.view(np.uint32)[..., 0].copy() for _ in range(FRAMES)]
    targets = [source.copy() for source in sources]
    buffers = [(hl.Buffer(a), hl.Buffer(b)) for a, b in zip(sources, targets, strict=True)]
    vectors = [(1,), (2,), (4,)]
    tiles = [(224, 140, 1), (448, 140, 1), (1008, 140, 1), (224, 56, 2), (448, 56, 4)]
    schedules: dict[str, Any] = {"hue": vectors, "grade": vectors, "gauss": tiles, "look": tiles}
    for workload, tried in schedules.items():
        for schedule in tried:
            words = hl.ImageParam(hl.UInt(32), 2)
            words.dim(0).set_bounds(0, WIDTH).dim(1).set_bounds(0, HEIGHT)
            out = pipeline(workload, words, schedule)
            compiled = cache(partial(out.compile_to_callable, [words], TARGET))

            def run(i: int, compiled: Any = compiled) -> Any:
                compiled()(*buffers[i])
                return targets[i]

            name = "{} vectors" if len(schedule) == 1 else "tiles of {}×{}, {} rows at once"
            yield Form(
                workload,
                name.format(*schedule),
                run,
                lambda made: made.view(np.uint8).reshape(rgba.shape),
                agreement.ROUNDED,
            )
