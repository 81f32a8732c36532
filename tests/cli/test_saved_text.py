"""Every kind of text file, as people and their editors save it."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from cli_support import difference, flat, load, pixweld, save

SHADER = "-f 'shader=file={}'"
CORNERS = [(a, b, c) for a in (0, 1) for b in (0, 1) for c in (0, 1)]


@dataclass
class Kind:
    """Its text halves each colour, and every part that could be misread has a share in that."""

    extension: str
    options: str
    comment: str
    text: str


KINDS = {
    "graph": Kind("txt", "-g '{}'", "#", "[0] exposure='-0.5',\n exposure=exposure=-0.5\n"),
    "json": Kind(
        "json",
        "-g '{}'",
        "//",
        '{"nodes": [\n {"filter": "exposure", "inputs": [0],\n "params": {"exposure": -1.0}}]}\n',
    ),
    "cube": Kind(
        "cube",
        "-f 'lut=file={}'",
        "#",
        "LUT_3D_SIZE 2\nDOMAIN_MAX 2.0 2.0 2.0\n"
        + "".join(f"{r} {g} {b}\n" for b, g, r in CORNERS),
    ),
    "3dl": Kind(
        "3dl",
        "-f 'lut=file={}'",
        "#",
        "0 1023\n" + "".join(f"{r * 2048} {g * 2048} {b * 2048}\n" for r, g, b in CORNERS),
    ),
    "filter": Kind(
        "glsl",
        "-f 'shader=file={}:share=half'",
        "//",
        "uniform int share = 0;  /// Values: all, half.\nuniform float gain = 0.5;\n"
        "vec4 apply(vec4 c) {\n return vec4(c.rgb * gain * float(share), 1);\n}\n",
    ),
    "composite": Kind(
        "glsl",
        SHADER,
        "//",
        "/// Input: source. The picture.\n/// Graph: exposure=$stops\n"
        "uniform float stops = -1.0;\n",
    ),
    "include": Kind("h", "-f shader=file=main.glsl", "//", "#define GAIN 0.5\n"),
    "isf": Kind(
        "fs",
        SHADER,
        "//",
        '/*{"INPUTS": [\n {"NAME": "inputImage", "TYPE": "image"},\n'
        ' {"NAME": "gain", "TYPE": "float", "DEFAULT": 0.5, "MAX": 4}]}*/\n'
        "void main() {\n gl_FragColor = vec4(IMG_THIS_PIXEL(inputImage).rgb * gain, 1);\n}\n",
    ),
    "transition": Kind(
        "glsl",
        SHADER + " -i in.png",
        "//",
        "uniform float gain; // = 0.5\nvec4 transition(vec2 p) {\n"
        " return vec4(getToColor(p).rgb * gain, 1);\n}\n",
    ),
    "shadertoy": Kind(
        "frag",
        SHADER,
        "//",
        "#define GAIN 0.5\nvoid mainImage(out vec4 c, vec2 p) {\n"
        " c = GAIN * texture(iChannel0, p / iResolution.xy);\n}\n",
    ),
    "gpuimage": Kind(
        "fsh",
        SHADER,
        "//",
        "varying highp vec2 textureCoordinate;\nuniform sampler2D inputImageTexture;\n"
        "void main() {\n"
        " gl_FragColor = vec4(texture2D(inputImageTexture, textureCoordinate).rgb * 0.5, 1);\n}\n",
    ),
    "compute": Kind(
        "comp",
        SHADER + " --backend gles",
        "//",
        "#version 310 es\nlayout(local_size_x = 8, local_size_y = 8) in;\n"
        "layout(rgba8) readonly uniform highp image2D a;\n"
        "layout(rgba8) writeonly uniform highp image2D b;\nuniform float gain; /// Default: 0.5.\n"
        "void main() {\n ivec2 p = ivec2(gl_GlobalInvocationID.xy);\n"
        " imageStore(b, p, vec4(imageLoad(a, p).rgb * gain, 1));\n}\n",
    ),
    "kernel": Kind(
        "cl",
        SHADER + " --backend opencl",
        "//",
        "#define N 1\nkernel void dim(global const uchar4* in, global uchar4* out,\n"
        " float gain /// Default: 0.5.\n) {\n int i = get_global_id(0);\n"
        " out[i] = convert_uchar4(convert_float4(in[i]) * (float4)(gain, gain, gain, N));\n}\n",
    ),
}
SHADERS = [name for name in KINDS if name not in ("graph", "json", "cube", "3dl")]


def dim(name, content, path=None, **options):
    kind = KINDS[name]
    path = Path(path or f"my.{kind.extension}")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    Path("main.glsl").write_text(
        f'#include "{path}"\nvec4 apply(vec4 c) {{ return vec4(c.rgb * GAIN, 1); }}'
    )
    save("in.png", flat((200, 100, 50)))
    backend = "" if "--backend" in kind.options else "--backend reference"
    return pixweld(f"run -i in.png -o out.png {backend} {kind.options.format(path)}", **options)


def assert_halves(name, content, **options):
    assert dim(name, content, **options).stderr == ""
    assert difference(load("out.png")[..., :3], (100, 50, 25)) == 0


def refusal(name, content):
    """It must be whole characters, and name the file."""
    message = dim(name, content, status=1).stderr
    assert f"my.{KINDS[name].extension}" in message
    assert "\ufffd" not in message
    return message


@pytest.fixture(scope="module")
def decimal_comma(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": "de_DE"}


@pytest.mark.parametrize("name", KINDS)
def test_untidy_text_from_windows_with_an_odd_path_in_a_german_locale(name, decimal_comma):
    kind = KINDS[name]
    text = f"\n{kind.comment} Größe, “写真”; it's 1,5\n \n" + kind.text.replace("\n", " \n\n")
    content = text.replace(" ", "\t").replace("\n", "\r\n").rstrip().encode("utf-8-sig")
    path = f"größe 写真 (2)/My Look.{kind.extension.upper()}"
    assert_halves(name, content, path=path, env=decimal_comma)


@pytest.mark.parametrize("name", KINDS)
def test_lone_carriage_returns_and_a_comment_in_latin_1(name):
    text = f"{KINDS[name].comment} Größe\n{KINDS[name].text}"
    assert_halves(name, text.replace("\n", "\r").encode("latin-1"))


@pytest.mark.parametrize("name", SHADERS)
def test_a_shader_from_a_web_page_has_no_break_spaces(name):
    assert_halves(name, KINDS[name].text.replace(" ", "\xa0").encode())


def test_an_isf_header_may_have_comments():
    assert_halves("isf", KINDS["isf"].text.replace("[\n", "[ // Two.\n").encode())


def test_lines_keep_their_numbers_below_a_late_version():
    text = "/* Two\n lines. */\n" + KINDS["compute"].text.replace("* gain", "* gian")
    assert "my.comp:10:" in refusal("compute", text.encode())


@pytest.mark.parametrize("name", KINDS)
def test_utf16_is_named(name):
    assert "UTF-16" in refusal(name, KINDS[name].text.encode("utf-16"))


@pytest.mark.parametrize(
    ("name", "typed", "saved", "cause"),
    [
        ("graph", "'(.*)'", "\u2018\\1\u2019", "curly quote"),
        ("graph", " ", "\xa0", "no-break space"),
        ("graph", "-", "\u2013", "long dash"),
        ("graph", "\n ", "\n\ufeff", "byte-order mark"),
        ("graph", r"=-0\.", "=-0,", "write decimals with '.'"),
        ("json", '"(exposure)"', "“\\1”", "curly quote"),
        ("json", " ", "\xa0", "no-break space"),
        ("json", r"\.", ",", "write decimals with '.'"),
        ("json", "^", "# Mine\n", "'//' comment"),
        ("cube", " ", "\xa0", "no-break space"),
        ("cube", r"\.", ",", "use a decimal point"),
        ("3dl", " ", "\xa0", "no-break space"),
        ("composite", "-", "\u2212", "long dashes"),
        ("isf", '"(gain)"', "“\\1”", "curly quote"),
        ("isf", r"0\.5", "0,5", "write decimals with '.'"),
        ("transition", r"\.5", ",5", "has 2 numbers"),
        ("compute", r"\.5", ",5", "'0,5' in a tag is not a number"),
    ],
)
def test_a_word_processors_work_is_named(name, typed, saved, cause):
    assert cause in refusal(name, re.sub(typed, saved, KINDS[name].text).encode())
