using System.Text.Json;

namespace Tests;

internal static class GraphTests
{
    private const string Tint = """
        /// Scales the channels.
        uniform vec3 gain = vec3(1.0, 0.5, 0.25);  /// Für jeden Kanal. Range: 0 to 2. Limits: 0 to 8.
        vec4 apply(vec4 c) { return vec4(c.rgb * gain, c.a); }
        """;

    public static void DevicesAreListedAndOpened()
    {
        IReadOnlyList<DeviceInfo> devices = Context.ListDevices();
        That(devices.Contains(Cpu.Device));
        Equal(("cpu", DeviceKind.Cpu, null), (Cpu.Device.Backend, Cpu.Device.Kind, Cpu.Device.Problem));
        foreach (DeviceInfo missing in devices.Where(device => device.Problem is not null))
        {
            Fails(Status.NoDevice, missing.Problem!, () => _ = new Context(missing.Backend));
        }
        Equal(typeof(Context).Assembly.GetName().Version!.ToString(3), Context.LibraryVersion);
    }

    public static void TheRegistryIsTheFilterFolder()
    {
        IEnumerable<string> files =
            from path in Directory.GetFiles($"{HeaderTests.IncludeFolder}/../filters", "*.glsl", SearchOption.AllDirectories)
            where Path.GetFileName(Path.GetDirectoryName(path)) is not ("include" or "internal" or "templates")
            select Path.GetFileNameWithoutExtension(path);
        Same([], files.Except(FilterInfo.ListNames()));
        That(FilterInfo.ListNames().Count > 150);

        FilterInfo contrast = FilterInfo.Describe("contrast");
        Equal(("color", "GPUImageContrastFilter", 1, 1), (contrast.Family, contrast.GpuImageClass, contrast.Inputs.Count, contrast.OutputCount));
        Equal(2, FilterInfo.Describe("screen_blend").RequiredInputCount);
        Equal(("average_color", "vec4"), FilterInfo.Describe("average_color").Results.Select(result => (result.Name, result.Type)).Single());
        That(FilterInfo.Describe("crop").Parameters.Single(parameter => parameter.Name == "w").IsOptional);
        That(FilterInfo.Describe("scale").Parameters.Any(parameter => parameter is { Type: "enum", Choices.Count: > 1 }));
        Fails(Status.Graph, "contrast", () => FilterInfo.Describe("contrats"));
    }

    public static void UserFiltersAreDescribedAndRun()
    {
        using var context = new Context("cpu");
        context.AddFilter("tint", Tint);
        That(FilterInfo.ListNames(context).Contains("tint") && !FilterInfo.ListNames().Contains("tint"));
        FilterParameter gain = FilterInfo.Describe("tint", context).Parameters.Single();
        Equal(("gain", "vec3", 3, "Für jeden Kanal.", (0.0, 2.0), (0.0, 8.0)),
              (gain.Name, gain.Type, gain.Components, gain.Description, gain.Range, gain.Limits));
        Same([1, 0.5, 0.25], gain.Default);
        using var graph = new Graph(context, "tint");
        Same<byte>([200, 100, 50, 255], Through(graph, 200, 200, 200, 255));
        Fails(Status.Filter, "nonsense", () => context.AddFilter("bad", "vec4 apply(vec4 c) { return nonsense; }"));
        Throws<ArgumentException>(() => context.AddFilter("cut", Tint + "\0 more"), "zero character");
        Throws<ArgumentException>(() => GraphText.Quote("half a pair: \uD83C"), "D83C");
    }

    public static void PathsAndSourcesStayText()
    {
        using var folder = new Folder();
        string path = folder.Write("it's größe,a=b;[写真🎞]:{0}.glsl", "\uFEFF" + Tint.ReplaceLineEndings("\r\n"));
        folder.Write("found.glsl", Tint);
        using var context = new Context(new ContextOptions { Backend = "cpu", FilterFolders = [folder.Path] });
        foreach (string text in new[]
                 {
                     GraphText.Format($"shader=file={path}"), GraphText.Format($"shader=source={Tint}"), "found",
                     GraphText.Format($"shader=file={new FileInfo(path)}"), "shader=file=found.glsl",
                 })
        {
            using var graph = new Graph(context, text, new() { Folder = folder.Path });
            Same<byte>([200, 100, 50, 255], Through(graph, 200, 200, 200, 255));
        }
        using var closed = new Context(new ContextOptions { Backend = "cpu", AllowFiles = false });
        Throws<PixweldException>(() => _ = new Graph(closed, GraphText.Format($"shader=file={path}")), "file");
    }

