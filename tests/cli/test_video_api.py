import subprocess
from pathlib import Path

import pytest
from cli_support import files_here
from video_support import compile_program, decoded, needs_ffmpeg


@pytest.mark.parametrize("name", ["clip.y4m", pytest.param("clip.mkv", marks=needs_ffmpeg)])
def test_sources_and_sinks_from_c(name):
    compile_program(Path(__file__).with_name("video_api.c"), "check")
    subprocess.run(["./check", name], check=True)
    assert files_here() == ["check", name]
    assert list(decoded(name)[:12]) == [100 + 8 * y + x for y in range(3) for x in range(4)]
