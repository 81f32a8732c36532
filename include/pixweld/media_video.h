/* pixweld_media: sources and sinks of video. See docs/video.md.
 *
 * Raw frames and Y4M are built in. All else needs FFmpeg, which is loaded on first use; without
 * it the call gives PXW_ERROR_UNSUPPORTED. Loading takes over FFmpeg's process-wide log.
 *
 * A source or a sink is used by one thread at a time, but a sink and the source that it carries
 * from may be on different threads. A failure's message starts with the location.
 * A URL that names a local file, as file:// does, is refused: give the path.
 */
#ifndef PIXWELD_MEDIA_VIDEO_H
#define PIXWELD_MEDIA_VIDEO_H

#include <pixweld/media.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Asked often, from any thread, and at least ten times a second during a wait. Not 0: stop. */
typedef uint32_t (*pxw_stop_callback)(void* user);

enum { PXW_DEFAULT_FRAME_RATE = 25 }; /* Frames a second, where nothing else says. */

/* ---- Sources ---- */

typedef struct pxw_source pxw_source;

enum {
    PXW_SOURCE_SKIP_DAMAGE = 1U << 0U, /* Damage is a warning, as it always is when live. */
    PXW_SOURCE_MJPEG = 1U << 1U        /* Ask a camera for its MJPEG mode. */
};

typedef struct pxw_source_desc {
    uint32_t struct_size;
    uint32_t flags; /* PXW_SOURCE_ bits. */
    /* A path, "-" for standard input, a URL with "://", or "camera:" and an index or a name. */
    const char* location;
    const char* container;      /* "raw", "y4m" or FFmpeg's name. NULL: by name and content. */
    const char* const* options; /* "KEY=VALUE" for FFmpeg's demuxer or protocol. */
    uint32_t option_count;

    /* What raw frames are, or the mode wanted of a camera. Other sources ignore these. */
    uint32_t width, height;
    pxw_format format;
    pxw_fraction frame_rate; /* 0/0: 25 for raw frames. */

    /* These replace the frames' own tags. */
    pxw_matrix matrix;
    pxw_range range;
    pxw_transfer transfer;
    pxw_primaries primaries;

    /* In seconds. Frames before `start` are left out, and times count from it. */
    double start;
    double duration;  /* 0: to the end. */
    double timeout;   /* The longest silence of a URL or a camera. 0: 10. */
    double reconnect; /* How long to keep trying a live source that went away. 0: not at all. */

    uint64_t max_pixels; /* A larger frame is PXW_ERROR_LIMIT. 0: 2^28. */
    uint32_t threads;    /* For decoding. 0: all cores. */
    /* If this context's GPU can decode the video, frames stay on it, as NV12 or P010. It must
     * outlive the source. NULL: the CPU decodes. */
    pxw_context* decode_on;

    /* These are kept until the source is destroyed. The log gets warnings. */
    pxw_stop_callback should_stop;
    pxw_log_callback log;
    void* user;
} pxw_source_desc;

typedef struct pxw_source_info {
    uint32_t struct_size;
    uint32_t is_live;        /* It does not wait for a slow reader: drop frames to keep up. */
    const char* container;   /* As in pxw_source_desc. Lives as long as the source. */
    pxw_fraction frame_rate; /* Nominal; 25 if the source does not say. */
    pxw_fraction time_base;  /* Each frame's time is a whole multiple of this. */
    double duration;         /* In seconds, of the part that will be read. 0: unknown. */
    /* What decoded the frames so far, in words: "NVDEC", or "the CPU" and perhaps why. NULL for raw
     * frames and Y4M. Lives until the next call on the source. */
    const char* decoded_on;
} pxw_source_info;

/* Sets the planes of `frame`, whose size and format are given, to host memory that the source then
 * fills: that of pxw_frame_alloc, say. Rows may be padded, but not pixels. If its `memory` is
 * PXW_MEMORY_DEVICE, the GPU decoded it, and all that pxw_frame_copy writes to will do. */
typedef pxw_status (*pxw_planes_callback)(pxw_frame* frame, void* user);
/* Takes a frame, which is shown for `duration` seconds from its time. Its YUV tags are all set.
 * Its HDR metadata lasts for the call alone, and so do planes that the caller did not give, which
 * are PXW_MEMORY_EXTERNAL if the GPU decoded them. */
typedef pxw_status (*pxw_frame_callback)(const pxw_frame* frame, pxw_fraction duration, void* user);

/* 1 if `location` is for pxw_source_open and not for pxw_image_read. It reads from no pipe, which
 * is judged by its name alone. */
