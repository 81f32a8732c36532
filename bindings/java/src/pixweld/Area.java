package pixweld;

import java.util.Arrays;

/** A rectangle of pixels, counted from the top left. Android has taken the name Rect. */
public final class Area {
    public final int x, y, width, height;

    public Area(int x, int y, int width, int height) {
        this.x = notNegative(x, "x");
        this.y = notNegative(y, "y");
        this.width = notNegative(width, "the width");
        this.height = notNegative(height, "the height");
    }

    /** C's numbers are unsigned, and would make a huge one of it. */
    static int notNegative(int value, String name) {
        if (value < 0) {
            throw Status.ARGUMENT.error(name + " is negative: " + value);
        }
        return value;
    }

    long[] words() {
        return new long[] {x, y, width, height};
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Area && Arrays.equals(words(), ((Area) other).words());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(words());
    }

    @Override
    public String toString() {
        return width + "x" + height + " at " + x + "," + y;
    }
}
