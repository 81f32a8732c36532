"""Changing nodes and links, and how they are drawn."""

import itertools
import json
import re

from pictures import PHOTO, assert_near, brightness, contrast, load, pixweld, save

BRANCHES = "[0]color_invert[top];[0][top]multiply_blend"


def test_add_reorder_remove_and_undo(view):
    viewer = view("brightness=0.2,contrast=0.5")
    first = contrast(brightness(PHOTO, 0.2), 0.5)
    swapped = brightness(contrast(PHOTO, 0.5), 0.2)

    viewer.drag(viewer.place("node/contrast", 0.5, 0.2), viewer.place("input/0", 1))
    assert viewer.names("node") == ["contrast", "brightness"]
    assert_near(viewer.picture(), swapped)
    viewer.click("later")
    assert_near(viewer.picture(), first)
    viewer.click("earlier")

    viewer.add("color invert")
    assert viewer.names("node") == ["contrast", "color_invert", "brightness"]
    assert_near(viewer.picture(), brightness(255 - contrast(PHOTO, 0.5), 0.2))
    viewer.press("Delete")
    viewer.click("remove")
    assert viewer.names("node") == ["brightness"]
    assert_near(viewer.picture(), brightness(PHOTO, 0.2))

    viewer.click("undo")
    assert_near(viewer.picture(), swapped)
    viewer.press(*["ctrl+z"] * 9)
    assert_near(viewer.picture(), first)
    viewer.press("ctrl+shift+z")
    assert_near(viewer.picture(), swapped)


def test_any_nodes_output_is_shown_and_a_branch_is_switched_off(view):
    viewer = view(BRANCHES)
    blended = PHOTO * (255 - PHOTO) / 255
    assert_near(viewer.picture(), blended)
    viewer.click("show/color_invert")
    assert_near(viewer.picture(), 255 - PHOTO)
    viewer.export("out.png")
    assert_near(load("out.png"), blended)
    viewer.click("input/0")
    assert_near(viewer.picture(), PHOTO)
    viewer.press("Escape")

    viewer.click(viewer.place("node/color_invert", 0.5, 0.2))
    viewer.click("enable")
    assert_near(viewer.picture(), PHOTO * PHOTO / 255)
    viewer.press("b")
    viewer.click("branch")
    assert viewer.text("node/color_invert") == "branch off"
    assert_near(viewer.picture(), PHOTO)
    viewer.press("v")
    assert viewer.text("empty") == "This branch is switched off"
    viewer.click("branch")
    assert_near(viewer.picture(), 255 - PHOTO)


def test_links_are_changed_and_a_loop_is_refused(view):
    other = PHOTO[::-1, ::-1, ::-1]
    save("other.png", other)
    viewer = view(BRANCHES)
    viewer.click("add_input")
    viewer.enter("other.png")
    viewer.drag("outlet//1", "node/color_invert")
    assert_near(viewer.picture(), PHOTO * (255 - other) / 255)

    viewer.click("source/0")
    viewer.click("choice/Input 1")
    assert_near(viewer.picture(), other * (255 - other) / 255)

    viewer.drag("outlet/multiply_blend/0", "node/color_invert")
    assert "loop" in viewer.text("failure")
    viewer.click("dismiss")
    assert_near(viewer.picture(), other * (255 - other) / 255)


def test_each_of_several_outputs_is_shown_and_exported(view):
    viewer = view("[0]color_invert[out:0];[0]brightness=0.2[out:1]")
    assert_near(viewer.picture(), 255 - PHOTO)
    viewer.click("output/1")
    assert_near(viewer.picture(), brightness(PHOTO, 0.2))
    viewer.export("second.png")
    assert_near(load("second.png"), brightness(PHOTO, 0.2))


def test_branches_are_drawn_apart_with_their_passes(view):
    graph = "[0]gaussian_blur[soft];[0]sepia[old];[old][soft]screen_blend"
    viewer = view(graph)
    blur, sepia, blend = (
        viewer.box("node/" + n) for n in ("gaussian_blur", "sepia", "screen_blend")
    )
    assert sepia[3] < blur[1], "the first input's branch is on top"
    assert max(blur[2], sepia[2]) < blend[0]

    explained = pixweld("explain", "-f", graph, "-i", "photo.png", "--backend", "cpu", "--json")
    passes = [each["nodes"] for each in json.loads(explained.stdout)["passes"]]
    assert len(viewer.names("pass")) == len(passes) > 1
    times = []
    for number, nodes in enumerate(passes, 1):
        time, names = re.fullmatch(
            r"Pass \d+, (.*) ms: (.*)", viewer.text(f"pass/{number}")
        ).groups()
        assert names.split(" + ") == nodes
        times.append(float(time))
    assert sum(times) > 0
    for node in set(itertools.chain(*passes)):
        numbers = [str(number) for number, nodes in enumerate(passes, 1) if node in nodes]
        assert viewer.text("passes_of/" + node).split() == numbers
