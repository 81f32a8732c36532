/* pixweld_media: image files. A separate library, which follows the rules of <pixweld/pixweld.h>.
 *
 * PNG, JPEG, WebP and TIFF are read by their content and written by the path's extension, in any
 * case. A failure's message starts with the path, and a handle that it was to make is NULL.
 */
#ifndef PIXWELD_MEDIA_H
#define PIXWELD_MEDIA_H

#include <pixweld/pixweld.h>

#if !defined(_WIN32)
#define PXW_MEDIA_API PXW_API
#elif defined(PXW_BUILDING_MEDIA)
#define PXW_MEDIA_API __declspec(dllexport)
#else
#define PXW_MEDIA_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Files that appear whole or not at all ---- */

/* A path and the bytes meant for it, held until pxw_file_write. */
typedef struct pxw_file pxw_file;

PXW_MEDIA_API pxw_status pxw_file_create(const char* path, const void* bytes, size_t size,
                                         pxw_file** file);
/* Adds to the end. So that memory stays flat, past a megabyte the bytes wait in a nameless file
 * beside the path. */
PXW_MEDIA_API pxw_status pxw_file_append(pxw_file* file, const void* bytes, size_t size);
PXW_MEDIA_API void pxw_file_destroy(pxw_file* file);
/* Fails if pxw_file_write is sure to refuse `path`, so that no work is wasted. */
PXW_MEDIA_API pxw_status pxw_file_check(const char* path);
/* Writes each file under a temporary name beside its path, and only then renames them all. A
 * symbolic link is followed, and a file that is replaced hands on its permissions. No temporary
 * file outlives the call. A device, a pipe and a descriptor such as /dev/stdout are refused. */
PXW_MEDIA_API pxw_status pxw_file_write(const pxw_file* const* files, uint32_t count);

/* ---- Reading images ---- */

typedef struct pxw_image pxw_image;

enum {
    /* nvJPEG may make a picture of a JPEG whose codes are damaged, so the CPU reads them all first.
     * This skips that. The header, the limits and the end of the file are still checked. */
    PXW_IMAGE_READ_TRUSTED = 1U << 0U
};

typedef struct pxw_image_read_desc {
    uint32_t struct_size;
    /* A larger picture is PXW_ERROR_LIMIT, before any decoding. 0: 2^28 or, with a memory_budget,
     * 2^31 for the kinds of file that can be decoded a part at a time. */
    uint64_t max_pixels;
    /* If not 0, a picture of more bytes than this gets a frame of PXW_MEMORY_STRIPS. Its file stays
     * open and is decoded as strips are asked for, in any order, within about this much memory.
     * Rows that are wanted again may wait in a nameless file in the system's temporary folder. */
    uint64_t memory_budget;
    /* How many files pxw_image_decode works on at once. 0: one for each core. With 1, no thread of
     * its own decodes the next strips meanwhile either. */
    uint32_t threads;
    uint32_t flags; /* PXW_IMAGE_READ_ bits. */
} pxw_image_read_desc;

/* Reads a file's first picture. `desc` may be NULL. */
PXW_MEDIA_API pxw_status pxw_image_read(const char* path, const pxw_image_read_desc* desc,
                                        pxw_image** image);
/* Reads `count` files that are in memory into as many images, or into none. The message of a
 * failure starts with the first bad file's index: "file 3: ". `context` and `desc` may be NULL.
 *
 * If the context is of "cuda" and nvJPEG is installed, that decodes grey and YCbCr JPEGs into the
 * GPU's memory. Their frames are PXW_MEMORY_EXTERNAL, with CUDA pointers, and are complete on
 * return. Such an image may be destroyed once the frames that read it are submitted. Other files,
 * and those that nvJPEG refuses, get frames as from pxw_image_read. */
PXW_MEDIA_API pxw_status pxw_image_decode(pxw_context* context, const void* const* files,
                                          const size_t* sizes, uint32_t count,
                                          const pxw_image_read_desc* desc, pxw_image** images);
PXW_MEDIA_API void pxw_image_destroy(pxw_image* image);
/* For pxw_context_desc.load_image: reads as pxw_image_read does. `user` is not used. */
PXW_MEDIA_API pxw_status pxw_image_load(const pxw_image_request* request, void* user);
/* PXW_GRAY, PXW_RGB or PXW_RGBA at the file's depth, as stored, with the file's orientation and
 * ICC profile. CMYK has become sRGB. Lives as long as the image. */
