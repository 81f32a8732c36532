// The structs of include/pixweld, field for field. Tests/HeaderTests.cs holds them to the headers.
// Counts and sizes are signed here, as they are in .NET.

#pragma warning disable CS0649 // The library fills many of the fields.

namespace Pixweld.Interop;

internal unsafe struct pxw_device_info
{
    public int struct_size;
    public DeviceKind kind;
    public int index;
    public byte* backend, name, driver, problem, limits;
}

internal unsafe struct pxw_image_request
{
    public int struct_size;
    public byte* path;
    public long max_pixels;
    public delegate* unmanaged<pxw_image_request*, pxw_frame*, Status> deliver;
    public void* receiver;
}

internal unsafe struct pxw_context_desc
{
    public int struct_size;
    public ContextFlags flags;
    public byte* backend, device, cache_dir;
    public int threads;
    public LogSeverity log_level;
    public delegate* unmanaged<LogSeverity, byte*, void*, void> log;
    public void* log_user;
    public delegate* unmanaged<pxw_image_request*, void*, Status> load_image;
    public void* load_image_user;
    public byte** filter_folders;
    public int filter_folder_count;
    public void* adopt;
}

internal struct pxw_context_stats
{
    public int struct_size;
    public long kernels_compiled, kernels_from_disk, buffers_allocated, buffer_bytes_live;
    public long bytes_uploaded, bytes_downloaded, bytes_staged;
}

internal unsafe struct pxw_param_info
{
    public int struct_size;
    public byte* name, description, type;
    public int components, columns, max_elements, is_optional, is_structural, default_count;
    public double* defaults;
    public double range_min, range_max, limit_min, limit_max;
    public int choice_count;
    public byte** choices;
    public byte* control;
}

internal unsafe struct pxw_result_info
{
    public int struct_size;
    public byte* name, description, type;
}

internal unsafe struct pxw_filter_info
{
    public int struct_size;
    public byte* name, family, description;
    public int input_count, output_count, param_count;
    public byte** input_names;
    public pxw_param_info** @params;
    public int required_input_count, result_count;
    public pxw_result_info** results;
    public byte* gpuimage_class;
    public int file_count;
    public byte** files;
}

internal unsafe struct pxw_graph_desc
{
    public int struct_size;
    public GraphFlags flags;
    public int frames_in_flight;
    public byte* text;
    public void* stream;
    public byte* folder;
    public long memory_budget;
    public int tile_side;
}

internal unsafe struct pxw_run_desc
{
    public int struct_size;
    public int input_count, output_count;
    public pxw_frame** inputs, outputs;
    public delegate* unmanaged<void*, Status, void*, void> on_done;
    public void* user;
    public pxw_rect region;
    public int batch_size, repeat;
    public delegate* unmanaged<double, void*, Status> on_progress;
    public void** edits;
}

internal unsafe struct pxw_timings
{
    public int struct_size;
    public int pass_count;
    public double* pass_ms;
    public double upload_ms, readback_ms, compile_ms, total_ms;
}

internal unsafe struct pxw_result
{
    public int struct_size;
    public byte* node, name, type;
    public int components, element_count;
    public double* numbers;
    public int picture;
}

internal unsafe struct pxw_plane
{
    public void* data;
    public nint row_stride, pixel_stride;
}

[System.Runtime.CompilerServices.InlineArray(Native.MaxPlanes)]
internal struct Planes
{
    private pxw_plane first;
}

internal struct pxw_rect
{
    public int x, y, width, height;
}

internal struct pxw_fraction
{
    public long numerator, denominator;
}

internal unsafe struct pxw_hdr_metadata
{
    public int struct_size;
    public fixed float red_xy[2], green_xy[2], blue_xy[2], white_xy[2];
    public float min_nits, max_nits, max_content_nits, max_frame_average_nits;
}

internal unsafe struct pxw_frame
{
    public int struct_size;
    public int width, height;
    public FrameFormat format;
    public Planes planes;
    public FrameMemory memory;
    public void* buffer, external, on_strip, strip_user;
    public AlphaForm alpha;
    public ColorTransfer transfer;
    public ColorPrimaries primaries;
    public YuvMatrix matrix;
    public YuvRange range;
    public ChromaSiting chroma_siting;
    public int orientation;
    public FieldOrder field_order;
    public pxw_fraction pixel_aspect, time;
    public void* icc_profile;
    public nint icc_profile_size;
    public pxw_hdr_metadata* hdr;
}

internal unsafe struct pxw_format_info
{
    public int struct_size;
    public byte* name;
    public int channel_count, has_alpha, sample_bytes, plane_count;
    public fixed int pixel_bytes[Native.MaxPlanes];
    public fixed int block_width[Native.MaxPlanes];
    public fixed int block_height[Native.MaxPlanes];
    public int is_yuv, sample_bits;
}

internal unsafe struct pxw_table_desc
{
    public int struct_size;
    public int depth;
    public byte* format, text;
    public nint size;
}

[Flags]
internal enum ContextFlags { NoDiskCache = 1, Validate = 2, NoFiles = 8 }

[Flags]
internal enum GraphFlags { CompatGpuImage = 1, KeepOldPlan = 2, NoFusion = 4, NoSpareKernels = 8 }
