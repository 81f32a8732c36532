"""No binary of the build folder loads libraries from the current folder."""

import re
import subprocess

from cli_support import BINARY


def test_each_run_path_is_absolute_or_beside_its_binary():
    build = BINARY.parents[1]
    checked = set()
    # Plug-ins are left out: one may remain from a build with other options.
    libraries = [build / f"lib/libpixweld{part}.so" for part in ("", "_media", "_ffmpeg")]
    for file in [*build.glob("bin/*"), *libraries]:
        dynamic = subprocess.run(["readelf", "-d", file], capture_output=True, text=True).stdout
        for path in re.findall(r"R(?:UN)?PATH\).*\[(.*)\]", dynamic):
            assert all(each.startswith(("/", "$ORIGIN")) for each in path.split(":")), (file, path)
            checked.add(file.name)
    assert checked >= {"pixweld", "libpixweld_media.so"}


def test_a_library_in_the_current_folder_is_not_loaded(tmp_path):
    (tmp_path / "libstdc++.so.6").write_text("A file of the user's that happens to have this name.")
    done = subprocess.run([BINARY, "--version"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
