"""The fenced examples of the manual.

A test takes one with `example`, or all of a kind with `examples`. Their arguments must be literals:
tests/docs/test_examples.py reads the calls, and deals with each example that no test takes.
"""

import re
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^( *)(`{3,}|~{3,})(\w*)[^\n]*\n(.*?)^ *\2$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Example:
    """A fenced block or, of one in `sh`, a single command."""

    page: str
    language: str
    text: str
    lead: str  # The line of prose before it.

    def __str__(self):
        return f"{self.page}: {self.text.splitlines()[0]}"


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@cache
def examples_on(page):
    found = []
    for fence in FENCE.finditer(text := text_of(page)):
        language, body = fence[3], textwrap.dedent(fence[4])
        lead = text[: fence.start()].rstrip().rpartition("\n")[2]
        joined = re.sub(r"\\\n|(?<=\|)\n", "", body)
        parts = filter(None, joined.splitlines()) if language == "sh" else [body]
        found += [Example(page, language, part, lead) for part in parts]
    return found


def examples(page, *languages):
    found = [each for each in examples_on(page) if each.language in languages]
    assert found, f"{page} has no example in {languages}"
    return found


def find_example(page, words):
    found = [each for each in examples_on(page) if words in each.text]
    assert len(found) == 1, f"{page} has {len(found)} examples with {words!r}"
    return found[0]


def example(page, words):
    """The text of the one example that holds these words."""
    return find_example(page, words).text
