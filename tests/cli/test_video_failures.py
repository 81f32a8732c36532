"""Long runs on video, and runs that end early."""

import fcntl
import os
import pty
import re
import resource
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest
from cli_support import files_here
from video_support import (
    ending,
    lavfi,
    needs_ffmpeg,
    probe,
    run,
    started,
    wait_until,
    write_y4m,
)

pytestmark = needs_ffmpeg
NOISY = "testsrc2=s=64x48:r=25:d=2,noise=alls=30:allf=t"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-f scale=5:3", ["libx264 refuses 5x3", "not divisible by 2", "even sides"]),
        ("-f '' --codec h246", ["no video encoder 'h246'"]),
        ("-f '' --codec huffyuv", ["mp4 cannot hold huffyuv"]),
        ("-f '' --output-format yuv420p12", ["cannot encode yuv420p12", "yuv420p10"]),
        ("-f '' --codec mpeg4 --lossless", ["cannot be lossless"]),
        ("-f '' --output-option presset=slow", ["no option 'presset'"]),
        ("-f '' --output-container hls", ["not one file"]),
    ],
)
def test_what_cannot_be_encoded_is_refused(options, words):
    write_y4m("in.y4m", [100])
    errors = run(f"-i in.y4m {options} -o out.mp4", status=1).stderr
    assert all(word in errors for word in ["out.mp4: ", *words]), errors
    assert files_here() == ["in.y4m"]


@pytest.mark.parametrize("output", ["in.y4m", "./in.y4m", "soft.y4m", "hard.y4m"])
def test_an_output_cannot_be_the_input(output):
    write_y4m("in.y4m", [100])
    Path("soft.y4m").symlink_to("in.y4m")
    os.link("in.y4m", "hard.y4m")
    before = Path("in.y4m").read_bytes()
    assert "is an input" in run(f"-i in.y4m -f color_invert -o {output}", status=2).stderr
    assert Path(output).read_bytes() == before


@pytest.mark.parametrize("scheme", ["file", "crypto+file", "tee", "md5", "cache", "concat"])
def test_a_url_cannot_name_a_local_file(scheme):
    write_y4m("in.y4m", [100])
    before = Path("in.y4m").read_bytes()
    url = f"{scheme}://{Path.cwd()}/in.y4m"
    for line in (f"-i in.y4m -o {url}", f"-i {url} -o in.y4m"):
        assert "give the path" in run(f"{line} -f color_invert", status=1).stderr
    assert Path("in.y4m").read_bytes() == before


def test_sound_before_the_first_frame_is_bounded():
    # Each second of the sound has 12 MB, and the video starts after seven.
    picture = "-itsoffset 7 -f lavfi -i color=s=16x16:d=0.04 -fps_mode passthrough"
    lavfi("anullsrc=r=192000:cl=7.1:d=7", f"{picture} -c:v ffv1 -c:a pcm_f64le in.nut")
    errors = run("-i in.nut -f '' --lossless -o out.nut").stderr
    assert errors.count("the oldest is left out") == 1
    assert 60 << 20 < os.path.getsize("out.nut") < 65 << 20 < os.path.getsize("in.nut")
    for name in files_here():
        os.remove(name)


@pytest.mark.parametrize("name", ["-movflags faststart in.mp4", "in.mkv"])
def test_a_truncated_input_says_how_far_it_got(name):
    lavfi(NOISY, f"-qp 10 {name}")
    whole = Path(name.split()[-1])
    whole.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    Path("out.mp4").write_text("old")
    errors = run(f"-i {whole} -f '' -o out.mp4", status=1).stderr
    assert f"{whole}: it is damaged after" in errors
    assert 10 < int(re.search(r"stopped after (\d+) frames", errors)[1]) < 30
    assert files_here() == [str(whole), "out.mp4"]
    assert Path("out.mp4").read_text() == "old"
    assert "warning" in run(f"-i {whole} --skip-damage -f '' -o out.mp4").stderr
    assert 20 <= len(probe("out.mp4")["pictures"]) < 30


def test_damage_that_the_decoder_hides_is_an_error():
    lavfi(NOISY, "-threads 1 -qp 10 in.mp4")
    data = bytearray(Path("in.mp4").read_bytes())
    start = int(probe("in.mp4")["pictures"][25]["pkt_pos"]) + 50
    data[start : start + 1000] = b"\xff" * 1000
    Path("in.mp4").write_bytes(data)
    for threads in (1, 4):
        errors = run(f"-i in.mp4 --threads {threads} -f '' -o out.y4m", status=1).stderr
        assert "a frame cannot be decoded in full" in errors


def test_a_file_with_no_video_is_named():
    lavfi("sine=d=0.1", "sound.mkv")
    Path("text.mp4").write_text("This is no video at all.")
    for name, words in [
        ("sound.mkv", "no video"),
        ("text.mp4", "cannot read"),
        ("no.mp4", "No such"),
    ]:
        errors = run(f"-i {name} -f '' -o out.mp4", status=1).stderr
        assert f"{name}: " in errors
        assert words in errors


