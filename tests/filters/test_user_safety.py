"""A user's shader cannot read or write outside its arrays and pictures, nor run for ever."""

import ctypes as c
import mmap

import numpy as np
import pytest
from harness import RAW, Device, Refusal, RunDesc, call, frame_of, pointers, shader

WILD = [-(2**31), -(2**31) + 3, -70000, -1, 0, 4, 5, 299, 300, 70000, 2**31 - 9, 2**31 - 1]
ENDLESS = "float x = c.r; while (x >= 0.0) { x = abs(x) * 0.5 + 1.0; } return vec4(x);"


@pytest.fixture(scope="module", params=["cpu", "reference"])
def host(request):
    opened = Device(request.param)
    yield opened
    opened.close()


def fenced(height, width):
    """RGBA floats that fill whole pages, between two that fault when touched."""
    size = height * width * 16
    assert size % mmap.PAGESIZE == 0
    pages = np.frombuffer(mmap.mmap(-1, size + 2 * mmap.PAGESIZE), np.uint8)
    for offset in (0, mmap.PAGESIZE + size):
        address = c.c_void_p(pages.ctypes.data + offset)
        assert c.CDLL(None).mprotect(address, c.c_size_t(mmap.PAGESIZE), 0) == 0
    return pages[mmap.PAGESIZE :][:size].view(np.float32).reshape(height, width, 4)


