"""Plug-ins, built outside the tree, and the code of docs/native-nodes.md as it is written."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from cli_support import ROOT, difference, files_here, flat, gradient, load, pixweld, run, save
from manual import example
from video_support import compile_program

BUILD = example("docs/native-nodes.md", "cc -shared")
DESCRIBE = example("docs/native-nodes.md", "pixweld filters")
RUN = example("docs/native-nodes.md", "pixweld run")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    subprocess.run(
        BUILD, shell=True, check=True, cwd=folder, env=os.environ | {"PIXWELD": str(ROOT)}
    )
    return folder / "diffuse.so"


@pytest.fixture
def plugin(built):
    return shutil.copy(built, "diffuse.so")


def build(code, name="mine.so"):
    Path("mine.c").write_text("#include <pixweld/native.h>\n" + code)
    subprocess.run(
        ["cc", "-shared", "-fPIC", f"-I{ROOT}/include", "mine.c", "-o", name], check=True
    )
    return name


def offering(*descriptions):
    items = "".join(f"&d[{i}], " for i in range(len(descriptions)))
    fields = ", ".join(f"{{sizeof(pxw_native_desc), {each}}}" for each in descriptions)
    return f"""static const pxw_native_desc d[] = {{{fields}}};
        static const pxw_native_desc* const all[] = {{{items} 0}};
        const pxw_native_desc* const* pxw_plugin_v1(void) {{ return all; }}"""


def diffused(picture, levels):
    """Floyd and Steinberg's weights, with the errors summed in sixteenths."""
    height, width, _ = picture.shape
    palette = np.arange(levels) * 255 // (levels - 1)
    errors = np.zeros((height + 1, width + 2, 3), int)
    result = np.zeros_like(picture)
    for y, x in np.ndindex(height, width):
        wanted = picture[y, x] + np.trunc(errors[y, x + 1] / 16).astype(int)
        result[y, x] = palette[np.abs(wanted[:, None] - palette).argmin(axis=1)]
        errors[y : y + 2, x : x + 3] += np.multiply.outer(
            [[0, 0, 7], [3, 5, 1]], wanted - result[y, x]
        )
    return result


@pytest.mark.parametrize("backend", ["cpu", "vulkan"])
def test_the_manuals_commands_dither(plugin, backend):
    save("photo.png", gradient(20, 30))
    assert "levels=2  (int, usually 2 to 256)" in pixweld(DESCRIBE.removeprefix("pixweld")).stdout
    assert pixweld(RUN.removeprefix("pixweld"), "--backend", backend).stderr == ""
    pixweld("run -i photo.png -f contrast=1.2 -o before.png --backend", backend)
    before, after = load("before.png")[..., :3], load("dithered.png")[..., :3]
    assert np.array_equal(after, diffused(before, 4))
    assert np.abs(after.mean(axis=(0, 1)) - before.mean(axis=(0, 1))).max() < 2


def test_each_command_takes_a_plug_in(plugin):
    listed = json.loads(pixweld("filters --json --plugin", plugin).stdout)
    mine = next(each for each in listed if each["name"] == "diffuse")
    assert [(p["name"], p["type"], p["default"]) for p in mine["params"]] == [("levels", "int", 2)]
    assert "levels=3" in pixweld("graph -f diffuse=3 --plugin", plugin).stdout
    options = "-f sepia,gamma,diffuse,hue --size 8x8 --backend cpu --json --plugin"
    passes = json.loads(pixweld("explain " + options, plugin).stdout)["passes"]
    assert [(each["steps"], each["native"]) for each in passes] == [
        (["sepia", "gamma"], False),
        (["diffuse"], True),
        (["hue"], False),
    ]
    options = "-f diffuse --size 8x8 --backend cpu --runs 2 --json --plugin"
    assert json.loads(pixweld("bench " + options, plugin).stdout)["kernel_ms"] > 0


def test_a_video_goes_through_with_keyframes(plugin):
    Path("in.rgb").write_bytes(flat((100, 100, 100), 4 * 3, 4).tobytes())
    keyframes = "diffuse=levels=2@0s linear 256@0.08s"
    run("-i in.rgb --size 4x4 --format rgb8 -o out_%d.png --plugin", plugin, "-f", keyframes)
    first, _, last = (set(load(name)[..., :3].flat) for name in sorted(Path().glob("out_*")))
    assert (first, last) == ({0, 255}, {100})


def test_yuv_is_rgb_for_the_node(plugin):
    Path("in.yuv").write_bytes(bytes([120] * 15 + [90] * 6 + [180] * 6))
    line = "-i in.yuv --size 5x3 --format i420 --plugin diffuse.so -f diffuse=256"
    run(line, "-o", "out.png")
    assert difference(load("out.png")[..., :3], (204, 94, 44)) <= 1
    run(line, "-o", "out.yuv")
    assert difference(*(np.fromfile(name, np.uint8) for name in ("in.yuv", "out.yuv"))) <= 1


