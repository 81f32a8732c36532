"""Video files: their frames, times and tags, and all else that they hold."""

from pathlib import Path

import numpy as np
import pytest
from cli_support import difference, files_here, flat, load, save
from video_support import (
    assert_same_frames,
    decoded,
    decoded_each,
    ffmpeg,
    lavfi,
    levels_of,
    needs_ffmpeg,
    pipe,
    probe,
    rgb_frames,
    run,
    shared_files,
    size_of,
    write_y4m,
)

pytestmark = needs_ffmpeg
CLIP = "testsrc2=s=64x48:r=25"
COLOR_KEYS = ["pix_fmt", "color_range", "color_space", "color_transfer", "color_primaries"]


def colors_of(found):
    return [found["video"].get(key) for key in COLOR_KEYS]


@pytest.mark.parametrize(
    ("size", "color"), [("1280x720", (214, 101, 41)), ("640x480", (204, 94, 44))]
)
def test_untagged_video_is_judged_by_its_size_and_the_output_is_tagged(size, color):
    Path("in.yuv").write_bytes(bytes([120] * 4 + [90, 180]))
    ffmpeg(f"-s 2x2 -i in.yuv -s {size} -c:v libx264 -preset ultrafast -qp 0 in.mp4")
    run("-i in.mp4 -f scale=64:36 --lossless -o out.mp4", backend="cpu")
    assert difference(rgb_frames("out.mp4", 64, 36), color) <= 1
    assert probe("out.mp4")["video"]["color_space"] in ("bt709", "smpte170m")
    run("-i in.mp4 --matrix bt2020 -f scale=64:36 -o out.png", backend="cpu")
    assert difference(load("out.png"), (208, 94, 40)) <= 1


def test_tags_that_pixweld_has_no_name_for_are_kept():
    tags = "-colorspace bt470bg -color_primaries bt470bg -color_trc gamma28 -color_range pc"
    lavfi(f"{CLIP}:d=0.04", f"{tags} in.mp4")
    run("-i in.mp4 -f null --lossless -o out.mp4")
    assert colors_of(probe("out.mp4")) == colors_of(probe("in.mp4"))
    assert_same_frames("out.mp4", "in.mp4")


@shared_files
def hdr_clip():
    display = "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)"
    lavfi(
        "testsrc2=s=64x64:d=0.08",
        "-pix_fmt yuv420p10 -colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084 "
        f"-c:v libx265 -x265-params 'master-display={display}:max-cll=900,300' hdr.mp4",
    )


@pytest.mark.usefixtures("hdr_clip")
@pytest.mark.parametrize("output", ["out.mp4", "out.mkv --codec h264", "out.webm"])
def test_hdr_passes_through(output):
    assert run(f"-i hdr.mp4 -f null -o {output}").stderr == ""
    found = probe(output.split()[0])
    assert colors_of(found) == ["yuv420p10le", "tv", "bt2020nc", "smpte2084", "bt2020"]
    # FFmpeg 5.1 reads the stream's own copy only from HEVC.
    places = [found["video"], found["pictures"][0]] if "mp4" in output else [found["video"]]
    for place in places:
        data = {key: value for part in place["side_data_list"] for key, value in part.items()}
        ratios = [np.divide(*map(int, data[key].split("/"))) for key in ("red_x", "max_luminance")]
        assert ratios == pytest.approx([0.68, 1000])
        assert (data["max_content"], data["max_average"]) == (900, 300)


@pytest.mark.usefixtures("hdr_clip")
def test_tone_mapped_video_is_tagged_as_sdr():
    assert run("-i hdr.mp4 -f tonemap -o out.mp4").stderr == ""
    found = probe("out.mp4")
    assert colors_of(found) == ["yuv420p", "tv", "bt709", "bt709", "bt709"]
    assert "side_data_list" not in found["video"]


@shared_files
def turned_clips():
    lavfi("color=black:s=64x32:d=0.08,drawbox=w=16:h=16:c=white:t=fill", "a.mp4")
    turned = (f"-c copy -metadata:s:v rotate={n} {n}.mp4" for n in (90, 180, 270))
    ffmpeg(f"-i a.mp4 {' '.join(turned)}")
    np.save("stored.npy", rgb_frames("a.mp4", 64, 32))


