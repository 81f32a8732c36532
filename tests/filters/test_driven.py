"""Parameters that a result can drive, though they lie close to what decides a size."""

import numpy as np
import pytest
from harness import Refusal
from pictures import assert_looks_same, noise

POINTS = "points=0.3|0.4|0.8|0.7"


def run_driven(device, text, image, value):
    driver = np.full((1, 1), value, np.float32)
    return device.run_text(f"[1]luminosity@d;[0]{text.format('@d.luminosity')}", image, driver)


@pytest.mark.parametrize(
    "text",
    [
        "crop=w=20:h=10:x={0}:y={0}",
        "crop=w=20:x={}",
        "crop=h=10:y={}",
        "rotate=angle={}",
        f"draw_points={POINTS}:radius={{}}",
        f"crosshair_generator={POINTS}:crosshair_width={{}}",
    ],
)
def test_driven_is_the_same_as_set(device, text):
    image = noise(60, 50)
    for value in (3, 37, 90):
        want = device.run_text("[0]" + text.format(value), image)
        assert_looks_same(run_driven(device, text, image, value), want, value)


@pytest.mark.parametrize("text", ["crop=x={}", "crop=w={}", "rotate=angle={}:expand=true"])
def test_what_decides_the_size_is_refused(reference, text):
    with pytest.raises(Refusal, match="cannot drive"):
        run_driven(reference, text, noise(60, 50), 3)
