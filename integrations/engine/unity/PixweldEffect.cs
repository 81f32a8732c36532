using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

/// <summary>Runs a graph from the inputs into the output, once in each frame.</summary>
public sealed class PixweldEffect : MonoBehaviour
{
    public enum AlphaForm { Straight, Premultiplied, Raw }

    [TextArea] public string graph = "sepia";
    public Texture[] inputs = Array.Empty<Texture>();
    public RenderTexture output;
    [Tooltip("Raw suits a camera's picture, whose alpha is not opacity.")]
    public AlphaForm alpha = AlphaForm.Straight;
    [Tooltip("Empty for the best. It is read when the component is enabled.")]
    public string backend = "";

    /// <summary>Sets a parameter, while enabled. Throws if the graph refuses it.</summary>
    public void Set(string node, string key, params double[] numbers)
    {
        FollowGraph();
        Check(pxw_effect_set_numbers(effect, node, key, numbers, (UIntPtr)numbers.Length));
    }

    /// <summary>The same, with a value as in graph text.</summary>
    public void Set(string node, string key, string value)
    {
        FollowGraph();
        Check(pxw_effect_set(effect, node, key, value));
    }

    /// <summary>Temporal filters start again.</summary>
    public void Restart() => Check(pxw_effect_reset(effect));

    /// <summary>Call it after Unity has made a texture anew at the same size.</summary>
    public void ForgetTextures() => known.Clear();

    int effect;
    string loaded;
    string lastProblem;
    readonly List<(Texture, NativeTexture)> known = new List<(Texture, NativeTexture)>();

    void OnEnable()
    {
        var desc = new EffectDesc
        {
            size = (uint)Marshal.SizeOf<EffectDesc>(),
            folder = Application.streamingAssetsPath,
            backend = backend,
        };
        Check(pxw_effect_create(ref desc, out effect));
        loaded = null;
    }

    void OnDisable()
    {
        pxw_effect_destroy(effect);
        Issue(IntPtr.Zero);
        effect = 0;
        ForgetTextures();
    }

    void LateUpdate()
    {
        try
        {
            FollowGraph();
            if (output != null)
            {
                Issue(Queue());
            }
            Check(pxw_effect_poll(effect, IntPtr.Zero));
        }
        catch (InvalidOperationException error)
        {
            if (error.Message != lastProblem)
            {
                Debug.LogError("pixweld: " + (lastProblem = error.Message), this);
            }
        }
    }

    void FollowGraph()
    {
        if (graph != loaded)
        {
            lastProblem = null;
            Check(pxw_effect_load(effect, loaded = graph));
        }
    }

    IntPtr Queue()
    {
        if (!output.IsCreated())
        {
            output.Create();
            ForgetTextures();
        }
        NativeTexture target = Describe(0, output);
        var sources = new NativeTexture[inputs.Length];
        var pointers = new IntPtr[inputs.Length];
        GCHandle pin = GCHandle.Alloc(sources, GCHandleType.Pinned);
        try
        {
            for (int i = 0; i < inputs.Length; i++)
            {
                sources[i] = Describe(i + 1, inputs[i]);
                pointers[i] = Marshal.UnsafeAddrOfPinnedArrayElement(sources, i);
            }
            Check(pxw_effect_queue(effect, pointers, (uint)pointers.Length, ref target,
                Time.timeAsDouble, out IntPtr frame));
            return frame;
        }
        finally
        {
            pin.Free();
        }
    }

    void Issue(IntPtr frame)
    {
        using var commands = new CommandBuffer();
        commands.IssuePluginEventAndData(pxw_engine_get_event_function(), effect, frame);
        Graphics.ExecuteCommandBuffer(commands);
    }

