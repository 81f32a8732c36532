"""Nodes that load their filter: from a file, from text, and from the search path."""

import json
import os
import shutil
from pathlib import Path

import pytest
from cli_support import ROOT, flat, load, pixweld, run, save

GAIN = """/// Multiplies the colour.
uniform float gain = 2.0;  /// How much. Range: 0 to 4.
vec4 apply(vec4 c) { return vec4(c.rgb * gain, c.a); }
"""


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def composite(graph):
    return f"/// Input: source. The picture.\n/// Graph: {graph}\n"


def level(*arguments, **options):
    """What a graph makes of a grey of 20."""
    save("in.png", flat((20, 20, 20)))
    run("-i in.png -o out.png", *arguments, **options)
    return load("out.png")[0, 0, 0]


def refusal(*arguments):
    return pixweld("graph", *arguments, status=1).stderr


@pytest.fixture(autouse=True)
def gain_file(own_folder):
    write("gain.glsl", GAIN)


@pytest.mark.parametrize(
    ("graph", "wanted"),
    [
        ("shader=file=gain.glsl", 40),
        ("shader=gain.glsl:3", 60),
        ("shader=gain=4:file=gain.glsl:dialect=pixweld", 80),
        ("shader=gain.glsl:3,shader=gain.glsl:amount=0.5", 90),
        (f"shader=source='#define A 1\n #define B 2\n{GAIN.replace(':', '')}':gain=5", 100),
    ],
)
def test_a_loaded_filter_runs_and_survives_both_saved_forms(graph, wanted):
    assert level("-f", graph) == wanted
    for form in ("", "--json"):
        write("saved", pixweld(f"graph {form} -f", graph).stdout)
        assert level("-g", "saved") == wanted


@pytest.mark.parametrize("name", [" a b ", "it's:[x],y;z", "\\ #=@é", "two\nlines"])
def test_odd_paths_stay_paths(name):
    write(name, GAIN)
    graph = {"nodes": [{"filter": "shader", "inputs": [0], "params": {"file": name, "gain": 3}}]}
    text = pixweld("graph -f", json.dumps(graph)).stdout
    again = json.loads(pixweld("graph --json -f", text).stdout)
    assert again["nodes"][0]["params"] == graph["nodes"][0]["params"]
    assert level("-f", text) == 60


def test_paths_start_beside_the_file_that_holds_them():
    write("looks/look.graph", "shader=parts/both.glsl")
    write("looks/parts/both.glsl", composite("shader=gain.glsl,shader=gain.glsl"))
    write("looks/parts/gain.glsl", '#include "a/a.glsl"\nvec4 apply(vec4 c) { return c * k; }')
    write("looks/parts/a/a.glsl", '#include "k.glsl"\n#include "../a/k.glsl"\n#include "a.glsl"')
    write("looks/parts/a/k.glsl", "const vec4 k = vec4(3, 3, 3, 1);")
    assert level("-g", "looks/look.graph") == 180
    assert level("-g", "/dev/stdin", input="shader=gain.glsl") == 40


def test_explain_names_the_file_in_the_one_pass():
    text = pixweld("explain --backend cpu --size 8x8 -f hue,shader=gain.glsl,sepia").stdout
    assert text.startswith("1 pass")
    assert "hue, shader (gain.glsl), sepia" in text


def test_a_file_is_described_with_its_help():
    text = pixweld("filters shader=gain.glsl").stdout
    assert "Multiplies the colour." in text
    assert "gain=2  (float, usually 0 to 4)\n      How much." in text


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        ("shader", "write shader=file=PATH"),
        ("gain.glsl", "write shader=file=gain.glsl"),
        ("shadr=gain.glsl", "did you mean 'shader'"),
        ("shader=absent.glsl", "absent.glsl: cannot read: No such file"),
        ("shader=.", "it is a folder"),
        ("shader=pipe", "not a regular file"),
        ("shader=file=", "empty"),
        ("shader=gain.glsl:folder=.", "'folder' goes with 'source'"),
        ("shader=gain.glsl:dialect=hlsl", "'hlsl' is no dialect"),
        ("shader@mine=gain.glsl:gian=1", "node 'mine' (gain.glsl) takes gain"),
        ("shader=source='uniform int file; vec4 apply(vec4 c) { return c; }'", "'file' is a key"),
    ],
)
def test_slips_are_named(graph, cause):
    os.mkfifo("pipe")
    assert cause in refusal("-f", graph)


def test_the_search_path_names_lists_and_composes():
    write("first/twice.GLSL", composite("louder=3,louder=3"))
    write("first/louder.glsl", GAIN)
    write("first/broken.glsl", "vec4 apply(")
    write("second/louder.glsl", "not reached")
    write("second/brightness.glsl", composite("louder,brightness=0.2"))
    env = {"PIXWELD_FILTER_PATH": "absent::second"}
    assert level("--filter-path", "first", "-f", "twice", env=env) == 180
    assert level("--filter-path", "first", "-f", "brightness", env=env) == 40 + 51
    described = pixweld("filters louder --filter-path first", env=env).stdout
    assert described.startswith("louder (user)\nMultiplies the colour.")
    assert "absent: not a folder" in refusal("--filter-path", "absent", "-f", "null")
    listing = pixweld("filters --filter-path first")
    assert listing.stdout.split("user:\n")[1].split()[:2] == ["louder", "Multiplies"]
    assert "first/broken.glsl:1:12:" in listing.stderr


