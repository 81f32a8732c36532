using Pixweld.Interop;

namespace Pixweld;

/// <summary>
/// A frame in memory that a context's device uses with no extra copy. Its pixels start undefined.
/// On the device they are reached through <see cref="Context.Copy"/>.
/// </summary>
public sealed unsafe class AllocatedFrame : Frame, IDisposable
{
    private readonly Pixels pixels;

    public AllocatedFrame(Context context, FrameInfo info, FrameMemory memory = FrameMemory.Host)
        : base(info)
    {
        ArgumentNullException.ThrowIfNull(context);
        ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)memory, (uint)FrameMemory.Device, nameof(memory));
        Memory = memory;
        using var loan = new Loan();
        using var kept = new Loan();
        pxw_frame* frame = kept.Copy(info.Lend(loan));
        frame->memory = memory;
        context.Callbacks.Check(Native.pxw_frame_alloc(kept.Use(context.Handle), frame));
        pixels = new(new(nameof(AllocatedFrame), frame, &Free, kept));
    }

    private AllocatedFrame(AllocatedFrame other, FrameInfo info) : base(info) =>
        (pixels, Memory) = (other.pixels, other.Memory);

    public FrameMemory Memory { get; }

    /// <summary>The same pixels under other tags, such as the next time. They go when this frame does.</summary>
    public Frame WithInfo(FrameInfo info)
    {
        ArgumentNullException.ThrowIfNull(info);
        return (info.Width, info.Height, info.Format) == (Info.Width, Info.Height, Info.Format)
            ? new AllocatedFrame(this, info)
            : throw new ArgumentException("The size and the format must stay.", nameof(info));
    }

    /// <summary>
    /// A plane in host memory, whose rows may be padded. The span lasts until <see cref="Dispose"/>,
    /// so a frame that has given one is never freed by the collector.
    /// </summary>
    public Span<byte> GetPlane(int index, out int rowStride)
    {
        if (Memory != FrameMemory.Host)
        {
            throw new InvalidOperationException("The frame is on the device: use Context.Copy.");
        }
        PlaneFormat format = FormatInfo.Of(Info.Format).Planes[index];
        pxw_plane plane = pixels.Expose()->planes[index];
        rowStride = (int)plane.row_stride;
        return new(plane.data, checked((int)(rowStride * format.Rows(Info))));
    }

    /// <summary>Runs that are using the frame keep its memory until they end.</summary>
    public void Dispose() => pixels.Dispose();

    internal override pxw_frame Lend(Loan loan, bool isWritten)
    {
        var allocated = (pxw_frame*)loan.Use(pixels.Handle);
        return Info.Lend(loan) with { planes = allocated->planes, memory = allocated->memory, buffer = allocated->buffer };
    }

    private static void Free(void* frame) => Native.pxw_frame_free((pxw_frame*)frame);

    private sealed class Pixels(NativeHandle handle) : IDisposable
    {
        private Loan? spans;

        public NativeHandle Handle => handle;

        public pxw_frame* Expose()
        {
            lock (this)
            {
                using var loan = new Loan();
                var frame = (pxw_frame*)loan.Use(handle);
                spans ??= loan.Move();
                return frame;
            }
        }

        public void Dispose()
        {
            lock (this)
            {
                handle.Dispose();
                spans?.Dispose();
            }
        }
    }
}
