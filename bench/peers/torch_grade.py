"""`grade` for torch.compile. Each channel is a tensor of its own, so that it all fuses."""

from typing import Any

import models
import torch

Tensor = Any
Channels = list[Tensor]

LUMA, HUE, SEPIA = (matrix.tolist() for matrix in (models.LUMA, models.HUE, models.SEPIA))


def dot(row: list[float], c: Channels) -> Tensor:
    return row[0] * c[0] + row[1] * c[1] + row[2] * c[2]


def graded_levels(levels: Channels) -> Channels:
    c = [(((x * (2**0.2 / 255)).clamp(0, 1) - 0.5) * 1.1 + 0.5).clamp(0, 1) for x in levels]
    luma = dot(LUMA, c)
    c = [(luma + (x - luma) * 1.2).clamp(0, 1) ** 0.9 for x in c]
    c = [
        (x + (torch.where(x < 0.5, 2 * x * w, 1 - 2 * (1 - x) * (1 - w)) - x) * 0.036).clamp(0, 1)
        for x, w in zip(c, (0.93, 0.54, 0.0), strict=True)
    ]
    c = [dot(row, c).clamp(0, 1) for row in HUE]
    c = [(x + (dot(row, c) - x) * 0.3).clamp(0, 1) for x, row in zip(c, SEPIA, strict=True)]
    v, u = ((torch.arange(n, device=c[0].device) + 0.5) / n - 0.5 for n in c[0].shape)
    t = (((u * u + (v * v)[:, None]).sqrt() - 0.3) / 0.45).clamp(0, 1)
    return [x * (1 - t * t * (3 - 2 * t)) * 255 + 0.5 for x in c]


def grade(rgba: Tensor) -> Tensor:
    *colours, alpha = rgba.unbind(-1)
    return torch.stack([*(x.to(torch.uint8) for x in graded_levels(colours)), alpha], -1)


def grade_in_words(words: Tensor) -> Tensor:
    """Tuned by hand: a pixel is one int32, so that it is loaded and stored at once."""
    r, g, b = (x.to(torch.int32) for x in graded_levels([(words >> s) & 255 for s in (0, 8, 16)]))
    return r | (g << 8) | (b << 16) | (words & -(1 << 24))