def test_cycles_are_refused():
    write("path/a.glsl", composite("b"))
    write("path/b.glsl", composite("shader=./a.glsl"))
    message = refusal("--filter-path", "path", "-f", "a")
    assert "cannot contain itself: path/a.glsl -> path/b.glsl -> path/./a.glsl" in message


def test_no_files_forbids_every_way_to_name_one():
    write("path/include/k.glsl", "const float k = 3.0;")
    write("path/mine.glsl", composite("shader=../gain.glsl"))
    flags = ("--no-files", "--filter-path", "path", "-f")

    def source(text):
        return json.dumps(
            {"nodes": [{"filter": "shader", "inputs": [0], "params": {"source": text}}]}
        )

    assert "forbids" in refusal(*flags, "shader=gain.glsl")
    assert "forbids" in refusal(*flags, source(composite("shader=gain.glsl")))
    for name in ("gain.glsl", "../../gain.glsl", Path("gain.glsl").resolve()):
        assert "include" in refusal(*flags, source(f'#include "{name}"'))
    assert level("-f", source('#include "gain.glsl"')) == 40
    assert level(*flags, "mine") == 40
    tripled = '#include "k.glsl"\nvec4 apply(vec4 c) { return vec4(c.rgb * k, 1); }'
    assert level(*flags, source(tripled)) == 60


GPUIMAGE = """varying vec2 textureCoordinate; uniform sampler2D inputImageTexture;
uniform float amount;
void main() { gl_FragColor = texture2D(inputImageTexture, textureCoordinate) * (3.0 + amount); }"""


def test_the_search_path_holds_other_dialects_and_cannot_hide_the_loaders():
    write("own/shader.glsl", GAIN.replace("2.0", "4.0"))
    write("own/triple.fsh", GPUIMAGE)
    assert level("--filter-path", "own", "-f", "shader=file=gain.glsl,triple") == 120


def test_a_shaders_own_amount_is_pointed_out():
    write("triple.fsh", GPUIMAGE)
    assert "'amount_'" in pixweld("graph -f shader=triple.fsh:amount=0.5").stderr
    assert not pixweld("graph -f shader=triple.fsh:amount_=0.5").stderr


def test_a_comment_above_a_uniform_describes_it():
    write("two.glsl", GAIN + "/// Above it. Limits: 0 to 9.\nuniform float other = 1.0;")
    assert "Above it." in pixweld("filters shader=two.glsl").stdout
    assert "9" in refusal("-f", "shader=two.glsl:other=10")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (composite("contrast") + GAIN, "no node is 'self'"),
        ("void main() { gl_FragColor = vec4(gl_FragCoord.y); }", "give dialect="),
    ],
)
def test_a_file_that_would_not_do_what_it_says_is_refused(source, cause):
    write("odd.glsl", source)
    assert cause in refusal("-f", "shader=odd.glsl")


def test_a_path_that_json_cannot_hold_is_not_saved_changed():
    name = os.fsdecode(b"caf\xe9.glsl")
    write(name, GAIN)
    assert "not UTF-8" in refusal("--json", "-f", f"shader={name}")


def test_an_animated_shader_fills_a_sequence():
    source = """/* { a toy } */ float noise3(vec3 p) { return p.x; }
    void mainImage(out vec4 O, vec2 U) { O = vec4(noise3(vec3(5.0 * iTime))); }"""
    write("toy.glsl", source)
    run("-f 'shader=toy.glsl:output_size=2|2' --duration 0.12 -o f_%d.png")
    assert [load(f"f_{i}.png")[0, 0, 0] for i in range(3)] == [0, 51, 102]


def test_private_parts_of_the_built_in_filters_must_be_copied():
    save("in.png", flat((20, 20, 20)))
    line = "-i in.png -o out.png -f"
    write("grey.glsl", '#include "luma.glsl"\nvec4 apply(vec4 c) { return c; }')
    assert "luma.glsl" in run(line, "shader=grey.glsl", status=1).stderr
    write("part.glsl", composite("resample_axis=count=2"))
    for graph in ("resample_axis=count=2", "shader=part.glsl"):
        assert "copy filters/internal/resample_axis.glsl" in run(line, graph, status=1).stderr

    shutil.copytree(ROOT / "filters/include", "mine/include")
    shutil.copy(ROOT / "filters/internal/resample_axis.glsl", "mine")
    for graph in ("shader=grey.glsl", "shader=part.glsl", "rank"):
        assert level("--filter-path", "mine", "-f", graph) == 20


def test_a_source_finds_its_include_from_wherever_its_graph_is_used():
    write("looks/gain.h", GAIN)
    source = "shader@s=source='#include \"gain.h\"'"
    write("looks/graph.txt", source)
    assert level("-g", "looks/graph.txt") == 40
    assert level("-f", source + ":folder=looks:gain=3") == 60
    pixweld("sheet -i in.png -g looks/graph.txt --sweep s.gain=1,2 -o sheet.png")
    refusal = run("-i in.png -g looks/graph.txt --results looks/gain.h", status=2)
    assert "overwrite" in refusal.stderr
    assert Path("looks/gain.h").read_text() == GAIN
