"""The package comes from PYTHONPATH. PIXWELD_TEST_BACKEND chooses its back end for host arrays."""

import os
from pathlib import Path

import numpy as np
import pixweld
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def graph():
    backend = os.environ.get("PIXWELD_TEST_BACKEND", "cpu")
    return lambda source, **options: pixweld.Graph(source, backend=backend, **options)


@pytest.fixture
def noise():
    random = np.random.default_rng(5)
    return lambda *shape: random.integers(0, 256, shape, dtype=np.uint8)


@pytest.fixture
def photo():
    return ROOT / "examples/coffee.jpg"
