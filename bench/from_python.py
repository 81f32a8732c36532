"""Times the Python package: a small call and, if PyTorch has a GPU, tensors and batches."""

import importlib.util
import io
import itertools
import time
from collections.abc import Callable
from typing import Any

import models
import numpy as np
import pixweld
from PIL import Image
from workloads import ROOT, WORKLOADS

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
BATCH = 256


def report(
    name: str, call: Callable[[], Any], calls: int = 1, wait: Callable[[], Any] = lambda: None
) -> None:
    """Of 21 rounds, each of so many calls and then a wait."""
    times = []
    for _ in range(3 + 21):
        start = time.perf_counter()
        for _ in range(calls):
            call()
        wait()
        times.append(1e6 * (time.perf_counter() - start) / calls)
    low, median, high = np.percentile(times[3:], [10, 50, 90])
    print(f"{name:<64} {median:10.1f} us ({low:.1f} to {high:.1f})", flush=True)


def small_call() -> None:
    copy = pixweld.Graph("null", backend="cpu")
    picture = np.random.default_rng(0).integers(0, 256, (64, 64, 4), np.uint8)
    if not np.array_equal(copy(picture), picture):
        raise SystemExit("null changed the picture")
    report(f"null on 64x64, {copy.device.name}", lambda: copy(picture), 500)


def grade_on_gpu(photo: Image.Image) -> None:
    import torch
    from peers import torch_grade

    rgba = np.asarray(photo.resize((4032, 1960)).convert("RGBA"))
    wanted = 255 * models.grade(rgba[..., :3] / 255)
    frames = itertools.cycle([torch.tensor(rgba, device="cuda") for _ in range(8)])
    in_words = torch.compile(torch_grade.grade_in_words)
    ways: dict[str, Callable[[Any], Any]] = {
        "pixweld": pixweld.Graph(WORKLOADS["grade"].graph),
        "torch.compile": torch.compile(torch_grade.grade),
        "torch.compile on int32 pixels": lambda frame: in_words(frame.view(torch.int32)[..., 0]),
    }
    for name, way in ways.items():
        made = way(next(frames)).view(torch.uint8).view(rgba.shape).cpu().numpy()
        name = f"grade, {name}, error {np.abs(made[..., :3] - wanted).max():.2f}"

        def call(way: Callable[[Any], Any] = way) -> None:
            way(next(frames))

        report(f"{name}, 200 in a row", call, 200, torch.cuda.synchronize)
        report(f"{name}, one and wait", call, 1, torch.cuda.synchronize)


def batches_on_gpu(photo: Image.Image) -> None:
    import torch
    from torchvision import io as vision
    from torchvision.transforms.v2 import functional

    random = np.random.default_rng(0)
    files, crops = [], []
    for width, height in random.integers((400, 300), (600, 450), (BATCH, 2)).tolist():
        photo.resize((width, height)).save(file := io.BytesIO(), "JPEG", quality=90)
        files.append(file.getvalue())
        crops.append((width // 8, height // 8, width * 2 // 3, height * 3 // 4))
    encoded = [torch.frombuffer(bytearray(file), dtype=torch.uint8) for file in files]
    decoded = vision.decode_jpeg(encoded, device="cuda")
    stacked = torch.stack([picture[:, :288, :384] for picture in decoded])
    prepare = pixweld.Chain().to_tensor(224, 224, mean=MEAN, std=STD)

    def ours(pictures: Any) -> Any:
        return prepare(pictures, each={"to_tensor.crop": crops}, stack=True, like=stacked)

    def theirs(pictures: Any) -> Any:
        scaled = [
            functional.resized_crop(picture, y, x, h, w, [224, 224], antialias=True)
            for picture, (x, y, w, h) in zip(pictures, crops, strict=True)
        ]
        return functional.normalize(torch.stack(scaled) / 255, MEAN, STD)

    def theirs_stacked() -> Any:
        scaled = functional.resize(stacked, [224, 224], antialias=True)
        return functional.normalize(scaled / 255, MEAN, STD)

    pairs: dict[str, tuple[Callable[[], Any], Callable[[], Any]]] = {
        "one tensor": (lambda: prepare(stacked), theirs_stacked),
        "tensors with their own crops": (lambda: ours(decoded), lambda: theirs(decoded)),
        "JPEGs with their own crops": (
            lambda: ours(files),
            lambda: theirs(vision.decode_jpeg(encoded, device="cuda")),
        ),
    }
    for name, (first, second) in pairs.items():
        apart = float((first() - second()).abs().max()) * 255 * max(STD)
        print(f"{BATCH} pictures to 224x224, from {name}; {apart:.2f} levels apart")
        report("  pixweld", first, 1, torch.cuda.synchronize)
        report("  torchvision", second, 1, torch.cuda.synchronize)


def main() -> None:
    small_call()
    if importlib.util.find_spec("torch") and importlib.import_module("torch").cuda.is_available():
        with Image.open(ROOT / "examples/coffee.jpg") as photo:
            print(pixweld.Graph(backend="cuda").device.name)
            grade_on_gpu(photo)
            batches_on_gpu(photo)
    else:
        print("skipped: tensors, since there is no PyTorch with a GPU")


if __name__ == "__main__":
    main()
