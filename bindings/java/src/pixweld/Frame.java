package pixweld;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Describes pixels: size, format, tags and where they are. It never changes, and each "with" gives
 * another description of the same pixels. On an output, the format and tags say what to write.
 *
 * @see CameraFrames
 * @see GlFrames
 */
public final class Frame {
    // The words of a shape, in the order that run.cpp reads and writes them.
    private static final int WIDTH = 0, HEIGHT = 1, FORMAT = 2, ALPHA = 3, TRANSFER = 4,
            PRIMARIES = 5, MATRIX = 6, RANGE = 7, SITING = 8, ORIENTATION = 9, FIELD_ORDER = 10,
            PIXEL_ASPECT = 11, TIME = 13, WORDS = 15;
    private static final Plane[] NO_PLANES = {};

    private final long[] words;
    private final Format format;
    final Plane[] planes;
    final External external;

    private Frame(long[] words, Format format, Plane[] planes, External external) {
        this.words = words;
        this.format = format;
        this.planes = planes;
        this.external = external;
    }

    Frame(Packet.Reader in) {
        words = new long[WORDS];
        for (int i = 0; i < WORDS; i++) {
            words[i] = in.integer();
        }
        // A disabled branch has no format.
        format = words[FORMAT] != 0 ? new Format((int) words[FORMAT]) : Format.RGBA8;
        words[FORMAT] = format.code;
        planes = NO_PLANES;
        external = null;
    }

    /** A frame with no pixels. */
    public static Frame shape(int width, int height, Format format) {
        if (width <= 0 || height <= 0) {
            throw Status.FRAME.error("the size " + width + "x" + height + " has no pixels");
        }
        long[] words = new long[WORDS];
        words[WIDTH] = width;
        words[HEIGHT] = height;
        words[FORMAT] = format.code;
        return new Frame(words, format, NO_PLANES, null);
    }

    /** In a new direct buffer, with no padding. */
    public static Frame allocate(int width, int height, Format format) {
        return shape(width, height, format).allocate();
    }

    /** In a direct buffer, from its position: one plane after another, with no padding. */
    public static Frame wrap(int width, int height, Format format, ByteBuffer pixels) {
        return shape(width, height, format).packedIn(new Memory.Direct(pixels), pixels.remaining());
    }

    /** Likewise, for an input alone. The virtual machine may copy the array for each run. */
    public static Frame wrap(int width, int height, Format format, byte[] pixels) {
        return shape(width, height, format).packedIn(Memory.of(pixels), pixels.length);
    }

    public static Frame wrap(int width, int height, Format format, Plane... planes) {
        Frame shape = shape(width, height, format);
        if (planes.length != format.planeCount()) {
            throw Status.FRAME.error(format + " has " + format.planeCount() + " planes, and "
                    + planes.length + " were given");
        }
        Plane[] fitted = new Plane[planes.length];
        for (int i = 0; i < planes.length; i++) {
            fitted[i] = planes[i].fitted(format, i, width, height);
        }
        return new Frame(shape.words, format, fitted, null);
    }

    /** A frame of this size, format and tags, in a new direct buffer. */
    public Frame allocate() {
        long bytes = format.byteCount(width(), height());
        if (bytes > Integer.MAX_VALUE) {
            throw Status.LIMIT.error(this + " is over the 2 GiB that a buffer holds");
        }
        return packedIn(new Memory.Direct(ByteBuffer.allocateDirect((int) bytes)), bytes);
    }

    private Frame packedIn(Memory memory, long size) {
        long bytes = format.byteCount(width(), height());
        if (size < bytes) {
            throw Status.FRAME.error(this + " needs " + bytes + " bytes, and its buffer has " + size
                    + (size == 0 ? " between its position and its limit" : ""));
        }
        Plane[] packed = new Plane[bytes > 0 ? format.planeCount() : 0];
        for (int i = 0; i < packed.length; i++) {
            Plane plane = new Plane(memory, size, format.bytesBefore(i, width(), height()), 0, 0);
            packed[i] = plane.fitted(format, i, width(), height());
        }
        return new Frame(words, format, packed, null);
    }

    Frame in(External place) {
        return new Frame(words, format, NO_PLANES, place);
    }

    /** A new view of the direct buffer that holds the first plane, in the host's byte order. */
    public ByteBuffer buffer() {
        if (planes.length == 0 || !(planes[0].memory instanceof Memory.Direct)) {
            throw new IllegalStateException("the frame is not in a direct buffer");
        }
        return ((Memory.Direct) planes[0].memory).buffer().order(ByteOrder.nativeOrder());
    }

