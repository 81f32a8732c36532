/* Native nodes: filters whose work is the program's own code, or a plug-in's. See
 * docs/native-nodes.md. A plug-in needs this header, and links to nothing of pixweld's. */
#ifndef PIXWELD_NATIVE_H
#define PIXWELD_NATIVE_H

#include <pixweld/pixweld.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The open device. Only the fields of the back end in use are set. */
typedef struct pxw_native_device {
    uint32_t struct_size;

    uint32_t vulkan_queue_family; /* Of the command buffers. It computes, and may not draw. */
    void* vulkan_instance;        /* VkInstance, of version 1.1. */
    void* vulkan_physical_device; /* VkPhysicalDevice */
    void* vulkan_device;          /* VkDevice. Count on no extension and no optional feature. */
    void (*vulkan_get_instance_proc_addr)(void); /* PFN_vkGetInstanceProcAddr */

    void* opencl_device;  /* cl_device_id */
    void* opencl_context; /* cl_context */

    void* cuda_context;  /* CUcontext: the primary one, which is current during the hooks. */
    int32_t cuda_device; /* CUdevice */
} pxw_native_device;

/* Where a plane lies on the device. Its row stride is in its frame. */
typedef struct pxw_native_plane {
    uint64_t buffer; /* A VkBuffer, a cl_mem or a CUdeviceptr. */
    size_t offset;   /* Of the top row, in bytes: a multiple of 256. */
    size_t bytes;
} pxw_native_plane;

/* A parameter's value, as pxw_graph_get_numbers has it, but rounded to its type. */
typedef struct pxw_native_param {
    const double* numbers;
    uint32_t count;   /* 0 for an empty list, and for an optional value that is unset. */
    uint32_t changed; /* In `update`: 1 if this is one of the reasons for the call. */
} pxw_native_param;

/* What a hook is given. It and all that it points to are borrowed until the hook returns, except
 * for `device`, which lasts until `destroy` returns. */
typedef struct pxw_native_call pxw_native_call;
struct pxw_native_call {
    uint32_t struct_size;
    uint32_t param_count;
    uint32_t input_count;
    uint32_t output_count; /* The pictures, and then a row for each declared result. */
    void* user;            /* As in pxw_native_desc. */
    void* instance;        /* What `create` gave. NULL in `configure`. */
    const char* backend;
    const pxw_native_device* device; /* NULL if the node runs on the host, and in `configure`. */
    /* Copies the message and returns `status`: `return call->fail(call, status, "why");` */
    pxw_status (*fail)(const pxw_native_call* call, pxw_status status, const char* message);

    /* These three are not for `destroy`. */
    const pxw_native_param* params; /* In the order of their declarations. */
    /* Upright, each with its size, format, alpha form, transfer and primaries. An optional input
     * that is absent is NULL. Only the process hooks get planes: rows run downwards and start at
     * multiples of 16 bytes, pixels have no padding, and no two frames share memory. The outputs
     * start undefined, and the inputs must not be written. */
    const pxw_frame* const* inputs;
    const pxw_frame* const* outputs;

    /* The rest is for the process hooks. */
    double time; /* In seconds, as for keyframes. */
    uint64_t frame_number;
    uint64_t age; /* Frames that this instance has made since `prepare` or pxw_graph_reset. */
    /* On the device: a VkCommandBuffer, a cl_command_queue or a CUstream. */
    void* commands;
    const pxw_native_plane (*input_planes)[PXW_MAX_PLANES]; /* On the device: [input][plane]. */
    const pxw_native_plane (*output_planes)[PXW_MAX_PLANES];
};

/* Anything but PXW_OK fails the frame. No hook may use its own graph. */
typedef pxw_status (*pxw_native_hook)(const pxw_native_call* call);

/* A kind of node. Any hook may be NULL.
 *
 * Each node of a graph has its own instance. All hooks but `configure` and `destroy` are called on
 * the thread that runs the frame, or that calls pxw_graph_prepare, in the order of the fields
 * below. Those of one instance never overlap, and see its frames one at a time, in order. */
typedef struct pxw_native_desc {
    uint32_t struct_size;
    uint32_t output_count; /* Of pictures. 0: one. */
    const char* name;
    /* A filter file with no apply(): the description, a `uniform` for each parameter, and a
     * `uniform sampler2D` for each input. With no sampler there is one input. */
    const char* declaration;
    pxw_format format; /* Of the inputs, unless `configure` names another. No YUV. 0: PXW_RGBA8. */
    void* user; /* Kept, as the hooks are, until the context and all made from it are destroyed. */

    /* Sets the width, height and format of any of `inputs` and `outputs`, which start as 0. An
     * input is then stretched to the first one's size, and an output is like the first input. The
     * call's own inputs are the pictures as they arrive, and it has no outputs. It has no instance
     * either: it may be called often, on any thread, and while other hooks run. */
    pxw_status (*configure)(const pxw_native_call* call, pxw_frame* const* inputs,
                            pxw_frame* const* outputs);
    /* Before the node first runs. If it fails, the next frame tries again. */
    pxw_status (*create)(const pxw_native_call* call, void** instance);
    /* Then, if a frame's description or a structural parameter changes, or device work is lost. */
    pxw_native_hook prepare;
    /* After each `prepare`, and whenever a parameter has changed. */
    pxw_native_hook update;
    /* Makes one frame in host memory, on any back end. With no process hook at all, an output is
     * a copy of the first input if it is like it, and else clear. */
    pxw_native_hook process;
    /* On its back end, each takes the place of `process`. It adds work to `commands`, and neither
     * submits nor waits. That work sees all before it, is seen by all after it, and has ended
     * before the instance's next hook. */
    pxw_native_hook process_vulkan;
    pxw_native_hook process_opencl;
    pxw_native_hook process_cuda;
    /* Once for each `create` that succeeded, on any thread: when the node is gone and no frame
     * needs it, and at the latest when its graph is destroyed. */
    void (*destroy)(const pxw_native_call* call);
} pxw_native_desc;

/* Adds a native filter, under the rules of pxw_filter_add. */
PXW_API pxw_status pxw_filter_add_native(pxw_context* context, const pxw_native_desc* desc);

/* Runs the code of a shared library, and adds all its filters or none. `path` is a file's, and is
 * not searched for. The library stays loaded until the process ends. */
PXW_API pxw_status pxw_plugin_load(pxw_context* context, const char* path);

/* What a plug-in defines. It gives a list that ends with NULL, and may be called many times. */
#if defined(_WIN32)
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
    const pxw_native_desc* const* pxw_plugin_v1(void);

#ifdef __cplusplus
}
#endif
#endif
