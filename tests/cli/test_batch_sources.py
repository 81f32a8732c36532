"""Which files `pixweld batch` takes, and where it puts them."""

import os
from pathlib import Path

import pytest
from batch_support import batch, having, picture, tree
from cli_support import files_here, load, pixweld

PHOTOS = ["2023/b.JPG", "2024/deep/é.png", "2024/x1.jpg", "a.png"]


@pytest.fixture
def photos():
    for name in [*PHOTOS, ".thumbnails/a.png", "2023/._b.JPG"]:
        picture(f"photos/{name}")
    Path("photos/notes.txt").write_text("no picture")


@pytest.mark.parametrize(
    "sources, wanted",
    [
        ("photos", PHOTOS),
        ("photos/ ./photos/a.png photos/2023/../2024", PHOTOS),
        ("photos/2023 photos/2024", PHOTOS[:3]),
        ("photos/2023/b.JPG photos/notes.txt", ["b.JPG"]),
        ("photos/2023 --root .", ["photos/2023/b.JPG"]),
        ("photos/**", PHOTOS),
        ("photos/**/*.jpg", ["2023/b.JPG", "2024/x1.jpg"]),
        ("photos/**/?.png", ["2024/deep/é.png", "a.png"]),
        ("photos/*.png", ["a.png"]),
        ("photos/*/", PHOTOS[:3]),
        ("photos/202[!3]", PHOTOS[1:3]),
        ("*/*/[a-x][0-9].*", ["photos/2024/x1.jpg"]),
        ("photos/.t*/*", [".thumbnails/a.png"]),
    ],
)
def test_sources_keep_their_shape(photos, sources, wanted):
    batch(f"{sources} -o out")
    assert tree("out") == wanted


@pytest.mark.parametrize(
    "listed",
    [
        "in/a b.png\nin/sub\n\nin/sub/写.png".encode(),
        "in/a b.png\r\nin/sub/写.png\r\n".encode("utf-8-sig"),
        '# To do\n \n\tin/a b.png \n#in/sub/unlisted.png\n"in/sub/写.png"\n'.encode(),
        "in/a b.png\0in/sub/写.png\0".encode(),
    ],
    ids=["plain", "mark", "typed", "zero"],
)
def test_lists(listed):
    for name in ("a b.png", "sub/写.png", "sub/unlisted.png"):
        picture(f"in/{name}")
    Path("list").write_bytes(listed)
    batch("--list list -o out")
    with open("list") as file:
        batch("--list - -o piped", stdin=file)
    assert tree("out") == tree("piped") == ["a b.png", "sub/写.png"]


def test_a_listed_name_that_exists_is_taken_as_it_is():
    names = [" a.png", "#b.png", "a.png"]
    for name in names:
        picture(name)
    Path("list").write_text(" a.png\n#b.png\n")
    assert having("written", batch("--list list -o out")) == names[:2]


def test_odd_names_are_only_names():
    latin = os.fsdecode(b"caf\xe9.png")
    names = ["%03d.png", "{name}.png", "a b\nc.png", "-[a]*.png", "100%/{}.png", latin]
    for name in names:
        picture(f"[2020]/{name}")
    picture("2/other.png")
    report = batch("[2020] -o %d{name}", env={"LC_ALL": "C"})
    assert tree("%d{name}") == sorted(names)
    assert bytes.fromhex(report["[2020]/caf\ufffd.png"]["input_hex"]) == b"[2020]/caf\xe9.png"
    assert having("skipped", batch("[2020]/*.png -o %d{name}")) == sorted(
        name for name in report if "100%" not in name
    )


def test_links_are_followed_but_not_round_a_loop():
    picture("in/sub/a.png")
    picture("elsewhere/b.png")
    links = {"sub/up": "..", "top": "..", "far": "../elsewhere", "self": "self", "gone.png": "x"}
    for link, target in (links | {"far/back": "../in", "c.png": "sub/a.png"}).items():
        os.symlink(target, f"in/{link}")
    os.mkfifo("in/pipe.png")
    report = batch("in -o out", status=1)
    assert tree("out") == ["c.png", "far/b.png", "sub/a.png"]
    assert having("failed", report) == ["in/gone.png"]
    ignored = ["in/far/back", "in/pipe.png", "in/self", "in/sub/up", "in/top"]
    assert having("ignored", report) == ignored


@pytest.mark.parametrize("again", ["in", "in/a.png in/out", "in/**/*.png", "in/a.png in/out/a.png"])
def test_output_folder_inside_the_input_is_left_out(again):
    picture("in/a.png")
    os.symlink("in/out", "link")
    batch("in -o in/out")
    assert having("written", batch(f"{again} -o link --force")) == ["in/a.png"]
    assert tree("in") == ["a.png", "out/a.png"]


def test_output_folders_inside_one_source_do_not_feed_each_other():
    picture("in/a.png")
    for folder in ("one", "two", "one"):
        report = batch(f"in -o in/{folder}")
    assert tree("in") == ["a.png", "one/a.png", "two/a.png"]
    assert having("ignored", report) == ["in/two/a.png"]
    assert having("written", batch("in/two -o out")) == ["in/two/a.png"]


