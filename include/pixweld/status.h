/* Status codes and the version. Part of <pixweld/pixweld.h>. */
#ifndef PIXWELD_STATUS_H
#define PIXWELD_STATUS_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)
#if defined(PXW_BUILDING)
#define PXW_API __declspec(dllexport)
#else
#define PXW_API __declspec(dllimport)
#endif
#else
#define PXW_API __attribute__((visibility("default")))
#endif

/* pxw_frame frame = PXW_INIT(pxw_frame); */
#ifdef __cplusplus
#define PXW_INIT(type)                                                                             \
    [] {                                                                                           \
        type pxw_zeroed = {};                                                                      \
        pxw_zeroed.struct_size = sizeof(type);                                                     \
        return pxw_zeroed;                                                                         \
    }()
extern "C" {
#else
#define PXW_INIT(type) ((type){.struct_size = sizeof(type)})
#endif

typedef int32_t pxw_status;
enum {
    PXW_OK = 0,
    PXW_PENDING = 1,          /* Not done yet. */
    PXW_ERROR_ARGUMENT = -1,  /* A null pointer, a wrong struct_size, an unknown constant. */
    PXW_ERROR_FRAME = -2,     /* A frame's size, format, planes or tags. */
    PXW_ERROR_GRAPH = -3,     /* Syntax, an unknown name, a cycle, a missing or wrong input. */
    PXW_ERROR_PARAMETER = -4, /* An unknown key or a value that makes no sense. */
    PXW_ERROR_FILTER = -5,    /* A filter's source. */
    PXW_ERROR_NO_DEVICE = -6, /* No driver, or no such back end or device. */
    PXW_ERROR_DEVICE = -7,    /* The device failed or was lost: make a new context. */
    PXW_ERROR_MEMORY = -8,    /* Out of host or device memory. */
    PXW_ERROR_LIMIT = -9,     /* Past a limit of docs/limits.md or of the device. */
    PXW_ERROR_UNSUPPORTED = -10,
    PXW_ERROR_CANCELLED = -11,
    PXW_ERROR_FILE = -12,    /* A file cannot be read or written, or is damaged. */
    PXW_ERROR_INTERNAL = -13 /* A bug in pixweld. */
};

/* "MAJOR.MINOR.PATCH" of the library that is loaded. */
PXW_API const char* pxw_version(void);
/* Why this thread's last failed call failed. Never NULL; valid until its next failure. */
PXW_API const char* pxw_last_error(void);
/* Sets that message and returns `status`: for libraries and callbacks built on this interface. */
PXW_API pxw_status pxw_fail(pxw_status status, const char* message);

#ifdef __cplusplus
}
#endif
#endif
