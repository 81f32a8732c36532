"""The plug-ins in FFmpeg, in MLT, and in a host of a few lines."""

import ctypes
import locale
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hosts_support import BUILD, call, melt_frames, noise, pixweld_run, write_inverting_hald

GRAPH, CONTROLS, VALUE, FILE, BACKEND, TIME_UNIT = 0, 1, 2, 6, 7, 8
GRAPHS = [
    "exposure=0.2,saturation=1.3,vignette=vignette_center=0.3|0.6",
    "[0]blur=2[b];[0][b]screen_blend",
    "brightness=-0.5@0s ease 0.3@0.12s,low_pass",
    "lut=file=hald.png",
]


class Effect:
    def __init__(self, graph="", controls="", size=(3, 2), name="pixweld", backend="reference"):
        self.library = ctypes.CDLL(BUILD / f"lib/frei0r-1/{name}.so")
        self.library.f0r_construct.restype = ctypes.c_void_p
        self.library.f0r_init()
        self.instance = ctypes.c_void_p(self.library.f0r_construct(*size))
        self.shape = (size[1], size[0], 4)
        for index, text in [(GRAPH, graph), (CONTROLS, controls), (BACKEND, backend)]:
            self[index] = text

    def __del__(self):
        self.library.f0r_deinit()  # MLT's order.
        self.library.f0r_destruct(self.instance)

    def __setitem__(self, index, value):
        is_text = isinstance(value, str)
        value = ctypes.c_char_p(value.encode()) if is_text else ctypes.c_double(value)
        self.library.f0r_set_param_value(self.instance, ctypes.byref(value), index)

    def update(self, first, second=None, time=0):
        output = np.zeros_like(first)
        pointers = [f if f is None else f.ctypes for f in (first, second, None, output)]
        self.library.f0r_update2(self.instance, ctypes.c_double(time), *pointers)
        return output

    def level(self, level, time=0):
        return self.update(np.full(self.shape, [level] * 3 + [255], np.uint8), time=time)[0, 0, 0]


def ffmpeg(frames, filters):
    Path("in.raw").write_bytes(bytes(frames))
    size = f"{frames.shape[2]}x{frames.shape[1]}"
    printed = call(
        f"ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s {size} -i in.raw -f rawvideo -vf",
        filters,
        "out.raw",
    )
    return Path("out.raw").read_bytes(), printed


@pytest.mark.parametrize("graph", GRAPHS)
def test_ffmpeg_equals_the_command_line(graph):
    write_inverting_hald("hald.png")
    frames = noise(4, 21, 48, 4)
    escaped = graph.replace("|", r"\\|")
    assert ffmpeg(frames, f"frei0r=filter_name=pixweld:filter_params='{escaped}'") == (
        pixweld_run(graph, (48, 21), "rgba", frames, backend="auto"),
        "",
    )


def test_ffmpeg_takes_a_file_controls_and_an_odd_width_that_is_padded():
    Path("look.txt").write_text("contrast,saturation")
    frames = noise(2, 21, 37, 4)
    params = "|contrast.contrast 0 2,saturation.saturation 0 4|0.75|0.125|0|0|look.txt|vulkan"
    filters = f"pad=ceil(iw/16)*16:ih,frei0r=pixweld:'{params}',crop=37:ih:0:0"
    assert ffmpeg(frames, filters) == (
        pixweld_run("contrast=1.5,saturation=0.5", (37, 21), "rgba", frames, backend="vulkan"),
        "",
    )


def test_ffmpeg_is_exact_at_an_odd_width_if_the_graph_sees_no_padding():
    frames = noise(2, 21, 37, 4)
    graph = "vignette,blur=2"
    Path("look.txt").write_text(f"crop=w=37:x=0,{graph},pad=48")
    filters = "pad=48:ih,frei0r=pixweld:'||0|0|0|0|look.txt',crop=37:ih:0:0"
    assert ffmpeg(frames, filters) == (
        pixweld_run(graph, (37, 21), "rgba", frames, backend="auto"),
        "",
    )


def test_ffmpeg_is_right_at_an_odd_width_or_else_is_warned_of():
    frames = noise(1, 21, 37, 4)
    got, printed = ffmpeg(frames, "frei0r=pixweld:sepia")
    is_right = got == pixweld_run("sepia", (37, 21), "rgba", frames, backend="auto")
    assert is_right != ("multiple of 16" in printed)


def melt(services):
    Path("profile").write_text(
        "description=small\nwidth=38\nheight=22\nframe_rate_num=25\nframe_rate_den=1\nprogressive=1\n"
        "sample_aspect_num=1\nsample_aspect_den=1\ndisplay_aspect_num=38\ndisplay_aspect_den=22\n"
    )
    return melt_frames(f"melt -profile ./profile {services}")


def test_mlt_runs_keyframes_of_its_own_and_of_the_graph():
    graph = "[0]vignette[a];[a]brightness=0@0s linear 0.2@0.08s,contrast"
    frames = np.full((3, 22, 38, 4), [200, 100, 50, 255], np.uint8)
    assert melt(
        f"color:0xc86432ff out=2 -attach frei0r.pixweld 'Graph=0=\"{graph}\"' "
        "'Controls=contrast.contrast 0 2' 'Value 1=0=0.25;2=0.75'"
    ) == pixweld_run(graph + "=0.5@0s linear 1.5@0.08s", (38, 22), "rgba", frames, backend="auto")


