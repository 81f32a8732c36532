"""The lists in pinned/ only ever grow."""

import importlib.util
import os
import re
import struct
import subprocess
from pathlib import Path

import pytest
from surfaces import BINARY, ROOT, SURFACES, pinned

LIBRARY = Path(os.environ.get("PIXWELD_LIB", ROOT / "build/lib/libpixweld.so"))
ABSENT = {
    "c": struct.calcsize("P") != 8 and "the places of fields are pinned for 64 bits",
    "viewer": not BINARY.with_name("pixweld-view").exists() and "the viewer was not built",
    "python": not importlib.util.find_spec("pixweld") and "the package was not built",
}


def sizes_in(facts):
    """Of each struct, from the first release's on."""
    sizes = {}
    for name, size in re.findall(r"^struct (\w+) has at least (\d+)$", "\n".join(facts), re.M):
        sizes.setdefault(name, []).append(int(size))
    return sizes


def broken(old, new):
    """A struct that says its size may grow, but not into padding that old programs left unset."""
    old_sizes, new_sizes = sizes_in(old), sizes_in(new)
    problems = []
    for fact in sorted(set(old) - set(new)):
        words = fact.split()
        may_grow = words[0] == "struct" and f"field {words[1]}.struct_size: uint32_t at 0" in old
        if not (may_grow and new_sizes.get(words[1], [0])[0] > int(words[-1])):
            problems.append(f"lost: {fact}")
    for fact in sorted(set(new) - set(old)):
        if field := re.fullmatch(r"field (\w+)\..* at (\d+)", fact):
            if int(field[2]) < max(old_sizes.get(field[1], [0])):
                problems.append(f"inside the old struct: {fact}")
        elif (argument := re.fullmatch(r"(\S+)\(\w+\) (at \d+|keyword-only)", fact)) and (
            argument[1] in old
        ):
            problems.append(f"newly required: {fact}")
    return problems


@pytest.mark.parametrize("surface", SURFACES)
def test_all_that_was_pinned_still_holds(surface):
    if reason := ABSENT.get(surface):
        pytest.skip(reason)
    facts = list(SURFACES[surface]())
    assert broken(pinned(surface), facts) == []
    assert set(facts) <= set(pinned(surface)), "to pin what is new, run tests/released/surfaces.py"


def test_the_check_tells_a_break_from_an_addition():
    def layout(first, size, *fields):
        return [f"struct s has at least {size}", f"field s.{first}: uint32_t at 0", *fields]

    later = "field s.later: uint32_t at 16"
    assert broken(layout("struct_size", 16), layout("struct_size", 24, later)) == []
    assert broken(["f", "f(a) at 0"], ["f", "f(a) at 0", "f(b) at 1 = 0", "g", "g(a) at 0"]) == []
    for old, new in (
        (layout("x", 16), layout("x", 24, later)),
        (layout("struct_size", 24), layout("struct_size", 24, later)),
        (layout("struct_size", 24), layout("struct_size", 16)),
        (["constant A is 1"], ["constant A is 2"]),
        (["f"], ["f", "f(a) at 0"]),
    ):
        assert broken(old, new)


def test_the_libraries_export_the_pinned_functions_and_nothing_else():
    exported = []
    for library in (LIBRARY, LIBRARY.with_name("libpixweld_media.so")):
        command = ["nm", "-D", "--defined-only", "--format=just-symbols", library]
        exported += subprocess.check_output(command, text=True).split()
    functions = re.findall(r"^function (\w+):", "\n".join(pinned("c")), re.MULTILINE)
    elsewhere = ("pxw_plugin_v1", "pxw_effect_", "pxw_engine_")  # In other libraries.
    assert sorted(exported) == sorted(name for name in functions if not name.startswith(elsewhere))
