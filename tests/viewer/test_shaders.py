"""Users' shaders, which are read again when they are saved."""

from pathlib import Path

import numpy as np
from pictures import GAIN, PHOTO, assert_near, load


def await_picture(viewer, wanted):
    viewer.until(lambda: abs(viewer.picture() - wanted).max() <= 1, "the shader to reload")


def test_a_saved_shader_reloads_and_an_error_keeps_the_last_picture(view):
    shader = Path("gain.glsl")
    shader.write_text(GAIN)
    viewer = view("shader@mine=gain.glsl")
    viewer.set("gain", "0.8")
    assert_near(viewer.picture(), PHOTO * 0.8)

    shader.write_text(GAIN.replace("c.rgb", "c.bgr"))
    await_picture(viewer, PHOTO[..., ::-1] * 0.8)

    shader.write_text(GAIN.replace("* gain", "* gian"))
    viewer.until(lambda: viewer.has("error") and "gian" in viewer.text("error"), "the error")
    assert "gain.glsl:2" in viewer.text("error")
    assert_near(viewer.picture(), PHOTO[..., ::-1] * 0.8)

    # As editors do that save by renaming.
    Path("new").write_text("uniform float lift = 0.1;\nvec4 apply(vec4 c) { return c + lift; }")
    Path("new").replace(shader)
    await_picture(viewer, PHOTO + 25.5)
    assert not viewer.has("error")
    assert viewer.names("slider") == ["lift", "amount"]
    viewer.export("out.png")
    assert_near(load("out.png"), PHOTO + 25.5)


def test_an_include_of_a_filter_on_the_path_is_watched(view):
    Path("mine").mkdir()
    Path("mine/dim.glsl").write_text(
        '#include "k.inc"\nvec4 apply(vec4 c) { return vec4(c.rgb * k, c.a); }'
    )
    Path("mine/k.inc").write_text("const float k = 0.5;")
    viewer = view("", "--filter-path", "mine")
    assert viewer.names("filter")[0] == "dim"
    viewer.click("filter/dim")
    assert_near(viewer.picture(), PHOTO * 0.5)
    Path("mine/k.inc").write_text("const float k = 0.25;")
    await_picture(viewer, PHOTO * 0.25)
    viewer.export("out.png")
    assert_near(load("out.png"), PHOTO * 0.25)


def test_a_shader_gains_an_input_and_loses_it_again(view):
    Path("mine.glsl").write_text(GAIN)
    viewer = view("color_invert,shader=mine.glsl")
    Path("mine.glsl").write_text("vec4 apply(vec4 a, vec4 b) { return max(a, b); }")
    viewer.until(lambda: viewer.has("source/1"), "the second input")
    assert_near(viewer.picture(), np.maximum(255 - PHOTO, PHOTO), 0)
    Path("mine.glsl").write_text(GAIN)
    viewer.until(lambda: viewer.has("slider/gain"), "the first shader")
    assert_near(viewer.picture(), (255 - PHOTO) / 2)
    viewer.export("out.png")
    assert_near(load("out.png"), (255 - PHOTO) / 2)
