"""The Debian package, which is unpacked and not installed, so that the system stays as it is."""

import pytest


@pytest.fixture(scope="module")
def package(build):
    return max((build / "dist").glob("*.deb"), key=lambda path: path.stat().st_mtime)


def test_apt_would_install_it_with_llvm_and_the_codecs(package, run):
    assert "Inst pixweld" in run("apt-get", "install", "--simulate", package)
    needs = run("dpkg-deb", "--field", package, "Depends")
    assert all(
        name in needs for name in ("libllvm", "libjpeg", "libpng", "libavformat", "libpango")
    )


def test_its_command_filters_a_photo(package, run, photo, tmp_path, check_inverted):
    run("dpkg-deb", "--extract", package, tmp_path)
    command = tmp_path / "usr/bin/pixweld"
    assert run("ldd", command).count(str(tmp_path)) == 2
    run(command, "run", "-i", photo, "-f", "color_invert", "-o", tmp_path / "out.png")
    check_inverted(tmp_path / "out.png")
    for path in ("zsh/vendor-completions/_pixweld", "doc/pixweld/copyright", "man/man1/pixweld.1"):
        assert (tmp_path / "usr/share" / path).stat().st_size > 0