@pytest.mark.parametrize("source", ["in", "'in/**/*.*'"])
def test_originals_are_taken_from_a_subfolder_that_was_converted_in_place(source):
    picture("in/2023/a.png")
    picture("in/2024/may/b.png")
    batch("in/2024 -o in/2024 --type webp")
    report = batch(f"{source} -o out")
    assert tree("out") == ["2023/a.png", "2024/may/b.png"]
    assert having("ignored", report) == ["in/2024/may/b.webp"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_list_in_utf16_is_named(encoding):
    Path("list").write_text("\ufeff" + picture("in/a.png"), encoding)
    assert "UTF-16" in pixweld("batch --list list -f sepia -o out", status=1).stderr


def test_originals_in_the_output_folder_are_not_replaced():
    picture("in/a.png")
    picture("in/sub/a.png")
    before = os.stat("in/sub/a.png")
    assert "is in the output folder" in pixweld("batch in -f sepia -o in/sub", status=2).stderr
    assert os.stat("in/sub/a.png") == before


def test_input_inside_the_output_folder():
    picture("raw/a.png")
    batch("raw -o .")
    assert tree(".") == ["a.png", "raw/a.png"]


def test_another_type_beside_the_inputs():
    picture("in/a.jpg")
    batch("in -o in --type png")
    report = batch("in -o in --type png")
    assert (having("skipped", report), having("ignored", report)) == (["in/a.jpg"], ["in/a.png"])


def test_two_inputs_for_one_output_both_fail():
    for name in ("a.jpg", "a.PNG", "b.v2.png"):
        picture(f"in/{name}")
    report = batch("in -o out --type webp", status=1)
    assert having("failed", report) == ["in/a.PNG", "in/a.jpg"]
    assert "would both be written to out/a.webp" in report["in/a.jpg"]["message"]
    assert tree("out") == ["b.v2.webp"]
    batch("in -o long --type webp --add-extension")
    assert tree("long") == ["a.PNG.webp", "a.jpg.webp", "b.v2.png.webp"]


def test_no_input_is_replaced():
    for name in ("in/a.png", "in/b.png", "in/c.png", "out/b.png"):
        picture(name)
    os.symlink("../in/a.png", "out/a.png")
    report = batch("in -i out/b.png -o out", graph="[0][1]add_blend", status=1)
    assert having("failed", report) == ["in/a.png", "in/b.png"]
    assert [load(f"out/{name}.png").max() for name in "abc"] == [100, 100, 200]


def test_bad_sources_do_not_move_the_root():
    picture("in/a.png")
    report = batch("in missing nowhere/*.png in/*.tif -o out", status=1)
    assert having("failed", report) == ["in/*.tif", "missing", "nowhere/*.png"]
    assert tree("out") == ["a.png"]
    report = batch("in out/a.png --root in -o other", status=1)
    assert "not inside --root" in report["out/a.png"]["message"]


def test_dry_run_writes_nothing():
    picture("in/sub/a.png")
    done = pixweld("batch in -f '' -o out --type jpg -n")
    assert (done.stdout, done.stderr) == ("in/sub/a.png -> out/sub/a.jpg\n", "pixweld: 1 pending\n")
    assert os.listdir() == ["in"]


@pytest.mark.parametrize(
    "line, cause",
    [
        ("-o out", "needs a source"),
        ("'' -o out", "is empty"),
        ("in", "-o FOLDER"),
        ("in -o in/a.png", "is not a folder"),
        ("in -o ./in/", "would replace its input"),
        ("in other -o in", "is in the output folder"),
        ("in -o out -o out/", "more than one -o"),
        ("in -o out -o more", "has 1 output"),
        ("in -o out -i in/a.png", "-i"),
        ("in -o out --root nowhere", "--root"),
        ("in -o out --type bmp", "png|jpg"),
        ("in -o out --type jpg --lossless", "JPEG cannot be"),
        ("in -o out --add-extension", "--type"),
        ("in -o out --report in/a.png", "--report"),
        ("--list in/a.png -o out", "named as a picture"),
        ("in -o out --froce", "did you mean '--force'"),
    ],
)
def test_wrong_usage(line, cause):
    names = [picture("in/a.png"), picture("other/a.png")]
    assert cause in pixweld(f"batch -f '' {line}", status=2).stderr
    assert files_here() == names and not Path("out").exists()


def test_a_report_replaces_only_a_report():
    picture("in/a.png")
    shader = "vec4 apply(vec4 c) { return c; }"
    Path("mine.glsl").write_text(shader)
    line = "batch in -o out --backend reference -f shader=file=mine.glsl --report"
    assert "no earlier report" in pixweld(f"{line} mine.glsl", status=2).stderr
    assert Path("mine.glsl").read_text() == shader
    for status in ("written", "skipped"):
        pixweld(f"{line} report.jsonl")
        assert status in Path("report.jsonl").read_text()
