package pixweld.tests;

import static org.junit.Assert.*;
import static pixweld.tests.Pixels.*;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import pixweld.*;

/** Layouts and tags, on each kind of back end. */
@RunWith(Parameterized.class)
public final class FramesTest {
    private static final byte[] ORANGE = repeated(15, 204, 94, 44, 255);

    private static PixweldContext context;
    private static Graph copy;

    @Parameterized.Parameter public String backend;

    @Parameterized.Parameters(name = "{0}")
    public static List<String> backends() {
        return List.of("cpu", "vulkan", "gles30");
    }

    @Parameterized.BeforeParam
    public static void open(String backend) {
        context = on(backend);
        copy = new Graph(context, "null");
    }

    @Parameterized.AfterParam
    public static void close() {
        context.close();
        copy.close();
    }

    @Test
    public void chromaOfAnOddSizeIsRoundedUp() {
        assertEquals(27, Format.I420.byteCount(5, 3));
        ByteBuffer pixels = ByteBuffer.allocateDirect(27);
        pixels.put(repeated(15, 120)).put(repeated(6, 90)).put(repeated(6, 180)).flip();
        assertWithinOne(ORANGE, toRgba(copy, Frame.wrap(5, 3, Format.I420, pixels)));
    }

    @Test
    public void paddingIsNeitherReadNorWritten() {
        Frame input =
                Frame.wrap(5, 3, Format.I420, new Plane(padded(repeated(15, 120), 5, 8), 8, 0),
                        new Plane(padded(repeated(6, 90), 3, 5), 5, 0),
                        new Plane(padded(repeated(6, 180), 3, 5), 5, 0));
        ByteBuffer output = padded(new byte[60], 20, 23);
        copy.run(input, Frame.wrap(5, 3, Format.RGBA8, new Plane(output, 23, 0)));
        assertWithinOne(contents(padded(ORANGE, 20, 23)), contents(output));
        assertEquals((byte) 0xEE, output.get(20));
    }

    @Test
    public void rowsMayRunUpwards() {
        byte[] stored = noise(1, 18);
        Frame output = Frame.allocate(3, 2, Format.RGB8);
        copy.run(Frame.wrap(3, 2, Format.RGB8, new Plane(padded(stored, 9, 10), -10, 0)), output);
        assertArrayEquals(flipped(stored, 2), contents(output));
    }

    @Test
    public void channelsAreInTheOrderOfTheirName() {
        byte[] yuv = bytes(120, 120, 120, 120, 90, 180);
        for (String name : List.of("nv12", "i420", "nv21", "yv12")) {
            boolean startsWithU = name.equals("nv12") || name.equals("i420");
            assertWithinOne(
                    startsWithU ? repeated(4, 204, 94, 44, 255) : repeated(4, 60, 132, 226, 255),
                    toRgba(copy, Frame.wrap(2, 2, Format.named(name), yuv)));
        }
        assertArrayEquals(bytes(30, 20, 10, 40),
                toRgba(copy, Frame.wrap(1, 1, Format.BGRA8, bytes(10, 20, 30, 40))));
    }

    @Test
    public void matrixAndRangeChooseTheColour() {
        int[][] expected = {{193, 96, 53, 255}, {202, 103, 49, 255}, {197, 97, 49, 255},
                {204, 94, 44, 255}, {214, 101, 41, 255}, {208, 94, 40, 255}};
        Frame input = Frame.wrap(2, 2, Format.NV12, bytes(120, 120, 120, 120, 90, 180));
        int next = 0;
        for (Tags.Range range : List.of(Tags.Range.FULL, Tags.Range.LIMITED)) {
            for (Tags.Matrix matrix :
                    List.of(Tags.Matrix.BT601, Tags.Matrix.BT709, Tags.Matrix.BT2020)) {
                Frame tagged = input.with(matrix).with(range);
                assertWithinOne(repeated(4, expected[next++]), toRgba(copy, tagged));
                assertEquals(matrix, copy.describeOutput(tagged).matrix());
                assertEquals(range, copy.describeOutput(tagged).range());
            }
        }
        Frame output = Frame.allocate(2, 2, Format.NV21).with(Tags.Matrix.BT709);
        copy.run(rgba(2, 2, repeated(4, 255, 0, 0, 255)), output);
        assertWithinOne(bytes(63, 63, 63, 63, 240, 102), contents(output));
    }

    @Test
    public void orientationIsAsInExif() {
        String[] upright = {"123/456", "321/654", "654/321", "456/123",
                "14/25/36", "41/52/63", "63/52/41", "36/25/14"};
        for (int tag = 1; tag <= 8; tag++) {
            Frame input = Frame.wrap(3, 2, Format.GRAY8, "123456".getBytes()).withOrientation(tag);
            Frame output = copy.describeOutput(input).allocate();
            copy.run(input, output);
            assertEquals(upright[tag - 1].indexOf('/'), output.width());
            assertEquals(upright[tag - 1].replace("/", ""), new String(contents(output)));
        }
    }

