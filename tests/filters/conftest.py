import pytest
from harness import BACKENDS, Device


@pytest.fixture(scope="session")
def reference():
    opened = Device("reference")
    yield opened
    opened.close()


@pytest.fixture(scope="session", params=BACKENDS)
def device(request):
    opened = Device(request.param)
    yield opened
    opened.close()


@pytest.fixture
def with_spares(device):
    """A device whose graphs compile, at once, all that a change of value could need."""
    opened = Device(device.backend, graph_flags=0)
    yield opened
    opened.close()
