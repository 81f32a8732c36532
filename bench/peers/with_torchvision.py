from collections.abc import Callable, Iterator
from typing import Any

import torch
import torchvision
from torchvision.transforms.v2 import functional
from workloads import FRAMES, Pixels

from . import Form, agreement, on_cuda

time = on_cuda.time_form


def version() -> str:
    return str(torchvision.__version__)


def forms(rgba: Pixels, threads: int) -> Iterator[Form]:
    planes = rgba[..., :3].transpose(2, 0, 1).copy()
    frames = [torch.tensor(planes, device="cuda") for _ in range(FRAMES)]

    def form(workload: str, name: str, call: Callable[[Any], Any]) -> Form:
        return Form(
            workload,
            f"{name}, of planar RGB",
            lambda i: call(frames[i]),
            lambda made: made.permute(1, 2, 0).cpu().numpy(),
            agreement.levels(1, 0.6),
        )

    yield form("hue", "adjust_hue", lambda frame: functional.adjust_hue(frame, 40 / 360))
    yield form(
        "gauss", "gaussian_blur", lambda frame: functional.gaussian_blur(frame, [25, 25], [4, 4])
    )
