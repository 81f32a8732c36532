"""Draws the before-and-after pictures of the filter reference."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

Entry = dict[str, Any]

PHOTO = Path(__file__).resolve().parent.parent / "examples/coffee.jpg"
WIDTH, HEIGHT = 192, 128
GAP = 4
FRAMES = 8
LANDMARK_COUNT = 106
# Those that face_reshape reads, placed as if the cup were a face.
LANDMARKS = {
    3: (0.22, 0.5), 7: (0.28, 0.68), 10: (0.34, 0.78), 14: (0.45, 0.85), 16: (0.51, 0.86),
    18: (0.57, 0.85), 22: (0.68, 0.78), 25: (0.74, 0.68), 29: (0.8, 0.5), 44: (0.5, 0.44),
    45: (0.5, 0.5), 46: (0.51, 0.56), 49: (0.51, 0.62), 72: (0.38, 0.34), 74: (0.38, 0.37),
    75: (0.63, 0.33), 77: (0.63, 0.36),
}  # fmt: skip


def photo(shift: int = 0) -> Image.Image:
    whole = Image.open(PHOTO).resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS)
    return Image.fromarray(np.roll(np.asarray(whole), shift, axis=1))


def interlaced_photo(shift: int = 0) -> Image.Image:
    rows = np.array(photo(2 * shift))
    rows[1::2] = np.asarray(photo(2 * shift + 4))[1::2]
    return Image.fromarray(rows)


def layer() -> Image.Image:
    """A colour ramp with a light and a dark disc, which fades out at the bottom."""
    v, u = np.mgrid[0 : 1 : HEIGHT * 1j, 0 : 1 : WIDTH * 1j]
    ramp = np.dstack([u, 0.25 + 0.6 * v, 1 - u, np.clip(4 - 4 * v, 0, 1)])
    image = Image.fromarray(np.rint(255 * ramp).astype(np.uint8))
    ImageDraw.Draw(image).ellipse((20, 20, 76, 76), (240, 240, 240))
    ImageDraw.Draw(image).ellipse((116, 36, 172, 92), (30, 30, 30))
    return image


def color_table() -> Image.Image:
    """A cool, faded grade, which stands in for every table."""
    y, x = np.mgrid[:512, :512]
    color = np.dstack([x % 64, y % 64, x // 64 + 8 * (y // 64)]) / 63
    graded = 0.1 + 0.85 * color ** np.array([1.4, 0.9, 0.7])
    return Image.fromarray(np.rint(255 * graded).astype(np.uint8))


def seeds() -> Image.Image:
    """Opaque pixels that hold their own positions."""
    x, y = np.random.default_rng(0).integers((WIDTH, HEIGHT), size=(300, 2)).T
    pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    pixels[y, x] = np.c_[x, y, 0 * x, 0 * x + 255]
    return Image.fromarray(pixels)


def further_inputs(entry: Entry, graph: str) -> list[Image.Image]:
    if entry["name"] == "voronoi_consumer":
        return [seeds()]
    if entry["input_names"][-1].startswith("table") and entry["inputs"] > 1:
        return [color_table()] * int(entry["inputs"] - 1)
    return [layer()] if "[1]" in graph or ("[0]" not in graph and entry["inputs"] > 1) else []


def on_checks(image: Image.Image) -> Image.Image:
    """No taller than the photograph, over a chequerboard that shows its alpha."""
    if image.size == (1, 1):
        image = image.resize((HEIGHT, HEIGHT))
    image = image.convert("RGBA")
    image.thumbnail((2 * WIDTH, HEIGHT), Image.Resampling.LANCZOS)
    y, x = np.indices((image.height, image.width)) // 8
    checks = Image.fromarray(np.where((x + y) % 2, 160, 210).astype(np.uint8)).convert("RGBA")
    return Image.alpha_composite(checks, image)


def side_by_side(images: list[Image.Image]) -> Image.Image:
    panels = [on_checks(image) for image in images]
    sheet = Image.new("RGB", (sum(panel.width + GAP for panel in panels) - GAP, HEIGHT), "white")
    left = 0
    for panel in panels:
        sheet.paste(panel, (left, (HEIGHT - panel.height) // 2))
        left += panel.width + GAP
    return sheet


def draw(pixweld: str, entry: Entry, graph: str, path: Path) -> None:
    points = (LANDMARKS.get(i, (0, 0)) for i in range(LANDMARK_COUNT))
    graph = graph.replace("LANDMARKS", "|".join(f"{x}|{y}" for x, y in points))
    frames = FRAMES if entry["family"] == "temporal" else 1
    further = further_inputs(entry, graph)
    source = interlaced_photo if entry["name"] == "deinterlace" else photo
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        command = [pixweld, "run", "--depth", "8", "-f", graph, "-i", f"{folder}/in_%d.png"]
        for frame in range(frames):
            source(4 * (frame + 1 - frames)).save(folder / f"in_{frame + 1}.png")
        for index, image in enumerate(further):
            image.save(folder / f"further{index}.png")
            command += ["-i", f"{folder}/further{index}.png"]
        subprocess.run([*command, "-o", f"{folder}/out_%d.png"], check=True)
        result = Image.open(folder / f"out_{frames}.png")
        side_by_side([source(), *further[:1], result]).save(path, quality=75)