def run_fenced(device, source, **params):
    """Gives the input and the output."""
    before, after = (fenced(mmap.PAGESIZE // 1024, 64) for _ in range(2))
    before[:] = np.random.default_rng(1).random(before.shape)
    graph = device.graph(shader(source))
    for key, value in params.items():
        call("pxw_graph_set", graph, b"shader", key.encode(), str(value).encode())
    run = RunDesc(input_count=1, output_count=1)
    run.inputs, run.outputs = (pointers([frame_of(each, RAW)]) for each in (before, after))
    call("pxw_graph_run", graph, c.byref(run), None)
    return before, after


def taps_from(first):
    return f"""uniform sampler2D s; uniform int r = 3; uniform float tiny = 1e-37, big = 1e20;
        vec4 apply() {{
            vec4 sum = vec4(0.0);
            for (int j = 1; j <= r; ++j) {{
                int first = {first};
                for (int i = first; i < first + 3; ++i) {{
                    sum += texelFetch(s, pxw_pixel + ivec2(0, i), 0) / 9.0;
                }}
            }}
            return sum;
        }}"""


@pytest.mark.parametrize(
    "first",
    [
        "int(sqrt(-float(j))) / 100000",
        "int(big * float(j)) / 100000",
        "int(min(sqrt(-float(j)), 50000.0))",
    ],
)
def test_a_loop_that_starts_at_an_undefined_place_stays_in_memory(host, first):
    assert not np.isnan(run_fenced(host, taps_from(first))[1]).any()


def test_a_loop_may_start_by_whether_a_denormal_was_flushed(host):
    picture, got = run_fenced(host, taps_from("tiny * float(j) * 0.001 > 0.0 ? 20000 : -20000"))
    assert any(np.allclose(got, picture[edge], atol=1e-6) for edge in (0, -1))


@pytest.mark.parametrize("place", ["ivec2(k, 0)", "ivec2(0, k)", "pxw_pixel.yx * k", "ivec2(k)"])
def test_reads_stay_in_the_picture(host, place):
    source = f"""uniform sampler2D s; uniform int k;
        vec4 apply() {{ return texelFetch(s, pxw_pixel + {place}, 0); }}"""
    for k in WILD:
        picture, got = run_fenced(host, source, k=k)
        y, x = np.indices(picture.shape[:2])
        steps = {"ivec2(k, 0)": (1, 0), "ivec2(0, k)": (0, 1), "ivec2(k)": (1, 1)}
        dx, dy = steps.get(place, (y, x))
        x, y = (x + dx * k).astype(np.int32), (y + dy * k).astype(np.int32)
        assert (got == picture[y.clip(0, len(picture) - 1), x.clip(0, 63)]).all(), k


def test_samples_stay_in_the_picture(host):
    source = """uniform sampler2D s; uniform uint bits;
        vec4 apply() { return texture(s, pxw_uv * uintBitsToFloat(bits)); }"""
    for far in (1e9, -1e9, 3e38, np.inf, -np.inf, np.nan):
        picture, got = run_fenced(host, source, bits=np.float32(far).view(np.uint32))
        assert ((got >= 0) & (got <= 1)).all()
        if abs(far) == 1e9:
            corner = -1 if far > 0 else 0
            assert np.abs(got - picture[corner, corner]).max() < 1e-6


def test_writes_outside_the_picture_are_dropped(host):
    source = """uniform sampler2D s; uniform int k;
        ivec2 work_size() { return pxw_input_size; }
        void scatter(ivec2 at) {
            pxw_put(at + ivec2(k, 0), vec4(1));
            pxw_put(at + ivec2(0, k), vec4(1));
        }"""
    for k in WILD:
        _, got = run_fenced(host, source, k=k)
        wanted = np.zeros_like(got)
        wanted[:, max(k, 0) : max(64 + k, 0)] = wanted[max(k, 0) : max(len(got) + k, 0)] = 1
        assert (got == wanted).all(), k


def test_indexes_stay_in_their_arrays(host):
    source = """uniform int k; uniform float given[3] = float[](1, 2, 3);
        const float fixed_[3] = float[](10, 20, 30);
        vec4 apply(vec4 c) {
            int i = k + (pxw_pixel.x & 1);
            float below[300], local[300], above[300];
            for (int j = 0; j < 300; ++j) { below[j] = above[j] = 0.0; local[j] = float(j); }
            local[i] += 1000.0;
            vec3 v = vec3(4, 5, 6);
            return vec4(given[i] + fixed_[i], local[i], v[i], below[i] + above[i]);
        }"""
    for k in WILD:
        _, got = run_fenced(host, source, k=k)
        i = (k + np.arange(64) % 2).astype(np.int32)
        few, many = i.clip(0, 2), i.clip(0, 299)
        assert (got == np.stack([11 * (few + 1), many + 1000, few + 4, 0 * i], -1)).all(), k


def refusal_of(device, text, picture):
    with pytest.raises(Refusal, match="a loop seems endless") as caught:
        device.run_text(text, picture, dtype=np.uint8)
    return str(caught.value)


def test_an_endless_loop_ends_in_an_error_that_names_its_node(host):
    source = """uniform float goal = 0.75;
        vec4 apply(vec4 c) { while (c.r < goal) c.r = c.r * 0.5 + 0.5; return c; }"""
    text = f"{shader(source, 'fine')},{shader(source, 'stuck')}:goal=2,null"
    # The first node would take `reference` long on a large picture, and one row takes one thread.
    picture = np.zeros((2000, 2000, 4) if host.backend == "cpu" else (1, 500, 4), np.uint8)
    assert refusal_of(host, text, picture).startswith("node 'stuck' (shader): ")
    call("pxw_graph_set", host.graph(text), b"stuck", b"goal", b"0.8")
    assert (host.run_text(text, picture[:2, :2], form=RAW)[..., 0] == 0.875).all()


@pytest.mark.parametrize(
    "code",
    [
        "for (int i = 0; i < 9999; ++i) for (int j = 0; j < 9999; ++j)"
        " for (int k = 0; k < 9999; ++k) c = c.gbar * 0.5 + 0.1; return c;",
        f"if (pxw_pixel != pxw_size - 1) return c; {ENDLESS}",
    ],
)
def test_nested_loops_and_one_stuck_pixel_end_too(code):
    device = Device("cpu")
    text = shader(f"vec4 apply(vec4 c) {{ {code} }}")
    assert "node 'shader'" in refusal_of(device, text, np.zeros((500, 501, 4), np.uint8))
    device.close()


def test_endless_set_up_ends(reference):
    source = """uniform float x = 1.0; float y;
        void setup() { y = x; while (y > 0.0) y = y * 0.5 + 1.0; }
        vec4 apply(vec4 c) { return c * y; }"""
    assert "node 'shader'" in refusal_of(reference, shader(source), np.zeros((1, 1, 4), np.uint8))


def test_each_pixel_has_a_budget_of_its_own():
    device = Device("cpu")
    source = """uniform int n = 1000000; vec4 apply(vec4 c) {
        for (int i = 0; i < n; ++i) c.r += 1.0;
        return c; }"""
    got = device.run_text(shader(source), np.zeros((1, 1024, 4), np.float32), form=RAW)
    assert (got[..., 0] == 1e6).all()
    device.close()
