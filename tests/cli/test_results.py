"""What `--results` writes, and what carries over from frame to frame."""

import json

import numpy as np
import pytest
from cli_support import flat, load, pixweld, run, save


def results_of(line):
    return [json.loads(text)["results"] for text in run(f"{line} --results -").stdout.splitlines()]


def test_numbers_vectors_histograms_and_lists():
    picture = flat((0, 51, 0), 24, 32)
    picture[6:18, 8:24] = 255
    save("in.png", picture)
    graph = (
        "average_color@a,luminosity@l[x];[x]histogram@h=rgb:1;[x]harris_corner_detection@c=1:5:0.05"
    )
    (found,) = results_of(f"-i in.png -f '{graph}'")
    assert found["a"]["average_color"] == pytest.approx([0.25, 0.4, 0.25, 1], abs=1e-6)
    assert found["l"]["luminosity"] == pytest.approx(0.25 + 0.15 * 0.7154, abs=1e-6)
    counts = [np.bincount(picture[..., i].ravel(), minlength=256).tolist() for i in range(3)]
    assert found["h"]["histogram"] == counts
    corners = np.array(found["c"]["corners"]) * (32, 24)
    np.testing.assert_allclose(corners, [(8, 6), (23, 6), (8, 17), (23, 17)], atol=1.5)


def test_a_value_that_a_frame_lacks_is_null_and_an_empty_list_is_empty():
    save("in.png", flat(0))
    (found,) = results_of("-i in.png -f motion_detector@m,harris_corner_detection@c")
    assert found == {"m": {"motion_centroid": None, "motion_intensity": 0}, "c": {"corners": []}}


def test_a_sequence_keeps_its_state_and_a_batch_does_not():
    for number in range(3):
        save(f"in{number}.png", flat(160))
    run("-i in%d.png -f low_pass -o sequence%d.png --threads 3")
    assert [load(f"sequence{number}.png").max() for number in range(3)] == [80, 120, 140]
    run("-f low_pass -o {name}_batch.png in0.png in1.png in2.png")
    assert [load(f"in{number}_batch.png").max() for number in range(3)] == [80, 80, 80]


@pytest.mark.parametrize("graph", ["low_pass", "crop=w=150", "hstack --size 64x90"])
def test_bench_takes_state_sizes_in_pixels_and_optional_inputs(graph):
    line = f"bench --backend cpu --size 160x90 --runs 1 --json -f {graph}"
    assert json.loads(pixweld(line).stdout)["reference"]["max_levels"] <= 1
