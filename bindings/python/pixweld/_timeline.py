"""When each frame of a video that is being written is shown."""

from fractions import Fraction

from .errors import FrameError

DEFAULT_RATE = Fraction(25)
FINEST = 60000  # Ticks in a second that every codec with times can count.


def rate_of(duration: Fraction | None) -> Fraction:
    """One that was measured by a clock has more digits than a file holds."""
    rounded = (duration or Fraction(0)).limit_denominator(2 * FINEST)
    return 1 / rounded if rounded > 0 else DEFAULT_RATE


class Timeline:
    """`origin` is the frames' own time that becomes 0, or None for that of the first."""

    def __init__(self, rate: Fraction, is_even: bool, origin: Fraction | None) -> None:
        self.rate, self.is_even, self.origin = rate, is_even, origin
        self.count = 0
        self.last = self.end = Fraction(0)

    @property
    def time_base(self) -> Fraction:
        """A frame at the nominal rate lasts a whole number of these, so that rate stays exact."""
        ticks = self.rate.numerator
        return 1 / self.rate if self.is_even else Fraction(1, ticks * max(1, FINEST // ticks))

    def place(self, time: Fraction | None, duration: Fraction | None) -> tuple[Fraction, Fraction]:
        """The next frame's time and duration in the file, from its own."""
        if self.is_even:
            time = duration = None
        if self.origin is None:
            self.origin = time or Fraction(0)
        start = self.end if time is None else time - self.origin
        if self.count > 0 and start <= self.last:
            now, before = float(start + self.origin), float(self.last + self.origin)
            raise FrameError(
                f"frame {self.count} is at {now:g} s, and the one before it at {before:g} s: "
                "times must rise. Give frame_rate= to time the frames anew"
            )
        self.count += 1
        self.last, self.end = start, start + (duration or 1 / self.rate)
        return start, self.end - start
