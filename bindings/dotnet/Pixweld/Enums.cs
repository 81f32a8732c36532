namespace Pixweld;

/// <summary>What kind of failure a <see cref="PixweldException"/> reports.</summary>
public enum Status
{
    Ok = 0,
    Pending = 1,
    Argument = -1,
    /// <summary>A frame's size, format, planes or tags.</summary>
    Frame = -2,
    /// <summary>Syntax, an unknown name, a cycle, or a missing or wrong input.</summary>
    Graph = -3,
    /// <summary>An unknown key, or a value that makes no sense.</summary>
    Parameter = -4,
    /// <summary>The source of a filter or a kernel.</summary>
    Filter = -5,
    /// <summary>No driver, or no such back end or device.</summary>
    NoDevice = -6,
    /// <summary>The device failed or was lost: make a new context.</summary>
    Device = -7,
    Memory = -8,
    Limit = -9,
    /// <summary>Also a native library that cannot be loaded.</summary>
    Unsupported = -10,
    Cancelled = -11,
    File = -12,
    Internal = -13,
}

public enum DeviceKind { Gpu = 1, SoftwareGpu = 2, Cpu = 3 }

// Not LogLevel, which ASP.NET projects import unasked.
public enum LogSeverity { Error = 1, Warning = 2, Info = 3, Debug = 4 }

public enum TextForm { Text = 0, Json = 1, Dot = 2, Source = 3 }

public enum FrameMemory { Host = 0, Device = 1 }

/// <summary>
/// A whole format, or else one channel order, one sample type and perhaps <see cref="Planar"/>,
/// joined by |. Channels are named in the order of memory. These are fields and not flags, so take
/// a format apart with <see cref="FormatInfo"/>.
/// </summary>
public enum FrameFormat
{
    Rgba = 0x01,
    Bgra = 0x02,
    Argb = 0x03,
    Abgr = 0x04,
    Rgb = 0x05,
    Bgr = 0x06,
    Gray = 0x07,
    Yuv420 = 0x10,
    Yuv422 = 0x11,
    Yuv444 = 0x12,
    Yuva420 = 0x13,
    Yuva422 = 0x14,
    Yuva444 = 0x15,

    U8 = 0x0100,
    U16 = 0x0200,
    F16 = 0x0300,
    F32 = 0x0400,
    U10 = 0x0500,
    U12 = 0x0600,
    U10High = 0x0700,
    I32 = 0x0800,
    U32 = 0x0900,

    Planar = 0x10000,

    Rgba8 = Rgba | U8,
    Bgra8 = Bgra | U8,
    Rgb8 = Rgb | U8,
    Bgr8 = Bgr | U8,
    Gray8 = Gray | U8,
    Rgba16 = Rgba | U16,
    Rgba16F = Rgba | F16,
    Rgba32F = Rgba | F32,
    I420 = Yuv420 | U8,
    Yv12 = 0x16 | U8,
    Nv12 = 0x17 | U8,
    P010 = 0x17 | U10High,
    P016 = 0x17 | U16,
    Nv21 = 0x18 | U8,
    Yuyv = 0x19 | U8,
    Yvyu = 0x1A | U8,
    Uyvy = 0x1B | U8,
}

public enum AlphaForm
{
    Straight = 0,
    Premultiplied = 1,
    /// <summary>Never converted: filters take the channels as they are.</summary>
    Raw = 2,
}

public enum ColorTransfer { Unspecified = 0, Srgb = 1, Linear = 2, Bt709 = 3, Pq = 4, Hlg = 5 }

public enum ColorPrimaries { Unspecified = 0, Bt709 = 1, DisplayP3 = 2, Bt2020 = 3 }

public enum YuvMatrix { Unspecified = 0, Bt601 = 1, Bt709 = 2, Bt2020 = 3 }

public enum YuvRange { Unspecified = 0, Full = 1, Limited = 2 }

public enum ChromaSiting { Unspecified = 0, Left = 1, Center = 2, TopLeft = 3 }

public enum FieldOrder { Progressive = 0, TopFirst = 1, BottomFirst = 2 }
