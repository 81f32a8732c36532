import inspect
import json
import os
import pickle
import subprocess
import sys
import threading
import time

import numpy as np
import pixweld
import pytest
from manual import example, examples
from pixweld import Chain, errors

SWAP = """// A comment with 'quotes', [brackets]; and a \\ backslash: é
uniform float gain = 1.0;
vec4 apply(vec4 c) { return vec4(gain * c.bgr, c.a); }"""


def test_a_chain_is_the_graph_of_its_text(graph, noise):
    picture = Chain()
    glow = picture.screen_blend(picture.gaussian_blur(2), amount=0.5).vignette(vignette_end=0.6)
    text = "[0]gaussian_blur=2[b];[0][b]screen_blend=amount=0.5,vignette=vignette_end=0.6"
    given = noise(9, 11, 3)
    np.testing.assert_array_equal(graph(glow)(given), graph(text)(given))


def test_chains_give_several_outputs_and_take_several_inputs(graph, noise):
    a, b = noise(5, 6, 3), noise(5, 6, 3)
    darker = Chain().darken_blend(Chain(1))
    made = graph([darker, darker.color_invert(), darker, Chain(1)])(a, b)
    least = np.minimum(a, b)
    np.testing.assert_array_equal(made, [least, 255 - least, least, b])


def test_every_filter_is_a_documented_method_with_the_registrys_defaults():
    listing = subprocess.check_output([os.environ["PIXWELD_BIN"], "filters", "--json"])
    for entry in json.loads(listing):
        method = getattr(Chain, entry["name"])
        assert entry["description"].split()[0] in method.__doc__
        parameters = inspect.signature(method).parameters
        for param in entry["params"]:
            assert json.loads(json.dumps(parameters[param["name"]].default)) == param["default"]


def test_values_of_every_type_are_spelt(graph):
    chain = (
        Chain()
        .color_matrix(np.arange(16).reshape(4, 4), name="m")
        .scale(width=np.int64(8), method="area", enable=False)
        .contrast("1@0s linear 2@1s", enable_branch=False)
    )
    made = graph(chain)
    assert made.get("m", "color_matrix") == list(range(16))
    assert "width=8:method=area:enable=false" in made.text
    assert "linear" in made.text
    assert made.get("contrast", "enable_branch") == [0]


def test_a_shader_is_a_string_or_a_path(graph, noise, tmp_path):
    file = tmp_path / "a,b:[c]'.glsl"
    file.write_text(SWAP, encoding="utf-8")
    given = noise(5, 6, 3)
    for source in (SWAP, file):
        made = pickle.loads(pickle.dumps(graph(Chain().shader(source, gain=0.5))))(given)
        np.testing.assert_allclose(made, given[..., ::-1] / 2, atol=0.51)


def test_text_that_users_give_stays_text():
    with pytest.raises(errors.GraphError, match="no name"):
        Chain().sepia(name="a;[0]null")
    with pytest.raises(errors.ParameterError, match="contrast"):
        pixweld.Graph(Chain().contrast("1,sepia"))


def test_values_change_without_compiling_and_survive_pickling(graph, noise):
    lighten, given = graph("brightness@b=0.1"), noise(5, 6, 3) // 2
    lighten(given)
    kernels = lighten._engine(-1).context.stats()[0]
    lighten.set("b", brightness=0.2)
    np.testing.assert_array_equal(lighten(given), given + 51)
    np.testing.assert_array_equal(lighten(given, values={"b.brightness": 0.4}), given + 102)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(lighten))(given), given + 51)
    assert lighten._engine(-1).context.stats()[0] == kernels
    with pytest.raises(errors.ParameterError, match="brightnes"):
        lighten.set("b", amount=0, brightnes=1)
    assert lighten.get("b", "amount") == [1]


def test_a_graph_file_finds_its_shader_after_the_folder_changes(noise, tmp_path, monkeypatch):
    (tmp_path / "swap.glsl").write_text(SWAP, encoding="utf-8")
    (tmp_path / "look.txt").write_bytes(b"\xef\xbb\xbfshader=file=swap.glsl\r\n")
    look = pixweld.Graph(tmp_path / "look.txt", backend="reference")
    monkeypatch.chdir("/")
    given = noise(2, 2, 3)
    np.testing.assert_array_equal(look(given), given[..., ::-1])


def test_a_generator_needs_no_input(graph):
    made = graph(Chain().solid_color_generator(color=(1, 0, 0.2, 1), output_size=(3, 2)))()
    np.testing.assert_array_equal(made, np.full((2, 3, 4), [255, 0, 51, 255]))


@pytest.mark.parametrize(
    ("text", "kind", "builtin", "words"),
    [
        ("contrst", errors.GraphError, ValueError, "contrast"),
        ("contrast=contrast=x", errors.ParameterError, ValueError, "'x'"),
        ("shader=source=vec4", errors.FilterError, ValueError, "syntax"),
        ("shader=file=absent.glsl", errors.FileError, OSError, "absent.glsl"),
    ],
)
def test_errors_are_exceptions(text, kind, builtin, words):
    with pytest.raises(kind, match=words) as caught:
        pixweld.Graph(text)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), builtin)


def test_an_unknown_back_end_is_named(noise):
    with pytest.raises(errors.DeviceError, match="vulkan"):
        pixweld.Graph(backend="vulcan")(noise(2, 2))


def test_other_threads_run_while_a_frame_does(noise):
    slow, given = pixweld.Graph("gaussian_blur=6", backend="reference", threads=1), noise(99, 99, 4)
    frame = threading.Thread(target=slow, args=[given])
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # This thread now runs only when the other lets it.
    try:
        slow(given[:2, :2], layout="hwc")
        frame.start()
        turns = 0
        while frame.is_alive():
            time.sleep(0.0001)
            turns += 1
    finally:
        sys.setswitchinterval(interval)
    assert turns > 5


def test_the_readmes_example_runs(noise):
    names = {"picture": noise(9, 9, 3)}
    exec(example("README.md", "import pixweld"), names)
    middle = np.clip(127.5 + 1.2 * (names["picture"][4, 4] - 127.5), 0, 255)
    assert np.abs(names["graded"][4, 4] - middle).max() <= 0.51


def test_the_manuals_examples_run(photo, tmp_path):
    """They share their names, as in a notebook. Those for a GPU run in test_cuda.py."""
    (tmp_path / "photo.jpg").write_bytes(photo.read_bytes())
    clip = "-f lavfi -i testsrc=d=0.2:s=64x48 -f lavfi -i sine=d=0.2 -pix_fmt yuv420p clip.mp4"
    subprocess.run(["ffmpeg", "-v", "error", *clip.split()], cwd=tmp_path, check=True)
    blocks = [each.text for each in examples("docs/python.md", "python")]
    on_host = [block for block in blocks if "torch" not in block]
    assert len(on_host) >= 6
    subprocess.run([sys.executable, "-c", "\n".join(on_host)], cwd=tmp_path, check=True)
    assert (tmp_path / "graded.mp4").exists()
