"""Writes the files that the stories read into the folder that is named."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageCms

CORNERS = list(itertools.product((0, 1), repeat=3))
TEXTS = {
    "passes.fs": """/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "k", "TYPE": "float", "DEFAULT": 0.5}],
        "IMPORTED": {"noise": {"PATH": "hald.png"}},
        "PASSES": [{"TARGET": "a", "WIDTH": "floor($WIDTH * $k)", "PERSISTENT": true}, {}]}*/
        void main() {
            gl_FragColor = IMG_THIS_PIXEL(a) + IMG_THIS_PIXEL(inputImage) * IMG_THIS_PIXEL(noise);
        }""",
    "left.fsh": """varying highp vec2 left;
        uniform sampler2D inputImageTexture;
        void main() { gl_FragColor = texture2D(inputImageTexture, left); }""",
    "left.vsh": """attribute vec4 position;
        attribute vec4 inputTextureCoordinate;
        uniform float texelWidth;
        varying vec2 left;
        void main() {
            gl_Position = position;
            left = inputTextureCoordinate.xy - vec2(texelWidth, 0.0);
        }""",
    "toy.glsl": """void mainImage(out vec4 c, in vec2 p) {
            c = texture(iChannel0, p / iResolution.xy) + iMouse;
        }""",
    "shared.comp": """#version 310 es
        layout(local_size_x = 2) in;
        layout(rgba32f, binding = 0) readonly uniform highp image2D source;
        layout(rgba32f, binding = 1) writeonly uniform highp image2D result;
        shared vec4 pair[2];
        void main() {
            ivec2 at = ivec2(gl_GlobalInvocationID.xy);
            pair[at.x % 2] = imageLoad(source, at);
            barrier();
            imageStore(result, at, pair[1 - at.x % 2]);
        }""",
    "mesh.3dl": "0 1023\n" + "".join(f"{r * 1023} {g * 1023} {b * 1023}\n" for r, g, b in CORNERS),
    "talk.srt": "1\n00:00:00,000 --> 00:00:00,080\nHello\n",
}

os.chdir(sys.argv[1])
for name, text in TEXTS.items():
    Path(name).write_text(text)
Path("lift.acv").write_bytes(bytes.fromhex("0004 0001 0002 0020 0000 00ff 00ff"))

picture = Image.radial_gradient("L").resize((8, 8)).convert("RGB")
picture.save("hald.png")
picture.convert("CMYK").save("ink.tif")
exif = Image.Exif()
exif[0x0112] = 6  # The orientation.
profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
for extension in ("jpg", "png", "webp"):
    picture.save(f"turned.{extension}", exif=exif, icc_profile=profile)
for extension in ("jpg", "png", "webp", "tif"):
    picture.save(cut := Path(f"cut.{extension}"))
    os.truncate(cut, cut.stat().st_size - 20)

inputs = "-f lavfi -i testsrc=32x16:d=0.08 -f lavfi -i sine=d=0.08 -i talk.srt"
outputs = "-pix_fmt yuv420p -c:v ffv1 -c:a pcm_s16le -metadata title=Talk talk.mkv cut.mp4"
subprocess.run(["ffmpeg", "-v", "error", *inputs.split(), *outputs.split()], check=True)
os.truncate("cut.mp4", 200)