PXW_MEDIA_API uint32_t pxw_source_is_video(const char* location);
/* PXW_ERROR_CANCELLED if `should_stop` ended it. */
PXW_MEDIA_API pxw_status pxw_source_open(const pxw_source_desc* desc, pxw_source** source);
PXW_MEDIA_API void pxw_source_destroy(pxw_source* source);
PXW_MEDIA_API pxw_status pxw_source_get_info(const pxw_source* source, pxw_source_info* info);
/* Once for each source. Gives every frame to `on_frame`, in order and on this thread, until the
 * end or `should_stop`; both are PXW_OK. A callback's failure ends it with that status. Size and
 * format may change from frame to frame. `give_planes` may be NULL. */
PXW_MEDIA_API pxw_status pxw_source_run(pxw_source* source, pxw_planes_callback give_planes,
                                        pxw_frame_callback on_frame, void* user);

/* ---- Cameras ---- */

typedef struct pxw_camera_info {
    uint32_t struct_size;
    const char* location; /* For pxw_source_desc. */
    const char* description;
    const char* modes; /* Formats, sizes and rates in words, a line each. May be empty. */
} pxw_camera_info;

/* Calls `visit` for each camera, in the order of their indices. */
PXW_MEDIA_API pxw_status pxw_camera_list(void (*visit)(const pxw_camera_info* camera, void* user),
                                         void* user);

/* ---- Sinks ---- */

typedef struct pxw_sink pxw_sink;

enum {
    PXW_SINK_LOSSLESS = 1U << 0U, /* An error for a codec that cannot be. */
    PXW_SINK_NO_AUDIO = 1U << 1U
};

typedef struct pxw_sink_desc {
    uint32_t struct_size;
    uint32_t flags;        /* PXW_SINK_ bits. */
    const char* location;  /* A path, "-" for standard output, or a URL with "://". */
    const char* container; /* "raw", "y4m" or FFmpeg's name. NULL: by the name; "y4m" for "-". */
    const char* codec;     /* FFmpeg's name of an encoder or a codec. NULL: one that suits. */
    const char* const* options; /* "KEY=VALUE" for encoder, muxer or protocol. */
    uint32_t option_count;

    /* Its audio, subtitles, chapters and metadata go into the sink too. It must not have run yet,
     * and may be NULL. */
    pxw_source* carry_from;

    pxw_format format;       /* 0: the nearest to the frames' that the codec takes. */
    pxw_fraction frame_rate; /* Nominal. 0/0: that of `carry_from`, else 25. */
    /* Times are rounded to this. 0/0: 1 / frame_rate if that is set, else that of `carry_from`. */
    pxw_fraction time_base;
    uint32_t quality;  /* 1 to 100. 0: 90. */
    uint32_t effort;   /* 1 to 9: more time for a smaller file. 0: the codec's default. */
    uint64_t bit_rate; /* In bits a second, in place of `quality`. */
    uint32_t threads;  /* For encoding. 0: all cores. */
    double timeout;    /* As for a source. */
    double reconnect;

    /* As for a source. Stopping ends only the waits for a connection or for a frame's time. */
    pxw_stop_callback should_stop;
    pxw_log_callback log;
    void* user;
} pxw_sink_desc;

/* 1 if the name alone shows that `location` is for pxw_sink_open. */
PXW_MEDIA_API uint32_t pxw_sink_is_video(const char* location);
PXW_MEDIA_API pxw_status pxw_sink_open(const pxw_sink_desc* desc, pxw_sink** sink);
/* Without pxw_sink_finish, a file's path is left as it was. */
PXW_MEDIA_API void pxw_sink_destroy(pxw_sink* sink);
/* Once, before any write. Changes the format and the YUV tags of `frame`, which needs no planes, to
 * the nearest that the sink holds. All frames written must then have that size and format. */
PXW_MEDIA_API pxw_status pxw_sink_prepare(pxw_sink* sink, pxw_frame* frame);
/* Takes an upright host frame with no padding between pixels. With no time, it follows the one
 * before; with no duration, it lasts 1 / frame_rate. A live sink waits until the frame's time has
 * come, unless it carries from a live source. After a failure, only destroy the sink. */
PXW_MEDIA_API pxw_status pxw_sink_write(pxw_sink* sink, const pxw_frame* frame,
                                        pxw_fraction duration);
/* Drains the encoder and gives a file its name. Call it after the source's run has returned. */
PXW_MEDIA_API pxw_status pxw_sink_finish(pxw_sink* sink);

#ifdef __cplusplus
}
#endif
#endif
