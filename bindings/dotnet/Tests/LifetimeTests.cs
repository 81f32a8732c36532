using System.Runtime.CompilerServices;

namespace Tests;

internal static class LifetimeTests
{
    private static readonly FrameInfo Info = Rgba(64, 64);
    private static readonly GraphOptions Tiled = new() { TileSide = 16, FramesInFlight = 1 };

    public static void MemoryIsPinnedJustWhileItIsBorrowed()
    {
        using var graph = new Graph(Cpu, "color_invert", Tiled);
        var memory = new CountedMemory(Noise(Info.GetByteCount()));
        var frame = new Frame(Info, memory.Memory);
        Equal(0, memory.Pins);
        graph.Run(frame, frame);
        Equal(0, memory.Pins);
        Throws<PixweldException>(() => graph.Run(frame, Blank(Rgba(3, 3))));
        Throws<PixweldException>(() => Wait(graph.RunAsync(frame, Blank(Rgba(3, 3)))));
        Throws<PixweldException>(() => _ = new Render(graph, frame, Info, new() { Region = new(0, 0, 65, 1) }));
        Equal(0, memory.Pins);

        using var source = new CancellationTokenSource();
        var gate = new Gate();
        Task<RunResult> task = graph.RunAsync(frame, Blank(Info), new() { Progress = gate }, source.Token);
        gate.AwaitArrival();
        source.Cancel();
        That(memory.Pins == 1 && !task.IsCompleted);
        gate.Open();
        Throws<OperationCanceledException>(() => Wait(task));
        Equal(0, memory.Pins);
    }

    public static void ARenderOutlivesItsDisposalUntilItsCallReturns()
    {
        using var graph = new Graph(Cpu, "color_invert", Tiled);
        var memory = new CountedMemory(Noise(Info.GetByteCount()));
        var gate = new Gate();
        var render = new Render(graph, new Frame(Info, memory.Memory), Info, new() { Progress = gate });
        Task call = Task.Run(() => render.RenderRegion(new(0, 0, 64, 64), Blank(Info)));
        gate.AwaitArrival();
        render.Dispose();
        Equal(1, memory.Pins);
        Throws<ObjectDisposedException>(() => render.RenderRegion(new(0, 0, 1, 1), Blank(Info)), "Render");
        gate.Open();
        Throws<OperationCanceledException>(() => call.GetAwaiter().GetResult());
        Equal(0, memory.Pins);
        render.Cancel();
        render.Dispose();
    }

    public static void DisposingAGraphCancelsItsQueue()
    {
        var context = new Context("cpu");
        var graph = new Graph(context, "color_invert", Tiled);
        var allocated = new AllocatedFrame(context, Info);
        var gate = new Gate();
        Task<RunResult>[] tasks = [.. Enumerable.Range(0, 5).Select(_ => graph.RunAsync(Blank(Info), allocated, new() { Progress = gate }))];
        gate.AwaitArrival();
        allocated.Dispose();
        context.Dispose();
        graph.Dispose();
        gate.Open();
        Array.ForEach(tasks, task => Throws<OperationCanceledException>(() => Wait(task)));
        Throws<ObjectDisposedException>(graph.Reset, "Graph");
        Throws<ObjectDisposedException>(() => context.GetStats(), "Context");
        Throws<ObjectDisposedException>(() => allocated.GetPlane(0, out _), "AllocatedFrame");
    }

    public static void ObjectsOutliveWhatMadeThem()
    {
        var log = new LogBook();
        Render render = RenderOfDisposedObjects(log);
        Collect();
        byte[] output = new byte[4];
        render.RenderRegion(new(0, 0, 1, 1), new FrameSpan(Rgba(1, 1), output));
        Same<byte>([254, 253, 252, 4], output);
        That(log.Lines.Any(line => line.Message.StartsWith("compiled", StringComparison.Ordinal)));
        render.Dispose();
    }

    public static void DisposalRacesWithUse()
    {
        var random = new Random(3);
        for (int round = 0; round < 150; ++round)
        {
            var graph = new Graph(Cpu, "color_invert");
            byte[] input = Noise(Info.GetByteCount(), round), expected = Inverted(input);
            var render = new Render(graph, new Frame(Info, input), Info);
            Action<Frame>[] uses =
            [
                output => graph.Run(new Frame(Info, input), output),
                output => Wait(graph.RunAsync(new Frame(Info, input), output)),
                output => render.RenderRegion(new(0, 0, 64, 64), output),
            ];
            Task[] users = [.. uses.Select(use => Task.Factory.StartNew(() =>
            {
                while (true)
                {
                    byte[] output = new byte[input.Length];
                    use(new Frame(Info, output));
                    That(output.AsSpan().SequenceEqual(expected));
                }
            }, TaskCreationOptions.LongRunning))];
            Thread.Sleep(random.Next(8));
            Parallel.Invoke(graph.Dispose, render.Dispose, graph.Dispose, render.Dispose);
            foreach (Task user in users)
            {
                Exception end = Throws<Exception>(() => user.GetAwaiter().GetResult());
                That(end is ObjectDisposedException or OperationCanceledException, end.ToString());
            }
        }
    }