    // GetNativeTexturePtr waits for the render thread, so each place keeps its answer.
    NativeTexture Describe(int place, Texture texture)
    {
        if (texture == null)
        {
            throw new InvalidOperationException($"input {place - 1} is not set");
        }
        if (place == known.Count)
        {
            known.Add(default);
        }
        (Texture before, NativeTexture native) = known[place];
        uint format = FormatOf(texture.graphicsFormat);
        if (before != texture || native.width != texture.width || native.height != texture.height ||
            native.format != format)
        {
            bool isLinear = QualitySettings.activeColorSpace == ColorSpace.Linear &&
                !GraphicsFormatUtility.IsSRGBFormat(texture.graphicsFormat);
            native = new NativeTexture
            {
                size = (uint)Marshal.SizeOf<NativeTexture>(),
                kind = KindOf(SystemInfo.graphicsDeviceType),
                handle = (ulong)texture.GetNativeTexturePtr(),
                flags = BottomUp,
                width = (uint)texture.width,
                height = (uint)texture.height,
                format = format,
                transfer = isLinear ? Linear : Srgb,
            };
            known[place] = (texture, native);
        }
        native.alpha = (uint)alpha;
        return native;
    }

    static uint KindOf(GraphicsDeviceType api) => api switch
    {
        GraphicsDeviceType.OpenGLCore or GraphicsDeviceType.OpenGLES3 => GlTextures,
        GraphicsDeviceType.Direct3D11 => D3D11Texture,
        _ => throw new InvalidOperationException($"the script needs OpenGL or Direct3D 11, not {api}"),
    };

    static uint FormatOf(GraphicsFormat format) => format switch
    {
        GraphicsFormat.R8G8B8A8_UNorm or GraphicsFormat.R8G8B8A8_SRGB => Rgba8,
        GraphicsFormat.R16G16B16A16_SFloat => Rgba16F,
        GraphicsFormat.R32G32B32A32_SFloat => Rgba32F,
        _ => throw new InvalidOperationException($"a texture must be uncompressed RGBA, not {format}"),
    };

    static void Check(int status)
    {
        if (status < 0)
        {
            throw new InvalidOperationException(Marshal.PtrToStringUTF8(pxw_engine_last_error()));
        }
    }

    // From pixweld_engine.h and the headers that it includes.
    const string Library = "pixweld_engine";
    const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;
    const uint GlTextures = 8, D3D11Texture = 11, BottomUp = 1, Srgb = 1, Linear = 2;
    const uint Rgba8 = 0x101, Rgba16F = 0x301, Rgba32F = 0x401;

    [StructLayout(LayoutKind.Sequential)]
    struct EffectDesc
    {
        public uint size;
        [MarshalAs(Utf8)] public string graph, folder, backend, device;
        public IntPtr adopt;
    }

    [StructLayout(LayoutKind.Sequential)]
    struct NativeTexture
    {
        public uint size, kind;
        public ulong handle;
        public uint flags, width, height, format, alpha, transfer, primaries, vulkanLayout;
    }

    [DllImport(Library)] static extern IntPtr pxw_engine_get_event_function();
    [DllImport(Library)] static extern IntPtr pxw_engine_last_error();
    [DllImport(Library)] static extern int pxw_effect_create(ref EffectDesc desc, out int effect);
    [DllImport(Library)] static extern void pxw_effect_destroy(int effect);
    [DllImport(Library)] static extern int pxw_effect_load(int effect, [MarshalAs(Utf8)] string graph);
    [DllImport(Library)] static extern int pxw_effect_set(int effect, [MarshalAs(Utf8)] string node,
        [MarshalAs(Utf8)] string key, [MarshalAs(Utf8)] string value);
    [DllImport(Library)] static extern int pxw_effect_set_numbers(int effect,
        [MarshalAs(Utf8)] string node, [MarshalAs(Utf8)] string key, double[] numbers, UIntPtr count);
    [DllImport(Library)] static extern int pxw_effect_reset(int effect);
    [DllImport(Library)] static extern int pxw_effect_queue(int effect, IntPtr[] inputs, uint count,
        ref NativeTexture output, double seconds, out IntPtr frame);
    [DllImport(Library)] static extern int pxw_effect_poll(int effect, IntPtr report);
}
