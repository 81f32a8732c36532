"""Opening, dropping, saving and copying, and what keeps work from being lost."""

import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from leases import holding_up_readers
from pictures import GAIN, PHOTO, assert_near, brightness, load, pixweld, save

ODD = 'it\'s "100%s" ##é $(touch made) [a,b];c:d\\'
INVERTING_TABLE = "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n"


@contextmanager
def still_opening(viewer, path):
    """Drops the file, and holds up its reading until the block ends."""
    with holding_up_readers(path) as is_reader_waiting:
        viewer.waits_for_work = False
        viewer.drop(path)
        viewer.until(is_reader_waiting, "the reading")
        yield
    viewer.waits_for_work = True


def result_of(graph_file):
    pixweld("run", "-i", "photo.png", "-g", graph_file, "-o", "run.png", check=True)
    return load("run.png")


def test_files_of_each_kind_are_dropped(view):
    Path("gain.glsl").write_text(GAIN)
    Path("invert.cube").write_text(INVERTING_TABLE)
    Path("look.txt").write_text("brightness=0.2")
    Path("notes.pdf").write_text("no picture")
    viewer = view(inputs=[])
    assert viewer.text("empty").startswith("Drop a picture")
    viewer.drop("photo.png")
    assert_near(viewer.picture(), PHOTO, 0)
    viewer.drop("gain.glsl", "invert.cube")
    assert viewer.names("node") == ["gain", "invert"]
    assert_near(viewer.picture(), 255 - PHOTO / 2)

    viewer.drop("notes.pdf")
    assert "notes.pdf" in viewer.text("failure")
    assert_near(viewer.picture(), 255 - PHOTO / 2)

    viewer.drop("look.txt")
    assert viewer.text("dialog") == "Save the graph first?"
    viewer.click("answer/Discard")
    assert_near(viewer.picture(), brightness(PHOTO, 0.2))


