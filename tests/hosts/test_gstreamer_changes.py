"""The element while things change, and its failures."""

import re
import threading
from pathlib import Path

import pytest
from gst_support import Gst, Player, bytes_of, complaints_of, field, flat, video_caps
from hosts_support import write_inverting_hald


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("pixweld graph=sepiaa", "no filter is named 'sepiaa'; did you mean 'sepia'?"),
        ("pixweld graph=screen_blend", "the graph needs 2 inputs"),
        ("pixweld graph-file=absent.txt", "absent.txt: cannot read"),
        ("pixweld backend=vulcan", "vulcan"),
        ("video/x-raw,format=I420,colorimetry=smpte240m ! pixweld", "must have the matrix of"),
        ("video/x-raw,format=I420,colorimetry=bt2100-pq ! pixweld graph=to_linear", "PQ"),
    ],
)
def test_a_bad_start_is_an_error_that_names_the_cause(line, words, capfd):
    assert words in complaints_of(f"videotestsrc num-buffers=1 ! {line} ! fakesink")
    assert "CRITICAL" not in capfd.readouterr().err


def test_the_next_frame_has_the_new_graph_and_a_bad_one_changes_nothing():
    with Player("brightness=0.2") as player:
        assert player.level(100) == 151
        player.filter.props.graph = "color_invert"
        assert player.level(100) == 155
        for graph, words in [("color_invrt", "did you mean"), ("null[a];null[b]", "the graph")]:
            player.filter.props.graph = graph
            assert words in player.warning()
            assert player.filter.props.graph == "color_invert"
            assert player.level(100) == 155


def test_new_values_compile_nothing_and_keep_earlier_frames():
    with Player("brightness=0,low_pass", backend="cpu") as player:
        assert player.level(80) == 40
        kernels = player.filter.props.kernels_made
        assert kernels > 0
        player.filter.props.graph = "brightness=0.2,low_pass"
        assert player.level(49) == 70
        assert player.filter.emit("set", "low_pass", "filter_strength", "0.9")
        assert player.level(149) == 83
        assert player.filter.props.kernels_made == kernels
        assert "filter_strength=0.9" in player.filter.props.graph


def test_a_bad_value_is_refused_and_a_value_can_be_set_before_the_start():
    player = Player("brightness")
    assert player.filter.emit("set", "brightness", "brightness", "0.2")
    with player:
        assert player.level(100) == 151
        assert not player.filter.emit("set", "brightness", "brightnes", "0")
        assert "did you mean 'brightness'" in player.warning()
        assert player.level(100) == 151


def test_frames_flow_while_a_new_graph_compiles(monkeypatch, tmp_path):
    monkeypatch.setenv("PIXWELD_CACHE_DIR", str(tmp_path))
    with Player("brightness=0.2", backend="cpu") as player:
        player.level(100)
        before = player.filter.props.kernels_made
        graph = "blur=3,blur=9,gaussian_blur,color_invert"
        change = threading.Thread(target=player.filter.set_property, args=["graph", graph])
        change.start()
        seen = []
        while change.is_alive():
            seen.append((player.filter.props.kernels_made, player.level(100)))
        made = player.filter.props.kernels_made
        assert player.level(100) == 155
        assert player.filter.props.kernels_made == made
    assert any(before < kernels < made and level == 151 for kernels, level in seen)
    levels = [level for _, level in seen]
    assert levels == sorted(levels)
    assert set(levels) <= {151, 155}


def test_no_frame_is_lost_while_another_thread_changes_sizes_and_graphs():
    graphs = {"brightness=0.2": (4, 151), "scale=6:2": (6, 100), "scale=3:3,color_invert": (3, 155)}
    with Player("brightness=0.2") as player:

        def change():
            for graph in list(graphs) * 30:
                player.filter.props.graph = graph

        changer = threading.Thread(target=change)
        changer.start()
        while changer.is_alive():
            sample = player.step(flat(100))
            assert sample.get_buffer().pts == (player.count - 1) * Gst.SECOND // 25
            assert (field(sample, "width"), bytes_of(sample)[0]) in graphs.values()
        assert player.message(Gst.MessageType.WARNING) is None


