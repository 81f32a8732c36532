"""Slips of the hand that could cost a file, or give a wrong one without a word."""

from pathlib import Path

import pytest
import tifffile
from cli_support import files_here, flat, load, run, save
from PIL import Image


def contents():
    return {name: Path(name).read_bytes() for name in files_here()}


@pytest.mark.parametrize(
    "line, cause",
    [
        ("-f sepia -o '{name}-new.png' --results a.png b.png", "--results"),
        ("-g look.txt -i a.png -o new.png --results ./look.txt", "--results"),
        ("-f sepia -o a.png b.png", "a batch needs {name}"),
        ("-f sepia -o '{nmae}.png' b.png", "a batch needs {name}"),
        ("-f sepia -i a.png b.png -o '{name}-new.png'", "take no -i"),
    ],
)
def test_wrong_usage_touches_no_file(line, cause):
    save("a.png", flat(1))
    save("b.png", flat(2))
    Path("look.txt").write_text("sepia")
    before = contents()
    assert cause in run(line, status=2).stderr
    assert contents() == before


@pytest.mark.parametrize("name", ["pages.tif", "frames.png"])
def test_further_pages_are_never_lost(name):
    save(name, flat((5, 5, 5)), save_all=True, append_images=[Image.fromarray(flat((9, 9, 9)))])
    before = contents()
    assert "would lose" in run(f"-f '' -i {name} -o ./{name}", status=1).stderr
    assert contents() == before
    assert "only its first page" in run(f"-f '' -i {name} -o out.png").stderr
    assert (load("out.png") == 5).all()


def test_lab_tiff_is_refused():
    tifffile.imwrite("lab.tif", flat((200, 0, 0)), photometric="cielab")
    assert "Lab" in run("-f '' -i lab.tif -o out.png", status=1).stderr


def test_graph_files_that_are_empty_or_given_as_text():
    save("a.png", flat(1))
    Path("look.txt").write_text("# sepia")
    assert "no nodes" in run("-g look.txt -i a.png -o out.png").stderr
    assert "use -g" in run("-f look.txt -i a.png -o out.png", status=1).stderr


def test_percent_encoded_name_is_no_pattern():
    run("-f '' -o %d1%84.png -i", save("a.png", flat(1)))
    assert files_here() == ["%d1%84.png", "a.png"]


@pytest.mark.parametrize("output", ["out.png", "out.y4m"])
def test_results_do_not_replace_what_the_graph_reads(output):
    save("in.png", flat(100))
    texts = {"my.glsl": '#include "my.h"\n', "my.h": "vec4 apply(vec4 c) { return c; }\n"}
    for name, text in texts.items():
        Path(name).write_text(text)
    for name, text in texts.items():
        done = run(f"-i in.png -f shader=my.glsl -o {output} --results {name}", status=2)
        assert f"{name}, and --results would overwrite it" in done.stderr
        assert Path(name).read_text() == text
