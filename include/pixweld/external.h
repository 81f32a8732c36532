/* Frames in memory that the program, or another library, holds on the device. See
 * docs/gpu-frames.md. */
#ifndef PIXWELD_EXTERNAL_H
#define PIXWELD_EXTERNAL_H

#include <pixweld/native.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fills `device` with the context's own objects, which last as long as it does. */
PXW_API pxw_status pxw_context_get_native_device(const pxw_context* context,
                                                 pxw_native_device* device);

/* For pxw_context_desc.adopt: a Vulkan device or an OpenCL queue. Its objects must outlive the
 * context and all made from it. With no back end named, the context runs on it. A Vulkan device
 * also lets any other back end take its images and buffers. */
struct pxw_adopted_device {
    uint32_t struct_size;

    uint32_t vulkan_queue_family; /* It must compute. */
    void* vulkan_instance;        /* VkInstance, of version 1.1 or later. */
    void* vulkan_physical_device; /* VkPhysicalDevice */
    void* vulkan_device;          /* VkDevice */
    void* vulkan_queue;           /* VkQueue */
    void (*vulkan_get_instance_proc_addr)(
        void); /* PFN_vkGetInstanceProcAddr. NULL: the loader's. */
    /* Around each use of the queue, from any thread. NULL: the caller uses the queue only while no
     * call or frame of this context is under way. */
    void (*lock_queue)(void* user);
    void (*unlock_queue)(void* user);
    void* user;

    void* opencl_queue; /* A cl_command_queue, which gives the context and the device. */

    /* The device extensions that are enabled. No others are used, and no optional feature. */
    const char* const* vulkan_extensions;
    uint32_t vulkan_extension_count;
};

typedef uint32_t pxw_external_kind;
enum {
    /* Each plane's `data` is a CUdeviceptr of the device's primary context. Its rows go downwards
     * and may be padded; its pixels may not. */
    PXW_EXTERNAL_CUDA_POINTERS = 1,
    /* The rest have a handle for each plane. A buffer also has an offset, and its plane's
     * `row_stride`. An image or a texture has its plane's size, and texels with its bytes. */
    PXW_EXTERNAL_CUDA_ARRAYS = 2,
    PXW_EXTERNAL_VULKAN_BUFFERS = 3,
    PXW_EXTERNAL_VULKAN_IMAGES = 4, /* One handle alone stands for an image with several planes. */
    PXW_EXTERNAL_OPENCL_BUFFERS = 5,
    PXW_EXTERNAL_OPENCL_IMAGES = 6,
    /* Of the OpenGL context that is current. A frame with any of these runs on the calling thread.
     */
    PXW_EXTERNAL_GL_BUFFERS = 7,
    PXW_EXTERNAL_GL_TEXTURES = 8,     /* GL_TEXTURE_2D */
    PXW_EXTERNAL_GL_OES_TEXTURE = 9,  /* An RGBA8 input, sampled through `gl_matrix`. */
    PXW_EXTERNAL_GL_FRAMEBUFFER = 10, /* An RGBA8 output. 0 is the current EGL surface. */
    PXW_EXTERNAL_D3D11_TEXTURE = 11,  /* An ID3D11Texture2D*. It runs on the calling thread. */
    PXW_EXTERNAL_ANDROID_BUFFER = 12  /* An AHardwareBuffer*. */
};

enum {
    /* The picture's top row is the memory's last, as OpenGL shows it. */
    PXW_EXTERNAL_BOTTOM_UP = 1U << 0U,
    /* Fails with PXW_ERROR_UNSUPPORTED where the pixels would pass through host memory. */
    PXW_EXTERNAL_NO_HOST_COPY = 1U << 1U,
    /* For CUDA pointers that are used and freed only in order with `cuda_stream`. On "cuda", a run
     * whose frames all have this and one stream counts as done once its work is on that stream,
     * and its passes' times are 0. It still waits for results, earlier frames and native nodes. */
    PXW_EXTERNAL_IN_STREAM_ORDER = 1U << 2U,
    /* Passing through host memory gives no warning, for a caller that reads the ticket's route. */
    PXW_EXTERNAL_QUIET_HOST_COPY = 1U << 3U
};

/* What `external` points to in a frame with PXW_MEMORY_EXTERNAL. Each kind uses only the fields
 * that name its API. With such a frame, pxw_graph_submit returns once the device has the work. */
typedef struct pxw_external {
    uint32_t struct_size;
    pxw_external_kind kind;
    uint32_t flags; /* PXW_EXTERNAL_ bits. */
    uint64_t handles[PXW_MAX_PLANES];
    size_t offsets[PXW_MAX_PLANES];
    /* A CUstream of the primary context. The pixels are used after the work that is on it, and
     * before what is put on it once the call returns. NULL: the default stream. */
    void* cuda_stream;
    /* From texture coordinates to the picture's, by columns, as SurfaceTexture gives it. All 0: the
     * identity. */
    float gl_matrix[16];

    void* cuda_wait_event;   /* A CUevent that must also have happened first, or NULL. */
    void* cuda_signal_event; /* A CUevent to record after the use, or NULL. */
    uint32_t cuda_device;    /* The memory's ordinal, for back ends other than "cuda". */

    /* The VkImageLayout that images are in, and the one to leave them in. 0 for the first discards
     * an output's pixels. 0 for the second: as they were, or else VK_IMAGE_LAYOUT_GENERAL. */
    uint32_t vulkan_layout, vulkan_final_layout;
    /* Two VkSemaphores, binary if their values are 0, and a VkFence; each may be 0. A frame that is
     * accepted waits, changes layouts and signals once, even if it fails or is cancelled. */
    uint64_t vulkan_wait_semaphore, vulkan_wait_value;
    uint64_t vulkan_signal_semaphore, vulkan_signal_value;
    uint64_t vulkan_signal_fence;

    /* OpenCL memory is used in order with the adopted queue, and after this cl_event, if any. */
    void* opencl_wait_event;
    /* If not NULL, gets a cl_event for the end of the use, for the caller to release. It gets NULL
     * if the pixels were not used. */
    void** opencl_signal_event;
} pxw_external;

/* How an external frame's pixels travelled. */
typedef uint32_t pxw_route;
enum {
    PXW_ROUTE_IN_PLACE = 1,    /* Kernels used the caller's memory itself. */
    PXW_ROUTE_DEVICE_COPY = 2, /* Copied on the device, within one API. */
    PXW_ROUTE_SHARED = 3,      /* Copied on the device, through memory that two APIs share. */
    PXW_ROUTE_HOST_COPY = 4    /* The drivers cannot share, so they passed through host memory. */
};

/* 0 until the frame is done, and for a frame that is not external or was not used. */
PXW_API pxw_route pxw_ticket_input_route(const pxw_ticket* ticket, uint32_t input);
PXW_API pxw_route pxw_ticket_output_route(const pxw_ticket* ticket, uint32_t output);

#ifdef __cplusplus
}
#endif
#endif