    public static void TheCollectorFreesWhatIsAbandoned()
    {
        using var context = new Context("opencl");
        using var longLived = new CancellationTokenSource();
        var memory = new CountedMemory(new byte[Info.GetByteCount()]);
        Abandon(context, memory, longLived.Token);
        Eventually(() => context.GetStats().BufferBytesLive == 0 && memory.Pins == 0);

        WeakReference owner = OwnerWhoseLogRefersToIt();
        Eventually(() => !owner.IsAlive);
    }

    public static void AFrameEndsThoughItsTaskAndGraphAreDropped()
    {
        var gate = new Gate();
        byte[] input = Noise(Info.GetByteCount()), output = new byte[input.Length];
        var memory = new CountedMemory(output);
        StartAndForget(new Frame(Info, input), new Frame(Info, memory.Memory), gate);
        gate.AwaitArrival();
        Collect();
        gate.Open();
        Eventually(() => memory.Pins == 0);
        Same(Inverted(input), output);
    }

    public static void ASpanKeepsItsFrameFromTheCollector()
    {
        using var context = new Context("cpu");
        Span<byte> span = SpanOfForgottenFrame(context);
        Collect();
        Collect();
        That(context.GetStats().BufferBytesLive >= span.Length);

        long before = context.GetStats().BufferBytesLive;
        using (var frame = new AllocatedFrame(context, Info))
        {
            frame.GetPlane(0, out _);
        }
        Equal(before, context.GetStats().BufferBytesLive);
    }

    public static void ALogHandlerCannotDoHarm()
    {
        Graph? graph = null;
        Exception? refusal = null;
        using var context = new Context(new ContextOptions
        {
            Backend = "cpu",
            LogSeverity = LogSeverity.Debug,
            Log = (_, _) =>
            {
                if (graph is not null)
                {
                    refusal = Throws<InvalidOperationException>(graph.Reset);
                    graph.Dispose();
                }
                throw new InvalidDataException();
            },
        });
        graph = new(context, "color_invert");
        Same<byte>([254, 253, 252, 4], Through(graph, 1, 2, 3, 4));
        That(refusal is not null);
        Fails(Status.Graph, "blurr", () => _ = new Graph(context, "blurr"));
    }

    /// <summary>An interrupt strikes where a thread waits, and so may strike inside the library's call of the log.</summary>
    public static void AnInterruptInTheLogLosesOnlyALine()
    {
        var gate = new Gate();
        using var context = new Context(new ContextOptions
        {
            Backend = "cpu",
            LogSeverity = LogSeverity.Debug,
            Log = (severity, _) =>
            {
                if (severity == LogSeverity.Error)
                {
                    gate.Report(0);
                }
            },
        });
        using var graph = new Graph(context, "color_invert");
        Task failing = Task.Run(() => Throws<PixweldException>(() => graph.Load("blurr")));
        gate.AwaitArrival();
        Thread.CurrentThread.Interrupt();
        graph.Explain([Info]); // Its one line waits for the handler that is held.
        gate.Open();
        Thread.Sleep(1); // This throws unless the interrupt has struck.
        failing.Wait();
        Same<byte>([254, 253, 252, 4], Through(graph, 1, 2, 3, 4));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Render RenderOfDisposedObjects(LogBook log)
    {
        using var context = new Context(log.On("cpu") with { LogSeverity = LogSeverity.Debug, UseDiskCache = false });
        using var graph = new Graph(context, "color_invert");
        var render = new Render(graph, new Frame(Rgba(1, 1), new byte[] { 1, 2, 3, 4 }), Rgba(1, 1));
        log.Lines.Clear();
        return render;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Abandon(Context context, CountedMemory memory, CancellationToken token)
    {
        var graph = new Graph(context, "color_invert");
        Wait(graph.RunAsync(Blank(Info), new AllocatedFrame(context, Info), null, token));
        Render? render = null;
        render = new(graph, new Frame(Info, memory.Memory), Info, new() { Progress = new Reporter(_ => GC.KeepAlive(render)) }, token);
        render.RenderRegion(new(0, 0, 8, 8), Blank(Info));
        That(context.GetStats().BufferBytesLive > 0 && memory.Pins == 1);
        GC.KeepAlive(render);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference OwnerWhoseLogRefersToIt()
    {
        List<object> owner = [];
        var context = new Context(new ContextOptions { Backend = "cpu", Log = (_, message) => owner.Add(message) });
        owner.Add(new Graph(context, "color_invert"));
        return new(owner, trackResurrection: true);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void StartAndForget(Frame input, Frame output, Gate gate) =>
        _ = new Graph(new Context("cpu"), "color_invert", Tiled).RunAsync(input, output, new() { Progress = gate });

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Span<byte> SpanOfForgottenFrame(Context context) => new AllocatedFrame(context, Info).GetPlane(0, out _);
}
