/* pixweld on a game engine's render thread. See docs/hosts.md. The rules of <pixweld/pixweld.h>
 * hold.
 *
 * Only pxw_engine_event touches the graphics API. Every other call may come from any thread, and
 * waits for neither the render thread nor the device. Effects and frames are named by numbers, so
 * an event that comes late, twice or never does no harm. */
#ifndef PIXWELD_ENGINE_H
#define PIXWELD_ENGINE_H

#include <pixweld/external.h>

#if defined(_WIN32)
#define PXW_ENGINE_CALL __stdcall
#if defined(PXW_BUILDING_ENGINE)
#define PXW_ENGINE_API __declspec(dllexport)
#else
#define PXW_ENGINE_API __declspec(dllimport)
#endif
#else
#define PXW_ENGINE_CALL
#define PXW_ENGINE_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Never 0, and never used again. */
typedef int pxw_effect;

typedef struct pxw_effect_desc {
    uint32_t struct_size;
    const char* graph;  /* Graph text or JSON, with one output. */
    const char* folder; /* As in pxw_graph_desc. */
    /* As in pxw_context_desc. With none, OpenGL textures are filtered in their own context, and
     * Vulkan images on `adopt`. */
    const char* backend;
    const char* device;
    /* Copied. Its objects must last until the effect is released. Without `lock_queue`, each event
     * waits for the device. */
    const pxw_adopted_device* adopt;
} pxw_effect_desc;

typedef struct pxw_effect_texture {
    uint32_t struct_size;
    pxw_external_kind kind; /* GL_TEXTURES, VULKAN_IMAGES or D3D11_TEXTURE. */
    uint64_t handle;
    uint32_t flags; /* PXW_EXTERNAL_ bits. */
    uint32_t width, height;
    pxw_format format; /* RGB or grey, in one plane. */
    pxw_alpha alpha;
    pxw_transfer transfer;
    pxw_primaries primaries;
    uint32_t vulkan_layout; /* The VkImageLayout that it is in at the event, and is left in. */
} pxw_effect_texture;

typedef struct pxw_effect_report {
    uint32_t struct_size;
    pxw_route route; /* Of the latest output. */
    uint64_t frames_written;
} pxw_effect_report;

/* The entry point, for the render thread. It runs `frame`, or the newest if that is NULL, and drops
 * those that were queued before it. If the effect has been destroyed, it releases it instead. */
PXW_ENGINE_API void PXW_ENGINE_CALL pxw_engine_event(pxw_effect effect, void* frame);
typedef void(PXW_ENGINE_CALL* pxw_engine_event_function)(pxw_effect effect, void* frame);
/* For languages that cannot take its address. */
PXW_ENGINE_API pxw_engine_event_function pxw_engine_get_event_function(void);
/* pxw_last_error, for those who bind to this library alone. */
PXW_ENGINE_API const char* pxw_engine_last_error(void);

/* Checks the graph. The device is opened by the first event. */
PXW_ENGINE_API pxw_status pxw_effect_create(const pxw_effect_desc* desc, pxw_effect* effect);
/* Frames that have not begun will never run. Issue one more event, to release what the effect holds
 * on the device. */
PXW_ENGINE_API void pxw_effect_destroy(pxw_effect effect);

/* As the pxw_graph_ calls of these names. They are checked at once, and count for the frames that
 * are queued afterwards. */
PXW_ENGINE_API pxw_status pxw_effect_load(pxw_effect effect, const char* graph);
PXW_ENGINE_API pxw_status pxw_effect_set(pxw_effect effect, const char* node, const char* key,
                                         const char* value);
PXW_ENGINE_API pxw_status pxw_effect_set_numbers(pxw_effect effect, const char* node,
                                                 const char* key, const double* numbers,
                                                 size_t count);
PXW_ENGINE_API pxw_status pxw_effect_reset(pxw_effect effect);

/* Gives, for an event, a frame with these textures and the graph as it is now. The textures must
 * last as long as it may be run. An effect keeps its newest 64 frames. */
PXW_ENGINE_API pxw_status pxw_effect_queue(pxw_effect effect,
                                           const pxw_effect_texture* const* inputs,
                                           uint32_t input_count, const pxw_effect_texture* output,
                                           double seconds, void** frame);
/* Fills `report`, which may be NULL. Gives the first failure of an event since the last poll. */
PXW_ENGINE_API pxw_status pxw_effect_poll(pxw_effect effect, pxw_effect_report* report);

#ifdef __cplusplus
}
#endif
#endif
