"""Small stand-ins for the files that the manual names, and a shell to run its commands in."""

import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from cli_support import BINARY, ROOT, flat, save
from PIL import Image
from video_support import lavfi

PICTURES = """photo.jpg photo.png in.png base.png top.png frame.png texture.png
in_000.png in_001.png photos/a.jpg photos/b.jpg scans/2024/a.tif"""
TEXTS = {
    "look.txt": "contrast=1.2,vignette",
    "look.json": '{"nodes": [{"filter": "vignette", "inputs": [0]}]}',
    "film.cube": "LUT_3D_SIZE 2\n"
    + "".join(f"{g} {b} {r}\n" for b in (0, 1) for g in (0, 1) for r in (0, 1)),
    "Bloom.fs": """/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "intensity", "TYPE": "float"}]}*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage) * intensity; }""",
    "cube.glsl": "vec4 transition(vec2 p) { return getToColor(p) * progress; }",
    "clouds.glsl": "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }",
}


def photograph(width, height):
    with Image.open(ROOT / "examples/coffee.jpg") as photo:
        return np.asarray(photo.resize((width, height)))


def write_samples():
    photo = photograph(48, 32)
    for name in PICTURES.split():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        save(name, photo)
    for name, text in TEXTS.items():
        Path(name).write_text(text)
    save("hald.png", 85 * np.mgrid[0:4, 0:4, 0:4][::-1].reshape(3, 8, 8).transpose(1, 2, 0))
    Path("fade.acv").write_bytes(struct.pack(">7h", 4, 1, 2, 30, 0, 255, 255))
    Path("frame.yuv").write_bytes(bytes(1920 * 960 * 3 // 2))
    lavfi("testsrc2=s=64x48:d=0.12", "-f lavfi -i sine=d=0.12 in.mp4")
    for name in ("clip.mp4", "a.mp4", "b.mp4"):
        shutil.copy("in.mp4", name)

    # What tests/cli/fake_camera.c shows.
    Path("dev").mkdir()
    Path("dev/video0").touch()
    Path("YUYV-32x16").write_bytes(bytes([120, 90, 120, 180]) * (32 * 16 // 2))
    Image.fromarray(flat((50, 100, 200), 32, 64)).save("MJPG-64x32", "JPEG")
    camera = ROOT / "tests/cli/fake_camera.c"
    subprocess.run(["cc", "-shared", "-fPIC", camera, "-o", "camera.so"], check=True)


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("samples"))
        write_samples()
    return folder


@pytest.fixture
def samples(sample_folder, empty_folder):
    shutil.copytree(sample_folder, ".", dirs_exist_ok=True)


def environment_for(command):
    """No example reaches a network, or a real camera, screen or speaker."""
    assert "://" not in command, "an address needs a server of the test's own: see test_streams.py"
    return {
        "PATH": f"{BINARY.parent}:{os.environ['PATH']}",
        "SDL_VIDEODRIVER": "dummy",
        "SDL_AUDIODRIVER": "dummy",
        **({"LD_PRELOAD": "./camera.so"} if re.search("camera|/dev/video", command) else {}),
    }


def shell(command, status=0):
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | environment_for(command),
        check=False,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done
