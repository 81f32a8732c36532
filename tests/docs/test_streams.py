"""The examples with an address. Each is replaced by one on loopback that the test serves."""

import re

import pytest
from manual import example
from video_support import (
    ending,
    ffmpeg_command,
    free_port,
    needs_ffmpeg,
    probe,
    running,
    started,
    wait_for_listener,
    write_y4m,
)

pytestmark = needs_ffmpeg
FRAMES = 5


@pytest.fixture(autouse=True)
def clip(empty_folder):
    write_y4m("clip.y4m", [100] * FRAMES)


def start_on_loopback(command, *ports):
    """It does not wait for a sender that has closed to come back."""
    assert command.count("://") == len(ports)
    left = iter(ports)
    line = re.sub(r"rtmp://[^/]+", lambda _: f"rtmp://127.0.0.1:{next(left)}", command)
    assert next(left, None) is None
    return started(line.removeprefix("pixweld run") + " --reconnect 0 --drop no")


def sender(to, reading=""):
    encoding = "-c:v libx264 -tune zerolatency -f flv"
    return running(*ffmpeg_command(f"{reading} -i clip.y4m {encoding} {to}"))


def test_a_stream_is_graded_from_one_server_to_another():
    port_in = free_port()
    with sender(f"-listen 1 rtmp://127.0.0.1:{port_in}/live/raw", "-re -stream_loop -1"):
        wait_for_listener(port_in)
        port_out = free_port()
        listen = f"-listen 1 -i rtmp://127.0.0.1:{port_out}/live/graded -c copy got.flv"
        with running(*ffmpeg_command(listen)) as receiver:
            wait_for_listener(port_out)
            command = example("docs/video.md", "/live/graded") + f" --duration {FRAMES / 25}"
            with start_on_loopback(command, port_in, port_out) as relay:
                ending(relay)
            receiver.wait(60)
    assert len(probe("got.flv")["pictures"]) == FRAMES


def test_a_sender_is_recorded():
    port = free_port()
    with start_on_loopback(example("docs/video.md", "listen=1"), port) as recorder:
        wait_for_listener(port)
        with sender(f"rtmp://127.0.0.1:{port}/live/in") as sending:
            ending(sending)
        ending(recorder)
    assert len(probe("recording.mkv")["pictures"]) == FRAMES
