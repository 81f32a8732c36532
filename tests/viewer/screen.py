"""A virtual screen, with the hands and eyes of a user."""

import os
import select
import subprocess
import time
from pathlib import Path

import numpy as np
from Xlib import XK, X, display
from Xlib.ext import xtest
from Xlib.protocol import event

PATIENCE = 60  # Seconds. Only a failing test waits so long.
MODIFIERS = {"ctrl": "Control_L", "shift": "Shift_L"}


def wait_for(condition, what):
    """Gives the first value of `condition` that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)
    return value


class Screen:
    def __init__(self, width, height):
        reading, writing = os.pipe()
        options = f"-displayfd {writing} -screen 0 {width}x{height}x24 -nolisten tcp -noreset -r"
        self.server = subprocess.Popen(["Xvfb", *options.split()], pass_fds=[writing])
        os.close(writing)
        with os.fdopen(reading) as number:
            self.name = ":" + number.readline().strip()
        self.x = display.Display(self.name)
        self.root = self.x.screen().root
        self.last_struck = set()
        self.own_window = self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)

    def close(self):
        self.x.close()
        self.server.terminate()
        self.server.wait()

    def visible_window(self):
        (window,) = (
            each
            for each in self.root.query_tree().children
            if each.get_attributes().map_state == X.IsViewable
        )
        return window

    def act(self, kind, detail=0, **place):
        xtest.fake_input(self.x, kind, detail, **place)
        self.x.sync()

    def move(self, x, y):
        self.act(X.MotionNotify, x=round(x), y=round(y))

    def press(self, chord):
        """Such as "ctrl+shift+z" or "Return"."""
        self.strike([XK.string_to_keysym(MODIFIERS.get(key, key)) for key in chord.split("+")])

    def strike(self, symbols):
        codes = [self.x.keysym_to_keycode(symbol) for symbol in symbols]
        # GLFW takes a key that comes again within 20 ms for one that is held down, and drops
        # the second of two presses in one millisecond.
        for code in codes:
            self.act(X.KeyPress, code, time=25 if code in self.last_struck else 1)
        self.last_struck = set(codes)
        for code in reversed(codes):
            self.act(X.KeyRelease, code)

    def type(self, text):
        for symbol in map(ord, text):
            is_plain = self.x.keycode_to_keysym(self.x.keysym_to_keycode(symbol), 0) == symbol
            self.strike([symbol] if is_plain else [XK.XK_Shift_L, symbol])

    def look(self, window):
        size = window.get_geometry()
        image = window.get_image(0, 0, size.width, size.height, X.ZPixmap, 0xFFFFFFFF)
        return np.frombuffer(image.data, np.uint8).reshape(size.height, size.width, 4)[..., 2::-1]

    def tell(self, window, kind, *numbers):
        data = (32, [*numbers, *[0] * (5 - len(numbers))])
        window.send_event(
            event.ClientMessage(window=window, client_type=self.x.get_atom(kind), data=data)
        )
        self.x.sync()

    def next_event(self, kind):
        while True:
            while not self.x.pending_events():
                assert select.select([self.x], [], [], PATIENCE)[0], "the window did not answer"
            if (found := self.x.next_event()).type == kind:
                return found

    def ask_to_close(self, window):
        self.tell(window, "WM_PROTOCOLS", self.x.get_atom("WM_DELETE_WINDOW"))

    def clipboard(self):
        selection, text, place = map(self.x.get_atom, ("CLIPBOARD", "UTF8_STRING", "PASTED"))
        self.own_window.convert_selection(selection, text, place, X.CurrentTime)
        self.x.sync()
        self.next_event(X.SelectionNotify)
        return self.own_window.get_full_property(place, text).value.decode()

    def drop(self, window, paths):
        """As a file manager does, by the XDND protocol."""
        uris, version = self.x.get_atom("text/uri-list"), 5
        self.own_window.set_selection_owner(self.x.get_atom("XdndSelection"), X.CurrentTime)
        self.tell(window, "XdndEnter", self.own_window.id, version << 24, uris)
        self.tell(window, "XdndDrop", self.own_window.id)
        asked = self.next_event(X.SelectionRequest)
        lines = "".join(Path(path).absolute().as_uri() + "\r\n" for path in paths)
        asked.requestor.change_property(asked.property, uris, 8, lines.encode())
        same = ("time", "requestor", "selection", "target", "property")
        asked.requestor.send_event(
            event.SelectionNotify(**{key: getattr(asked, key) for key in same})
        )
        self.x.sync()
