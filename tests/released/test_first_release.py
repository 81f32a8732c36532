"""Programs and files as users of 0.1 wrote them. Nothing in that folder is ever edited."""

import subprocess
import sys

import numpy as np
import pytest
from c_interface import INCLUDE
from PIL import Image
from surfaces import HERE, pinned, pixweld
from test_pinned import ABSENT, LIBRARY, sizes_in

STORED = HERE / "0.1"
PICTURE = np.random.default_rng(1).integers(0, 256, (6, 9, 3), np.uint8)


def expected_outputs(time):
    source = PICTURE / 255
    lit = np.clip(source * 2**0.5, 0, 1)
    mirrored = lit[:, ::-1]
    gained = np.clip(mirrored * (0.5, 1, 0.75), 0, 1)
    padded = np.pad(gained, ((0, 0), (1, 1), (0, 0)), "edge")
    soft = (padded[:, :-2] + gained + padded[:, 2:]) / 3
    screened = source + 0.6 * soft * (1 - source)
    faded = np.clip(screened - 0.2 + 0.2 * time / 0.08, 0, 1)
    mean = source.mean(axis=(0, 1))
    return faded, 1 - np.clip(source * mean, 0, 1)


@pytest.mark.parametrize("name", ["graph.txt", "graph.json"])
def test_stored_graphs_and_filters_give_the_same_pixels(name, tmp_path):
    for frame in range(2):
        Image.fromarray(PICTURE).save(tmp_path / f"in{frame}.png")
    files = ["-i", "in%d.png", "-o", "a%d.png", "-o", "b%d.png"]
    pixweld("run", "--backend", "reference", "-g", STORED / name, *files, cwd=tmp_path)
    for frame in range(2):
        for output, expected in zip("ab", expected_outputs(frame / 25), strict=True):
            made = np.asarray(Image.open(tmp_path / f"{output}{frame}.png"))[..., :3]
            assert np.abs(made - 255 * expected).max() < 0.6


@pytest.mark.parametrize("compiler", ["cc -std=c99 program.c", "c++ -std=c++20 program.cpp"])
def test_programs_build_and_run(compiler, tmp_path):
    if ABSENT["c"]:
        pytest.skip(ABSENT["c"])
    sizes = [f"-DSIZE_OF_{name}={all[0]}" for name, all in sizes_in(pinned("c")).items()]
    links = [f"-L{LIBRARY.parent}", f"-Wl,-rpath,{LIBRARY.parent}", "-lpixweld", "-lpixweld_media"]
    program = tmp_path / "program"
    command = [*compiler.split(), f"-I{INCLUDE}", *sizes, "-o", program, *links]
    subprocess.run(command, cwd=STORED, check=True)
    subprocess.run([program], cwd=tmp_path, check=True)


def test_the_python_program_runs(tmp_path):
    if ABSENT["python"]:
        pytest.skip(ABSENT["python"])
    subprocess.run([sys.executable, STORED / "program.py"], cwd=tmp_path, check=True)
