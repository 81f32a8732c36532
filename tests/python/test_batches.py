import numpy as np
import pixweld
import pytest
from pixweld import errors


def brighter(picture, by):
    return np.clip(picture + 255.0 * by, 0, 255)


def test_a_list_has_any_sizes_and_a_value_for_each(graph, noise):
    pictures = [noise(5 + i, 30 - 3 * i, 3) for i in range(6)]
    amounts = np.linspace(-0.2, 0.3, 6)
    lighten = graph("brightness@b")
    result = lighten.run(pictures, each={"b.brightness": amounts})
    assert len(result.pass_ms) == 1
    for made, given, by in zip(result.picture, pictures, amounts, strict=True):
        np.testing.assert_allclose(made, brighter(given, by), atol=0.51)
    assert lighten.get("b", "brightness") == [0]


@pytest.mark.parametrize("shape", [(5, 6, 7, 3), (5, 3, 6, 7), (1, 6, 7, 4)])
def test_one_more_axis_is_a_batch(graph, noise, shape):
    given = noise(*shape)
    given[..., 3:] = 255
    out = np.empty_like(given)
    for made in graph("null")(given[::-1])[::-1], graph("null")(given, out=out):
        np.testing.assert_array_equal(made, given)


def test_a_batch_of_masks(graph, noise):
    given = noise(5, 6, 7)
    np.testing.assert_array_equal(graph("color_invert")(given, layout="nhw"), 255 - given)


def test_crops_of_different_pictures_stack(graph, noise):
    pictures = [noise(10 + i, 20 - i, 3) for i in range(4)]
    crop = graph("crop=w=5:h=6:x=0:y=1")
    made = crop(pictures, each={"crop.x": range(4)}, stack=True)
    np.testing.assert_array_equal(made, [p[1:7, i : i + 5] for i, p in enumerate(pictures)])
    with pytest.raises(errors.FrameError, match="picture 1 comes out 6x6"):
        crop(pictures, each={"crop.w": [5, 6, 5, 5]}, stack=True)


def test_one_picture_serves_a_whole_batch(graph, noise):
    batch, layer = noise(3, 6, 7, 3), noise(6, 7, 3)
    made = graph("darken_blend")(batch, layer, layout="nhwc")
    np.testing.assert_array_equal(made, np.minimum(batch, layer))
    sweep = graph("brightness")(layer, each={"brightness.brightness": [0, 0.2]})
    np.testing.assert_allclose(sweep, [layer, brighter(layer, 0.2)], atol=0.51)


def test_each_picture_has_its_own_results(graph):
    pictures = [np.full((5, 6 + i, 3), 51 * i, np.uint8) for i in range(3)]
    found = graph("luminosity@l").run(pictures).results
    np.testing.assert_allclose([one["l"]["luminosity"] for one in found], [0, 0.2, 0.4], atol=1e-4)


def test_edges_of_batches(graph, noise):
    assert graph("null")([]) == []
    with pytest.raises(errors.FrameError, match="input 0 has 2, each.*has 3"):
        graph("contrast")([noise(2, 2)] * 2, each={"contrast.contrast": [1, 2, 3]})
    with pytest.raises(errors.ParameterError, match="picture 1.*contrast"):
        graph("contrast")([noise(2, 2)] * 2, each={"contrast.contrast": [1, "much"]})
    with pytest.raises(TypeError, match="not of batches"):
        graph("null")([noise(2, 5, 5, 3)])


def test_a_models_input_is_one_pass(graph, noise):
    prepare = graph("to_tensor=8:8")
    surface = pixweld.Frame(noise(36, 32), "nv12")
    for given in [noise(24, 32, 3), noise(50, 21, 3)], [surface, surface]:
        result = prepare.run(given, stack=True)
        assert (result.picture.shape, result.picture.dtype) == ((2, 3, 8, 8), np.float32)
        assert len(result.pass_ms) == 1


def test_a_stack_of_several_formats_needs_one_to_be_chosen(graph, noise):
    grey, colour = noise(5, 6), noise(5, 6, 3)
    with pytest.raises(errors.FrameError, match="gray8 and rgb8.*to="):
        graph("null")([grey, colour], stack=True)
    made = graph("null")([grey, colour], stack=True, to="rgb")
    np.testing.assert_array_equal(made, [np.dstack([grey] * 3), colour])


def test_out_may_hold_a_pictures_own_input_but_no_others(graph, noise):
    invert, given = graph("color_invert"), noise(4, 6, 8, 3)
    before = given.copy()
    for inputs, out in [(given[::-1], given), (given[:-1], given[1:])]:
        with pytest.raises(errors.FrameError, match="written over the input of picture"):
            invert(inputs, out=out)
    invert(given[:2].transpose(0, 3, 1, 2), out=given[2:].transpose(0, 3, 1, 2))
    np.testing.assert_array_equal(given, [*before[:2], *(255 - before[:2])])
    halves = [given[0, :, :4], given[0, :, 4:]]
    invert(halves, out=halves, layout="hwc")
    np.testing.assert_array_equal(given[0], 255 - before[0])
