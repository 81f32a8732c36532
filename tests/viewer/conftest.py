import pytest
from driver import Viewer
from pictures import PHOTO, save
from screen import Screen


@pytest.fixture(scope="session")
def screen():
    screen = Screen(1600, 1000)
    yield screen
    screen.close()


@pytest.fixture(scope="session")
def kernel_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("kernels")


@pytest.fixture(autouse=True)
def folder_with_photo(tmp_path, kernel_cache, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PIXWELD_CACHE_DIR", str(kernel_cache))
    save("photo.png", PHOTO)


@pytest.fixture
def view(screen):
    """Opens the viewer on a graph, and on photo.png unless other inputs are given."""
    opened = []

    def start(graph="", *options, inputs=("photo.png",), backend="cpu", environment=None):
        arguments = ["--window", "1000x640", "--scale", "1", "--backend", backend, *options]
        arguments += ["-f", graph] if graph else []
        arguments += [word for name in inputs for word in ("-i", name)]
        opened.append(Viewer(screen, arguments, environment))
        opened[-1].await_window()
        return opened[-1]

    yield start
    for viewer in opened:
        viewer.kill()
