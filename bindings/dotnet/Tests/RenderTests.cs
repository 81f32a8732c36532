namespace Tests;

internal static class RenderTests
{
    private static readonly FrameInfo Info = new(50, 37, FrameFormat.Gray8);
    private static readonly Rectangle Whole = new(0, 0, 50, 37);

    public static void RectanglesFromManyThreadsComeFromOneSnapshot()
    {
        using var graph = new Graph(Cpu, "flip=flip_x=true,brightness=0.2");
        byte[] input = Noise(Info.GetByteCount());
        using var render = new Render(graph, new Frame(Info, input), Info);
        graph.Set("brightness", "brightness", -1);
        Parallel.For(0, 100, seed =>
        {
            var random = new Random(seed);
            int left = random.Next(50), top = random.Next(37);
            var region = new Rectangle(left, top, random.Next(1, 51 - left), random.Next(1, 38 - top));
            byte[] output = new byte[region.Width * region.Height];
            render.RenderRegion(region, new FrameSpan(Info with { Width = region.Width, Height = region.Height }, output));
            Same([.. from y in Enumerable.Range(top, region.Height)
                     from x in Enumerable.Range(left, region.Width)
                     select (byte)Math.Min(input[y * 50 + 49 - x] + 51, 255)], output);
        });
    }

    public static void ARegionNeedsOnlyItsSurroundings()
    {
        using var graph = new Graph(Cpu, "kernel_box_blur=5:3");
        FrameInfo info = Rgba(400, 400);
        using var render = new Render(graph, Blank(info), info);
        Rectangle area = render.GetInputArea(new(100, 200, 10, 10)), needed = new(98, 199, 14, 12);
        That(area.Contains(needed) && Rectangle.Inflate(needed, 32, 32).Contains(area), $"{area}");
    }

    public static void ProgressIsTheShareOfTheRegion()
    {
        using var graph = new Graph(Cpu, "color_invert");
        double share = 0;
        var options = new RenderOptions { Region = new(10, 10, 20, 20), Progress = new Reporter(done => share = done) };
        using var render = new Render(graph, Blank(Info), Info, options);
        render.RenderRegion(new(10, 10, 20, 5), Blank(Info));
        Equal(0.25, share);
        render.RenderRegion(new(10, 15, 20, 15), Blank(Info));
        Equal(1, share);
    }

    public static void ATokenEndsPresentAndLaterCalls()
    {
        using var graph = new Graph(Cpu, "color_invert", new() { TileSide = 16 });
        using var source = new CancellationTokenSource();
        var gate = new Gate();
        byte[] output = new byte[Info.GetByteCount()];
        using var render = new Render(graph, Blank(Info), Info, new() { Progress = gate }, source.Token);
        void RenderRegion() => render.RenderRegion(Whole, new Frame(Info, output));
        Task call = Task.Run(RenderRegion);
        gate.AwaitArrival();
        source.Cancel();
        gate.Open();
        Equal(source.Token, Throws<OperationCanceledException>(() => call.GetAwaiter().GetResult()).CancellationToken);
        That(output.Count(level => level != 0) <= 16 * 16);
        Array.Clear(output);
        Throws<OperationCanceledException>(RenderRegion);
        Same<byte>([0], output.Distinct());
    }

    public static void FailuresAreExceptions()
    {
        using var graph = new Graph(Cpu, "color_invert");
        using var render = new Render(graph, Blank(Info), Info, new() { Progress = new Reporter(_ => throw new TimeoutException()) });
        Throws<PixweldException>(() => render.RenderRegion(new(40, 0, 11, 1), Blank(Info)), "region");
        Throws<PixweldException>(() => render.RenderRegion(new(0, 0, 5, 5), Blank(Info with { Width = 4, Height = 5 })), "4x5");
        Throws<ArgumentException>(() => render.RenderRegion(Whole, new FrameSpan(Info, new byte[100])), "1850 bytes");
        Throws<TimeoutException>(() => render.RenderRegion(Whole, Blank(Info)));
    }
}
