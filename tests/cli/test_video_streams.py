"""Live streams, between programs that the tests start on the loopback address."""

import re
import socket
import subprocess
from pathlib import Path

import numpy as np
from cli_support import files_here
from video_support import (
    decoded,
    ending,
    ffmpeg_command,
    free_port,
    lavfi,
    needs_ffmpeg,
    probe,
    run,
    running,
    started,
    wait_for_listener,
    write_y4m,
)

pytestmark = needs_ffmpeg


def luma_of(path):
    return np.frombuffer(decoded(path), np.uint8)[:: 16 * 16 * 3 // 2].tolist()


def make_clip(name, first_level, count=25):
    write_y4m("clip.y4m", range(first_level, first_level + count))
    lavfi(f"sine=d={count / 25}", f"-i clip.y4m -c:v libx264 -qp 0 -c:a aac {name}")


def test_rtmp_goes_through_while_the_sender_stops_and_comes_back():
    make_clip("first.flv", 30)
    make_clip("second.flv", 100)
    port_out = free_port()
    url_out = f"rtmp://127.0.0.1:{port_out}/live/out"
    with running(*ffmpeg_command(f"-listen 1 -i {url_out} -c copy got.flv")) as receiver:
        wait_for_listener(port_out)
        port_in = free_port()
        url_in = f"rtmp://127.0.0.1:{port_in}/live/in"
        options = "--input-option listen=1 --drop no --timeout 3 --reconnect 1 --lossless"
        with started(f"-i {url_in} {options} -f color_invert -o {url_out}") as relay:
            for name in ("first.flv", "second.flv"):
                wait_for_listener(port_in)
                with running(*ffmpeg_command(f"-i {name} -c copy -f flv {url_in}")) as sender:
                    ending(sender)
            errors = ending(relay)
        receiver.wait(60)
    assert "the sender has stopped" in errors
    assert "connected again" in errors
    assert luma_of("got.flv") == [251 - level for level in [*range(30, 55), *range(100, 125)]]
    found = probe("got.flv")
    steps = np.diff(found["times"])
    assert np.allclose(np.delete(steps, 24), 0.04)
    assert steps[24] >= 0.04
    sound = [float(f["pts_time"]) for f in found["frames"] if f["media_type"] == "audio"]
    assert abs(sound[-1] - found["times"][-1]) < 0.1


def test_a_file_is_sent_at_its_pace_to_a_receiver_that_stops_and_comes_back():
    write_y4m("in.y4m", range(20, 170))
    port = free_port()
    url = f"rtmp://127.0.0.1:{port}/live/out"
    listen = f"-listen 1 -analyzeduration 1 -i {url} -c copy"
    with running(*ffmpeg_command(f"{listen} -frames:v 5 first.flv")) as first:
        wait_for_listener(port)
        with started(f"-i in.y4m -f '' --lossless -o {url}") as sender:
            first.wait(60)
            with running(*ffmpeg_command(f"{listen} second.flv")) as second:
                assert "connected again" in ending(sender)
                second.wait(60)
    assert luma_of("first.flv") == list(range(20, 25))
    later = luma_of("second.flv")
    assert later == list(range(later[0], 170))


def test_a_live_source_that_outruns_the_output_drops_old_frames_and_counts_them():
    write_y4m("in.y4m", range(20, 220), width=256, height=256)
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        with started(f"-i {url} --reconnect 0 -f '' -o -", stdout=subprocess.PIPE) as process:
            with server.accept()[0] as connection:
                connection.sendall(Path("in.y4m").read_bytes())
                connection.shutdown(socket.SHUT_WR)
                # Nothing reads the output until most of the input has been taken in.
                levels = [frame[0] for frame in process.stdout.read().split(b"FRAME\n")[1:]]
            errors = ending(process)
    written, dropped = map(
        int, re.search(r"(\d+) frames written, and (\d+) dropped", errors).groups()
    )
    assert (written, written + dropped) == (len(levels), 200)
    assert levels == sorted(set(levels))
    assert levels[-1] == 219


def test_silence_times_out_and_the_recording_is_kept():
    write_y4m("in.y4m", range(20, 80), width=64, height=64)
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        line = f"-i {url} --timeout 1 --reconnect 0 --drop no -f '' -o out.mp4"
        with started(line) as process, server.accept()[0] as connection:
            connection.sendall(Path("in.y4m").read_bytes())
            errors = ending(process, 1)
    assert "timed out after 1 s" in errors
    assert "60 frames (2.40 s), which were kept" in errors
    assert len(probe("out.mp4")["pictures"]) == 60


def test_a_server_that_refuses_or_says_nothing_is_an_error():
    write_y4m("in.y4m", [100])
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        url = f"rtmp://127.0.0.1:{server.getsockname()[1]}/live/a"
        assert "Connection refused" in run(f"-i {url} -f '' -o out.mp4", status=1).stderr
        server.listen()
        assert "timed out" in run(f"-i in.y4m --timeout 0.2 -f '' -o {url}", status=1).stderr
    assert files_here() == ["in.y4m"]
