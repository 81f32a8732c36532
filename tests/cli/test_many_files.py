"""Sequences and batches."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest
from cli_support import BINARY, difference, files_here, flat, load, run, save


def save_frames(pattern, numbers):
    for number in numbers:
        save(pattern % number, flat(number, 4, 4 + number % 3))


@pytest.mark.parametrize("first", [0, 1, 17])
def test_sequence_keeps_its_numbers_and_ends_at_a_gap(first):
    numbers = range(first, 40)
    save_frames("in_%03d.png", [*numbers, 41])
    done = run("-i in_%03d.png -f color_invert -o out%d.tif --results r.jsonl --threads 6")
    assert done.stdout == "" and "warning: the sequence ends where in_040.png" in done.stderr
    assert len(list(Path().glob("out*"))) == len(numbers)
    for number in numbers:
        assert (load(f"out{number}.tif") == flat(255 - number, 4, 4 + number % 3)).all()
    lines = Path("r.jsonl").read_text().splitlines()
    assert [json.loads(line) for line in lines] == [
        {"frame": frame, "results": {}} for frame in range(len(numbers))
    ]


@pytest.mark.parametrize("first", [1, 3])
def test_sequences_are_paired_in_order_and_unequal_starts_are_named(first):
    for index in range(3):
        save(f"a{1 + index}.png", flat(10 * index))
        save(f"b{first + index}.png", flat(index))
    for output in ("out%d.png", "out.y4m"):
        done = run(f"-i a%d.png -i b%d.png -f '[0][1]add_blend' -o {output}")
        assert (f"warning: b{first}.png goes with a1.png" in done.stderr) == (first != 1)
    for index in range(3):
        assert (load(f"out{1 + index}.png") == flat(11 * index)).all()


def test_rate_and_start_give_a_sequence_its_times():
    for number in range(1001, 1006):
        save(f"in{number}.png", flat(200))
    fade = "brightness=0@0s linear -0.4@1s"
    for more in ("", "--duration 9"):
        run(f"-i in%d.png --rate 2 --start 0.75 {more} -o out%d.png -f", fade)
        made = {path.name: load(path).max() for path in Path().glob("out*")}
        # They come 0.25, 0.75 and 1.25 s after the start.
        assert sorted(made) == ["out1003.png", "out1004.png", "out1005.png"]
        assert difference([made[name] for name in sorted(made)], [174.5, 123.5, 98]) <= 0.5
        for name in made:
            os.remove(name)
    errors = run("-i in%d.png --start 1 -f '' -o out%d.png", status=1).stderr
    assert "no frame after --start" in errors


@pytest.mark.parametrize("pattern", ["take%d/a.png", "%02d0.png", "1%02d.png"])
def test_where_a_number_may_stand(pattern):
    for number in (9, 10):
        Path(pattern % number).parent.mkdir(exist_ok=True)
        save(pattern % number, flat(number))
    run(f"-i {pattern} -f '' -o out%d.tif")
    assert {path.name: load(path).max() for path in Path().glob("out*")} == {
        "out9.tif": 9,
        "out10.tif": 10,
    }


def test_still_and_shorter_sequence_are_held():
    save("still.png", flat(100))
    save_frames("long%d.png", range(1, 5))
    save_frames("short%d.png", range(2))
    run("-i still.png -i long%d.png -i short%d.png -o o%d.png -f", "add_blend,add_blend")
    assert [load(f"o{n}.png").max() for n in range(1, 5)] == [101, 103, 104, 105]


def test_existing_file_wins_over_a_pattern():
    save_frames("in%d.png", range(3))
    save("in%d.png", flat(77))
    Path("out%d.png").touch()
    run("-i in%d.png -f '' -o out%d.png")
    assert difference(load("out%d.png"), 77) == 0
    assert len(files_here()) == 5


def test_percent_sign_in_a_pattern():
    save_frames("100%%_%02d.png", range(2))
    run("-i 100%%_%02d.png -f '' -o %%%d.png")
    assert files_here() == ["%0.png", "%1.png", "100%_00.png", "100%_01.png"]


def test_sequence_errors():
    assert "in_001.png" in run("-i in_%03d.png -f '' -o out_%03d.png", status=1).stderr
    save_frames("in_%03d.png", range(9))
    assert "both be written" in run("-i in_%03d.png -f '' -o out.png", status=2).stderr
    Path("in_002.png").write_text("no longer a picture")
    done = run("-i in_%03d.png -f '' -o out%d.png --threads 4 --results out.jsonl", status=1)
    assert "in_002.png" in done.stderr
    assert sorted(map(str, Path().glob("out*"))) == ["out0.png", "out1.png"]


def test_batch_with_a_further_input_goes_on_after_bad_files():
    Path("out").mkdir()
    save("a.b.png", flat(1))
    save("%d{name}.tif", flat(2))
    save("top.png", flat(100))
    Path("bad.png").write_text("not a picture at all")
    done = run(
        "-f [0][1]add_blend -i top.png bad.png a.b.png -o out/{name}.png gone.png %d{name}.tif"
        " --results -",
        status=1,
    )
    assert "bad.png" in done.stderr and "gone.png" in done.stderr and "2 of 4" in done.stderr
    assert [json.loads(line)["frame"] for line in done.stdout.splitlines()] == [1, 3]
    got = {name: load(f"out/{name}").max() for name in os.listdir("out")}
    assert got == {"a.b.png": 101, "%d{name}.png": 102}


def test_batch_in_place():
    save_frames("%d.png", range(3))
    run("-f color_invert -o {name}.png 0.png 1.png 2.png")
    assert [load(name).max() for name in files_here()] == [255, 254, 253]


@pytest.mark.parametrize(
    "line, cause",
    [
        ("-o {name}.webp a.png a.tif", "a.png and a.tif would both be written to a.webp"),
        ("-o out.png a.png a_x.png", "would both be written"),
        ("-o {name}_x.png a.png a_x.png", "a_x.png is an input"),
        ("-i a.png -o out.png -o ./out.png", "more than one -o"),
        ("-i a.png -o out.png --results a.png", "named as a picture"),
    ],
)
def test_collisions_are_refused_before_any_work(line, cause):
    names = [save(name, flat(1)) for name in ("a.png", "a.tif", "a_x.png")]
    assert cause in run(f"-f '' {line}", status=2).stderr
    assert files_here() == names


def test_progress_bar_on_a_terminal():
    save_frames("%d.png", range(3))
    screen, terminal = pty.openpty()
    line = "run --backend reference -f null -i %d.png -o out%d.png"
    subprocess.run([BINARY, *line.split()], stderr=terminal, check=True, timeout=60)
    os.close(terminal)
    shown = b""
    with pytest.raises(OSError):  # How a terminal with no writer ends.
        while True:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert b"#] 3/3" in shown
