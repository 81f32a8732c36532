"""What cameras, editors and other programs leave in their files."""

from pathlib import Path

import numpy as np
import pytest
from cli_support import difference, flat, load, save
from PIL import Image
from video_support import ffmpeg, lavfi, levels_of, needs_ffmpeg, probe, run, write_y4m

pytestmark = needs_ffmpeg
CLIP = "testsrc2=s=16x16:r=25"


def test_what_an_edit_list_hides_stays_hidden():
    lavfi(f"{CLIP}:d=1", "-f lavfi -i sine=r=48000:d=1 -bf 3 whole.mp4")
    ffmpeg("-ss 0.6 -i whole.mp4 -c copy in.mp4")
    run("-i in.mp4 -f '[0]null[a];[0]null[b]' -o out.mp4 -o out.mkv")
    for name, latest_start in [("out.mp4", 0), ("out.mkv", 0.08)]:
        found = probe(name)
        sound = [f for f in found["frames"] if f["media_type"] == "audio"]
        end = float(sound[-1]["pts_time"]) + sound[-1]["nb_samples"] / 48000
        assert len(found["times"]) == 10
        assert found["times"][0] <= latest_start
        assert end - found["times"][0] == pytest.approx(0.4, abs=0.005)


def test_alpha_is_read_from_webm():
    lavfi("nullsrc=s=16x16:d=0.04,format=yuva420p,geq=120:90:180:100", "-lossless 1 in.webm")
    run("-i in.webm -f '' -o out.png")
    assert difference(load("out.png"), flat((204, 94, 44, 100), 16, 16)) <= 1


def test_an_animated_png_is_read_whole_or_warned_of():
    white = Image.fromarray(flat((255, 255, 255)))
    save("in.png", flat((0, 0, 0)), save_all=True, append_images=[white], duration=40)
    assert "--input-container apng" in run("-i in.png -f '' -o out.y4m").stderr
    assert run("-i in.png --input-container apng -f '' -o out.y4m").stderr == ""
    assert levels_of("out.y4m") == [16, 235]


def test_a_codec_is_not_given_grey_for_want_of_colour():
    write_y4m("in.y4m", [100])
    assert (
        "no colour format"
        in run("-i in.y4m -f '' --output-container gif -o a.gif", status=1).stderr
    )


def test_a_cut_is_noticed_where_the_header_states_a_length():
    lavfi(f"{CLIP}:d=3", "in.flv -c:v mpeg4 in.avi")
    for name, last_packet in [("in.flv", b"\x09\0\0"), ("in.avi", b"00dc")]:
        assert run(f"-i {name} -f '' -o out.y4m").stderr == ""
        data = Path(name).read_bytes()
        end = (
            len(data) // 2 if name == "in.flv" else (data.index(b"movi") + data.index(b"idx1")) // 2
        )
        Path(name).write_bytes(data[: data.index(last_packet, end)])
        errors = run(f"-i {name} -f '' -o out.y4m", status=1).stderr
        assert "before the 3.00 s that its header states" in errors


def test_a_varying_rate_is_kept_in_avi_and_warned_of_in_y4m():
    lavfi(f"{CLIP}:d=1,select='lt(n,3)+eq(n,10)+eq(n,24)'", "-fps_mode vfr in.mkv")
    errors = run("-i in.mkv -f '[0]null[a];[0]null[b]' -o out.avi -o out.y4m").stderr
    assert "out.y4m: the frame rate varies" in errors
    times = [float(frame["best_effort_timestamp_time"]) for frame in probe("out.avi")["pictures"]]
    assert times == [0, 0.04, 0.08, 0.4, 0.96]


def test_the_time_code_follows_a_cut():
    lavfi("color=s=16x16:r=30000/1001:d=0.5", "-timecode '00:00:59;28' in.mov")
    run("-i in.mov --start 0.1 -f '' -o out.mov")
    assert probe("out.mov")["video"]["tags"]["timecode"] == "00:01:00;03"


def test_closed_captions_outlive_frames_that_are_left_out():
    def message(letter):
        """H.264's SEI message for ATSC A/53, with one pair of characters."""
        payload = b"\xb5\0\x31GA94\x03\x41\xff\xfc" + bytes([letter, letter]) + b"\xff"
        return b"\0\0\1\x06\x04" + bytes([len(payload)]) + payload + b"\x80"

    picture = lavfi(CLIP, "-frames:v 1 -f h264 -")
    slice_start = picture.index(b"\0\0\1\x65")
    frames = [picture[:slice_start] + message(each) + picture[slice_start:] for each in b"abcde"]
    Path("in.h264").write_bytes(b"".join(frames))
    run("-i in.h264 --output-rate 25/2 --lossless -f '' -o out.h264")
    messages = Path("out.h264").read_bytes().split(b"GA94\x03")[1:]
    letters = [part[3 : 2 + 3 * (part[0] & 31) : 3] for part in messages]
    assert letters == [b"a", b"bc", b"de"]


def test_full_range_mjpeg_and_gif_keep_their_colour():
    save("in.png", flat((200, 100, 50), 16, 16))
    Image.open("in.png").convert("P", palette=Image.ADAPTIVE).save("in.gif")
    Image.open("in.png").save("in.mjpeg", "JPEG", quality=100)
    for name in ("in.gif", "in.mjpeg --input-container mjpeg"):
        run(f"-i {name} -f scale=8:8 -o out.mp4")
        shown = ffmpeg(
            "-i out.mp4 -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24 -"
        )
        assert difference(np.frombuffer(shown, np.uint8).reshape(-1, 3), (200, 100, 50)) <= 3
