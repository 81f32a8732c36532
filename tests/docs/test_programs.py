"""The examples in C and C++. fragments.cpp gives those that are no whole program their names."""

import re
import subprocess
from pathlib import Path

import pytest
from cli_support import ROOT, flat, save
from manual import example, find_example
from video_support import compile_program

FRAGMENTS = {
    "first": example("README.md", "pixweld::Context context"),
    "submit": example("docs/library.md", "ticket.wait()"),
    "motion": example("docs/library.md", "motion_detector"),
    "render": example("docs/tiles.md", "pixweld::Render"),
    "table": example("docs/color-tables.md", "add_table"),
    "decode": example("docs/decoding.md", "pxw_image_decode"),
    "textures": example("docs/gpu-frames.md", "PXW_EXTERNAL_GL_TEXTURES"),
}
# Of the colour (185, 100, 50).
PRINTED = {
    "first": "214 86 11",
    "submit": "70 155 205",
    "motion": "1",
    "render": "70 155 205, and 0 0 0 beside it",
    "table": "35937 rows",
    "decode": "64 of 8x8",
    "textures": "70 155 205, stayed",
}
ONLY_COMPILED = {"cuda": find_example("docs/gpu-frames.md", "cuda_stream = stream").text}


def test_the_first_program_in_c():
    Path("first.c").write_text(example("docs/c-api.md", "int main"))
    compile_program("first.c", "first")
    assert subprocess.check_output(["./first"]) == b"245 235 225\n"


@pytest.fixture(scope="module")
def fragments(tmp_path_factory):
    """One program, since C++ is slow to compile."""
    folder = tmp_path_factory.mktemp("fragments")
    includes = ""
    for name, text in (FRAGMENTS | ONLY_COMPILED).items():
        includes += "".join(re.findall(r"#include.*\n", text))
        (folder / f"{name}.inc").write_text(re.sub(r"#include.*\n", "", text))
    (folder / "includes.inc").write_text(includes)
    options = ["-std=c++20", f"-I{folder}", "-lEGL", "-lGLESv2"]
    compile_program(
        ROOT / "tests/docs/fragments.cpp", folder / "fragments", *options, compiler="c++"
    )
    return folder / "fragments"


@pytest.mark.parametrize("name", FRAGMENTS)
def test_a_fragment(fragments, name):
    save("photo.png", flat(0))
    Path("it's.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
    assert subprocess.check_output([fragments, name], text=True) == PRINTED[name]
