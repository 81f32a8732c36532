from collections.abc import Iterator
from typing import Any

import torch
from workloads import FRAMES, Pixels

from . import Form, agreement, on_cuda, torch_grade

time = on_cuda.time_form


def version() -> str:
    return str(torch.__version__)


def forms(rgba: Pixels, threads: int) -> Iterator[Form]:
    frames = [torch.tensor(rgba, device="cuda") for _ in range(FRAMES)]
    words = [frame.view(torch.int32)[..., 0] for frame in frames]

    def result(made: Any) -> Any:
        return made.view(torch.uint8).view(rgba.shape).cpu().numpy()

    plain, in_words = torch.compile(torch_grade.grade), torch.compile(torch_grade.grade_in_words)
    yield Form("grade", "on bytes", lambda i: plain(frames[i]), result, agreement.ROUNDED)
    yield Form("grade", "on int32 pixels", lambda i: in_words(words[i]), result, agreement.ROUNDED)
