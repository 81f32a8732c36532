using System.Drawing;
using Pixweld;

namespace Example;

/// <summary>An editor's effect that runs a graph. A token's keys are "node.parameter".</summary>
public sealed class PixweldEffect(Func<string> graphText, ContextOptions options) : Effect, IProgress<double>
{
    private Context? context;
    private Graph? graph;
    private Render? render;

    /// <summary>A soft glow, from built-in filters.</summary>
    public static PixweldEffect Glow(ContextOptions options) =>
        new(() => "[0] kernel_box_blur@soft, saturation@tint [halo]; [0][halo] screen_blend@glow", options);

    /// <summary>The user's own kernel in OpenCL C. It runs whole, once, and each call takes its rectangle.</summary>
    public static PixweldEffect Kernel(string path, ContextOptions options) =>
        new(() => GraphText.Format($"shader@kernel=file={path}"), options);

    /// <summary>The device is opened on first use: a host makes every effect just to fill its menu.</summary>
    public Graph Graph => graph ??= new(context ??= new(options), graphText());

    /// <summary>What a dialog needs for its sliders.</summary>
    public IEnumerable<(string Key, FilterParameter Parameter)> Sliders =>
        from node in Graph.ListNodes()
        from parameter in FilterInfo.Describe(node.Filter, Graph.Context).Parameters
        where parameter is { Type: "float" or "int", IsOptional: false }
        select ($"{node.Name}.{parameter.Name}", parameter);

    public override void OnSetRenderInfo(IReadOnlyDictionary<string, double> token, Surface source)
    {
        render?.Dispose();
        var edit = new Edit();
        foreach ((string key, double value) in token)
        {
            string[] names = key.Split('.');
            edit.Set(names[0], names[1], value);
        }
        Graph.Apply(edit);
        Frame input = FrameOf(source);
        render = new(Graph, input, input.Info, new() { Progress = this });
    }

    public override void OnRender(Surface destination, Rectangle rectangle)
    {
        try
        {
            render!.RenderRegion(rectangle, FrameOf(destination));
        }
        catch (OperationCanceledException) when (IsCancelRequested)
        {
            // The host wants no more than an early return.
        }
    }

    /// <summary>The host only raises a flag, so it is polled after each of pixweld's tiles.</summary>
    void IProgress<double>.Report(double share)
    {
        if (IsCancelRequested)
        {
            render!.Cancel();
        }
    }

    public override void Dispose()
    {
        render?.Dispose();
        graph?.Dispose();
        context?.Dispose();
    }

    private static Frame FrameOf(Surface surface) =>
        new(new FrameInfo(surface.Width, surface.Height, FrameFormat.Bgra8),
            FramePlane.FromPointer(surface.Scan0, surface.Length, surface.Stride));
}
