"""Drives the viewer's real window. Its --report says where each widget is."""

import json
import os
import subprocess
from pathlib import Path

from screen import wait_for
from Xlib import X

BINARY = Path(os.environ.get("PIXWELD_BIN", Path(__file__).parents[2] / "build/bin/pixweld"))
LEFT, MIDDLE, RIGHT, WHEEL_UP, WHEEL_DOWN = range(1, 6)


class Viewer:
    """Each action returns once the window has shown all that follows from it."""

    def __init__(self, screen, arguments, environment=None):
        self.screen = screen
        self.report_file = Path(".report.json").absolute()
        self.report_file.unlink(missing_ok=True)
        self.pause_presses = 0
        self.waits_for_work = True
        screen.move(0, 0)
        self.process = subprocess.Popen(
            [BINARY, "view", "--report", self.report_file, *arguments],
            env={**os.environ, "DISPLAY": screen.name, **(environment or {})},
        )

    def await_window(self):
        self.until(self.read_report, "the window")
        self.window = self.screen.visible_window()
        self.window.configure(x=0, y=0)
        self.window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self.settle()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def read_report(self):
        assert self.process.poll() is None, f"the viewer ended with {self.process.returncode}"
        self.report = json.loads(self.report_file.read_text()) if self.report_file.exists() else {}
        return self.report

    def until(self, condition, what):
        return wait_for(lambda: self.read_report() and condition(), what)

    def settle(self):
        """Events are taken in order, so the count of a last key shows that all have been."""
        self.screen.press("Pause")
        self.pause_presses += 1
        self.until(
            lambda: (
                self.report["pause_presses"] == self.pause_presses
                and not (self.waits_for_work and self.report["busy"])
            ),
            "the viewer to rest",
        )

    def title(self):
        return self.window.get_full_text_property(self.screen.x.get_atom("_NET_WM_NAME"))

    def has(self, name):
        return name in self.report["widgets"]

    def names(self, kind):
        """Of the widgets such as "node/NAME", in reading order."""
        found = [name for name in self.report["widgets"] if name.startswith(kind + "/")]
        found.sort(key=lambda name: self.box(name)[1::-1])
        return [name.removeprefix(kind + "/") for name in found]

    def text(self, name):
        return self.report["widgets"][name]["text"]

    def box(self, name):
        return [round(side) for side in self.report["widgets"][name]["box"]]

    def place(self, name, across=0.5, down=0.5):
        left, top, right, bottom = self.box(name)
        return round(left + across * (right - left)), round(top + down * (bottom - top))

    def pixel(self, x, y):
        """The place of one of the picture's pixels, at 100%."""
        left, top, _, _ = self.box("picture")
        return left + x, top + y

    def go_to(self, target):
        self.screen.move(*(self.place(target) if isinstance(target, str) else target))

    def hover(self, target):
        self.go_to(target)
        self.settle()

    def click(self, target, button=LEFT, times=1):
        self.go_to(target)
        for _ in range(times):
            self.screen.act(X.ButtonPress, button)
            self.screen.act(X.ButtonRelease, button)
        self.settle()

    def drag(self, start, *stops):
        self.go_to(start)
        self.screen.act(X.ButtonPress, LEFT)
        for stop in stops:
            self.hover(stop)
        self.screen.act(X.ButtonRelease, LEFT)
        self.settle()

    def slide(self, key, *shares):
        name = "slider/" + key
        self.drag(self.place(name, 0), *(self.place(name, share) for share in shares))

    def press(self, *chords):
        for chord in chords:
            self.screen.press(chord)
        self.settle()

    def enter(self, text):
        self.screen.type(text)
        self.press("Return")

    def set(self, key, text):
        self.click("value/" + key)
        self.enter(text)

    def search(self, words):
        self.press("ctrl+f")
        self.screen.type(words)
        self.settle()
        return self.names("filter")

    def probed(self):
        """x, y, red, green, blue and alpha."""
        return [int(word) for word in self.text("pixel").replace(",", "").split() if word.isdigit()]

    def add(self, name):
        self.press("ctrl+f")
        self.enter(name)

    def save(self, name):
        self.press("ctrl+shift+s")
        self.enter(name)

    def export(self, name):
        self.click("export")
        self.enter(name)

    def drop(self, *paths):
        self.screen.drop(self.window, paths)
        self.settle()

    def screenshot(self, name=None):
        image = self.screen.look(self.window).astype(int)
        if name is None:
            return image
        left, top, right, bottom = self.box(name)
        return image[top:bottom, left:right]

    def picture(self):
        """As the screen has it, at 100%, with the pointer out of the way."""
        self.screen.move(1, 1)  # GLFW ignores a move to (0, 0).
        self.press("1")
        return self.screenshot("picture")
