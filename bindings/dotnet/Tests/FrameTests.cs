using System.Runtime.InteropServices;

namespace Tests;

internal static class FrameTests
{
    public static void BgraIsSwappedExactly() =>
        Same<byte>([30, 20, 10, 40], Convert(new(new(1, 1, FrameFormat.Bgra8), new byte[] { 10, 20, 30, 40 }), Rgba(1, 1)));

    public static void SpansOnTheStackRun()
    {
        using var graph = new Graph(Cpu, "color_invert");
        Span<byte> output = stackalloc byte[8];
        graph.Run(new ReadOnlyFrameSpan(Rgba(2, 1), [0, 100, 255, 255, 1, 2, 3, 4]), new FrameSpan(Rgba(2, 1), output));
        Same<byte>([255, 155, 0, 255, 254, 253, 252, 4], output.ToArray());
        var both = new FrameSpan(Rgba(2, 1), output);
        graph.Run(both, both);
        Same<byte>([0, 100, 255, 255, 1, 2, 3, 4], output.ToArray());
    }

    /// <summary>The shortest memory that holds a layout works and stays within bounds; one byte less is refused.</summary>
    public static void RandomLayoutsAreExactToTheByte()
    {
        using var graph = new Graph(Cpu, "color_invert");
        var random = new Random(7);
        for (int round = 0; round < 200; ++round)
        {
            var info = new FrameInfo(random.Next(1, 9), random.Next(1, 9), FrameFormat.Rgb8);
            (int[] Places, int Row, int Pixel) Layout()
            {
                int pixel = random.Next(3, 6), row = pixel * info.Width + random.Next(4);
                bool isUpwards = random.Next(2) == 0;
                return ([.. from y in Enumerable.Range(0, info.Height)
                            from x in Enumerable.Range(0, info.Width)
                            from channel in Enumerable.Range(0, 3)
                            select (isUpwards ? info.Height - 1 - y : y) * row + x * pixel + channel],
                        isUpwards ? -row : row, pixel);
            }
            var (source, target) = (Layout(), Layout());
            const int Guard = 64;
            int length = target.Places.Max() + 1;
            byte[] input = Noise(source.Places.Max() + 1, round), output = Noise(length + 2 * Guard), expected = [.. output];
            foreach ((int read, int written) in source.Places.Zip(target.Places))
            {
                expected[Guard + written] = (byte)(255 - input[read]);
            }
            graph.Run(new Frame(info, new FramePlane(input, source.Row, source.Pixel)),
                      new Frame(info, new FramePlane(output.AsMemory(Guard, length), target.Row, target.Pixel)));
            Same(expected, output);
            Throws<ArgumentException>(() => _ = new Frame(info, new FramePlane(new byte[length - 1], target.Row, target.Pixel)),
                                      $"{length} bytes, not {length - 1}");
        }
    }

    public static void BadMemoryIsRefused()
    {
        using var graph = new Graph(Cpu, "");
        FrameInfo info = Rgba(4, 4);
        Throws<ArgumentException>(() => graph.Run(new ReadOnlyFrameSpan(info, new byte[63]), new FrameSpan(info, new byte[64])), "64 bytes, not 63");
        Throws<ArgumentException>(() => graph.Run(new ReadOnlyFrameSpan(info, new byte[64]), new FrameSpan(info, new byte[64], 20)), "76 bytes, not 64");
        Throws<ArgumentException>(() => graph.Run(new ReadOnlyFrameSpan(info, []), new FrameSpan(info, new byte[64])), "not 0");
        Throws<ArgumentException>(() => graph.Run(default(ReadOnlyFrameSpan), default(FrameSpan)));
        Throws<ArgumentException>(() => graph.Run(Blank(info), new Frame(info, (ReadOnlyMemory<byte>)new byte[64])), "ReadOnlyMemory");
        Throws<ArgumentException>(() => _ = new Frame(Rgba(65536, 65536), new byte[64]), "17179869184 bytes");
        Throws<ArgumentException>(() => _ = new Frame(Rgba(int.MaxValue, int.MaxValue), new FramePlane(new byte[64], 0, int.MaxValue)));
        Throws<ArgumentException>(() => _ = new Frame(info, new byte[64], int.MinValue));
        Throws<ArgumentException>(() => _ = new Frame(Rgba(-1, 4), new byte[64]));
        Throws<ArgumentException>(() => _ = new Frame(new(5, 3, FrameFormat.I420), new byte[26]), "27 bytes, not 26");
        Throws<ArgumentException>(() => _ = new Frame(new(4, 4, FrameFormat.Nv12), new byte[99], 8), "2 planes");
        Throws<ArgumentException>(() => FramePlane.FromPointer(0, 64));
        Fails(Status.Frame, "too small", () => graph.Run(new Frame(info, new byte[64], 8), Blank(info)));
        Fails(Status.Frame, "", () => _ = new Frame(new(1, 1, FrameFormat.Rgba), new byte[64]));
    }

