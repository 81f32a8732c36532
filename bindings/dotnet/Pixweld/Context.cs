using Pixweld.Interop;
using static Pixweld.Interop.Native;

namespace Pixweld;

public sealed record ContextOptions
{
    /// <summary>
    /// A name from <see cref="Context.ListDevices"/>, which is never swapped for another. Null: the
    /// best real GPU, else the CPU.
    /// </summary>
    public string? Backend { get; init; }

    /// <summary>An index or a part of a name. Null: the back end's best.</summary>
    public string? Device { get; init; }

    /// <summary>
    /// Gets the library's messages, and that of each <see cref="PixweldException"/>, on any thread
    /// and one at a time. It must not call pixweld. What it throws is dropped.
    /// </summary>
    public Action<LogSeverity, string>? Log { get; init; }

    /// <summary>The least serious messages that are wanted.</summary>
    public LogSeverity LogSeverity { get; init; } = LogSeverity.Warning;

    /// <summary>For work on the CPU. 0: all cores.</summary>
    public int Threads { get; init; }

    public bool UseDiskCache { get; init; } = true;

    /// <summary>For compiled kernels. Null: $PIXWELD_CACHE_DIR, else the user's cache folder.</summary>
    public string? CacheFolder { get; init; }

    /// <summary>NAME.glsl in one of these is the filter NAME.</summary>
    public IReadOnlyList<string> FilterFolders { get; init; } = [];

    /// <summary>False for text from strangers: graphs and filters then cannot name a file to read.</summary>
    public bool AllowFiles { get; init; } = true;

    /// <summary>Decodes an image file that a node names, such as a Hald table, on any thread.</summary>
    public Func<string, Frame>? LoadImage { get; init; }

    /// <summary>Turns on the checks of Vulkan or OpenGL, which report to the log.</summary>
    public bool Validate { get; init; }
}

/// <summary>One open device, its kernels and its filters. What is made from it may outlive it.</summary>
public sealed unsafe class Context : IDisposable
{
    public Context(string backend) : this(new ContextOptions { Backend = backend }) { }

    public Context(ContextOptions? options = null)
    {
        options ??= new();
        ArgumentOutOfRangeException.ThrowIfNegative(options.Threads);
        Callbacks = new(options.Log, options.LoadImage);
        using var loan = new Loan();
        using var kept = new Loan();
        void* user = kept.User(Callbacks);
        var desc = new pxw_context_desc
        {
            struct_size = sizeof(pxw_context_desc),
            flags = (options.UseDiskCache ? 0 : ContextFlags.NoDiskCache) |
                    (options.AllowFiles ? 0 : ContextFlags.NoFiles) |
                    (options.Validate ? ContextFlags.Validate : 0),
            backend = loan.Text(options.Backend),
            device = loan.Text(options.Device),
            cache_dir = loan.Text(options.CacheFolder),
            threads = options.Threads,
            log_level = options.LogSeverity,
            log = options.Log is null ? null : &ContextCallbacks.OnLog,
            log_user = user,
            load_image = options.LoadImage is null ? null : &ContextCallbacks.OnLoadImage,
            load_image_user = user,
            filter_folder_count = options.FilterFolders.Count,
        };
        desc.filter_folders = (byte**)loan.Zeroed<nint>(desc.filter_folder_count);
        for (int i = 0; i < desc.filter_folder_count; ++i)
        {
            desc.filter_folders[i] = loan.Text(options.FilterFolders[i]);
        }

        void* context;
        Status status;
        try
        {
            status = pxw_context_create(&desc, &context);
        }
        catch (PixweldException noLibrary)
        {
            Callbacks.Write(LogSeverity.Error, noLibrary.Message);
            throw;
        }
        Callbacks.Check(status);
        Handle = new(nameof(Context), context, &pxw_context_destroy, kept);
        Device = new(pxw_context_device(context));
    }

    /// <summary>"MAJOR.MINOR.PATCH" of the native library.</summary>
    public static string LibraryVersion => Read.Text(pxw_version());

    public DeviceInfo Device { get; }

    internal NativeHandle Handle { get; }

    internal ContextCallbacks Callbacks { get; }

    /// <summary>Each device, best first, and each back end that is missing, with its problem.</summary>
    public static IReadOnlyList<DeviceInfo> ListDevices()
    {
        using var loan = new Loan();
        var visitor = new Visitor();
        ContextCallbacks.None.Check(pxw_device_list(&Visitor.OnDevice, loan.User(visitor)));
        return visitor.Items<DeviceInfo>();
    }

    /// <summary>Adds a filter in GLSL. A name can be added once, and hides a built-in filter.</summary>
    public void AddFilter(string name, string glsl)
    {
        using var loan = new Loan();
        Callbacks.Check(pxw_filter_add(loan.Use(Handle), loan.Text(name), loan.Text(glsl)));
    }

    /// <summary>Adds a filter that is a colour table, from the text of a "cube" or "3dl" file.</summary>
    public void AddTable(string name, string text, string format = "cube")
    {
        using var loan = new Loan();
        var desc = new pxw_table_desc
        {
            struct_size = sizeof(pxw_table_desc),
            format = loan.Text(format),
            text = loan.Text(text),
        };
        Callbacks.Check(pxw_filter_add_table(loan.Use(Handle), loan.Text(name), &desc));
    }

    /// <summary>Copies pixels between frames of one size and format, wherever each lives.</summary>
    public void Copy(Frame source, Frame destination)
    {
        ArgumentNullException.ThrowIfNull(source);
        ArgumentNullException.ThrowIfNull(destination);
        using var loan = new Loan();
        pxw_frame from = source.Lend(loan, isWritten: false), to = destination.Lend(loan, isWritten: true);
        Callbacks.Check(pxw_frame_copy(loan.Use(Handle), &from, &to, null));
    }

    public ContextStats GetStats()
    {
        using var loan = new Loan();
        var stats = new pxw_context_stats { struct_size = sizeof(pxw_context_stats) };
        Callbacks.Check(pxw_context_get_stats(loan.Use(Handle), &stats));
        return new(stats);
    }

    public void Dispose() => Handle.Dispose();
}
