"""`pixweld view`, with a stand-in for the viewer."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cli_support import BINARY, pixweld


@pytest.fixture
def program():
    """A copy, so that no real viewer lies beside it."""
    Path("my tools/bin").mkdir(parents=True)
    Path("my tools/lib").symlink_to(BINARY.parents[1] / "lib")
    return Path(shutil.copy(BINARY, "my tools/bin")).resolve()


def put_viewer(folder, code):
    viewer = Path(folder) / "pixweld-view"
    viewer.write_text(f"#!{sys.executable}\nimport json, os, signal, sys\n{code}\n")
    viewer.chmod(0o755)
    return viewer


def view(program, *arguments, **options):
    command = [program, "view", *arguments]
    return subprocess.run(command, check=False, capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--help"],
        ["--version"],
        ["-i", "a b.jpg", "-f", "[0]sepia;$(touch made) `x` *", "", "--", "run", "写真", "\\\"'\n"],
    ],
)
def test_arguments_arrive_unchanged(program, arguments):
    put_viewer(program.parent, "print(json.dumps(sys.argv[1:]))")
    done = view(program, *arguments)
    assert (done.returncode, json.loads(done.stdout), done.stderr) == (0, arguments, "")


def test_streams_and_exit_status_are_the_viewers(program):
    put_viewer(program.parent, "print(input(), file=sys.stderr); sys.exit(7)")
    done = view(program, input="typed\n")
    assert (done.returncode, done.stderr) == (7, "typed\n")
    put_viewer(program.parent, "os.kill(os.getpid(), signal.SIGTERM)")
    assert view(program).returncode == -signal.SIGTERM


def test_the_viewer_is_found_through_a_link_on_the_path(program):
    put_viewer(program.parent, "print('beside the file')")
    put_viewer(".", "print('beside the link')")
    Path("pixweld").symlink_to(program)
    assert view("pixweld", env={"PATH": os.getcwd()}).stdout == "beside the file\n"


def test_a_missing_viewer_is_explained_and_not_sought_elsewhere(program):
    put_viewer(".", "print('on the path')")
    done = view(program, "-i", "a.jpg", env={"PATH": os.getcwd()})
    assert (done.returncode, done.stdout) == (1, "")
    assert f"there is no {program.parent}/pixweld-view" in done.stderr
    assert "make viewer" in done.stderr


def test_a_viewer_that_cannot_start(program):
    put_viewer(program.parent, "").chmod(0o644)
    done = view(program)
    assert done.returncode == 1
    assert "pixweld-view: cannot start: Permission denied" in done.stderr


def test_the_command_is_listed_and_suggested():
    assert "\n  view " in pixweld("--help").stdout
    assert "did you mean 'view'?" in pixweld("veiw", status=2).stderr
    assert "must be the first" in pixweld("-- view -i a.jpg", status=2).stderr
