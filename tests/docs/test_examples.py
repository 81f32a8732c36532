"""Every fenced example is taken by a test, or run here, or skipped by name with its reason."""

import ast
import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from cli_support import BINARY, pixweld, run
from driver import Viewer
from manual import PAGES, ROOT, examples, examples_on, find_example
from samples import environment_for, shell
from screen import Screen
from video_support import needs_ffmpeg

NOT_RUN = [
    ("docs/architecture.md", "glslang", "a diagram"),
    ("docs/video.md", "decoded on NVDEC", "what an NVIDIA GPU prints"),
    ("docs/java.md", "export ANDROID_HOME", "it needs Android's SDK"),
    ("docs/java.md", "new EglSession", "it needs Android's camera and encoder"),
    ("docs/hosts.md", "GetComponent", "it needs Unity"),
    ("docs/hosts.md", "ENQUEUE_RENDER_COMMAND", "it needs Unreal"),
    ("docs/gpu-frames.md", "cuda_stream = stream", "it needs CUDA; test_programs.py compiles it"),
]
# So that all is done in seconds.
SHORTER = {
    r"--duration \d+": "--duration 0.1",
    r"1280\|720": "64|36",
    r"--size 1280x720": "--size 64x32",
    r"^pixweld sheet": "pixweld sheet --backend reference --cell 32",
    r"^(pixweld bench .*)--size \S+": r"\1--size 512x256 --runs 1",
}


def taken_by_tests():
    taken = set()
    for path in ROOT.glob("tests/**/*.py"):
        source = path.read_text(encoding="utf-8")
        if path == Path(__file__).resolve() or "from manual import" not in source:
            continue
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                if node.func.id == "example":
                    taken.add(find_example(*map(ast.literal_eval, node.args)))
                elif node.func.id == "examples":
                    taken.update(examples(*map(ast.literal_eval, node.args)))
    return taken


REASONS = {find_example(page, words): reason for page, words, reason in NOT_RUN}
TAKEN = taken_by_tests()
# One that two pages share is run once.
LEFT = {each.text: each for page in PAGES for each in examples_on(page) if each not in TAKEN}


def files_and_times():
    return {(path, path.stat().st_mtime_ns) for path in Path().rglob("*") if path.is_file()}


def run_command(command):
    for long, short in SHORTER.items():
        command = re.sub(long, short, command)
    before = files_and_times()
    done = shell(command)
    assert "pixweld: warning" not in done.stderr
    made = files_and_times() - before
    assert all(path.stat().st_size > 0 for path, _ in made)
    assert made or done.stdout or "ffplay" in command


def run_viewer(command):
    if not BINARY.with_name("pixweld-view").exists():
        pytest.skip("pixweld-view was not built")
    screen = Screen(800, 600)
    try:
        viewer = Viewer(screen, shlex.split(command)[2:], environment_for(command))
        try:
            viewer.await_window()
            assert viewer.has("picture")
            assert not viewer.has("error")
        finally:
            viewer.kill()
    finally:
        screen.close()


def check_make_target(command):
    dry_run = ["make", "-n", "-C", ROOT, *shlex.split(command, comments=True)[1:]]
    subprocess.run(dry_run, check=True, capture_output=True)
    pytest.skip(f"{command.split('#')[0].strip()}: it installs packages; the target exists")


def check_benchmark(command):
    for name in re.findall(r"bin/bench_(\w+)", command):
        assert re.search(rf"(bench_| ){name}\b", (ROOT / "bench/CMakeLists.txt").read_text())
    pytest.skip(f"{command}: a benchmark; the program exists")


def run_graph(text):
    Path("graph").write_text(text)
    saved = json.loads(pixweld("graph --json -g graph").stdout)
    outputs = "".join(f" -o {i}.png" for i in range(len(saved["outputs"])))
    assert run(f"-i photo.png -g graph {outputs}").stderr == ""


def run_filter(text):
    Path("filter.glsl").write_text(text)
    assert run("-i photo.png -f shader=filter.glsl -o out.png").stderr == ""


@needs_ffmpeg
@pytest.mark.usefixtures("samples")
@pytest.mark.parametrize("each", LEFT.values(), ids=str)
def test_example(each):
    if each in REASONS:
        pytest.skip(f"{each}: {REASONS[each]}")
    for language, start, runner in [
        ("sh", "pixweld view ", run_viewer),
        ("sh", ("pixweld ", "ffmpeg ", "find "), run_command),
        ("sh", "make ", check_make_target),
        ("sh", ("build/bin/bench_", "cmake --build build --target bench_"), check_benchmark),
        ("graph", "", run_graph),
        ("json", "", run_graph),
        ("glsl", "", run_filter),
    ]:
        if each.language == language and each.text.startswith(start):
            return runner(each.text)
    pytest.fail("nothing runs this example: take it in a test, with manual.example()")
