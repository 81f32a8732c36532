/* Pixel formats and the description of a frame. Part of <pixweld/pixweld.h>. */
#ifndef PIXWELD_FRAME_H
#define PIXWELD_FRAME_H

#include <pixweld/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One channel order, one sample type and perhaps PXW_PLANAR, joined by |; or one of the YUV formats
 * below. Channels are named in the order of memory, or of planes. Samples have the host's byte
 * order. */
typedef uint32_t pxw_format;
enum {
    PXW_RGBA = 0x01,
    PXW_BGRA = 0x02,
    PXW_ARGB = 0x03,
    PXW_ABGR = 0x04,
    PXW_RGB = 0x05,
    PXW_BGR = 0x06,
    PXW_GRAY = 0x07,
    PXW_CHANNELS_MASK = 0xFF,

    PXW_U8 = 0x0100,
    PXW_U16 = 0x0200,
    PXW_F16 = 0x0300,
    PXW_F32 = 0x0400,
    PXW_U10 = 0x0500,      /* For YUV: the low bits of 16. */
    PXW_U12 = 0x0600,      /* Likewise. */
    PXW_U10_HIGH = 0x0700, /* For YUV: the high bits of 16. */
    PXW_I32 = 0x0800,      /* Whole numbers, for arrays. Filters see their values. */
    PXW_U32 = 0x0900,
    PXW_SAMPLE_MASK = 0xFF00,

    PXW_PLANAR = 0x10000,

    PXW_RGBA8 = PXW_RGBA | PXW_U8,
    PXW_BGRA8 = PXW_BGRA | PXW_U8,
    PXW_RGB8 = PXW_RGB | PXW_U8,
    PXW_BGR8 = PXW_BGR | PXW_U8,
    PXW_GRAY8 = PXW_GRAY | PXW_U8,
    PXW_RGBA16 = PXW_RGBA | PXW_U16,
    PXW_RGBA16F = PXW_RGBA | PXW_F16,
    PXW_RGBA32F = PXW_RGBA | PXW_F32,

    /* YUV. Chroma's size is rounded up, and so is the width of the packed formats.
     * These have a plane each. Join one with PXW_U8, PXW_U10, PXW_U12 or PXW_U16. */
    PXW_YUV420 = 0x10,
    PXW_YUV422 = 0x11,
    PXW_YUV444 = 0x12,
    PXW_YUVA420 = 0x13,
    PXW_YUVA422 = 0x14,
    PXW_YUVA444 = 0x15,
    PXW_I420 = PXW_YUV420 | PXW_U8,
    PXW_YV12 = 0x16 | PXW_U8, /* I420 with V before U. */

    /* 4:2:0, with a plane of luma and one of chroma pairs. */
    PXW_NV12 = 0x17 | PXW_U8,
    PXW_P010 = 0x17 | PXW_U10_HIGH,
    PXW_P016 = 0x17 | PXW_U16,
    PXW_NV21 = 0x18 | PXW_U8,

    /* 4:2:2, packed. */
    PXW_YUYV = 0x19 | PXW_U8,
    PXW_YVYU = 0x1A | PXW_U8,
    PXW_UYVY = 0x1B | PXW_U8
};

typedef uint32_t pxw_alpha;
enum {
    PXW_ALPHA_STRAIGHT = 0,
    PXW_ALPHA_PREMULTIPLIED = 1,
    PXW_ALPHA_RAW = 2 /* Never converted: filters take the channels as they are. */
};

/* Colour tags. A frame whose tag is 0, unspecified, is taken to match the others. */
typedef uint32_t pxw_transfer;
enum {
    PXW_TRANSFER_SRGB = 1,
    PXW_TRANSFER_LINEAR = 2,
    PXW_TRANSFER_BT709 = 3,
    PXW_TRANSFER_PQ = 4,
    PXW_TRANSFER_HLG = 5
};
typedef uint32_t pxw_primaries;
enum { PXW_PRIMARIES_BT709 = 1, PXW_PRIMARIES_DISPLAY_P3 = 2, PXW_PRIMARIES_BT2020 = 3 };
typedef uint32_t pxw_matrix;
enum { PXW_MATRIX_BT601 = 1, PXW_MATRIX_BT709 = 2, PXW_MATRIX_BT2020 = 3 };
typedef uint32_t pxw_range;
enum { PXW_RANGE_FULL = 1, PXW_RANGE_LIMITED = 2 };
typedef uint32_t pxw_siting;
enum { PXW_SITING_LEFT = 1, PXW_SITING_CENTER = 2, PXW_SITING_TOP_LEFT = 3 };
typedef uint32_t pxw_field_order;
enum { PXW_FIELDS_PROGRESSIVE = 0, PXW_FIELDS_TOP_FIRST = 1, PXW_FIELDS_BOTTOM_FIRST = 2 };

