"""The man page, and completion in real shells."""

import os
import pty
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest
from cli_support import BINARY, ROOT, pixweld

# What is typed before the tab key, and what that adds.
CASES = {
    "pixweld bat": "ch",
    "pixweld --vers": "ion",
    "pixweld batch --dry": "-run",
    "pixweld batch --type w": "ebp",
    "pixweld batch --type=w": "ebp",
    "pixweld run --compat ": "gpuimage",
    "pixweld run --backend refe": "rence",
    "pixweld run -f vigne": "tte",
    "pixweld run --filters=vigne": "tte",
    "pixweld run -i a.png -f contrast=1.2,crop=w=3:h=4,vigne": "tte",
    "pixweld run -f lut=file=my": "_table.cube",
    "pixweld run -f '[0][1]screen_b": "lend",
    "pixweld run -i my": "_table.cube",
    "pixweld run --threads my": "",
    "pixweld batch -o fo": "lder/",
    "pixweld batch -f null my": "_table.cube",
    "pixweld sh": "eet",
    "pixweld sheet --no-l": "abels",
    "pixweld sheet --filter-at f": "ull",
    "pixweld vi": "ew",
    "pixweld view -i my": "_table.cube",
    "pixweld view -f vigne": "tte",
    "pixweld filters vigne": "tte",
    "pixweld completion z": "sh",
}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture
def home(monkeypatch):
    Path("my_table.cube").touch()
    Path("folder").mkdir()
    Path("foreign.txt").touch()
    for variable in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, os.getcwd())
    monkeypatch.setenv("PATH", f"{BINARY.parent}:{os.environ['PATH']}")
    monkeypatch.setenv("TERM", "dumb")


def lines_after_tab(shell, set_up):
    """`set_up` makes Ctrl-T add the line to the file `lines`, and clear it."""
    screen, terminal = pty.openpty()
    Path("set_up").write_text(set_up + "\nPS1=ready\n")
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    with subprocess.Popen(["setsid", "--ctty", *shell.split()], **streams) as process:

        def wait_for(text):
            shown = b""
            while text not in shown:
                assert select.select([screen], [], [], 60)[0], shown
                shown += os.read(screen, 4096)

        try:
            os.write(screen, b"source ./set_up\n")
            wait_for(b"ready")
            for line in CASES:
                os.write(screen, f"{line}\t\x14".encode())
                wait_for(b"noted")
        finally:
            process.kill()
    os.close(terminal)
    os.close(screen)
    return [line.rstrip(" '") for line in Path("lines").read_text().splitlines()]


def test_bash(home):
    set_up = r"""source <(pixweld completion bash)
        bind -x '"\C-t": echo "$READLINE_LINE" >>lines; READLINE_LINE=; echo noted'"""
    assert lines_after_tab("bash --norc", set_up) == [a + b for a, b in CASES.items()]


@needs("zsh")
def test_zsh(home):
    set_up = """pixweld completion zsh >_pixweld; fpath+=$PWD; autoload compinit; compinit -u -D
        note() { print -r -- $BUFFER >>lines; BUFFER=; echo noted; }
        zle -N note; bindkey '^T' note"""
    assert lines_after_tab("zsh -f", set_up) == [a + b for a, b in CASES.items()]
    sourced = "compdef() { echo $@ }; source <(pixweld completion zsh)"
    assert subprocess.check_output(["zsh", "-fc", sourced]) == b"_pixweld pixweld\n"


@needs("fish")
def test_fish(home):
    script = """pixweld completion fish | source
        for line in $argv; complete -C $line; echo end; end"""
    cases = {typed: added for typed, added in CASES.items() if "file=" not in typed}
    answers = subprocess.check_output(["fish", "--no-config", "-c", script, *cases], text=True)
    for (typed, added), answer in zip(cases.items(), answers.split("end\n")[:-1], strict=True):
        offered = [line.split("\t")[0] for line in answer.splitlines()]
        wanted = (typed + added).split()[-1].lstrip("'")
        assert offered == ([wanted] if added else []), typed


@needs("man")
def test_man_page_has_every_option_and_filter():
    shown = subprocess.run(
        ["man", "--warnings=w", "-l", "-"],
        input=pixweld("manual").stdout,
        capture_output=True,
        check=True,
        text=True,
        env=os.environ | {"MANWIDTH": "80", "LC_ALL": "C.UTF-8"},
    )
    assert shown.stderr == ""
    sections = dict(re.findall(r"^(\S.*)\n((?:\n| .*\n)*)", shown.stdout, re.MULTILINE))
    for command in ("run", "batch", "sheet", "bench"):
        options = set(re.findall(r"--[a-z-]+", pixweld(f"{command} --help").stdout))
        assert options == set(re.findall(r"--[a-z-]+", sections[f"pixweld {command}"]))
    assert "pixweld batch 'scans/**/*.tif'" in sections["pixweld batch"]
    assert "pixweld-view" in sections["pixweld view"]
    files = ROOT.glob("filters/*/*.glsl")
    filters = {
        file.stem for file in files if file.parent.name not in ("include", "internal", "templates")
    }
    assert filters and filters <= set(sections["FILTERS"].split())
