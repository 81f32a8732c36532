"""On the Ray that starts by itself."""

import os

import numpy as np
import pixweld
import pixweld.ray
import pytest
import ray
from manual import examples
from PIL import Image


@pytest.fixture(scope="module", autouse=True)
def stop_ray():
    yield
    ray.shutdown()


@pytest.mark.parametrize("widths", [[20] * 5, [20, 21, 22, 20, 9]])
def test_a_column_of_arrays_takes_a_value_from_each_row(widths):
    random = np.random.default_rng(1)
    rows = [
        {"image": random.integers(0, 200, (10, width, 3), np.uint8), "lift": i / 255}
        for i, width in enumerate(widths)
    ]
    dataset = ray.data.from_items(rows, override_num_blocks=1)
    made = pixweld.ray.apply(
        dataset, "brightness", into="lit", each={"brightness.brightness": "lift"}
    )
    made = made.take_all()
    assert len(made) == len(rows)
    for row in made:
        assert np.array_equal(row["lit"], row["image"] + round(255 * row["lift"]))


def test_files_fail_alone_keep_what_the_graph_makes_and_are_not_done_twice(make_photos, tmp_path):
    photos, output = tmp_path / "photos", tmp_path / "output"
    good = make_photos(1)[0]
    Image.new("L", (8, 8), 128).save(grey := photos / "grey.png")
    (cut := photos / "cut.jpg").write_bytes(good.read_bytes()[:900])
    files = [good, grey, cut, photos / "absent.jpg", tmp_path / "outside.jpg"]

    def statuses():
        rows = pixweld.ray.filter_files(files, "sepia", root=photos, output=output).take_all()
        assert all(
            os.path.basename(row["path"]) in row["message"]
            for row in rows
            if row["status"] == "failed"
        )
        by_path = {row["path"]: row["status"] for row in rows}
        return [by_path[str(file)] for file in files]

    assert statuses() == ["written", "written", "failed", "failed", "failed"]
    red, _, blue = Image.open(output / "grey.png").getpixel((0, 0))
    assert red > blue
    grey.touch()
    assert statuses() == ["skipped", "written", "failed", "failed", "failed"]


def test_what_would_lose_a_picture_is_refused_at_once():
    with pytest.raises(ValueError, match="one file"):
        pixweld.ray.filter_files(["a.jpg", "a.png"], "null", root="a", output="b", extension="webp")
    for output in ("b/..", "b"):
        with pytest.raises(ValueError, match="could replace inputs"):
            pixweld.ray.filter_files(["a.jpg"], "null", root=".", output=output)
    with pytest.raises(ValueError, match="quality is 0"):
        pixweld.ray.filter_files(["a.jpg"], "null", root="a", output="b", quality=0)


def test_the_manuals_examples_run(make_photos, tmp_path, monkeypatch):
    make_photos(5)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(each.text for each in examples("docs/ray.md", "python")), {})
    assert len(list(tmp_path.glob("graded/*/*.webp"))) == 5