@pytest.mark.parametrize("output", ["out.y4m", "out.nut"])
def test_a_full_disk_says_how_far_it_got(output):
    lavfi(f"{NOISY},loop=3:50", "-f lavfi -i sine=d=8 -c:v rawvideo -c:a pcm_s16le in.nut")
    Path(output).write_text("old")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    line = f"-i in.nut -f '' --lossless -o {output}"
    errors = run(line, status=1, preexec_fn=limit_files).stderr
    assert f"{output}: cannot write: File too large" in errors
    assert 10 < int(re.search(r"stopped after (\d+) frames", errors)[1]) < 200
    assert files_here() == ["in.nut", output]
    assert Path(output).read_text() == "old"


def test_ctrl_c_finishes_a_playable_file():
    write_y4m("in.y4m", [100] * 7)
    line = "-i - -f '' -o out.mp4 --results -"
    with started(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(Path("in.y4m").read_bytes() + b"FRAME\nhalf")
        process.stdin.flush()
        assert all(process.stdout.readline() for _ in range(7))
        process.send_signal(signal.SIGINT)
        assert "stopped after 7 frames (0.28 s), which were kept" in ending(process, -signal.SIGINT)
    assert len(probe("out.mp4")["pictures"]) == 7
    assert files_here() == ["in.y4m", "out.mp4"]


def test_a_kill_in_the_middle_of_the_output_spares_the_old_file():
    write_y4m("in.y4m", [100] * 40, width=128, height=128)
    Path("out.y4m").write_text("old")
    with started("-i - -f '' -o out.y4m", stdin=subprocess.PIPE) as process:
        process.stdin.write(Path("in.y4m").read_bytes())
        process.stdin.flush()
        wait_until(lambda: any(file.stat().st_size for file in Path().glob(".pixweld-*.tmp")))
        process.kill()
    assert Path("out.y4m").read_text() == "old"
    run("-i in.y4m -f '' -o out.y4m")
    assert len(probe("out.y4m")["pictures"]) == 40


def test_a_reader_that_goes_away_is_an_error():
    write_y4m("in.y4m", [100] * 200, width=128, height=128)
    with started("-i in.y4m -f '' -o -", stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert "Broken pipe" in ending(process, 1)


def test_one_signal_ends_a_run_whose_reader_has_stalled():
    write_y4m("in.y4m", [100] * 200, width=128, height=128)
    with started("-i in.y4m -f '' -o -", stdout=subprocess.PIPE) as process:

        def is_full():
            waiting = fcntl.ioctl(process.stdout, termios.FIONREAD, bytes(4))
            room = fcntl.fcntl(process.stdout, fcntl.F_GETPIPE_SZ)
            return int.from_bytes(waiting, sys.byteorder) > 0.8 * room

        wait_until(is_full)
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM


def test_a_slow_reader_gets_whole_frames_after_a_signal():
    write_y4m("in.y4m", [100] * 200, width=256, height=256)
    frame_bytes = len(b"FRAME\n") + 256 * 256 * 3 // 2
    with started("-i in.y4m -f '' -o -", stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.read(frame_bytes)
        time.sleep(1)  # The queues fill.
        process.terminate()
        for _ in range(4):  # For longer than it waits for a reader that has stalled.
            time.sleep(1.6)
            assert len(process.stdout.read(frame_bytes)) == frame_bytes
        assert len(process.stdout.read()) % frame_bytes == 0
        assert process.wait(60) == -signal.SIGTERM


def test_a_terminal_shows_the_speed_and_the_time_left():
    write_y4m("in.y4m", [100] * 5)
    screen, terminal = pty.openpty()
    with started("-i in.y4m -f '' -o out.y4m", stderr=terminal) as process:
        assert process.wait(60) == 0
    assert re.search(rb"\[#+-+\] 1 frame, 0\.0 s, \d+ fps, \d+ s left", os.read(screen, 4096))
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize(("container", "output"), [("yuv4mpegpipe", "out.y4m"), ("nut", "out.ts")])
def test_memory_is_flat_over_ten_thousand_frames(container, output):
    sound = "-f lavfi -i anullsrc=r=8000:cl=mono:d=404 -c:v mpeg4 -c:a pcm_u8"
    sound = sound if container == "nut" else ""
    data = lavfi("color=s=16x16:r=25:d=404", f"{sound} -f {container} -")
    kilobytes, count = [], 0
    with (
        open("lines", "wb") as lines,
        open("lines", "rb") as written,
        started(
            f"-i - -f contrast=1.2 {'--effort 1' if sound else ''} -o {output} --results -",
            stdin=subprocess.PIPE,
            stdout=lines,
        ) as process,
    ):
        for part, frames in [(data[: len(data) // 5], 1900), (data[len(data) // 5 :], 10_000)]:
            process.stdin.write(part)
            process.stdin.flush()
            while count < frames:
                wait_until(lambda: written.tell() < os.path.getsize("lines"))
                count += written.read().count(b"\n")
                time.sleep(0.02)
            status = Path(f"/proc/{process.pid}/status").read_text()
            kilobytes.append(int(re.search(r"RssAnon:\s*(\d+)", status)[1]))
        process.stdin.close()
        ending(process)
    assert Path("lines").read_bytes().count(b"\n") == 10_100
    # One of FFmpeg's packets, kept for each frame, would be over a megabyte.
    assert kilobytes[1] - kilobytes[0] < 700
