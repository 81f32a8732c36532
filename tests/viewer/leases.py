"""Makes the viewer wait for a file, for as long as a test wants."""

import contextlib
import fcntl
import os
import signal


@contextlib.contextmanager
def holding_up_readers(path):
    """With a lease on the file, whoever opens it waits. Gives a test of whether somebody does."""
    before = signal.signal(signal.SIGIO, signal.SIG_IGN)
    file = os.open(path, os.O_RDWR)
    try:
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        yield lambda: fcntl.fcntl(file, fcntl.F_GETLEASE) != fcntl.F_WRLCK
    finally:
        os.close(file)
        signal.signal(signal.SIGIO, before)