PXW_MEDIA_API const pxw_frame* pxw_image_frame(const pxw_image* image);
/* 1 for grey, and for grey with alpha, whose frame is PXW_RGBA and may have a grey profile. */
PXW_MEDIA_API uint32_t pxw_image_is_gray(const pxw_image* image);
/* 1 if the file has further pages or frames, which were not read. */
PXW_MEDIA_API uint32_t pxw_image_has_more(const pxw_image* image);
/* Strips find damage only as far down as they reach. This decodes what they have left, if any. */
PXW_MEDIA_API pxw_status pxw_image_verify(const pxw_image* image);
/* Makes an RGB or straight RGBA copy whose colours are converted to an RGB or grey profile. A NULL
 * profile is sRGB, and so is an image that has none. Strips are converted as they are read.
 * An image in a GPU's memory is refused. */
PXW_MEDIA_API pxw_status pxw_image_convert(const pxw_image* image, const void* icc_profile,
                                           size_t icc_profile_size, pxw_image** converted);

/* ---- Writing images ---- */

typedef struct pxw_image_type_info {
    uint32_t struct_size;
    const char* name;          /* "PNG", "JPEG", "WebP" or "TIFF". Never freed. */
    pxw_format deepest_sample; /* PXW_U8, PXW_U16, or PXW_F32 if it holds every sample type. */
    uint32_t holds_gray;
    uint32_t holds_alpha;
    uint32_t holds_premultiplied;
    uint32_t can_be_lossless;
    uint32_t max_side; /* In pixels. */
} pxw_image_type_info;

/* Describes the type of file that the extension of `path` stands for. */
PXW_MEDIA_API pxw_status pxw_image_type_describe(const char* path, pxw_image_type_info* info);

enum {
    PXW_IMAGE_WRITE_LOSSLESS = 1U << 0U,          /* For WebP. An error for JPEG. */
    PXW_IMAGE_WRITE_DROP_OPAQUE_ALPHA = 1U << 1U, /* Write no alpha if every pixel is opaque. */
    PXW_IMAGE_WRITE_DETECT_GRAY = 1U << 2U        /* Write grey if every pixel is grey. */
};

typedef struct pxw_image_write_desc {
    uint32_t struct_size;
    uint32_t flags;       /* PXW_IMAGE_WRITE_ bits. */
    uint32_t quality;     /* Of JPEG and lossy WebP, 1 to 100. 0: 90. */
    uint32_t effort;      /* 1 to 9: more time for a smaller file. 0: the fast default. */
    pxw_log_callback log; /* Warned, as the encoding ends, when alpha is lost. */
    void* log_user;
    uint32_t threads; /* 1: no thread of its own encodes a strip while the next is made. */
} pxw_image_write_desc;

/* Encodes an RGB or grey host frame, upright and at the nearest depth that the file holds. JPEG
 * is flattened over white. The ICC profile is kept byte for byte, except that RGB pixels never get
 * a grey one: they get an RGB profile with its tone curve, or none if that is sRGB's. The
 * frame's `transfer` and `primaries` are not written. `desc` may be NULL. */
PXW_MEDIA_API pxw_status pxw_image_encode(const char* path, const pxw_frame* frame,
                                          const pxw_image_write_desc* desc, pxw_file** file);
/* pxw_image_encode, then pxw_file_write. */
PXW_MEDIA_API pxw_status pxw_image_write(const char* path, const pxw_frame* frame,
                                         const pxw_image_write_desc* desc);

/* Encodes strips as they come, into the file that pxw_image_encode would make of them all. It
 * waits in a nameless file beside the path. */
typedef struct pxw_image_writer pxw_image_writer;

/* `like` gives the format, the tags and the size, which is that of the run's region if it has one.
 * It is upright, and needs no planes. */
PXW_MEDIA_API pxw_status pxw_image_writer_create(const char* path, const pxw_frame* like,
                                                 const pxw_image_write_desc* desc,
                                                 pxw_image_writer** writer);
PXW_MEDIA_API void pxw_image_writer_destroy(pxw_image_writer* writer);
/* `like` as a frame of PXW_MEMORY_STRIPS, to be the output of one run. It lives as long as the
 * writer, and borrows the ICC profile and HDR metadata that `like` pointed at. */
PXW_MEDIA_API const pxw_frame* pxw_image_writer_frame(const pxw_image_writer* writer);
/* Once, after the last row. The file is then for pxw_file_write. */
PXW_MEDIA_API pxw_status pxw_image_writer_finish(pxw_image_writer* writer, pxw_file** file);

#ifdef __cplusplus
}
#endif
#endif
