using System.Drawing;
using Pixweld.Interop;
using static Pixweld.Interop.Native;

namespace Pixweld;

public sealed record RenderOptions
{
    /// <summary>All that will be asked for, such as the bounds of a selection. Null: the whole picture.</summary>
    public Rectangle? Region { get; init; }

    /// <summary>Gets the share of the region that is done, after each tile. What it throws ends the render.</summary>
    public IProgress<double>? Progress { get; init; }
}

/// <summary>One picture, from a snapshot of a graph, made a rectangle at a time on any number of threads.</summary>
public sealed unsafe class Render : IDisposable
{
    private readonly NativeHandle handle;
    private readonly Watcher watcher;
    private readonly CancellationToken cancellationToken;

    /// <inheritdoc cref="Render(Graph, IReadOnlyList{Frame}, IReadOnlyList{FrameInfo}, RenderOptions, CancellationToken)"/>
    public Render(Graph graph, Frame input, FrameInfo output, RenderOptions? options = null,
                  CancellationToken cancellationToken = default)
        : this(graph, [input], [output], options, cancellationToken) { }

    /// <summary>
    /// The inputs stay pinned, and must not change, until the render is disposed and its last call
    /// has returned. The outputs give formats and tags; their sizes are the graph's.
    /// </summary>
    public Render(Graph graph, IReadOnlyList<Frame?> inputs, IReadOnlyList<FrameInfo?> outputs,
                  RenderOptions? options = null, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(graph);
        this.cancellationToken = cancellationToken;
        watcher = new(graph.Context.Callbacks, options?.Progress, cancellationToken);
        using var loan = new Loan();
        using var kept = new Loan();
        void* nativeGraph = loan.Use(graph.Handle);
        kept.Keep(graph.Context.Handle);
        var run = new pxw_run_desc { struct_size = sizeof(pxw_run_desc), region = Loan.Rect(options?.Region) };
        run.inputs = kept.Frames(inputs, areWritten: false, out run.input_count);
        run.outputs = kept.Shapes(outputs, out run.output_count);
        watcher.Follow(ref run, kept);
        void* render;
        watcher.Check(pxw_render_create(nativeGraph, &run, &render));
        handle = new(nameof(Render), render, &pxw_render_destroy, kept);
    }

    /// <inheritdoc cref="RenderRegion(Rectangle, IReadOnlyList{Frame})"/>
    public void RenderRegion(Rectangle region, Frame output) => RenderRegion(region, [output]);

    /// <inheritdoc cref="RenderRegion(Rectangle, IReadOnlyList{Frame})"/>
    public void RenderRegion(Rectangle region, FrameSpan output)
    {
        fixed (byte* pixels = output.View.Pixels)
        {
            RenderRegion(region, output.View.PinnedAt(pixels));
        }
    }

    /// <summary>
    /// Computes one rectangle on this thread. Each output is the whole picture, of which only the
    /// region is written, or else has the region's size.
    /// </summary>
    /// <exception cref="OperationCanceledException">The render has been cancelled.</exception>
    public void RenderRegion(Rectangle region, IReadOnlyList<Frame?> outputs)
    {
        using var loan = new Loan();
        void* render = loan.Use(handle);
        pxw_rect rect = Loan.Rect(region);
        // For the call alone, or a token that lives long would keep the render from the collector.
        using CancellationTokenRegistration link =
            cancellationToken.UnsafeRegister(native => pxw_render_cancel((void*)(nint)native!), (nint)render);
        watcher.Check(pxw_render_region(render, &rect, loan.Frames(outputs, areWritten: true, out int count), count));
    }

    /// <summary>The part of an input, as it is stored, that a region depends on. It may be empty.</summary>
    public Rectangle GetInputArea(Rectangle region, int input = 0)
    {
        using var loan = new Loan();
        pxw_rect rect = Loan.Rect(region), area;
        watcher.Check(pxw_render_input_area(loan.Use(handle), &rect, input, &area));
        return new(area.x, area.y, area.width, area.height);
    }

    /// <summary>Calls that are under way end after their present tile, and later ones at once.</summary>
    public void Cancel()
    {
        bool isAdded = false;
        try
        {
            handle.DangerousAddRef(ref isAdded); // With no loan, so that even the log may cancel.
        }
        catch (ObjectDisposedException)
        {
            return;
        }
        pxw_render_cancel((void*)handle.DangerousGetHandle());
        handle.DangerousRelease();
    }

    /// <summary>Cancels. It does not wait: the render goes after its last call.</summary>
    public void Dispose()
    {
        Cancel();
        handle.Dispose();
    }
}
