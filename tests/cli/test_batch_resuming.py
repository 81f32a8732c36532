"""What `pixweld batch` takes to be done."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from batch_support import batch, having, picture, tree
from cli_support import BINARY, copy, load, noise, pixweld, save


def written(line="", **options):
    return having("written", batch(f"in -o out {line}", **options))


def test_only_new_and_changed_files_are_done_again():
    for name in "abcde":
        picture(f"in/{name}.tif")
    assert len(written()) == 5
    assert written("--threads 1 --memory 1G") == []
    picture("in/a.tif", 7)
    os.utime("in/a.tif", (1, 1))  # The same size, and older than its output.
    os.remove("out/b.tif")
    os.truncate("out/c.tif", 0)
    picture("in/f.tif")
    assert written() == ["in/a.tif", "in/b.tif", "in/c.tif", "in/f.tif"]
    assert load("out/a.tif").max() == 7
    assert len(written("--force")) == 6


def test_trees_may_move_together_but_another_source_is_not_the_same():
    picture("old/in/a.tif")
    batch("old/in -o old/out")
    os.rename("old", "new")
    assert having("skipped", batch("new/in -o new/out")) == ["new/in/a.tif"]
    shutil.copystat("new/in/a.tif", picture("other/a.tif", 7))
    assert having("written", batch("other -o new/out")) == ["other/a.tif"]


def test_options_count():
    picture("in/a.webp")
    line = ""
    for option in ["", "--quality 5", "--lossless", "--effort 2", "--depth 8", "--alpha raw"]:
        line += " " + option
        assert written(line)
    assert written(line + " --region 0,0,2,2") and written(line + " --compat gpuimage")
    assert Path("out/.pixweld-done").read_text().count("\n") <= 3


def test_graph_counts_but_not_its_spelling():
    picture("in/a.png")
    assert written(graph="brightness=0.2")
    assert not written("--set brightness.brightness=0.20", graph="brightness")
    assert written(graph="brightness=-0.2") and load("out/a.png").max() == 49


def test_files_that_the_graph_reads_count():
    picture("in/a.png")
    picture("top.png", 0)
    Path("filters/include").mkdir(parents=True)
    files = {
        "filters/mine.glsl": '#include "my gain.h"\nvec4 apply(vec4 c) { return c * GAIN; }\n',
        "filters/include/my gain.h": "#define GAIN 1.0\n",
        "it's, a:b.cube": "LUT_1D_SIZE 2\n0 0 0\n1.0 1.0 1.0\n",
    }
    for name, text in files.items():
        Path(name).write_text(text)

    def level():
        graph = r"[0][1]add_blend,mine,lut='it\'\''s, a\:b.cube'"
        return written("--filter-path filters -i top.png", graph=graph) and load("out/a.png").min()

    assert level() == 100
    os.utime("filters/mine.glsl", (1, 1))
    Path("filters/unused.glsl").touch()
    assert not level()
    Path("filters/include/my gain.h").write_text("#define GAIN vec4(0.5, 0.5, 0.5, 1)\n")
    assert level() == 50
    Path("it's, a:b.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n0.2 0.2 0.2\n")
    assert level() == 10
    picture("top.png", 100)
    assert level() == 20


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("filters/mine.GLSL", "mine"),
        ("looks/my gain", "shader=outer.glsl"),
        ("looks/gain.h", "shader=source='#include \"gain.h\"'"),
    ],
)
def test_a_shader_counts_however_it_is_reached(name, text):
    picture("in/a.png")
    Path("filters").mkdir()
    Path("looks").mkdir()
    Path("looks/outer.glsl").write_text("/// Input: source. Any.\n/// Graph: shader=my gain\n")
    Path("looks/graph.txt").write_text(text)
    for gain, level in [(1.0, 100), (0.5, 50)]:
        Path(name).write_text(f"vec4 apply(vec4 c) {{ return vec4(c.rgb * {gain}, 1); }}\n")
        pixweld("batch in -o out --backend reference --filter-path filters -g looks/graph.txt")
        assert load("out/a.png").min() == level


def test_what_a_kill_leaves_behind():
    picture("in/a.png")
    picture("in/b.png")
    written("--threads 1")
    os.truncate("out/.pixweld-done", os.path.getsize("out/.pixweld-done") - 5)
    for name in ("old", "young"):
        Path(f"out/.pixweld-{name}.tmp").touch()
    os.utime("out/.pixweld-old.tmp", (1, 1))
    assert written() == ["in/b.png"]
    assert written() == []
    assert tree("out") == [".pixweld-young.tmp", "a.png", "b.png"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_interrupted_batch_is_finished_by_the_next(number):
    Path("in").mkdir()
    wanted = Path(copy(save("one.png", noise(4, 4, 3)), "wanted.png")).read_bytes()
    names = sorted(f"{i:0200}.png" for i in range(300))
    for name in names:
        os.link("one.png", f"in/{name}")
    line = "batch in -o out --backend reference --threads 2 --report - -f"
    # The report is more than a pipe holds, so the batch cannot end before the signal.
    command = ["env", "--default-signal", BINARY, *line.split(), ""]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while process.poll() is None and len(tree("out")) < 10:
            time.sleep(0.001)
        process.send_signal(number)
        printed, errors = process.communicate(timeout=60)
    assert process.returncode == -number
    there = [name for name in tree("out") if number == signal.SIGINT or name in names]
    assert all(Path("out", name).read_bytes() == wanted for name in there)

    report = batch("in -o out")
    skipped = len(having("skipped", report))
    assert len(there) - 2 <= skipped <= len(there) < 300 == skipped + len(having("written", report))
    if number == signal.SIGINT:
        statuses = [json.loads(line)["status"] for line in printed.splitlines()]
        assert statuses == ["written"] * skipped + ["pending"] * (300 - skipped)
        assert errors.decode() == f"pixweld: {skipped} written, {300 - skipped} pending\n"