@pytest.mark.usefixtures("turned_clips")
@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotation_is_applied_once(degrees):
    run(f"-i {degrees}.mp4 -f '' --lossless -o out.mp4")
    found = probe("out.mp4")
    assert "side_data_list" not in found["video"]
    upright = np.rot90(np.load("stored.npy"), degrees // 90, (1, 2))
    assert difference(rgb_frames("out.mp4", *size_of(found)), upright) <= 1


@shared_files
def late_sound():
    sound = "-itsoffset 0.5 -f lavfi -i sine=r=48000:d=2 -f lavfi -i sine=f=200:r=22050:d=1"
    tracks = "-map 0 -map 1 -map 2 -metadata:s:a:1 language=fra"
    lavfi(f"{CLIP}:d=2", f"{sound} {tracks} -c:a pcm_s16le in.mkv")


@pytest.mark.usefixtures("late_sound")
def test_every_sound_track_is_copied_in_step():
    run("-i in.mkv -f '' -o out.mkv")
    streams = probe("out.mkv")["streams"]
    assert [stream["start_time"] for stream in streams] == ["0.000000", "0.500000", "0.000000"]
    assert streams[2]["tags"]["language"] == "fra"
    samples = ffmpeg("-i out.mkv -map 0:1 -f s16le -")
    assert len(samples) == 2 * 96000
    assert samples == ffmpeg("-i in.mkv -map 0:1 -f s16le -")
    run("-i in.mkv -f '' --no-audio -o out.mkv")
    assert len(probe("out.mkv")["streams"]) == 1


@pytest.mark.usefixtures("late_sound")
@pytest.mark.parametrize(("output", "codec"), [("out.ts", "aac"), ("out.webm", "opus")])
def test_sound_that_the_container_cannot_hold_is_recoded(output, codec):
    run(f"-i in.mkv -f '' --effort 1 -o {output}")
    found = probe(output)
    assert [stream["codec_name"] for stream in found["streams"][1:]] == [codec, codec]
    samples = np.frombuffer(ffmpeg(f"-i {output} -map 0:1 -f f32le -"), np.float32)
    loud = np.flatnonzero(np.abs(samples) > 0.05) / 48000
    began = float(next(f for f in found["frames"] if f.get("stream_index") == 1)["pts_time"])
    assert loud[[0, -1]] + began - found["times"][0] == pytest.approx([0.5, 2.5], abs=0.01)


@shared_files
def annotated_clip():
    Path("in.srt").write_text("1\n00:00:00,400 --> 00:00:01,200\nGrüße\n", encoding="utf-8")
    chapters = "".join(
        f"[CHAPTER]\nTIMEBASE=1/1\nSTART={i}\nEND={i + 1}\ntitle=part {i}\n" for i in range(2)
    )
    Path("tags.txt").write_text(f";FFMETADATA1\ntitle=Holiday\nmood=fine\n{chapters}")
    others = "-f lavfi -i sine=d=2 -i in.srt -i tags.txt -map_metadata 3"
    lavfi(f"{CLIP}:d=2", f"{others} -g 10 -c:a flac -c:s srt in.mkv")


@pytest.mark.usefixtures("annotated_clip")
@pytest.mark.parametrize("output", ["out.mkv", "out.mp4"])
def test_subtitles_chapters_and_metadata_are_carried(output):
    assert run(f"-i in.mkv -f '' -o {output}").stderr == ""
    found = probe(output)
    tags = {key.lower(): value for key, value in found["format"]["tags"].items()}
    assert (tags["title"], tags["mood"]) == ("Holiday", "fine")
    assert [chapter["tags"]["title"] for chapter in found["chapters"]] == ["part 0", "part 1"]
    assert "00:00:00,400 --> 00:00:01,200\nGrüße" in ffmpeg(f"-i {output} -f srt -").decode()


@pytest.mark.usefixtures("annotated_clip")
def test_a_part_is_cut_from_every_track():
    run("-i in.mkv --start 0.6 --duration 0.8 -f '' --lossless -o out.mkv")
    frame = 64 * 48 * 3 // 2
    got, whole = decoded_each("out.mkv", "in.mkv")
    assert got == whole[15 * frame : 35 * frame]
    found = probe("out.mkv")
    assert found["times"] == [round(i * 0.04, 3) for i in range(20)]
    assert [float(chapter["end_time"]) for chapter in found["chapters"]] == [0.4, 0.8]
    sound = [float(f["pts_time"]) for f in found["frames"] if f["media_type"] == "audio"]
    assert 0 <= sound[0] < 0.11
    assert 0.69 < sound[-1] < 0.8
    assert "00:00:00,000 --> 00:00:00,600" in ffmpeg("-i out.mkv -f srt -").decode()


@pytest.mark.usefixtures("annotated_clip")
def test_a_track_with_no_place_is_reported():
    assert "track 2 (subtitle, subrip) is left out" in run("-i in.mkv -f '' -o out.flv").stderr


def test_a_variable_frame_rate_is_kept():
    lavfi(f"{CLIP}:d=1,select='lt(n,3)+eq(n,10)+eq(n,24)'", "-fps_mode vfr in.mkv")
    for output in ("out.mkv", "out.mp4"):
        run(f"-i in.mkv -f '' -o {output}")
        assert probe(output)["times"] == [0, 0.04, 0.08, 0.4, 0.96]


def test_a_cut_between_frames_keeps_their_times():
    lavfi("testsrc2=s=64x48:r=30000/1001:d=1", "in.mp4")
    run("-i in.mp4 --start 0.5 --duration 0.1 -f '' -o out.mp4")
    times = [float(frame["pts_time"]) for frame in probe("out.mp4")["pictures"]]
    assert times == pytest.approx([n * 1001 / 30000 - 0.5 for n in (15, 16, 17)], abs=1e-5)


def test_a_rate_stays_a_fraction():
    Path("in.yuv").write_bytes(bytes(6 * 108_000))
    run("-i in.yuv --size 2x2 --format i420 --rate 30000/1001 --effort 1 -f '' -o out.mp4")
    video = probe("out.mp4")["video"]
    assert (video["avg_frame_rate"], video["duration"]) == ("30000/1001", "3603.600000")


@shared_files
def reordered_clips():
    kinds = [(50, "in.mp4"), (1, "one.mp4"), (50, "in.ts")]
    lavfi(CLIP, " ".join(f"-frames:v {count} -c:v libx264 -bf 3 {name}" for count, name in kinds))


@pytest.mark.usefixtures("reordered_clips")
@pytest.mark.parametrize(("count", "name"), [(50, "in.mp4"), (1, "one.mp4"), (50, "in.ts")])
def test_every_frame_arrives_once_and_in_order(count, name):
    run(f"-i {name} -f '' --lossless -o out.mp4")
    assert_same_frames("out.mp4", name)
    run(f"-i {name} -f '' -o out.mp4")
    found = probe("out.mp4")
    assert found["times"] == [round(i * 0.04, 3) for i in range(count)]
    assert float(found["video"]["duration"]) == count / 25


@pytest.mark.parametrize(("width", "height", "kind"), [(96, 64, "h264"), (64, 48, "ts")])
def test_size_and_format_change_in_mid_stream(width, height, kind):
    second = f"-f lavfi -i testsrc2=s={width}x{height}:r=25:d=0.2"
    parts = f"-map 0 -c:v libx264 a.{kind} -map 1 -c:v libx264 -pix_fmt yuv444p b.{kind}"
    lavfi(f"{CLIP}:d=0.2", f"{second} {parts}")
    Path(f"in.{kind}").write_bytes(b"".join(Path(f"{n}.{kind}").read_bytes() for n in "ab"))
    lenient = "--skip-damage" if kind == "ts" else ""  # Joining breaks the count of its packets.
    graph = "low_pass" if kind == "h264" else "''"
    for name in ("in", "a", "b"):
        run(f"-i {name}.{kind} {lenient} -f {graph} -o {name}%d.png")
    for i in range(10):
        assert np.array_equal(load(f"in{i}.png"), load(f"{'ab'[i // 5]}{i % 5}.png"))
    run(f"-i in.{kind} {lenient} -f '' -o out.mp4")
    found = probe("out.mp4")
    assert found["times"] == [round(i * 0.04, 3) for i in range(10)]
    assert {(f["width"], f["height"], f["pix_fmt"]) for f in found["pictures"]} == {
        (64, 48, "yuv420p")
    }
    wanted = np.frombuffer(decoded(f"b.{kind}", "-s 64x48 -pix_fmt yuv420p"), np.uint8)
    got = np.frombuffer(decoded("out.mp4"), np.uint8)[-len(wanted) :]
    assert np.abs(got.astype(int) - wanted).mean() < 4


@shared_files
def wide_pixels():
    lavfi("color=s=720x576:d=0.04,setsar=64/45", "-preset ultrafast in.mp4")


@pytest.mark.usefixtures("wide_pixels")
@pytest.mark.parametrize(
    ("options", "size", "aspect"),
    [
        ("-f ''", (720, 576), "64:45"),
        ("-f rotate=90:expand=true", (576, 720), "45:64"),
        ("-f scale=1024:576", (1024, 576), "1:1"),
        ("-f '' --square-pixels", (1024, 576), "1:1"),
        ("-f '' --pixel-aspect 16/15", (720, 576), "16:15"),
    ],
)
def test_the_shape_of_pixels(options, size, aspect):
    run(f"-i in.mp4 {options} --effort 1 -o out.mp4", backend="cpu")
    found = probe("out.mp4")
    assert (size_of(found), found["video"]["sample_aspect_ratio"]) == (size, aspect)


def test_interlaced_frames_are_deinterlaced_unless_that_is_off():
    fields = "geq='if(mod(Y,2),50+50*N,200-50*N)':128:128"
    lavfi(f"nullsrc=s=32x32:d=0.08,format=yuv420p,{fields}", "-vf setfield=tff -c:v ffv1 in.mkv")
    run("-i in.mkv -f '' --lossless -o out.mkv")
    assert probe("out.mkv")["video"]["field_order"] == "progressive"
    luma = np.frombuffer(decoded("out.mkv"), np.uint8).reshape(2, 48, 32)[0, :32]
    assert difference(luma, 200) <= 1
    run("-i in.mkv --deinterlace off -f '' --lossless -o out.mkv")
    assert [frame["top_field_first"] for frame in probe("out.mkv")["pictures"]] == [1, 1]
    assert_same_frames("out.mkv", "in.mkv")


@pytest.mark.parametrize("name", ["yuv411p", "bgr0", "gray10le"])
def test_a_format_that_the_engine_lacks_is_converted(name):
    color = (90, 90, 90) if "gray" in name else (200, 100, 50)
    save("in.png", flat(color, 16, 16))
    ffmpeg(f"-i in.png -sws_flags accurate_rnd -pix_fmt {name} -c:v ffv1 in.mkv")
    run("-i in.mkv -f '' --depth 8 -o out.png")
    assert difference(load("out.png"), rgb_frames("in.mkv", 16, 16)[0]) <= 1


@pytest.mark.parametrize(
    ("output", "codec", "pixels"),
    [
        ("out.mp4", "h264", "yuv420p"),
        ("out.avi --codec mjpeg", "mjpeg", "yuvj420p"),
        ("out.mov --output-format yuva444p10", "prores", "yuva444p12le"),
        ("out.mpg", "mpeg1video", "yuv420p"),
        ("out.mkv --lossless", "ffv1", "bgra"),
    ],
)
def test_stills_become_video_of_the_same_colour(output, codec, pixels):
    save("in.png", flat((200, 100, 50), 32, 32))
    run(f"-i in.png --duration 0.2 -f '' -o {output}")
    name = output.split()[0]
    found = probe(name)
    assert (found["video"]["codec_name"], found["video"]["pix_fmt"]) == (codec, pixels)
    frames = rgb_frames(name, 32, 32)
    assert len(frames) == 5
    assert difference(frames, (200, 100, 50)) <= 2


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("", ["crf=18.0", "subme=7"]),
        ("--quality 1 --effort 1", ["crf=51.0", "subme=0"]),
        ("--bitrate 200 --output-option g=7", ["bitrate=200", "keyint=7"]),
    ],
)
def test_the_encoder_gets_its_settings(options, settings):
    write_y4m("in.y4m", [100])
    run(f"-i in.y4m -f '' {options} -o out.h264")
    written_by_x264 = Path("out.h264").read_bytes().decode("latin-1").split()
    assert set(settings) <= set(written_by_x264)


def test_containers_go_through_pipes():
    data = lavfi(f"{CLIP}:d=0.2", "-f matroska -")
    Path("in.mkv").write_bytes(data)
    Path("out.mp4").write_bytes(pipe("-i - -f '' --lossless --output-container mp4 -o -", data))
    assert_same_frames("out.mp4", "in.mkv")


@pytest.mark.parametrize("name", ["größe 写真 🎞.mp4", "a:b.mp4", "100%.mkv", "pipe:1.nut"])
def test_a_path_is_only_a_path(name):
    write_y4m("in.y4m", [100, 110])
    run("-i in.y4m -f '' --lossless -o", name, env={"LC_ALL": "C"})
    run("-f '' -o out.y4m -i", name, env={"LC_ALL": "C"})
    assert files_here() == sorted(["in.y4m", name, "out.y4m"])
    assert levels_of("out.y4m") == [100, 110]
