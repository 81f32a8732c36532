import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_DATA_DISABLE_PROGRESS_BARS="1")
# In spite of its name, this keeps Ray on the loopback address on Linux too.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def make_photos(tmp_path):
    """Each is a different part of the photograph, and of one of several sizes."""

    def make(count):
        random = np.random.default_rng(3)
        paths = [tmp_path / "photos" / f"{i % 7}" / f"{i} é.jpg" for i in range(count)]
        with Image.open(ROOT / "examples/coffee.jpg") as photo:
            for path in paths:
                path.parent.mkdir(parents=True, exist_ok=True)
                x, y, more = random.integers(0, (200, 100, 5)).tolist()
                photo.crop((x, y, x + 320 + more, y + 240)).save(path)
        return paths

    return make