def test_a_new_size_is_negotiated_by_a_graph_a_value_or_a_keyframe():
    with Player("") as player:
        assert field(player.step(flat(9)), "width") == 4
        player.filter.props.graph = "crop=w=2"
        assert bytes_of(player.step(flat(9))) == flat(9, (2, 4))
        assert player.filter.emit("set", "crop", "w", "3@0s hold 1@0.12s")
        assert [field(player.step(flat(9)), "width") for _ in range(2)] == [3, 1]


def test_a_size_that_the_next_element_refuses_keeps_the_old_graph():
    with Player("color_invert", then="video/x-raw,width=4") as player:
        player.level(0)
        player.filter.props.graph = "scale=8:8"
        assert "does not take the graph's output" in player.warning()
        assert player.level(100) == 155


@pytest.mark.parametrize("graph", ["crop=w=6:h=2", "crop=w=4@0s hold 6@0.04s:h=2"])
def test_a_stream_that_the_next_element_refuses_ends_with_the_cause(graph):
    complaints = complaints_of(
        f'videotestsrc num-buffers=3 ! pixweld backend=reference graph="{graph}" ! '
        "video/x-raw,width=4 ! fakesink"
    )
    assert re.search(r"does not take the graph's output: .*width=\(int\)6", complaints)


def test_a_stopped_element_starts_afresh_with_its_values_and_a_new_back_end():
    player = Player("brightness,low_pass")
    with player:
        assert player.filter.emit("set", "brightness", "brightness", "0.2")
        assert player.level(29) == 40
        player.filter.props.backend = "cpu"
    with player:
        assert player.level(29) == 40
    player.filter.props.backend = "vulcan"
    assert player.pipeline.set_state(Gst.State.PAUSED) == Gst.StateChangeReturn.FAILURE
    player.pipeline.set_state(Gst.State.NULL)


def test_the_input_changes_its_size_and_format():
    with Player("color_invert") as player:
        assert bytes_of(player.step(flat(100))) == flat(155)
        player.set_caps(video_caps("RGBA", (7, 3)))
        assert bytes_of(player.step(flat(100, (7, 3)))) == flat(155, (7, 3))
        player.set_caps(video_caps("GRAY8", (8, 2)))
        assert bytes_of(player.step([100] * 16)) == bytes([155] * 16)


def test_a_seek_restarts_temporal_filters_and_keyframes_follow_the_stream():
    pipeline = Gst.parse_launch(
        f"videotestsrc pattern=solid-color foreground-color=0xFF505050 ! {video_caps()} ! "
        'pixweld backend=reference graph="brightness=0@0s hold 0.2@10s,low_pass" ! '
        "appsink name=sink sync=false max-buffers=1"
    )
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    try:
        levels = [bytes_of(sink.emit("pull-sample"))[0] for _ in range(2)]
        assert pipeline.seek_simple(Gst.Format.TIME, Gst.SeekFlags.FLUSH, 10 * Gst.SECOND)
        levels += [bytes_of(sink.emit("pull-sample"))[0] for _ in range(2)]
    finally:
        pipeline.set_state(Gst.State.NULL)
    assert levels == pytest.approx([40, 60, 65.5, 98.25], abs=0.6)


def test_a_disabled_branch_drops_its_frames():
    with Player("brightness=0.2:enable_branch=false@0s hold true@0.08s") as player:
        player.push(flat(1))
        player.push(flat(2))
        assert player.level(100) == 151


def test_results_are_posted():
    with Player("average_color@mean") as player:
        player.level(0)
        player.level(51)
        found = [player.message(Gst.MessageType.ELEMENT).get_structure() for _ in range(2)][1]
        assert (found.get_name(), found.get_value("node")) == ("pixweld", "mean")
        assert found.get_value("stream-time") == Gst.SECOND // 25
        numbers = re.findall(r"[\d.]+", found.to_string().split("numbers=")[1])
        assert list(map(float, numbers)) == pytest.approx([0.2, 0.2, 0.2, 1], abs=1e-4)


def test_a_graph_file_as_windows_saves_it_finds_the_table_beside_it():
    Path("größe 1").mkdir()
    write_inverting_hald("größe 1/hald.png")
    Path("größe 1/look.txt").write_bytes(b"\xef\xbb\xbf# A look\r\nlut=file=hald.png\r\n")
    with Player("") as player:
        assert player.level(100) == 100
        player.filter.props.graph_file = "größe 1/look.txt"
        assert player.level(100) == 155
        assert player.filter.emit("set", "lut", "enable", "false")
        assert player.level(100) == 100
