"""Slips of the hand that could cost a file, or give a wrong one without a word."""

import os
from pathlib import Path

import pytest
import tifffile
from cli_support import files_here, flat, load, pixweld, run, save
from PIL import Image
from video_support import write_y4m


def contents():
    return {name: Path(name).read_bytes() for name in files_here()}


@pytest.mark.parametrize(
    "line, cause",
    [
        ("-f sepia -o '{name}-new.png' --results a.png b.png", "--results"),
        ("-g look.txt -i a.png -o new.png --results ./look.txt", "--results"),
        ("-f sepia -o a.png b.png", "a batch needs {name}"),
        ("-f sepia -o '{nmae}.png' b.png", "the only field is {name}"),
        ("-f sepia -i a.png -o '{nmae}.y4m'", "the only field is {name}"),
        ("-f sepia -i %d.png -o '{name}.y4m'", "{name} needs one file"),
        ("-f sepia -i a.png -o new.png --results '{name}.jsonl'", "takes no {name}"),
        ("-f sepia -i a.png -o new.png --results keep.mp4", "named as a picture or a video"),
        ("-f hstack -i a.png b.png -o new.png", "give each input its own -i"),
        ("-f sepia -i a.png b.png -o new.mp4", "-i f_%03d.png"),
        ("-f sepia -i keep.mp4 -o new.gif", "pipe -o - into ffmpeg"),
        ("-f sepia -i keep.mp4 -o new.m3u8", "pipe -o - into ffmpeg"),
        ("-f sepia -i a.png b.png -o '{name}-new.png'", "take no -i"),
    ],
)
def test_wrong_usage_touches_no_file(line, cause):
    save("a.png", flat(1))
    save("b.png", flat(2))
    Path("look.txt").write_text("sepia")
    Path("keep.mp4").write_text("old")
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
    for name in ("look.txt", "absent.json"):
        errors = run(f"-f {name} -i a.png -o out.png", status=1).stderr
        assert f"use -g {name}" in errors and "shader" not in errors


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


@pytest.mark.parametrize(
    "line, cause",
    [
        ("run -i v.y4m -i t_000.png -f add_blend -o t_%03d.png", "t_000.png is an input"),
        ("run -i v.y4m -i t_%03d.png -f add_blend -o t_000.png", "t_000.png is an input"),
        ("run -i v.y4m -i t_000.png -f add_blend -o link%d.png", "t_000.png is an input"),
        ("run -i v.y4m -f null -o {name}.y4m", "v.y4m is an input"),
        ("run -i - -f null -o v.y4m", "v.y4m is an input"),
        ("run -i v.y4m -f '[0]null[a];[0]null[b]' -o n%d.png -o n1.png", "more than one output"),
        ("run -i v.y4m -f '[0]null[a];[0]null[b]' -o n%d.png -o n%02d.png", "more than one output"),
        ("run -i picture -f null --results picture", "an input, and --results would"),
        ("bench -i t_000.png -f null -o t_000.png", "t_000.png is an input"),
        ("sheet -i t_000.png -o link1.png", "t_000.png is an input"),
        ("run -i t_000.png -f lut=h0.png -o h0.png", "the graph reads"),
        ("run -i t_%03d.png -f lut=h0.png -o h%d.png", "the graph reads"),
        ("run -i v.y4m -f lut=h0.png -o h%d.png", "the graph reads"),
        ("bench -i t_000.png -f lut=h0.png -o h0.png", "the graph reads"),
        ("sheet -i t_000.png -f lut=h0.png --sweep amount --no-labels -o h0.png", "graph reads"),
        ("batch in -f lut=h0.png -o .", "the graph reads"),
        ("bake -f lut=a.cube,sepia -o a.cube", "the graph reads"),
    ],
)
def test_no_command_replaces_a_file_that_it_reads(line, cause):
    write_y4m("v.y4m", [100, 110])
    save("t_000.png", flat(1, 16, 16))
    os.symlink("t_000.png", "link1.png")
    save("picture", flat(1), format="png")
    os.mkdir("in")
    for name in ("h0.png", "in/h0.png"):
        save(name, flat((1, 2, 3)))
    Path("a.cube").write_text("LUT_3D_SIZE 2\n" + "0 0 0\n" * 8)
    before = contents()
    with open("v.y4m") as video:
        assert cause in pixweld(f"{line} --backend reference", status=2, stdin=video).stderr
    assert contents() == before


def test_braces_that_an_input_or_a_folder_has_are_no_field():
    os.mkdir("{done}")
    run("-f '' -o {done}/{a}.png -i", save("{a}.png", flat(1)))
    assert files_here() == ["{a}.png", "{done}/{a}.png"]
