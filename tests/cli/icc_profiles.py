"""Small ICC version 2 profiles, built from the specification."""

import itertools
import struct

import numpy as np

D50 = (0.9642, 1.0, 0.8249)


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def xyz(numbers):
    return b"XYZ \0\0\0\0" + fixed(*numbers)


def curve(values):
    return b"curv\0\0\0\0" + struct.pack(">I", len(values)) + np.array(values, ">u2").tobytes()


def srgb_to_linear(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


SRGB_CURVE = curve(np.rint(65535 * srgb_to_linear(np.linspace(0, 1, 1024))))


def profile(kind, space, connection, tags):
    tags = {b"wtpt": xyz(D50), **tags}
    start = 132 + 12 * len(tags)
    table = body = b""
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI", start + len(body), 0x02100000) + kind + space + connection
    header = (header + bytes(12) + b"acsp").ljust(68, b"\0") + fixed(*D50)
    return header.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


DISPLAY_P3 = profile(
    b"mntr",
    b"RGB ",
    b"XYZ ",
    {
        b"rXYZ": xyz((0.51512, 0.24120, -0.00105)),
        b"gXYZ": xyz((0.29198, 0.69225, 0.04189)),
        b"bXYZ": xyz((0.15710, 0.06657, 0.78407)),
        **{name: SRGB_CURVE for name in (b"rTRC", b"gTRC", b"bTRC")},
    },
)
SRGB_GRAY = profile(b"mntr", b"GRAY", b"XYZ ", {b"kTRC": SRGB_CURVE})
LINEAR_GRAY = profile(b"mntr", b"GRAY", b"XYZ ", {b"kTRC": curve([256])})


def press_table():
    """A press on which only black shows: L* = 100 (1 - K)."""
    ends = [0, 65535]
    grid = [
        (0xFF00 * (1 - inks[3]), 0x8000, 0x8000) for inks in itertools.product((0, 1), repeat=4)
    ]
    numbers = [2, 2, *ends * 4, *np.ravel(grid), *ends * 3]
    head = b"mft2\0\0\0\0" + bytes([4, 3, 2, 0]) + fixed(*np.eye(3).ravel())
    return head + np.array(numbers, ">u2").tobytes()


BLACK_ONLY_PRESS = profile(b"prtr", b"CMYK", b"Lab ", {b"A2B0": press_table()})
