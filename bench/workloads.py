"""What is timed, as docs/performance.md lists it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]

ROOT = Path(__file__).resolve().parent.parent
WIDTH, HEIGHT = 4032, 1960
# As in `pixweld bench`: four times a 64 MiB cache.
ROTATED_BYTES = 4 * 64 * 2**20
FRAMES = ROTATED_BYTES // (8 * WIDTH * HEIGHT) + 1


class Workload(NamedTuple):
    graph: str
    size: str = f"{WIDTH}x{HEIGHT}"
    format: str = "rgba8"


GRADE = (
    "exposure=0.2,contrast=1.1,saturation=1.2,gamma=0.9,white_balance=temperature=5600,"
    "hue=20,sepia=intensity=0.3,vignette"
)
KEY = "[0]chroma_key_despill,guided_matting[cut];[1][cut]normal_blend"
WORKLOADS = {
    "hue": Workload("hsv_adjust=hue_shift=40"),
    "grade": Workload(GRADE),
    "gauss": Workload("kernel_gaussian_blur=blur_radius=12:sigma=4"),
    "look": Workload("exposure=0.2,saturation=1.2,unsharp_mask=4:1.5,vignette"),
    "box": Workload("kernel_box_blur=21:21"),
    "dilate": Workload("kernel_dilation=9"),
    "median3": Workload("kernel_median=3"),
    "median5": Workload("kernel_median=5"),
    "bilateral": Workload("kernel_bilateral=9"),
    "half": Workload(f"scale={WIDTH // 2}:{HEIGHT // 2}:lanczos"),
    "canny": Workload("canny_edge_detection"),
    "harris": Workload("harris_corner_detection"),
    "key": Workload(KEY, "1920x1080", "nv12"),
    "video": Workload(GRADE, "3840x2160", "nv12"),
}
# What the targets of `look` and of `video` are measured against.
BLUR_OF_LOOK = Workload("gaussian_blur=4")
VIDEO_IN_RGBA = Workload(GRADE, "3840x2160")


def photograph(path: Path) -> Pixels:
    """Mirrored out to the full size, since enlarging would smooth it."""
    tile = np.asarray(Image.open(path).convert("RGBA"))[:HEIGHT, :WIDTH]
    return np.pad(
        tile, ((0, HEIGHT - tile.shape[0]), (0, WIDTH - tile.shape[1]), (0, 0)), "symmetric"
    )


def gaussian(radius: int, sigma: float) -> NDArray[np.float32]:
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    return np.asarray(weights / weights.sum(), np.float32)
