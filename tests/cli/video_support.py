"""Makes and inspects clips with FFmpeg's own programs."""

import contextlib
import json
import shlex
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from cli_support import BINARY, ROOT, pixweld

LIBRARIES = BINARY.parent.parent / "lib"
needs_ffmpeg = pytest.mark.skipif(
    not (LIBRARIES / "libpixweld_ffmpeg.so").exists(), reason="built without FFmpeg"
)


def run(line, *more, backend="reference", **options):
    """On small frames, the interpreter is done before `cpu` has compiled."""
    return pixweld(f"run --backend {backend} {line}", *more, **options)


def pipe(line, data):
    """Gives `data` to `pixweld run`, and returns what that printed."""
    command = [BINARY, "run", "--backend", "reference", *shlex.split(line)]
    done = subprocess.run(command, input=data, capture_output=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **{"stderr": subprocess.PIPE, **options}) as process:
        try:
            yield process
        finally:
            process.kill()


def started(line, **options):
    # A shell starts its background jobs with SIGINT ignored.
    command = ["env", "--default-signal", BINARY, "run", "--backend", "cpu"]
    return running(*command, *shlex.split(line), **options)


def ending(process, status=0):
    """What the process printed to standard error."""
    errors = process.stderr.read().decode()
    assert process.wait(60) == status, errors
    return errors


def compile_program(source, name, *options, compiler="cc"):
    libraries = [f"-L{LIBRARIES}", f"-Wl,-rpath,{LIBRARIES}", "-lpixweld_media", "-lpixweld"]
    command = [compiler, f"-I{ROOT}/include", source, "-o", name, *libraries, *options]
    subprocess.run(command, check=True)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for_listener(port):
    """Connecting would use up FFmpeg's one connection."""
    entry = f"0100007F:{port:04X} 00000000:0000 0A"
    wait_until(lambda: entry in Path("/proc/net/tcp").read_text())


def ffmpeg_command(line):
    return ["ffmpeg", "-v", "error", "-nostdin", "-y", *shlex.split(line)]


def ffmpeg(line):
    done = subprocess.run(ffmpeg_command(line), capture_output=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def shared_files(make):
    """A fixture that gives each test the files of one call of `make`: FFmpeg is slow to start."""
    files = {}

    def give():
        if not files:
            make()
            files.update({path: path.read_bytes() for path in Path().iterdir()})
        for path, content in files.items():
            path.write_bytes(content)

    return pytest.fixture(give, name=make.__name__)


def lavfi(source, rest):
    return ffmpeg(f'-f lavfi -i "{source}" {rest}')


def probe(path):
    """Its format, streams, chapters and frames, and under "video" the first video stream."""
    shown = "-show_format -show_streams -show_chapters -show_frames"
    command = ["ffprobe", "-v", "error", "-of", "json", *shown.split(), f"file:{path}"]
    done = subprocess.run(command, capture_output=True, check=True)
    assert done.stderr == b""
    found = json.loads(done.stdout)
    found["video"] = next(s for s in found["streams"] if s["codec_type"] == "video")
    found["pictures"] = [f for f in found["frames"] if f["media_type"] == "video"]
    found["times"] = [round(float(f.get("pts_time", 0)), 3) for f in found["pictures"]]
    return found


def size_of(found):
    return found["video"]["width"], found["video"]["height"]


def decoded(path, more=""):
    """The bytes of every frame, in the stream's own format."""
    return ffmpeg(f"-i {path} -map 0:v:0 -fps_mode passthrough {more} -f rawvideo -")


def decoded_each(*paths):
    """The same for several files, in one start of FFmpeg."""
    inputs = " ".join(f"-i {path}" for path in paths)
    names = [Path(f"decoded{i}.raw") for i in range(len(paths))]
    each = "-fps_mode passthrough -f rawvideo"
    ffmpeg(inputs + "".join(f" -map {i}:v:0 {each} {name}" for i, name in enumerate(names)))
    return [name.read_bytes() for name in names]


def assert_same_frames(path, other):
    got, wanted = decoded_each(path, other)
    assert got == wanted != b""


def rgb_frames(path, width, height):
    """As FFmpeg shows them, by their tags."""
    exact = "-vf scale=flags=accurate_rnd+full_chroma_int -pix_fmt rgb24"
    return np.frombuffer(decoded(path, exact), np.uint8).reshape(-1, height, width, 3)


def write_y4m(path, levels, rate=25, width=16, height=16):
    """A flat grey frame for each level of luma."""
    area = width * height
    frames = (b"FRAME\n" + bytes([level]) * area + b"\x80" * (area // 2) for level in levels)
    header = f"YUV4MPEG2 W{width} H{height} F{rate}:1 Ip A1:1 C420mpeg2\n"
    Path(path).write_bytes(header.encode() + b"".join(frames))


def levels_of(path):
    """The first luma sample of each frame of a Y4M file."""
    return [frame[0] for frame in Path(path).read_bytes().split(b"FRAME\n")[1:]]
