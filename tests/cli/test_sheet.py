"""Contact sheets: their pictures, their words, and what they refuse."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from cli_support import (
    difference,
    files_here,
    flat,
    load,
    noise,
    pixweld,
    profile_of,
    run,
    save,
)
from PIL import Image, ImageCms

PHOTO = noise(16, 24, 3)
PAGE_GRAY = 32
GAIN = """uniform float gain = 1.0; /// Range: 0 to 2.
vec4 apply(vec4 c) { return vec4(c.rgb * gain, c.a); }"""


@pytest.fixture(autouse=True)
def photo(own_folder):
    save("in.png", PHOTO)


def sheet(line, *more, **options):
    return pixweld("sheet --backend reference " + line, *more, **options)


class Sheet:
    """By default its cells have the size of PHOTO, so that nothing is scaled."""

    def __init__(self, line, source="in.png", cell=24, **options):
        done = sheet(f"--cell {cell} -o sheet.png --json -i", source, *line.split(), **options)
        self.warnings = done.stderr
        self.page = load("sheet.png")
        self.cells = json.loads(done.stdout)
        self.labels = [cell["label"] for cell in self.cells]

    def cell(self, label):
        return self.cells[self.labels.index(label)]

    def picture(self, label):
        x, y, width, height = self.cell(label)["picture"]
        return self.page[y : y + height, x : x + width]

    def words(self, label):
        """What lies under the cell, down to the next row."""
        x, y, width, height = self.cell(label)["box"]
        rows = [cell["box"][1] for cell in self.cells if cell["box"][1] > y]
        return self.page[y + height : min(rows, default=None), x : x + width]


def ink_of(area):
    """Cut to what is drawn on the page."""
    rows, columns = np.nonzero(area[..., 0] != PAGE_GRAY)
    assert rows.size > 10
    return area[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def result_of(graph, inputs="-i in.png"):
    run(f"{inputs} -o run.png -f", graph)
    return load("run.png")


def test_every_filter_has_a_cell_with_its_own_label():
    made = Sheet("")
    families = {one["name"]: one["family"] for one in json.loads(pixweld("filters --json").stdout)}
    assert made.labels[:2] == ["Original", "Further input"]
    assert sorted(made.labels[2:]) == sorted(families)
    assert {cell["label"]: cell["heading"] for cell in made.cells[2:]} == families
    assert len({ink_of(made.words(label)).tobytes() for label in made.labels}) == len(made.labels)

    refused = [cell for cell in made.cells if cell["picture"] is None]
    assert len(refused) < len(families) / 5
    for cell in refused:
        x, y, width, height = cell["box"]
        assert cell["refusal"] and np.ptp(made.page[y : y + height, x : x + width]) > 50
    assert "'table'" in made.cell("lookup")["refusal"]
    assert "Makes data" in made.cell("to_tensor")["refusal"]
    assert "'points'" in made.cell("draw_points")["refusal"]
    colors = [cell["picture"] is None for cell in made.cells if cell["heading"] == "color"]
    assert colors == sorted(colors)


def test_cells_are_what_run_makes():
    made = Sheet("--family edge --family morphology --family edge")
    assert [*dict.fromkeys(cell["heading"] for cell in made.cells)] == ["", "edge", "morphology"]
    assert len(set(made.labels)) == len(made.labels) > 20
    assert np.array_equal(made.picture("Original"), PHOTO)
    for cell in made.cells[1:]:
        assert np.array_equal(made.picture(cell["label"]), result_of(cell["graph"])), cell["label"]


def test_a_filter_that_changes_nothing_gets_a_value_and_says_which():
    made = Sheet("--family color")
    assert made.cell("contrast")["remarks"] == ["contrast=2"]
    wanted = np.clip((PHOTO - 127.5) * 2 + 127.5, 0, 255)
    assert difference(made.picture("contrast"), wanted) <= 0.5
    assert np.array_equal(made.picture("contrast"), result_of(made.cell("contrast")["graph"]))
    assert made.cell("color_invert")["remarks"] == []
    assert made.cell("color_matrix")["remarks"] == ["no change"]


def test_blends_take_the_second_input():
    top = noise(16, 24, 3, seed=2)
    made = Sheet(f"--family blend -i {save('top.png', top)}")
    assert np.array_equal(made.picture("Input 1"), top)
    assert difference(made.picture("multiply_blend"), PHOTO / 255 * top) <= 0.5


def test_a_missing_input_is_the_stand_in_that_is_shown():
    made = Sheet("--sweep multiply_blend.amount=1")
    opaque = np.s_[:, 8:]
    top = made.picture("Further input")[opaque]
    assert np.ptp(top) > 200
    assert difference(made.picture("1")[opaque], PHOTO[opaque] / 255 * top) <= 0.5


def test_users_filters_have_a_family_and_a_broken_one_spoils_nothing():
    Path("mine").mkdir()
    Path("mine/louder.glsl").write_text(GAIN)
    Path("mine/broken.glsl").write_text("vec4 apply(")
    made = Sheet("--filter-path mine --family user --family unreadable")
    assert made.labels == ["Original", "louder", "broken"]
    assert made.cell("louder")["remarks"] == ["gain=1.3"]
    assert "broken.glsl:1" in made.cell("broken")["refusal"]


@pytest.mark.parametrize(
    "line, labels",
    [
        ("--sweep contrast", "0 0.5 1 1.5 2 2.5 3 3.5 4"),
        ("--sweep contrast.contrast=2..1 --steps 4", "2 1.667 1.333 1"),
        ("-f null,contrast@c --sweep contrast=0.25,3", "0.25 3"),
        ("-f contrast=3 --set contrast.contrast=2 --sweep contrast=0.5", "0.5"),
    ],
)
def test_a_sweep_shows_the_values_that_it_names(line, labels):
    made = Sheet(line)
    assert made.labels == ["Original", *labels.split()]
    for label in labels.split():
        wanted = np.clip((PHOTO - 127.5) * float(label) + 127.5, 0, 255)
        assert difference(made.picture(label), wanted) <= 0.5


@pytest.mark.parametrize(
    "line, labels",
    [
        ("--sweep flip.flip_x", "false true"),
        ("-f scale=12:8,scale@up=24:16 --sweep up.method", "area bilinear bicubic lanczos nearest"),
        ("--sweep posterize=2..4", "2 3 4"),
        ("--sweep vignette.vignette_center=0|0,1|0.5", "0|0 1|0.5"),
        ("-f sepia,blur --set sepia.amount=0.5 --sweep sigma=1,2", "1 2"),
        ("-f shader=gain.glsl --sweep gain --steps 3", "0 1 2"),
    ],
)
def test_each_kind_of_parameter_is_swept(line, labels):
    Path("gain.glsl").write_text(GAIN)
    made = Sheet(line)
    assert made.labels[1:] == labels.split()
    assert len({cell["graph"] for cell in made.cells}) == len(made.cells)
    for cell in made.cells[1:]:
        assert np.array_equal(made.picture(cell["label"]), result_of(cell["graph"]))


@pytest.mark.parametrize(
    "option, graph",
    [("", "blur=2,scale=12:8:bicubic"), ("--filter-at cell", "scale=12:8:bicubic,blur=2")],
)
def test_the_picture_shrinks_after_the_filter_or_before_it(option, graph):
    made = Sheet(f"--sweep blur.sigma=2 {option}", cell=12)
    assert difference(made.picture("2"), result_of(graph)) <= 1


def test_a_small_picture_is_enlarged_with_sharp_pixels():
    made = Sheet("--sweep color_invert.amount=1", cell=80)
    assert np.array_equal(made.picture("1"), 255 - PHOTO.repeat(3, 0).repeat(3, 1))


def test_orientation_and_profile_are_kept():
    exif = Image.Exif()
    exif[0x112] = 6
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    save("turned.jpg", PHOTO, exif=exif, icc_profile=profile, quality=100, subsampling=0)
    made = Sheet("--sweep color_invert.amount=1", "turned.jpg")
    assert np.array_equal(made.picture("1"), 255 - np.rot90(load("turned.jpg"), -1))
    assert profile_of("sheet.png") == profile


def test_checks_show_through_what_is_clear():
    made = Sheet("--sweep opacity=0,1", save("red.png", flat((255, 0, 0), 16, 24)))
    assert np.unique(made.picture("0")).tolist() == [153, 204]
    assert (made.picture("1") == (255, 0, 0)).all()


def test_labels_go_with_their_cells():
    one, other = Sheet("--sweep contrast=0.5,2"), Sheet("--sweep contrast=2,0.5 --columns 1")
    assert len({cell["box"][0] for cell in other.cells}) == 1
    for label in ("0.5", "2"):
        assert np.array_equal(ink_of(one.words(label)), ink_of(other.words(label)))
    assert ink_of(one.words("0.5")).shape[1] > 2 * ink_of(one.words("2")).shape[1]


def title_width(name):
    made = Sheet("--sweep contrast", save(name, PHOTO))
    return ink_of(made.page[:54]).shape[1]


def test_a_name_is_never_markup():
    assert title_width("<i>in<&amp;.png") > title_width("<i>in.png") > title_width("in.png")


def test_a_name_that_is_not_utf8_is_shown():
    name = os.fsdecode(b"in\xff.png")
    assert title_width(name) > title_width("in.png")
    assert Sheet(f"--family utility -i {name}").cell("Input 1")["remarks"] == ["in\ufffd.png"]


@pytest.mark.parametrize(
    "lacking, cause",
    [
        ({"LD_LIBRARY_PATH": "lib"}, "need Pango"),
        ({"FONTCONFIG_FILE": "fonts.conf"}, "need a font"),
    ],
)
def test_without_pango_or_fonts_only_labels_are_refused(lacking, cause):
    Path("lib").mkdir()
    Path("lib/libpangocairo-1.0.so.0").touch()
    Path("fonts.conf").write_text("<fontconfig/>")
    env = {name: os.path.abspath(path) for name, path in lacking.items()}
    error = sheet("-i in.png -o sheet.png", status=1, env=env).stderr
    assert cause in error and "--no-labels" in error

    made = Sheet("--family distort --no-labels", env=env)
    assert "face_reshape: Needs a value" in made.warnings
    for x, y, width, height in (cell["box"] for cell in made.cells):
        made.page[y : y + height, x : x + width] = PAGE_GRAY
    assert (made.page == PAGE_GRAY).all()


def test_run_does_not_load_pango():
    trace = {"LD_DEBUG": "files"}
    assert "libpango" in sheet("-i in.png --family utility -o out.png", env=trace).stderr
    assert "libpango" not in run("-i in.png -f sepia -o out.png", env=trace).stderr


@pytest.mark.parametrize(
    "line, status, cause",
    [
        ("--family colour", 2, "did you mean 'color'"),
        ("--family color --sweep contrast", 2, "excludes"),
        ("-f sepia", 2, "--sweep NODE.KEY"),
        ("--steps 3", 2, "--sweep"),
        ("--sweep contrst", 1, "did you mean 'contrast'"),
        ("--sweep sepia,blur", 1, "no node or parameter named 'sepia,blur'"),
        ("--sweep blur.sgima", 1, "did you mean 'sigma'"),
        ("-f blur --sweep sigm", 1, "did you mean 'sigma'"),
        ("-f blur,blur --sweep sigma", 2, "blur.sigma or blur_2.sigma"),
        ("--sweep blur.", 2, "'blur.' is not NODE.KEY"),
        ("--sweep blur.sigma=1,sepia", 1, "'sepia' is not a number"),
        ("--sweep blur.sigma=1:amount=0", 1, "'1:amount=0' is not a number"),
        ("--sweep blur.sigma=-5..5", 1, "-5 is below"),
        ("--sweep blur.sigma=1..nan", 2, "'1..nan' is not a range"),
        ("--sweep blur.sigma=0...1", 2, "'0...1' is not a range"),
        ("--sweep blur.sigma=1,2 --steps 3", 2, "--steps is for a range"),
        ("--sweep blur --steps 257", 2, "from 1 to 256"),
        pytest.param("--sweep blur=1" + ",1" * 256, 2, "257 values", id="too many values"),
        ("--sweep tone_curve", 2, "has no range"),
        ("--sweep lookup", 1, "Needs a table"),
        ("--sweep blur -i in.png", 2, "was given 2"),
        ("--cell 4096", 1, "lower --cell"),
        ("--columns 1 -o tall.webp", 1, "at most 16383"),
        ("-i lost.png", 1, "lost.png: cannot read"),
        ("-o ./in.png", 2, "is an input"),
        ("-o lost/sheet.png", 1, "lost does not exist"),
        ("-o old.png -o other.png", 2, "one output"),
    ],
)
def test_bad_input_is_named_and_touches_no_file(line, status, cause):
    Path("old.png").write_text("kept")
    output = "" if "-o " in line else "-o old.png"
    assert cause in sheet(f"-i in.png {output} {line}", status=status).stderr
    assert files_here() == ["in.png", "old.png"]
    assert Path("old.png").read_text() == "kept" and np.array_equal(load("in.png"), PHOTO)