def test_the_manuals_node_runs_in_a_program():
    main = """int main(void) {
        uint8_t pixel[] = {10, 190, 250, 255};
        pxw_context* context;
        pxw_graph* graph;
        const pxw_frame frame = {sizeof frame, 1, 1, PXW_RGBA8, {{pixel}}}, *frames = &frame;
        const pxw_context_desc on = {sizeof on, .backend = "reference"};
        const pxw_graph_desc text = {sizeof text, .text = "cap=180"};
        const pxw_run_desc run = {sizeof run, 1, 1, &frames, &frames};
        return pxw_context_create(&on, &context) || add_cap(context) ||
               pxw_graph_create(context, &text, &graph) || pxw_graph_run(graph, &run, 0) ||
               printf("%d %d %d %d", pixel[0], pixel[1], pixel[2], pixel[3]) < 0;
    }"""
    Path("cap.c").write_text(
        "#include <stdio.h>\n" + example("docs/native-nodes.md", "add_cap") + main
    )
    compile_program("cap.c", "cap")
    assert subprocess.check_output(["./cap"]) == b"10 180 180 255"


def test_the_manuals_configure_halves_the_width():
    code = example("docs/native-nodes.md", "pxw_status configure")
    name = build(code + offering('.name = "half", .configure = configure'), "größe, a:b.so")
    run("-f half -o out.png -i", save("in.png", flat((9, 9, 9), 2, 5)), "--plugin", name)
    assert np.array_equal(load("out.png"), np.zeros((2, 3, 3)))


def test_a_hooks_failure_is_reported_and_writes_nothing():
    hook = 'static pxw_status no(const pxw_native_call* c) { return c->fail(c, -12, "no model"); }'
    name = build(
        hook + offering('.name = "net", .process = no', '.name = "gpu", .process_cuda = no')
    )
    save("in.png", flat((9, 9, 9)))
    line = f"-i in.png -o out.png --plugin {name} -f"
    assert "node 'net': no model" in run(line, "net", status=1).stderr
    assert "node 'gpu': it runs only on 'cuda'" in run(line, "gpu", status=1).stderr
    assert "out.png" not in files_here()


def test_bench_times_a_node_that_reference_cannot_run():
    hook = """static pxw_status clear(const pxw_native_call* call) {
        typedef void (*function)(void);
        function (*find)(void*, const char*) = (void*)call->device->vulkan_get_instance_proc_addr;
        void (*fill)(void*, uint64_t, uint64_t, uint64_t, uint32_t) =
            (void*)find(call->device->vulkan_instance, "vkCmdFillBuffer");
        const pxw_native_plane to = call->output_planes[0][0];
        fill(call->commands, to.buffer, to.offset, to.bytes, 0xFF030201);
        return PXW_OK;
    }"""
    name = build(hook + offering('.name = "clear", .process_vulkan = clear'))
    line = "bench -f clear --size 8x8 --backend vulkan --runs 2 -o out.png --json --plugin"
    assert json.loads(pixweld(line, name).stdout)["reference"] is None
    assert np.array_equal(load("out.png")[..., :3], flat((1, 2, 3)))


def test_graph_text_loads_no_plug_in(plugin):
    assert "no filter is named 'diffuse'" in pixweld("graph -f diffuse", status=1).stderr
    pixweld("graph -f shader=file=diffuse.so", status=1)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("int pxw_plugin_v2(void) { return 0; }", "exports no pxw_plugin_v1"),
        ("const pxw_native_desc* const* pxw_plugin_v1(void) { return 0; }", "offers no filter"),
        ("int absent(void); int f(void) { return absent(); }", "undefined symbol: absent"),
        (offering('.name = "a"', '.name = "a"'), "the name 'a' is taken"),
        (offering('.name = "a", .declaration = "uniform oops;"'), "a:1:"),
        (offering(".name = 0"), "'name' is null"),
    ],
    ids=["version", "empty", "symbol", "twice", "declaration", "nameless"],
)
def test_a_bad_plug_in_is_named_with_its_fault(code, cause):
    errors = pixweld("filters --plugin", build(code), status=1).stderr
    assert "the plug-in 'mine.so': " in errors
    assert cause in errors


def test_a_path_is_a_files_and_is_not_searched_for():
    Path("text.so").write_text("not a library\n" * 20)
    for path, cause in [("libm.so.6", "No such file"), ("text.so", "ELF"), ("", "directory")]:
        errors = pixweld("filters --plugin", path, status=1).stderr
        assert f"the plug-in '{path}': " in errors
        assert cause in errors


def test_a_native_node_cannot_be_baked(plugin):
    done = pixweld(f"bake --backend reference --plugin ./{plugin} -f hue,diffuse -o -", status=1)
    assert "node 'diffuse': its own code may read any pixel" in done.stderr
