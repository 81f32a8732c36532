"""The command line refuses what is past docs/limits.md, in little memory and processor time."""

import os
import resource
import struct
import zlib
from pathlib import Path

import pytest
from cli_support import files_here, load, pixweld, png_chunk, run

MIB = 1 << 20
NO_FRAME = "is over the limit of 1000000 pixels a side and 2147483648 in all"


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (512 * MIB, 512 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


def refusal(line):
    before = files_here()
    error = run(f"--threads 1 {line}", status=1, preexec_fn=cap).stderr
    assert files_here() == before
    return error.splitlines()[0].removeprefix("pixweld: error: ")


def claim_png(width, height):
    """It holds 40 rows at most."""
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    rows = png_chunk(b"IDAT", zlib.compress(bytes((width + 1) * min(height, 40))))
    Path("in.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + rows + png_chunk(b"IEND", b""))


def test_max_pixels_moves_the_limit_on_pictures():
    claim_png(40, 40)
    assert refusal("-i in.png -f null -o out.png --max-pixels 1599") == (
        "in.png: 40x40 is over the limit of 1599 pixels; --max-pixels raises it"
    )
    run("--threads 1 -i in.png -f null -o out.png --max-pixels 1600", preexec_fn=cap)
    assert load("out.png").shape[:2] == (40, 40)


def test_max_pixels_raises_the_limit_on_video():
    Path("in.y4m").write_bytes(b"YUV4MPEG2 W16385 H16384 F25:1 Cmono\nFRAME\nabc")
    assert refusal("-i in.y4m -f null -o out.y4m") == (
        f"in.y4m: 16385x16384 is over the limit of {2**28} pixels; --max-pixels raises it"
    )
    Path("in.raw").write_bytes(b"abc")
    raw = "-i in.raw --size 16385x16384 --format gray8 -f null -o out.raw"
    assert "--max-pixels raises it" in refusal(raw)
    assert "3 bytes are not a whole number" in refusal(f"{raw} --max-pixels {2**29}")


def test_nothing_raises_the_limit_on_a_frame():
    claim_png(65536, 32769)
    line = "-i in.png -f null -o out.png"
    assert refusal(line) == f"in.png: 65536x32769 is over the limit of {2**31} pixels"
    assert refusal(f"{line} --max-pixels {2**32}").endswith(NO_FRAME)
    claim_png(1_000_001, 1)
    assert refusal(line).endswith(NO_FRAME)
    claim_png(4, 4)
    assert refusal("-i in.png -f scale=1000000:1000000 -o out.png").endswith(NO_FRAME)


@pytest.mark.parametrize("command", ["explain", "bench"])
def test_a_size_that_is_only_named(command):
    line = f"{command} --backend reference --threads 1 -f null --size 70000x70000"
    assert NO_FRAME in pixweld(line, status=1, preexec_fn=cap).stderr


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("-g ", "a graph file may be at most 4 MiB"),
        ("-f shader=file=", f"over the limit of {MIB} bytes"),
        ("-f lut=file=", f"over the limit of {512 * MIB} bytes"),
        ("-f tone_curve=file=", "over the limit of 65536 bytes"),
    ],
)
def test_a_file_of_gigabytes_is_not_read(option, cause):
    claim_png(4, 4)
    Path("huge").touch()
    os.truncate("huge", 8192 * MIB)
    assert refusal(f"-i in.png {option}huge -o out.png") == f"huge: {cause}"


GRAPHS = {
    "nodes": ("a," * 2_000_000 + "a", "limit of 10000 nodes"),
    "values": ("hue=" + ":" * 4_000_000, "limit of 250000 values"),
    "nesting": ('{"nodes": ' + "[" * 2_000_000 + "]" * 2_000_000 + "}", "limit of 16"),
    "radius": ("gaussian_blur=1e9", "above the greatest value, 1000"),
}


@pytest.mark.parametrize("kind", GRAPHS)
def test_a_graph_past_a_limit(kind):
    text, cause = GRAPHS[kind]
    claim_png(4, 4)
    Path("graph").write_text(text)
    assert refusal("-i in.png -g graph -o out.png").endswith(cause)
