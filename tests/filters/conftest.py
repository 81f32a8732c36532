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