def test_mlt_takes_the_mixer_as_a_transition():
    got = melt(
        "color:0xc80000ff out=2 -track color:0x000064ff out=2 -transition frei0r.pixweld_mixer "
        "out=2 Graph=dissolve_blend Controls=dissolve_blend.mix 'Value 1=0=0;2=1'"
    )
    corners = np.frombuffer(got, np.uint8).reshape(3, -1)[:, :3]
    assert corners.tolist() == [[200, 0, 0], [100, 0, 50], [0, 0, 100]]


@pytest.mark.parametrize("size", [(37, 21), (1, 1)])
def test_odd_sizes_and_the_mixer_equal_the_command_line(size):
    base, top = noise(2, size[1], size[0], 4)
    for graph, name, inputs in [
        (GRAPHS[1], "pixweld", [base]),
        ("overlay_blend", "pixweld_mixer", [base, top]),
    ]:
        got = Effect(graph, size=size, name=name, backend="cpu").update(*inputs)
        assert got.tobytes() == pixweld_run(graph, size, "rgba", *inputs)


def test_controls_take_ranges_and_types_from_the_registry():
    frame = noise(9, 9, 4)
    controls = "flip.flip_x, vignette.vignette_center.1, contrast.contrast, contrast.amount"
    effect = Effect("flip,vignette,contrast", controls, (9, 9))
    for index, value in enumerate([0.6, 0.25, 0.5, 0.75]):
        effect[VALUE + index] = value
    graph = "flip=true,vignette=0.5|0.25,contrast=2:amount=0.75"
    assert effect.update(frame).tobytes() == pixweld_run(
        graph, (9, 9), "rgba", frame, backend="reference"
    )


def test_a_control_reaches_a_shader_beside_the_graph_file():
    Path("looks").mkdir()
    Path("looks/look.txt").write_text("shader@own=file=gain.glsl")
    Path("looks/gain.glsl").write_text(
        "uniform float gain = 1.0;  /// Range: 0 to 4.\n"
        "vec4 apply(vec4 c) { return vec4(c.rgb * gain, c.a); }\n"
    )
    effect = Effect(controls="own.gain")
    effect[FILE] = "looks/look.txt"
    effect[VALUE] = 0.5
    assert effect.level(100) == 200


def test_earlier_frames_outlast_new_values_but_not_a_step_back_in_time():
    effect = Effect("brightness=0,low_pass")
    assert effect.level(80, time=1) == 40
    effect[GRAPH] = "brightness=0.2,low_pass"
    assert effect.level(49, time=2) == 70
    assert effect.level(49, time=1) == 50


def test_the_time_unit_can_be_named():
    effect = Effect("brightness=0@0s linear 0.4@2s")
    assert effect.level(0, time=1) == 51
    effect[TIME_UNIT] = "ms"
    assert effect.level(0, time=1000) == 51


def test_a_file_is_read_again_when_it_changes():
    Path("look.txt").write_bytes(b"\xef\xbb\xbfcolor_invert\r\n")
    effect = Effect()
    effect[FILE] = "look.txt"
    assert effect.level(100) == 155
    Path("look.txt").write_text("brightness=0.2")
    os.utime("look.txt", (1, 1))
    assert effect.level(100) == 151


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({GRAPH: "sepiaa"}, "did you mean 'sepia'"),
        ({GRAPH: "scale=5:5"}, "makes 5x5 of 3x2"),
        ({GRAPH: "screen_blend"}, "needs 2 inputs"),
        ({CONTROLS: "color_invert.amont"}, "did you mean 'amount'"),
        ({CONTROLS: "color_invert.amount 0 one"}, "'one' is not a number"),
        ({CONTROLS: "color_invert.amount.1"}, "count from 0"),
        ({CONTROLS: "color_invert"}, "write NODE.KEY"),
        ({CONTROLS: "color_invert.amount," * 5}, "there can be 4 controls"),
        ({CONTROLS: "color_invert.amount", VALUE: float("nan")}, "amount"),
        ({FILE: "absent.txt"}, "not both"),
        ({GRAPH: "", FILE: "absent.txt"}, "absent.txt: cannot read"),
        ({BACKEND: "vulcan"}, "vulcan"),
    ],
)
def test_a_failure_is_told_once_and_passes_the_picture_until_it_is_mended(settings, words, capfd):
    frame = noise(2, 3, 4)
    for effect in [Effect("color_invert"), Effect("color_invert")]:
        for index, value in settings.items():
            effect[index] = value
        assert (effect.update(frame) == frame).all()
        assert (effect.update(frame) == frame).all()
    printed = capfd.readouterr().err
    assert words in printed
    assert printed.count("pixweld: ") == 1
    for index, value in {GRAPH: "color_invert", CONTROLS: "", FILE: "", BACKEND: ""}.items():
        effect[index] = value
    assert effect.level(100) == 155


def test_threads_set_everything_for_each_frame_under_a_decimal_comma(monkeypatch, tmp_path):
    call("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8")
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    shared = Effect("brightness", "brightness.brightness -0.2 0.2", backend="cpu")

    def work(number):
        own = Effect(backend="cpu")
        for frame in range(200):
            for effect in own, shared:
                effect[GRAPH] = "brightness=0.5"
                effect[CONTROLS] = "brightness.brightness -0.2 0.2"
                effect[VALUE] = (number + frame) % 2
            assert own.level(100) == [49, 151][(number + frame) % 2]
            assert shared.level(100) in [49, 151]

    locale.setlocale(locale.LC_NUMERIC, "de_DE.UTF-8")
    try:
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(work, range(6)))
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")