    /** A part of the same pixels, as they are stored, with the same colours. */
    public Frame crop(Area area) {
        if (external != null) {
            throw Status.UNSUPPORTED.error("a frame on the GPU is cropped by the filter 'crop'");
        }
        if (area.width == 0 || area.height == 0
                || area.width > width() - area.x || area.height > height() - area.y) {
            throw Status.FRAME.error(area + " is no part of " + this);
        }
        Plane[] moved = new Plane[planes.length];
        for (int i = 0; i < planes.length; i++) {
            if (!format.startsBlock(i, area.x, area.y)) {
                throw Status.FRAME.error(area + " splits the chroma of " + format
                        + ": use the filter 'crop'");
            }
            moved[i] = planes[i].moved(format.columns(i, area.x), format.rows(i, area.y));
        }
        Frame part = new Frame(with(WIDTH, area.width, area.height).words, format, moved, null);
        int matrix = settledMatrix();
        return part.settledMatrix() == matrix ? part : part.with(MATRIX, matrix);
    }

    /** Where it is unspecified, the size chooses it. */
    private int settledMatrix() {
        return Native.settledMatrix(width(), height(), format.code, (int) words[MATRIX]);
    }

    /** As stored, before any orientation. */
    public int width() {
        return (int) words[WIDTH];
    }

    public int height() {
        return (int) words[HEIGHT];
    }

    public Format format() {
        return format;
    }

    public Tags.Alpha alpha() {
        return Tags.Alpha.values()[(int) words[ALPHA]];
    }

    public Tags.Transfer transfer() {
        return Tags.Transfer.values()[(int) words[TRANSFER]];
    }

    public Tags.Primaries primaries() {
        return Tags.Primaries.values()[(int) words[PRIMARIES]];
    }

    public Tags.Matrix matrix() {
        return Tags.Matrix.values()[(int) words[MATRIX]];
    }

    public Tags.Range range() {
        return Tags.Range.values()[(int) words[RANGE]];
    }

    public Tags.Siting chromaSiting() {
        return Tags.Siting.values()[(int) words[SITING]];
    }

    public Tags.FieldOrder fieldOrder() {
        return Tags.FieldOrder.values()[(int) words[FIELD_ORDER]];
    }

    /** As in EXIF: 1 to 8, or 0 for upright. */
    public int orientation() {
        return (int) words[ORIENTATION];
    }

    public Frame with(Tags.Alpha alpha) {
        return with(ALPHA, alpha.ordinal());
    }

    public Frame with(Tags.Transfer transfer) {
        return with(TRANSFER, transfer.ordinal());
    }

    public Frame with(Tags.Primaries primaries) {
        return with(PRIMARIES, primaries.ordinal());
    }

    public Frame with(Tags.Matrix matrix) {
        return with(MATRIX, matrix.ordinal());
    }

    public Frame with(Tags.Range range) {
        return with(RANGE, range.ordinal());
    }

    public Frame with(Tags.Siting siting) {
        return with(SITING, siting.ordinal());
    }

    public Frame with(Tags.FieldOrder order) {
        return with(FIELD_ORDER, order.ordinal());
    }

    /** Of an input, as in EXIF: 1 to 8, or 0 for upright. Filters see the frame upright. */
    public Frame withOrientation(int exif) {
        return with(ORIENTATION, Area.notNegative(exif, "the orientation"));
    }

    /**
     * The same, as cameras say it: the input is upright after this turn clockwise, a multiple of
     * 90 degrees. It is then mirrored left to right, if asked.
     */
    public Frame withRotation(int degrees, boolean mirrored) {
        if (degrees % 90 != 0) {
            throw Status.ARGUMENT.error(degrees + " degrees are no multiple of 90");
        }
        int[] exif = mirrored ? new int[] {2, 5, 4, 7} : new int[] {1, 6, 3, 8};
        return withOrientation(exif[degrees / 90 & 3]);
    }

    public Frame withPixelAspect(int width, int height) {
        return with(PIXEL_ASPECT, width, height);
    }

    /** In seconds, for keyframes and for filters that move. Without it, a frame lasts 1/25. */
    public Frame withTime(long numerator, long denominator) {
        return with(TIME, numerator, denominator);
    }

    private Frame with(int first, long... values) {
        long[] changed = words.clone();
        System.arraycopy(values, 0, changed, first, values.length);
        return new Frame(changed, format, planes, external);
    }

    void writeShape(Packet out) {
        out.integers(words);
    }

    @Override
    public String toString() {
        return width() + "x" + height() + " " + format;
    }
}
