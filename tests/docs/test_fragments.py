"""Examples that are a part of a file, or what a command prints."""

import json
import re
from pathlib import Path

import numpy as np
from cli_support import flat, pixweld, run, save
from manual import example


def test_set_up_refuses_a_node_with_its_message():
    Path("my.glsl").write_text(
        "uniform sampler2D table;\n"
        + example("docs/writing-filters.md", "pxw_require")
        + "vec4 apply() { return texelFetch(table, pxw_pixel, 0); }"
    )
    line = "-f shader=my.glsl -o out.png -i"
    assert "must be 512x512" in run(line, save("small.png", flat(0)), status=1).stderr
    run(line, save("right.png", flat(0, 512, 512)))


def test_a_line_of_results():
    shown = json.loads(example("docs/command-line.md", '"results"'))
    picture = np.zeros((32, 32))
    picture[16, [8, 24]] = 255
    printed = run("-f fast_corner_detection@find --results - -i", save("in.png", picture)).stdout
    assert json.loads(printed) == shown


def test_a_batchs_summary_and_report():
    Path("photos").mkdir()
    save("photos/a.jpg", flat(0))
    line = "batch photos -f null -o graded --backend reference --report report.jsonl"
    pixweld(line)
    shown = json.loads(example("docs/batch.md", '"status"'))
    assert json.loads(Path("report.jsonl").read_text()) == shown | {"device": "reference:0"}

    save("photos/b.jpg", flat(0))
    Path("photos/cut.jpg").touch()
    Path("photos/notes.txt").touch()
    shown = example("docs/batch.md", "pixweld: error")
    assert pixweld(line, status=1).stderr == re.sub(r"\d+", "1", shown)
