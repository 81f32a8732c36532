"""docs/tutorial.md, followed to the letter."""

import shlex
from pathlib import Path

import numpy as np
from cli_support import difference, load, noise, pixweld, save
from manual import examples


def follow(steps):
    """Saves each file and runs each command, which must print what the page shows, up to '...'."""
    env = {}
    for example in steps:
        if example.language == "glsl":
            Path(example.lead.split("`")[-2]).write_text(example.text)
            continue
        for step in example.text.split("$ ")[1:]:
            command, shown = step.split("\n", 1)
            program, arguments = command.split(" ", 1)
            if program == "export":
                env.update([shlex.split(arguments)[0].split("=")])
                continue
            assert program == "pixweld"
            done = pixweld(arguments, env=env, status=int(shown.startswith("pixweld:")))
            printed = done.stdout + done.stderr
            wanted, dots, _ = shown.partition("\n...")
            assert (printed[: len(wanted)] if dots else printed) == wanted


def test_every_step_makes_the_picture_that_it_promises():
    photo = noise(6, 24, 3)
    save("photo.png", photo)
    follow(examples("docs/tutorial.md", "glsl", "console"))

    def warm(picture, warmth):
        return np.clip(picture * np.array([1 + warmth, 1, 1 - warmth]), 0, 255)

    def fringe(shift):
        moved = [np.clip(np.arange(24) + dx, 0, 23) for dx in (shift, 0, -shift)]
        return np.dstack([photo[:, x, channel] for channel, x in enumerate(moved)])

    for name, wanted in {
        "warm": warm(photo, 0.2),
        "cool": warm(photo, -0.5),
        "chain": 255 - warm(np.minimum(photo + 25.5, 255), 0.3),
        "fringe": fringe(5),
        "compare": np.hstack([photo[:, :12], warm(photo, -0.5)[:, 12:]]),
        "old": warm(fringe(2), 0.4),
    }.items():
        assert difference(load(f"{name}.png")[..., :3], wanted) <= 0.51, name
    assert not Path("slip.png").exists()
