"""Each runs in an interpreter of its own, with a time limit: the fault to find is a hang."""

import os
import subprocess
import sys

import pixweld
import pytest

PRELUDE = """
import multiprocessing, os, sys, threading, warnings
import numpy as np, pixweld
warnings.simplefilter("ignore", DeprecationWarning)
picture = np.full((400, 400, 3), 55, np.uint8)

def in_child(work):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(work)
"""


def output_of(script, **environment):
    command = [sys.executable, "-c", PRELUDE + script]
    run = subprocess.run(
        command, capture_output=True, text=True, timeout=120, env=os.environ | environment
    )
    assert run.returncode == 0, run.stderr
    return run.stdout.strip()


def test_a_forked_worker_filters_on_the_cpu_while_its_parent_compiles():
    script = """
graph = pixweld.Graph("color_invert", backend="cpu", threads=2)
graph(picture)
is_done = False
def compile_again():
    for gain in range(1000):
        source = f"vec4 apply(vec4 c) {{ return c * {gain}.0; }}"
        if not is_done:
            pixweld.Graph(pixweld.Chain().shader(source), backend="cpu")(picture)
def work():
    return graph(picture).max() + pixweld.Graph("null,flip", backend="cpu")(picture).max()
busy = threading.Thread(target=compile_again)
busy.start()
print({int(in_child(work)) for _ in range(4)}, flush=True)
is_done = True
if os.fork() == 0:
    del graph
    sys.exit(0)
print(os.wait()[1])
"""
    assert output_of(script) == "{255}\n0"


def test_a_forked_worker_is_refused_the_gpu_that_its_parent_used():
    script = """
on_gpu = pixweld.Graph("color_invert", backend="vulkan")
anywhere = pixweld.Graph("color_invert")
def first():
    return on_gpu(picture).max()
def second():
    anywhere(picture)
    return anywhere.device.backend
print(in_child(first))
on_gpu(picture)
print(in_child(second))
try:
    in_child(first)
except pixweld.errors.DeviceError as error:
    print(error)
"""
    works, backend, refusal = output_of(script).splitlines()
    assert (works, backend) == ("200", "cpu")
    assert "forked" in refusal and "spawn" in refusal


def test_the_slow_interpreter_is_warned_of_once():
    script = """
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    graphs = [pixweld.Graph("null") for _ in range(2)]
    for graph in graphs * 2:
        graph(picture[:5, :5])
print(graphs[0].device.backend, len(caught), "LLVM" in str(caught[0].message))
"""
    if any(device.is_gpu for device in pixweld.devices()):
        pytest.skip("there is a GPU, which comes before the interpreter")
    assert output_of(script, PIXWELD_LLVM="/absent") == "reference 1 True"


def test_the_interpreter_may_end_while_daemon_threads_filter():
    script = """
import time
graph = pixweld.Graph("color_invert", backend="cpu")
def work():
    while True:
        graph(picture)
graph(picture)
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)
print("ending")
"""
    assert output_of(script) == "ending"