    public static void YuvTagsChooseTheColour()
    {
        byte[] i420 = [.. Enumerable.Repeat<byte>(120, 15), .. Enumerable.Repeat<byte>(90, 6), .. Enumerable.Repeat<byte>(180, 6)];
        foreach ((YuvMatrix matrix, double kr, double kb) in
                 new[] { (YuvMatrix.Bt601, 0.299, 0.114), (YuvMatrix.Bt709, 0.2126, 0.0722), (YuvMatrix.Bt2020, 0.2627, 0.0593) })
        {
            foreach ((YuvRange range, double y, double gain) in
                     new[] { (YuvRange.Full, 120.0, 1.0), (YuvRange.Limited, (120 - 16) * 255 / 219.0, 255 / 224.0) })
            {
                double r = y + 2 * (1 - kr) * (180 - 128) * gain, b = y + 2 * (1 - kb) * (90 - 128) * gain;
                double[] rgb = [r, (y - kr * r - kb * b) / (1 - kr - kb), b];
                var input = new Frame(new(5, 3, FrameFormat.I420) { Matrix = matrix, Range = range }, i420);
                Near([.. Enumerable.Repeat(rgb, 15).SelectMany(pixel => pixel)], Convert(input, new(5, 3, FrameFormat.Rgb8)));
            }
        }
    }

    public static void YuvPlanesHaveTheirOwnStrides()
    {
        // As a camera gives them: three planes, of which the last two interleave.
        byte[] luma = [1, 2, 3, 0xEE, 0xEE, 4, 5, 6], chroma = [10, 20, 11, 21];
        var input = new Frame(new(3, 2, FrameFormat.I420), new FramePlane(luma, 5), new FramePlane(chroma, 4, 2),
                              new FramePlane(chroma.AsMemory(1), 4, 2));
        Same<byte>([1, 2, 3, 4, 5, 6, 20, 10, 21, 11], Convert(input, new(3, 2, FrameFormat.Nv21)));

        var red = new Frame(Rgba(1, 1), new byte[] { 255, 0, 0, 255 });
        Near([63, 102, 240], Convert(red, new(1, 1, FrameFormat.Nv12) { Matrix = YuvMatrix.Bt709 }));
    }

    public static void DeepFormatsKeepTheirValues()
    {
        byte[] p010 = MemoryMarshal.AsBytes<ushort>([4096, 32128, 60160, 32768, 32768, 32768, 32768]).ToArray();
        byte[] gray = Convert(new(new(3, 1, FrameFormat.P010), p010), new(3, 1, FrameFormat.Gray | FrameFormat.F32));
        Near([0, 0.5, 1], MemoryMarshal.Cast<byte, float>(gray).ToArray().Select(level => (double)level), 1e-4);
    }

    public static void AlphaAndOrientationAreHonoured()
    {
        Near([200, 100, 0, 51], Convert(new(Rgba(1, 1) with { Alpha = AlphaForm.Premultiplied }, new byte[] { 40, 20, 0, 51 }), Rgba(1, 1)));
        var turned = new Frame(new(3, 2, FrameFormat.Gray8) { Orientation = 6 }, new byte[] { 1, 2, 3, 4, 5, 6 });
        Same<byte>([4, 1, 5, 2, 6, 3], Convert(turned, new(2, 3, FrameFormat.Gray8)));
    }

    public static void EveryTagComesBackFromTheLibrary()
    {
        var input = new FrameInfo(8, 8, FrameFormat.Yuva444 | FrameFormat.U10)
        {
            Alpha = AlphaForm.Premultiplied, Transfer = ColorTransfer.Pq, Primaries = ColorPrimaries.DisplayP3,
            Matrix = YuvMatrix.Bt2020, Range = YuvRange.Full, ChromaSiting = ChromaSiting.Center,
            FieldOrder = FieldOrder.BottomFirst, PixelAspect = new(64, 45), Time = new(1001, 30000), IccProfile = Noise(9),
            Hdr = new()
            {
                Red = (0.1f, 0.2f), Green = (0.3f, 0.4f), Blue = (0.5f, 0.6f), White = (0.7f, 0.8f),
                MinNits = 1, MaxNits = 2, MaxContentNits = 3, MaxFrameAverageNits = 4,
            },
        };
        using var graph = new Graph(Cpu, "");
        FrameInfo output = graph.DescribeOutput(input);
        Same(Noise(9), output.IccProfile.ToArray());
        Equal(input with { IccProfile = default }, output with { IccProfile = default });
    }

    public static void FormatsAreDescribed()
    {
        FormatInfo format = FormatInfo.Parse("yuv420p10le");
        Equal((FrameFormat.Yuv420 | FrameFormat.U10, true, false, 2, 10),
              (format.Format, format.IsYuv, format.HasAlpha, format.SampleBytes, format.SampleBits));
        Same([new(2, 1, 1), new(2, 2, 2), new(2, 2, 2)], format.Planes);
        That(!$"{FrameFormat.Gray | FrameFormat.F32}".Contains("Rgba"));
        Throws<PixweldException>(() => FormatInfo.Parse("rgbx9"), "rgbx9");
    }

    public static void AllocatedFramesNeedNoStaging()
    {
        using var context = new Context("opencl");
        using var graph = new Graph(context, "color_invert");
        FrameInfo info = Rgba(5, 3);
        using AllocatedFrame host = new(context, info), device = new(context, info, FrameMemory.Device);
        byte[] pixels = Noise(60), back = new byte[60];
        Span<byte> plane = host.GetPlane(0, out int stride);
        for (int y = 0; y < 3; ++y)
        {
            pixels.AsSpan(y * 20, 20).CopyTo(plane[(y * stride)..]);
        }
        graph.Run(host.WithInfo(info with { Time = new(1, 2) }), device);
        Equal(0, context.GetStats().BytesStaged);
        context.Copy(device, new Frame(info, back));
        Same(Inverted(pixels), back);
        Throws<InvalidOperationException>(() => device.GetPlane(0, out _));
        Throws<ArgumentException>(() => host.WithInfo(Rgba(6, 3)));
    }
}
