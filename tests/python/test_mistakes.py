"""Arguments that C would cut short, ignore or take for a default, and files that are not there."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pixweld import Chain, Frame, Graph, Video, errors, read_image, write_image, write_video

GREY = np.full((16, 16, 3), 128, np.uint8)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_video("in.y4m", [GREY])
    return tmp_path


@pytest.mark.parametrize(
    "call",
    [
        lambda: Graph("sepia\0,nonsense"),
        lambda: Graph(backend="cpu\0"),
        lambda: Graph(device="0\0"),
        lambda: Graph(Path("a\0")),
        lambda: Graph("sepia").get("sepia\0x", "amount"),
        lambda: Graph("sepia").get("sepia", "amount\0x"),
        lambda: Graph("sepia").set("sepia\0x", amount=1),
        lambda: Graph("sepia").set("sepia", amount="1\0x"),
        lambda: Graph("sepia")(GREY, values={"sepia.amount\0x": 1}),
        lambda: Graph()(GREY, to="rgb8\0x"),
        lambda: Chain().lut("a.cube\0x"),
        lambda: Frame(GREY, "rgb8\0x"),
        lambda: Video("in.y4m\0x"),
        lambda: Video("in.y4m", format="nv12\0x"),
        lambda: Video("in.y4m", options={"a": "b\0"}),
        lambda: read_image("a.png\0x"),
        lambda: write_image("a.png\0x", GREY),
        lambda: write_video("a.y4m\0x", [GREY]),
        lambda: write_video("a.mkv", [GREY], codec="ffv1\0x"),
        lambda: write_video("a.mkv", [GREY], options={"crf": "1\0x"}),
    ],
)
def test_a_zero_byte_is_refused(call, folder):
    with pytest.raises(errors.ParameterError, match="holds a zero byte"):
        call()
    assert [file.name for file in folder.iterdir()] == ["in.y4m"]


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: Graph([]), errors.GraphError, "empty"),
        (lambda: Graph("look.json"), errors.GraphError, r"Path\('look.json'\)"),
        (lambda: Chain().shader("a/b.glsl"), errors.FilterError, r"Path\('a/b.glsl'\)"),
        (lambda: Graph("sepia").set("nope"), errors.Error, "nope"),
        (lambda: Graph(device=-1), errors.ParameterError, "device is -1"),
        (lambda: Graph(threads=1.5), TypeError, "threads is 1.5"),
        (lambda: Graph(backend=None), TypeError, "backend is None"),
        (lambda: Chain(0.5), TypeError, "input is 0.5"),
        (lambda: Frame(Image.new("RGB", (2, 2))), TypeError, "no array.*numpy.asarray"),
        (lambda: Graph()(GREY, like=Image.new("RGB", (2, 2))), TypeError, "no array"),
        (lambda: Frame(GREY, orientation=-1), errors.ParameterError, "orientation is -1"),
        (lambda: write_image("a.jpg", GREY, quality=0), errors.ParameterError, "1 to 100"),
        (lambda: write_video("a.mkv", [GREY], quality=0), errors.ParameterError, "1 to 100"),
        (lambda: write_video("a.mkv", [GREY], frame_rate=0), errors.ParameterError, "rate is 0"),
        (lambda: write_video("a.mkv", [GREY], source="in.y4m"), TypeError, "pixweld.Video"),
        (lambda: Video("in.y4m", start=None), TypeError, "start is None"),
        (lambda: Video("in.y4m", duration=0), errors.ParameterError, "duration is 0"),
        (lambda: Video("in.y4m", size=(8, 8)), errors.ParameterError, "raw frames"),
        (lambda: Video("in.y4m", format="nv12"), errors.ParameterError, "raw frames"),
        (lambda: Video("in.y4m", frame_rate=5), errors.ParameterError, "raw frames"),
    ],
)
def test_a_mistake_is_named(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_what_looks_like_those_mistakes_works():
    Graph("sepia", backend="reference", device=None).set("sepia")
    write_video("a.mkv", Video("in.y4m", duration=None), codec=None)
    Path("a.raw").write_bytes(GREY.tobytes() * 2)
    frames = Video("a.raw", size=(16, 16), format="rgb8", frame_rate=2)
    assert [frame.time for frame in frames] == [0, 0.5]


@pytest.mark.parametrize("read", [read_image, Video, Graph, lambda at: Graph(Chain().shader(at))])
def test_a_file_that_cannot_be_read_is_a_file_error(read):
    Path("folder").mkdir()
    for name in "absent", "folder":
        with pytest.raises(errors.FileError, match=f"{name}: "):
            read(Path(name))


@pytest.mark.parametrize(
    ("text", "encoding", "kind", "words"),
    [
        ("sepia", "utf-16", errors.FileError, "not UTF-8"),
        ("sepia # é", "latin-1", errors.FileError, "not UTF-8"),
        ("sepia", "utf-16-le", errors.ParameterError, "zero byte"),
        ("sepia,\nsepya", "utf-8", errors.GraphError, "sepya"),
    ],
)
def test_a_graph_files_error_names_it(text, encoding, kind, words):
    Path("look.txt").write_text(text, encoding)
    with pytest.raises(kind, match=f"^look.txt: .*{words}"):
        Graph(Path("look.txt"))