    public static void NumbersIgnoreTheCulture()
    {
        Equal("0,2", $"{0.2}");
        Equal("a=0.2:b=-1920:c=true:d=null:e=0.5|1.5:f=0.33:g=null",
              GraphText.Format($"a={0.2}:b={-1920}:c={true}:d={null}:e={new[] { 0.5f, 1.5f }}:f={1 / 3.0:F2}:g={Array.Empty<int>()}"));
        using var graph = new Graph(Cpu, GraphText.Format($"brightness={0.2},contrast=1:amount={1e-7}"));
        Same<byte>([151, 151, 151, 255], Through(graph, 100, 100, 100, 255));
        graph.Set("brightness", "brightness", -0.2);
        Same<byte>([49, 49, 49, 255], Through(graph, 100, 100, 100, 255));
        That(graph.Save().Contains("-0.2"));
    }

    public static void ParametersAreSetAndRead()
    {
        using var graph = new Graph(Cpu, "brightness@b,crop@c,tone_curve@t");
        graph.Set("b", "brightness", "0@0s linear 0.4@2s");
        var input = new Frame(Rgba(1, 1) with { Time = new(1, 1) }, new byte[] { 100, 100, 100, 255 });
        byte[] output = new byte[4];
        graph.Run(input, new Frame(Rgba(1, 1), output));
        Near([151, 151, 151, 255], output);
        graph.Set("b", "enable", false);
        Same([0.0], graph.Get("b", "enable"));

        graph.Set("c", "w", 3);
        Equal(3, graph.DescribeOutput(Rgba(9, 9)).Width);
        graph.Set("c", "w", ReadOnlySpan<double>.Empty);
        Equal(9, graph.DescribeOutput(Rgba(9, 9)).Width);

        string list = FilterInfo.Describe("tone_curve").Parameters.First(parameter => parameter.Type == "vec2_list").Name;
        double[] points = [.. Enumerable.Range(0, 24).Select(i => i / 2 / 16.0)];
        graph.Set("t", list, points);
        Same(points, graph.Get("t", list));
        Fails(Status.Parameter, "brightness", () => graph.Set("b", "brightnes", 1));
        Fails(Status.Parameter, "", () => graph.Set("b", "brightness", double.NaN));
        Fails(Status.Argument, "null", () => graph.Set(null!, "brightness", 1));
    }

    public static void EditsAreWholeOrNothing()
    {
        using var graph = new Graph(Cpu, "brightness@b");
        graph.Apply(new Edit().AddNode("i", "color_invert").Connect("b", "i").Connect("i", null).Set("b", "brightness", 0.2));
        Same([new("b", "brightness"), new("i", "color_invert")], graph.ListNodes());
        Same<byte>([104, 104, 104, 255], Through(graph, 100, 100, 100, 255));

        Fails(Status.Graph, "absent", () => graph.Apply(new Edit().Set("b", "brightness", 0).RemoveNode("absent")));
        Same<byte>([104, 104, 104, 255], Through(graph, 100, 100, 100, 255));

        graph.Apply(new Edit().Connect("b", 0, null, 1));
        Equal(2, graph.OutputCount);
        graph.Apply(new Edit().RemoveOutput(0).RemoveNode("i"));
        using var copy = new Graph(Cpu, "");
        copy.Load(graph.Save(TextForm.Json));
        Same<byte>([151, 151, 151, 255], Through(copy, 100, 100, 100, 255));
        copy.Apply(new Edit().Load("color_invert"));
        Same<byte>([155, 155, 155, 255], Through(copy, 100, 100, 100, 255));
    }

    public static void SeveralPortsAndResults()
    {
        using var graph = new Graph(Cpu, "[0][1]difference_blend[out:0];[1]average_color@mean[out:1]");
        Equal((2, 2, 2), (graph.InputCount, graph.RequiredInputCount, graph.OutputCount));
        byte[] first = [10, 20, 30, 255, 200, 200, 200, 255], second = [0, 51, 102, 255, 102, 51, 0, 255], output = new byte[8];
        FrameInfo info = Rgba(2, 1);
        RunResult result = graph.Run([new(info, first), new(info, second)], [new(info, output), null]);
        Same<byte>([10, 31, 72, 255, 98, 149, 200, 255], output);
        Same([true, false], result.WroteOutput);
        Near([0.2, 0.2, 0.2, 1], result["mean", "average_color"], 1e-5);
        Throws<KeyNotFoundException>(() => _ = result["mean", "colour"], "mean.average_color");

        using JsonDocument plan = JsonDocument.Parse(graph.Explain([info, info], [info, null], TextForm.Json));
        Equal(plan.RootElement.GetProperty("passes").GetArrayLength(), result.Timings.Passes.Count);
        That(result.Timings.Total > TimeSpan.Zero);
    }

