"""What holds for every filter."""

import numpy as np
import pytest
from harness import describe, filter_names
from pictures import assert_looks_same, inputs_for, premultiply, range_ends

each_filter = pytest.mark.parametrize("name", filter_names())


@each_filter
def test_is_described_and_has_ranges(name):
    assert describe(name).description
    for param in describe(name).params:
        assert param.description, param.name
        assert all(np.isfinite(end).all() for end in param.ends), param.name
        assert not np.array_equal(param.ends[0], param.ends[-1]), param.name


@each_filter
def test_tiny_pictures_and_extreme_parameters(device, reference, name):
    for params in [{}, *range_ends(name)]:
        for size in ((1, 1), (1, 7), (7, 1), (17, 3)):
            inputs = inputs_for(name, *size, translucent=True)
            got = device.run(name, *inputs, **params)
            assert got.min() >= 0 and got.max() <= 1, (params, size)
            assert_looks_same(got, reference.run(name, *inputs, **params), (params, size))


@each_filter
def test_floats_beyond_black_and_white_stay_moderate(reference, name):
    """A division by nearly nothing would show here."""
    inputs = [
        (pixels / 255 * (3, 3, 3, 1) - (1, 1, 1, 0)).astype(np.float32)
        for pixels in inputs_for(name, 17, 9, translucent=True)
    ]
    assert np.abs(premultiply(reference.run(name, *inputs))).max() < 1000


@each_filter
@pytest.mark.parametrize("alpha", [0, 255])
def test_clear_stays_clear_and_opaque_stays_opaque(reference, name, alpha):
    inputs = [pixels.copy() for pixels in inputs_for(name, 9, 5, translucent=False)]
    for pixels in inputs:
        pixels[..., 3] = alpha
    got = reference.run(name, *inputs, dtype=np.uint8)[..., 3]
    if name == "mask" and alpha == 255:
        assert got.min() < 255
    else:
        assert (got == alpha).all()