def test_the_picture_that_was_dropped_last_stays_though_another_is_slower(view):
    save("slow.png", PHOTO // 2)
    save("last.png", 255 - PHOTO)
    viewer = view()
    with still_opening(viewer, "slow.png"):
        viewer.drop("last.png")
    assert_near(viewer.picture(), 255 - PHOTO, 0)


def test_an_input_is_added_to_a_picture_that_is_still_being_opened(view):
    save("slow.png", PHOTO // 2)
    save("further.png", 255 - PHOTO)
    viewer = view()
    with still_opening(viewer, "slow.png"):
        viewer.click("add_input")
        viewer.enter("further.png")
    assert_near(viewer.picture(), PHOTO // 2, 0)
    assert viewer.has("outlet//1")


def test_an_export_tells_what_it_loses(view):
    save("clear.png", np.dstack([PHOTO, np.full_like(PHOTO[..., 0], 128)]))
    viewer = view(inputs=["clear.png"])
    viewer.export("flat.jpg")
    assert viewer.text("warning").startswith(f"{Path('flat.jpg').absolute()}: ")
    assert "alpha" in viewer.text("warning")
    viewer.export("whole.png")
    assert not viewer.has("warning")


def test_a_plugin_and_compat_reach_the_window_and_the_export(view):
    root = Path(__file__).parents[2]
    source = root / "examples/diffuse.c"
    subprocess.run(
        ["cc", "-shared", "-fPIC", f"-I{root}/include", source, "-o", "d.so"], check=True
    )
    plain = [
        "run",
        "-i",
        "photo.png",
        "-f",
        "kuwahara,diffuse",
        "--plugin",
        "d.so",
        "--backend=cpu",
    ]
    pixweld(*plain, "-o", "plain.png", check=True)
    pixweld(*plain, "--compat", "gpuimage", "-o", "run.png", check=True)
    assert (load("plain.png") != load("run.png")).any()
    viewer = view("kuwahara", "--plugin", "d.so", "--compat", "gpuimage")
    viewer.add("diffuse")
    assert_near(viewer.picture(), load("run.png"), 0)
    viewer.export("out.png")
    assert_near(load("out.png"), load("run.png"), 0)


def test_a_file_is_opened_from_a_folder(view):
    Path("more").mkdir()
    save(f"more/{ODD}.png", 255 - PHOTO)
    viewer = view()
    viewer.click("open")
    viewer.enter("nothing.png")
    assert "There is no file" in viewer.text("file_problem")
    viewer.click("file/more")
    viewer.click(f"file/{ODD}.png")
    viewer.click("accept")
    assert viewer.text("input/0") == f"{ODD}.png"
    assert_near(viewer.picture(), 255 - PHOTO, 0)


def test_the_copied_command_and_the_saved_graph_keep_odd_names(view):
    Path(ODD).mkdir()
    Path(ODD, f"{ODD}.glsl").write_text(GAIN)
    shutil.copy("photo.png", f"{ODD}.png")
    viewer = view("brightness=0.1", inputs=[f"{ODD}.png"])
    viewer.drop(Path(ODD, f"{ODD}.glsl"))
    viewer.set("gain", "0.75")
    wanted = brightness(PHOTO, 0.1) * 0.75

    viewer.click("copy")
    subprocess.run(["sh", "-c", viewer.screen.clipboard()], check=True)
    assert_near(load(f"{ODD}-filtered.png"), wanted)
    assert not Path("made").exists()
    for name in ("look.json", "look.txt"):
        viewer.save(name)
        assert_near(result_of(name), wanted)


def test_a_source_keeps_its_include_when_its_graph_is_saved_elsewhere(view):
    Path("looks").mkdir()
    Path("looks/gain.h").write_text(GAIN)
    Path("looks/look.txt").write_text("shader=source='#include \"gain.h\"':gain=0.25")
    viewer = view()
    viewer.drop("looks/look.txt")
    assert_near(viewer.picture(), PHOTO / 4)
    viewer.save(str(Path("moved.json").absolute()))
    assert_near(result_of("moved.json"), PHOTO / 4)


def test_the_report_replaces_no_picture_and_no_graph():
    Path("look.json").write_text("{}")
    for arguments in (["--report", "photo.png"], ["--report", "look.json", "-g", "look.json"]):
        done = pixweld("view", *arguments, timeout=60)
        assert done.returncode == 2
        assert "would be replaced" in done.stderr


def test_no_file_is_replaced_unasked_and_no_input_at_all(view):
    by_hand = "# My notes.\nbrightness=0.1"
    Path("look.txt").write_text(by_hand)
    viewer = view("", "-g", "look.txt", "--set", "brightness.brightness=0.2")
    viewer.press("ctrl+s")
    viewer.press("Return")
    assert viewer.text("dialog") == "Replace this file?"
    viewer.press("Escape")
    assert Path("look.txt").read_text() == by_hand

    viewer.press("ctrl+s")
    viewer.click("accept")
    viewer.click("answer/Replace")
    assert_near(result_of("look.txt"), brightness(PHOTO, 0.2))
    viewer.set("brightness", "0.3")
    viewer.press("ctrl+s")
    assert_near(result_of("look.txt"), brightness(PHOTO, 0.3))
    Path("look.txt").write_text(by_hand)
    viewer.press("ctrl+s")
    assert viewer.has("dialog"), "another program has changed the file"
    viewer.click("cancel")

    viewer.export("photo.png")
    viewer.click("answer/Replace")
    assert "the graph reads this file" in viewer.text("failure")
    viewer.save("photo.png")
    assert "use Export" in viewer.text("failure")
    assert_near(load("photo.png"), PHOTO, 0)
    viewer.export("out.xyz")
    assert "out.xyz" in viewer.text("failure")
    assert not Path("out.xyz").exists()


def test_closing_asks_about_unsaved_changes(view):
    viewer = view("brightness")
    viewer.set("brightness", "0.2")
    assert viewer.title().startswith("*photo.png")
    viewer.screen.ask_to_close(viewer.window)
    viewer.settle()
    viewer.click("cancel")
    viewer.press("ctrl+q")
    viewer.click("answer/Save")
    viewer.screen.press("Return")
    assert viewer.process.wait() == 0
    assert_near(result_of("photo-filtered.json"), brightness(PHOTO, 0.2))