    public static void HistoryRepeatAndReset()
    {
        using var graph = new Graph(Cpu, "low_pass");
        Near([100, 0, 0, 255], Through(graph, 200, 0, 0, 255));
        Near([150, 0, 0, 255], Through(graph, 200, 0, 0, 255));
        graph.Reset();
        Near([100, 0, 0, 255], Through(graph, 200, 0, 0, 255));

        graph.Load("brightness=0.2");
        byte[] pixel = [0, 1, 2, 255];
        var frame = new Frame(Rgba(1, 1), pixel);
        graph.Run(frame, frame, new() { Repeat = 3 });
        Same<byte>([153, 154, 155, 255], pixel);
    }

    public static void PreparingLeavesNothingToCompile()
    {
        using var source = new CancellationTokenSource();
        Frame small = Blank(Rgba(8, 8)), large = Blank(Rgba(2048, 2048));
        var corner = new Rectangle(0, 0, 4, 4);
        Try(graph => graph.Prepare([small.Info]), graph => graph.Run(small, small));
        Try(graph => graph.Prepare([large.Info], cancellable: true), graph => graph.Run(large, Blank(large.Info), null, source.Token));
        Try(graph => graph.Prepare([small.Info], region: corner), graph =>
        {
            using var render = new Render(graph, small, small.Info);
            render.RenderRegion(corner, Blank(small.Info));
        });

        static void Try(Action<Graph> prepare, Action<Graph> run)
        {
            using var context = new Context(new ContextOptions { Backend = "cpu", UseDiskCache = false });
            using var graph = new Graph(context, "color_invert");
            prepare(graph);
            long compiled = context.GetStats().KernelsCompiled;
            run(graph);
            That(compiled > 0);
            Equal(compiled, context.GetStats().KernelsCompiled);
        }
    }

    public static void ColourTablesComeFromTextAndPictures()
    {
        // The 64 entries of a Hald table that swaps red and blue.
        byte[] hald = [.. Enumerable.Range(0, 64).SelectMany(i => new[] { i / 16, i / 4 % 4, i % 4 }).Select(step => (byte)(85 * step))];
        using var folder = new Folder();
        using var context = new Context(new ContextOptions
        {
            Backend = "cpu",
            LoadImage = path => path == folder["swap.png"]
                ? new(new(8, 8, FrameFormat.Rgb8), hald)
                : throw new InvalidDataException("kaputt"),
        });
        context.AddTable("half", "LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5");
        using var graph = new Graph(context, GraphText.Format($"lut=file={folder.Write("swap.png", "")}:format=hald,half"));
        Near([25, 50, 100, 255], Through(graph, 200, 100, 50, 255));
        Fails(Status.File, "bad.png: kaputt", () => graph.Load(GraphText.Format($"lut=file={folder.Write("bad.png", "")}:format=hald")));
    }

    public static void EachThreadGetsItsOwnMessage()
    {
        using var graph = new Graph(Cpu, "brightness");
        Parallel.For(0, 2000, i => Fails(Status.Graph, $"'node{i}'", () => graph.Set($"node{i}", "brightness", 0)));
    }

    public static void EachFailureIsLoggedOnce()
    {
        var log = new LogBook();
        Exception noDevice = Fails(Status.NoDevice, "absent", () => _ = new Context(log.On("cpu") with { Device = "absent" }));
        using var context = new Context(log.On("opencl"));
        Exception noFilter = Fails(Status.Graph, "blurr", () => _ = new Graph(context, "blurr"));
        const string Broken = "kernel void k(global const uchar4* in, global uchar4* out) { out[0] = undeclared; }";
        using var graph = new Graph(context, GraphText.Format($"shader=source={Broken}"));
        Exception ran = Fails(Status.Filter, "undeclared", () => Through(graph, 1, 2, 3, 4));
        Exception awaited = Fails(Status.Filter, "undeclared", () => Wait(graph.RunAsync(Blank(Rgba(1, 1)), Blank(Rgba(1, 1)))));
        Exception refused = Throws<PixweldException>(() => Wait(graph.RunAsync([], [Blank(Rgba(1, 1))])), "input");
        Same([noDevice.Message, noFilter.Message, ran.Message, awaited.Message, refused.Message], log.Errors);
    }
}