    @Test
    public void rotationIsClockwiseAndMirroringFollows() {
        Frame input = rgba(3, 2, noise(2, 24));
        byte[] expected = contents(input);
        for (int turns = 0, width = 3; turns < 4; turns++, width = 6 / width) {
            assertArrayEquals(expected, toRgba(copy, input.withRotation(90 * turns, false)));
            assertArrayEquals(mirrored(expected, width),
                    toRgba(copy, input.withRotation(90 * turns - 360, true)));
            expected = turnedClockwise(expected, width, 6 / width);
        }
    }

    @Test
    public void cameraPlanesOfAnyLayoutGiveJfifColours() {
        Random random = new Random(3);
        for (int round = 0; round < 40; round++) {
            int width = 1 + random.nextInt(20), height = 1 + random.nextInt(12);
            int columns = (width + 1) / 2, count = columns * ((height + 1) / 2);
            byte[] y = noise(round, width * height), u = noise(100 + round, count);
            byte[] v = noise(200 + round, count);
            int lumaStride = width + random.nextInt(5), stride = 2 * columns + random.nextInt(5);
            ByteBuffer uv = padded(pairs(u, v), 2 * columns, stride);
            ByteBuffer vu = padded(pairs(v, u), 2 * columns, stride);
            int size = uv.limit() - 1; // As on Android, each ends at its own last sample.
            Plane[][] layouts = {{new Plane(padded(u, columns, stride), stride, 1),
                                         new Plane(padded(v, columns, stride), stride, 1)},
                    {new Plane(uv.slice(0, size), stride, 2),
                            new Plane(uv.slice(1, size), stride, 2)},
                    {new Plane(vu.slice(1, size), stride, 2),
                            new Plane(vu.slice(0, size), stride, 2)},
                    {new Plane(uv.slice(0, size), stride, 2),
                            new Plane(vu.slice(0, size), stride, 2)}};
            Format[] formats = {Format.I420, Format.NV12, Format.NV21, Format.I420};
            Plane luma = new Plane(padded(y, width, lumaStride).asReadOnlyBuffer(), lumaStride, 1);
            byte[] expected = jfifToRgba(width, height, y, u, v);
            for (int i = 0; i < layouts.length; i++) {
                Frame frame =
                        CameraFrames.yuv420(width, height, luma, layouts[i][0], layouts[i][1]);
                assertEquals(formats[i], frame.format());
                assertWithinOne(expected, toRgba(copy, frame));
            }
            byte[] nv21 = ByteBuffer.allocate(y.length + 2 * count).put(y).put(pairs(v, u)).array();
            assertWithinOne(expected, toRgba(copy, CameraFrames.nv21(width, height, nv21)));
            assertWithinOne(expected, toRgba(copy, CameraFrames.nv21(width, height, direct(nv21))));
        }
    }

    @Test
    public void aFrameStartsAtItsBuffersPositionAndKeepsIt() {
        ByteBuffer buffer = direct(bytes(9, 9, 9, 1, 2, 3, 4)).position(3);
        Frame frame = Frame.wrap(1, 1, Format.RGBA8, buffer);
        assertEquals(3, buffer.position());
        buffer.clear().limit(1);
        assertArrayEquals(bytes(1, 2, 3, 4), toRgba(copy, frame));
    }

    @Test
    public void aCropSharesItsPixels() {
        Frame whole = Frame.allocate(4, 3, Format.GRAY8);
        Frame source = Frame.wrap(3, 2, Format.GRAY8, bytes(1, 2, 3, 4, 5, 6));
        copy.run(source.crop(new Area(1, 0, 2, 2)), whole.crop(new Area(2, 1, 2, 2)));
        assertArrayEquals(bytes(0, 0, 0, 0, 0, 0, 2, 3, 0, 0, 5, 6), contents(whole));
    }

    @Test
    public void aCropOfUntaggedHighDefinitionStaysBt709() {
        Frame whole = Frame.allocate(1280, 2, Format.NV12);
        whole.buffer().put(repeated(2560, 120)).put(repeated(640, 90, 180));
        Frame corner = whole.crop(new Area(0, 0, 2, 2));
        assertWithinOne(repeated(4, 214, 101, 41, 255), toRgba(copy, corner));
        copy.run(rgba(2, 2, repeated(4, 255, 0, 0, 255)), corner);
        byte[] written = contents(whole);
        assertWithinOne(bytes(63, 102, 240), bytes(written[0], written[2560], written[2561]));
        assertEquals(Tags.Matrix.BT2020,
                whole.with(Tags.Matrix.BT2020).crop(new Area(0, 0, 2, 2)).matrix());
    }

    @Test
    public void aFrameTellsItsTags() {
        Frame frame = Frame.shape(4, 2, Format.NV12).with(Tags.Siting.CENTER)
                .with(Tags.FieldOrder.BOTTOM_FIRST).withRotation(90, false);
        assertEquals(Tags.Siting.CENTER, frame.chromaSiting());
        assertEquals(Tags.FieldOrder.BOTTOM_FIRST, frame.fieldOrder());
        assertEquals(6, frame.orientation());
    }

    private static byte[] pairs(byte[] first, byte[] second) {
        byte[] pairs = new byte[2 * first.length];
        for (int i = 0; i < pairs.length; i++) {
            pairs[i] = (i % 2 == 0 ? first : second)[i / 2];
        }
        return pairs;
    }
}
