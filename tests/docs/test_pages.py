"""The manual's links and names lead somewhere, and it leaves out no page and no function."""

import re
from functools import cache

import pytest
from cli_support import pixweld
from manual import FENCE, PAGES, ROOT, text_of

HEADERS = "".join(path.read_text() for path in ROOT.glob("include/pixweld/*.h"))


def prose_of(page):
    return FENCE.sub("", text_of(page))


def links_on(page):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))


@cache
def anchors_on(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"\]\(\S+\)", "", prose_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, "examples/README.md"])
def test_links_lead_somewhere(page):
    for link in links_on(page):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = ((ROOT / page).parent / path if path else ROOT / page).resolve()
            assert target.exists(), link
            assert not anchor or anchor in anchors_on(target), link


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"^\| \[.*?\]\((.*?)\)", text_of("README.md"), re.MULTILINE))
    assert {f"docs/{path.name}" for path in ROOT.glob("docs/*.md")} - listed == set()


def test_the_page_of_the_c_api_has_every_function():
    declared = set(re.findall(r"^PXW_\w*API [^(]*?(pxw_\w+)\(", HEADERS, re.MULTILINE))
    assert set(re.findall(r"`(pxw_\w+)`", text_of("docs/c-api.md"))) == declared != set()


def test_names_of_the_c_api_exist():
    sources = [
        *ROOT.glob("integrations/engine/*.h"),
        *ROOT.glob("src/glsl/*"),
        *ROOT.glob("filters/*/*"),
    ]
    known = set(re.findall(r"\w+", HEADERS + "".join(path.read_text() for path in sources)))
    for page in PAGES:
        assert set(re.findall(r"\b(?:pxw|PXW)_\w+", text_of(page))) - known == set(), page


def test_options_exist():
    """The viewer and the benchmarks have options of their own, and so do others' programs."""
    known = set(re.findall(r"--[-\w]+", pixweld("manual").stdout.replace("\\-", "-")))
    for page in set(PAGES) - {"docs/viewer.md", "docs/performance.md"}:
        named = set(re.findall(r"`(--[a-z][-\w]*)", prose_of(page)))
        assert named - known - {"--use_fast_math"} == set(), page