typedef uint32_t pxw_memory;
enum {
    PXW_MEMORY_HOST = 0,   /* The planes point at pixels. */
    PXW_MEMORY_DEVICE = 1, /* From pxw_frame_alloc; reach the pixels with pxw_frame_copy. */
    /* The caller's own memory on the device: `external` is a pxw_external, of external.h. */
    PXW_MEMORY_EXTERNAL = 2,
    PXW_MEMORY_STRIPS = 3 /* Nowhere as a whole: `on_strip` gives or takes parts of it. */
};

enum { PXW_MAX_PLANES = 4 };

typedef struct pxw_plane {
    void* data;             /* The first pixel of the top row, at any alignment. */
    ptrdiff_t row_stride;   /* Bytes to the next row down; may be negative. 0: no padding. */
    ptrdiff_t pixel_stride; /* Bytes to the next pixel. 0: no padding. */
} pxw_plane;

typedef struct pxw_rect {
    uint32_t x, y, width, height;
} pxw_rect;

typedef struct pxw_fraction {
    int64_t numerator, denominator; /* 0/0: unknown. */
} pxw_fraction;

/* The mastering display of SMPTE ST 2086 and the light levels of CTA-861.3. 0: unknown. */
typedef struct pxw_hdr_metadata {
    uint32_t struct_size;
    float red_xy[2], green_xy[2], blue_xy[2], white_xy[2];
    float min_nits, max_nits, max_content_nits, max_frame_average_nits;
} pxw_hdr_metadata;

typedef struct pxw_buffer pxw_buffer;
typedef struct pxw_frame pxw_frame;

/* Fills (for an input) or takes (for an output) the host planes of `strip`, which cover `area`.
 * A frame gets one call at a time, and anything but PXW_OK ends the run. An output's strips are
 * whole rows of the region, and come once each, from the top down. An input is asked for any
 * rectangle as it is stored, perhaps more than once; as a rule they overlap and move downwards. */
typedef pxw_status (*pxw_strip_callback)(const pxw_frame* strip, pxw_rect area, void* user);

/* Describes pixels; it owns none. On an output, `format`, `alpha` and the colour tags say what to
 * write, and the orientation must be upright. */
struct pxw_frame {
    uint32_t struct_size;
    uint32_t width, height; /* As stored, before any orientation. */
    pxw_format format;
    pxw_plane planes[PXW_MAX_PLANES];

    pxw_memory memory;
    pxw_buffer* buffer; /* Set by pxw_frame_alloc. */
    const void* external;
    pxw_strip_callback on_strip;
    void* strip_user;

    pxw_alpha alpha;
    pxw_transfer transfer;
    pxw_primaries primaries;
    /* For YUV. Left 0, they are BT.709 if the frame is 1280 wide or over 576 high and else BT.601,
     * limited, and left. A YUV output's are first taken from the input, if that is YUV. */
    pxw_matrix matrix;
    pxw_range range; /* RGB and grey must be full. */
    pxw_siting chroma_siting;
    uint32_t orientation; /* As in EXIF, 1 to 8. Filters see the frame upright. 0: as 1. */
    pxw_field_order field_order;
    pxw_fraction pixel_aspect;
    pxw_fraction time; /* In seconds. */
    const void* icc_profile;
    size_t icc_profile_size;
    const pxw_hdr_metadata* hdr; /* A graph reads neither this nor the profile of an output. */
};

typedef struct pxw_format_info {
    uint32_t struct_size;
    const char* name; /* "rgba8", "gray32u", "rgb32f_planar", "nv12", "yuv420p10". Never freed. */
    uint32_t channel_count;
    uint32_t has_alpha;
    uint32_t sample_bytes;
    uint32_t plane_count;
    /* Plane i has one such pixel for each block of the picture, which is block_width[i] by
     * block_height[i] and may hang over its edge. */
    uint32_t pixel_bytes[PXW_MAX_PLANES];
    uint32_t block_width[PXW_MAX_PLANES];
    uint32_t block_height[PXW_MAX_PLANES];
    uint32_t is_yuv;
    uint32_t sample_bits; /* Those that count. */
} pxw_format_info;

PXW_API pxw_status pxw_format_describe(pxw_format format, pxw_format_info* info);
/* Takes the names above. With no sample type, as in "bgra", it is 8-bit. YUV has FFmpeg's names,
 * with or without "le", and "i420", "yv12", "yuyv", "yvyu" and "uyvy". */
PXW_API pxw_status pxw_format_parse(const char* name, pxw_format* format);

#ifdef __cplusplus
}
#endif
#endif
