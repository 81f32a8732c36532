"""Programs build against an installed pixweld, also after its folder has moved."""

import shutil
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]
EXAMPLE = SOURCE / "examples" / "invert.c"
USES_MEDIA = """
#include <pixweld/media.h>
int main(void) {
    pxw_image_type_info type = PXW_INIT(pxw_image_type_info);
    return pxw_image_type_describe("a.png", &type);
}
"""


@pytest.fixture(scope="module")
def prefix(build, run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def test_the_command_finds_its_libraries_and_the_video_module(build, run, prefix, tmp_path):
    command = prefix / "bin" / "pixweld"
    assert str(build) not in run("ldd", command)
    folder = next(prefix.rglob("libpixweld.so")).parent.relative_to(prefix)
    assert f"[$ORIGIN/../{folder}]" in run("readelf", "-d", command)
    photo = SOURCE / "examples" / "coffee.jpg"
    run(command, "run", "-i", photo, "-f", "scale=64:48", "-o", tmp_path / "a.mkv")
    assert (tmp_path / "a.mkv").read_bytes().startswith(b"\x1a\x45\xdf\xa3")


@pytest.mark.parametrize(
    "arguments, path",
    [
        ("manual", "man/man1/pixweld.1"),
        ("completion bash", "bash-completion/completions/pixweld"),
        ("completion zsh", "zsh/site-functions/_pixweld"),
        ("completion fish", "fish/vendor_completions.d/pixweld.fish"),
    ],
)
def test_the_man_page_and_completions_are_installed(run, prefix, arguments, path):
    printed = run(prefix / "bin" / "pixweld", *arguments.split())
    assert (prefix / "share" / path).read_text() == printed


def test_a_cmake_project_filters_a_photo(run, prefix, photo, tmp_path, check_inverted):
    project = shutil.copytree(SOURCE / "examples/photo", tmp_path / "project")
    run("cmake", "-S", project, "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    run(tmp_path / "photo", photo, "color_invert", tmp_path / "out.png")
    check_inverted(tmp_path / "out.png")


def test_pkg_config_finds_both_libraries(run, prefix, tmp_path):
    folder = next(prefix.rglob("pixweld.pc")).parent

    def build_and_run(source, library):
        flags = run("pkg-config", "--cflags", "--libs", library, PKG_CONFIG_PATH=folder).split()
        run("cc", source, "-o", tmp_path / library, *flags)
        return run(tmp_path / library, LD_LIBRARY_PATH=folder.parent)

    assert build_and_run(EXAMPLE, "pixweld").startswith("245 235 225")
    (tmp_path / "media.c").write_text(USES_MEDIA)
    build_and_run(tmp_path / "media.c", "pixweld_media")
