"""What `pixweld run` does to be quick on a small picture."""

import os
from pathlib import Path

import numpy as np
from cli_support import load, noise, pixweld, run, save


def looks_for_a_gpu(line, **options):
    return "vulkan" in pixweld(f"run -v -o out.png {line}", **options).stderr


def test_a_small_job_takes_the_cpu_without_opening_a_gpu():
    save("small.png", noise(8, 8, 3))
    save("large.png", np.zeros((2001, 2000), np.uint8))
    Path("mine.glsl").write_text("vec4 apply(vec4 c) { return c; }")
    assert not looks_for_a_gpu("-i small.png -f sepia")
    assert looks_for_a_gpu("-i small.png -f sepia --backend vulkan")
    assert looks_for_a_gpu("-i small.png -f shader=file=mine.glsl")
    assert looks_for_a_gpu("-i large.png -f sepia --threads 1")


def test_only_the_cores_that_may_be_used_count():
    save("large.png", np.zeros((2001, 2000), np.uint8))
    one_core = {min(os.sched_getaffinity(0))}
    assert looks_for_a_gpu(
        "-i large.png -f sepia", preexec_fn=lambda: os.sched_setaffinity(0, one_core)
    )


def test_cached_and_damaged_filters_give_the_pixels_of_compiled_ones():
    save("in.png", noise(9, 9, 4))
    line = "-i in.png -f unsharp_mask=2:3,tone_curve,hue=40"
    cache = {"PIXWELD_CACHE_DIR": "cache"}
    run(f"{line} --no-cache -o compiled.png", env=cache)
    assert not Path("cache").exists()
    run(f"{line} -o first.png", env=cache)
    entries = {path: path.stat().st_ino for path in Path("cache").iterdir()}
    run(f"{line} -o cached.png", env=cache)
    assert entries and all(path.stat().st_ino == inode for path, inode in entries.items())
    for path in entries:
        path.write_bytes(path.read_bytes()[:-1])
    run(f"{line} -o damaged.png", env=cache)
    for name in ("first", "cached", "damaged"):
        assert np.array_equal(load(f"{name}.png"), load("compiled.png"))
