"""From the command line to a saved graph and an exported picture."""

import os
from pathlib import Path

import pytest
from pictures import PHOTO, assert_near, brightness, contrast, load, pixweld


def test_open_add_drag_bypass_save_and_export(view, capfd):
    viewer = view("brightness=0.2")
    assert_near(viewer.picture(), brightness(PHOTO, 0.2))

    viewer.click("search")
    viewer.screen.type("contrast")
    viewer.settle()
    viewer.click("filter/contrast")
    assert viewer.names("node") == ["brightness", "contrast"]

    viewer.slide("contrast", 0.1, 0.5)
    assert viewer.text("value/contrast") == "2"
    assert_near(viewer.picture(), contrast(brightness(PHOTO, 0.2), 2))

    viewer.click("bypass/brightness")
    shown = viewer.picture()
    assert_near(shown, contrast(PHOTO, 2))

    viewer.click("save")
    viewer.enter("look.json")
    viewer.export("exported.png")
    assert viewer.text("notice") == "Exported exported.png"
    pixweld("run", "-i", "photo.png", "-g", "look.json", "-o", "run.png", check=True)
    assert_near(load("exported.png"), load("run.png"), 0)
    assert_near(load("exported.png"), shown, 0)

    viewer.screen.ask_to_close(viewer.window)
    assert viewer.process.wait() == 0
    assert capfd.readouterr().err == ""
    assert set(os.listdir()) == {
        ".report.json",
        "photo.png",
        "look.json",
        "exported.png",
        "run.png",
    }


def test_vulkan_reaches_the_window_with_no_readback(view):
    """Mesa's two software drivers share memory as a GPU's do."""
    viewer = view("brightness", "--device", "llvmpipe", backend="vulkan")
    before = viewer.report["bytes_downloaded"]
    viewer.slide("brightness", 0.75)
    assert_near(viewer.picture(), brightness(PHOTO, 0.5))
    assert viewer.text("device").endswith("no readback")
    assert viewer.report["bytes_downloaded"] - before < PHOTO.size


@pytest.mark.parametrize("backend", ["gles", "opencl"])
def test_a_back_end_that_cannot_share_reads_back_and_says_so(view, backend, capfd):
    viewer = view("brightness=0.2", backend=backend)
    assert_near(viewer.picture(), brightness(PHOTO, 0.2))
    assert "no readback" not in viewer.text("device")
    assert viewer.report["bytes_downloaded"] >= PHOTO.size
    assert "host memory" not in capfd.readouterr().err, "the status bar says it, and not the log"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("-i missing.png", 1, "missing.png"),
        ("-i notes.png", 1, "notes.png"),
        ("-i -", 1, "cannot read a pipe"),
        ("-i photo.png -f contrst", 1, "did you mean 'contrast'"),
        ("-i photo.png -g missing.json", 1, "missing.json: cannot read"),
        ("-i photo.png -f sepia --set sepia.intensty=1", 1, "did you mean 'intensity'"),
        ("-i photo.png --backend glide", 1, "glide"),
        ("-f sepia -g look.json", 2, "excludes"),
        ("--set sepia", 2, "NODE.KEY=VALUE"),
        ("--window 12", 2, "WIDTHxHEIGHT"),
        ("--rate fast", 2, "not a rate"),
        ("--frobnicate", 2, "--frobnicate"),
    ],
)
def test_a_bad_start_names_its_cause(screen, arguments, status, words):
    Path("notes.png").write_text("not a picture")
    done = pixweld(
        "view", *arguments.split(), env={**os.environ, "DISPLAY": screen.name}, timeout=60
    )
    assert done.returncode == status
    assert words in done.stderr


def test_with_no_display_there_is_help_but_no_window(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert "--filters" in pixweld("view", "--help", check=True).stdout
    done = pixweld("view", "-i", "photo.png", timeout=60)
    assert done.returncode == 1
    assert "needs a display" in done.stderr
