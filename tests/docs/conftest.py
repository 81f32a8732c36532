import sys

import pytest
from manual import ROOT

sys.path += [str(ROOT / "tests/cli"), str(ROOT / "tests/viewer")]

from samples import sample_folder, samples  # noqa: E402, F401


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PIXWELD_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "kernels"))
