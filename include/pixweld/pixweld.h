/* pixweld: graphs of image filters, fused into a few kernels for a GPU or the CPU.
 *
 * Rules for the whole interface:
 *  - A struct starts with its size. Zero it, set struct_size, then set what you need: a zeroed
 *    field means the default. PXW_INIT does the first two.
 *  - A struct that pixweld gives has the size of the loaded library's. Read only the fields that
 *    its struct_size covers, and give a copy of it your own sizeof.
 *  - Arguments are borrowed for the call alone, unless a comment says otherwise.
 *  - Text is UTF-8, and numbers in text never depend on the locale.
 *  - A call that fails returns its status, changes no object, sets a handle that it would have
 *    made to NULL, and leaves a message in pxw_last_error(). A frame that fails once it has started
 *    may have written part of its outputs.
 *  - Any call may come from any thread, at the same time as any other, except that a handle must
 *    not be in use while it is destroyed and a pxw_edit belongs to one thread at a time.
 *  - Handles may be destroyed in any order, and every destroy accepts NULL.
 */
#ifndef PIXWELD_PIXWELD_H
#define PIXWELD_PIXWELD_H

#include <pixweld/frame.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Devices ---- */

typedef uint32_t pxw_device_kind;
enum { PXW_DEVICE_GPU = 1, PXW_DEVICE_SOFTWARE_GPU = 2, PXW_DEVICE_CPU = 3 };

/* A usable device or, when `problem` is not NULL, a back end that cannot be used. */
typedef struct pxw_device_info {
    uint32_t struct_size;
    pxw_device_kind kind;
    uint32_t index; /* Among the devices of its back end. */
    const char* backend;
    const char* name;
    const char* driver;
    const char* problem; /* The cause and its cure. */
    const char* limits;  /* In words; may be empty. */
} pxw_device_info;

/* Calls `visit` for each device and for each missing back end, best first. */
PXW_API pxw_status pxw_device_list(void (*visit)(const pxw_device_info* device, void* user),
                                   void* user);

/* ---- Contexts: one open device, its kernel cache and its filters ---- */

typedef struct pxw_context pxw_context;

typedef uint32_t pxw_log_level;
enum { PXW_LOG_ERROR = 1, PXW_LOG_WARNING = 2, PXW_LOG_INFO = 3, PXW_LOG_DEBUG = 4 };

/* Called from any thread, one call at a time. It must not call pixweld. */
typedef void (*pxw_log_callback)(pxw_log_level level, const char* message, void* user);

/* Asks for an image file that a node names, such as a Hald table. */
typedef struct pxw_image_request pxw_image_request;
struct pxw_image_request {
    uint32_t struct_size;
    const char* path;
    uint64_t max_pixels;
    /* Copies a host frame: RGB or grey, in one plane, with no change of colour space. */
    pxw_status (*deliver)(const pxw_image_request* request, const pxw_frame* frame);
    void* receiver; /* For `deliver` alone. */
};

/* Decodes the file and returns what request->deliver does, or else fails through pxw_fail. Called
 * on the thread that makes the node, and so perhaps on several at once. */
typedef pxw_status (*pxw_image_callback)(const pxw_image_request* request, void* user);

enum {
    PXW_CONTEXT_NO_DISK_CACHE = 1U << 0U,
    /* Turns on the checks of Vulkan or of headless OpenGL, which report to the log; fails if they
     * are not installed. The other drivers have none. */
    PXW_CONTEXT_VALIDATE = 1U << 1U,
    /* Works inside the OpenGL ES or OpenGL context that is current on this thread, and leaves its
     * state as it was. Frames are then allocated, prepared and run on this thread alone, with that
     * context current, and pxw_graph_submit runs its frame before it returns. Destroy the last
     * handle there too, or its OpenGL objects stay until the OpenGL context goes. */
    PXW_CONTEXT_CURRENT_GL = 1U << 2U,
    /* For text from strangers: graphs, edits and filters' sources cannot name a file to read.
     * The filter folders still serve. */
    PXW_CONTEXT_NO_FILES = 1U << 3U
};

typedef struct pxw_adopted_device pxw_adopted_device;

typedef struct pxw_context_desc {
    uint32_t struct_size;
    uint32_t flags; /* PXW_CONTEXT_ bits. */
    /* "vulkan", "cuda", "opencl", "gles", "gles30", "cpu" or "reference", which is never swapped
     * for another. NULL or "auto": the best real GPU, else "cpu", else "reference". */
    const char* backend;
    const char* device;      /* An index or a part of a name. NULL: the back end's best. */
    const char* cache_dir;   /* NULL: $PIXWELD_CACHE_DIR, else the user's cache folder. */
    uint32_t threads;        /* For work on the CPU. 0: all cores. */
    pxw_log_level log_level; /* The least serious level wanted. 0: warnings. */
    pxw_log_callback log;    /* Kept until the context and all made from it are destroyed. */
    void* log_user;
    /* As a rule pxw_image_load, of <pixweld/media.h>. Kept as `log` is. NULL: a node that names an
     * image file is refused. */
    pxw_image_callback load_image;
    void* load_image_user;
    /* NAME.glsl in one of these, or else in a folder of $PIXWELD_FILTER_PATH, is the filter NAME.
     * It hides a built-in filter of that name, and is read whenever a graph or an edit names it. */
    const char* const* filter_folders;
    uint32_t filter_folder_count;
    /* The caller's own Vulkan device or OpenCL queue, of <pixweld/external.h>, to work on. */
    const pxw_adopted_device* adopt;
} pxw_context_desc;

/* Totals since the context was created. */
typedef struct pxw_context_stats {
    uint32_t struct_size;
    uint64_t kernels_compiled;
    uint64_t kernels_from_disk;
    uint64_t buffers_allocated;
    uint64_t buffer_bytes_live;
    uint64_t bytes_uploaded;   /* Host frames that the device copied or read in place. */
    uint64_t bytes_downloaded; /* Host frames that the device copied or wrote in place. */
    uint64_t bytes_staged;     /* Copied by the CPU, to or from the caller's own memory. */
} pxw_context_stats;

/* `desc` may be NULL. */
PXW_API pxw_status pxw_context_create(const pxw_context_desc* desc, pxw_context** context);
PXW_API void pxw_context_destroy(pxw_context* context);
/* Lives as long as the context. */
PXW_API const pxw_device_info* pxw_context_device(const pxw_context* context);
PXW_API pxw_status pxw_context_get_stats(const pxw_context* context, pxw_context_stats* stats);

/* Gives `frame`, whose size and format are set, planes that the device uses with no extra copy.
 * frame->memory chooses PXW_MEMORY_HOST or PXW_MEMORY_DEVICE. The pixels start undefined. */
PXW_API pxw_status pxw_frame_alloc(pxw_context* context, pxw_frame* frame);
/* Frees what pxw_frame_alloc gave, once frames in flight are done with it, and clears the planes.
 */
PXW_API void pxw_frame_free(pxw_frame* frame);
/* Copies pixels between frames of one size and format, wherever each lives, and waits.
 * `milliseconds`, which may be NULL, gets the time that the copy itself took. */
PXW_API pxw_status pxw_frame_copy(pxw_context* context, const pxw_frame* from, const pxw_frame* to,
                                  double* milliseconds);
/* Sets the matrix, range and siting that a YUV frame leaves 0 to what an input is taken to have,
 * and clears them on any other frame. It needs only the size and the format. */
PXW_API pxw_status pxw_frame_settle_tags(pxw_frame* frame);

/* ---- Filters ---- */

typedef struct pxw_param_info {
    uint32_t struct_size;
    const char* name;
    const char* description;
    /* "float", "int", "bool", "enum", "vec2", "ivec2", "mat4" and so on; an array adds its length
     * ("float6"), and a list whose length varies adds "_list" ("vec2_list"). */
    const char* type;
    uint32_t components;    /* Numbers in one element. */
    uint32_t columns;       /* Of a matrix, whose numbers go by rows; otherwise 0. */
    uint32_t max_elements;  /* 1 unless an array or a list. */
    uint32_t is_optional;   /* May be unset ("null"), which is then its default. */
    uint32_t is_structural; /* Changing it may compile. */
    uint32_t default_count;
    const double* defaults;
    double range_min, range_max; /* Useful for a slider; not enforced. */
    double limit_min, limit_max; /* Enforced; may be infinite. */
    uint32_t choice_count;       /* An enum's values. Its number is an index into them. */
    const char* const* choices;
    /* What an editor should offer: "color", "point", "point_in_widths", "curve", or "" for plain
     * numbers. docs/writing-filters.md defines them. */
    const char* control;
} pxw_param_info;

/* Numbers that a filter finds in each frame. */
typedef struct pxw_result_info {
    uint32_t struct_size;
    const char* name;
    const char* description;
    /* "float", "vec2", "vec3" or "vec4"; an array adds its length ("vec3[256]"), a list "[]", and
     * a value that a frame may lack "?". */
    const char* type;
} pxw_result_info;

typedef struct pxw_filter_info {
    uint32_t struct_size;
    const char* name;
    const char* family;
    const char* description;
    uint32_t input_count;
    uint32_t output_count;
    uint32_t param_count;
    const char* const* input_names;
    const pxw_param_info* const* params;
    uint32_t required_input_count; /* The inputs after these may be left out. */
    uint32_t result_count;
    const pxw_result_info* const* results;
    const char* gpuimage_class; /* The class that it stands for, or "". */
    /* The paths that it was read from, includes too, for a program that watches for changes. */
    uint32_t file_count;
    const char* const* files;
} pxw_filter_info;

/* Calls `visit` with each filter's name, in alphabetical order. `context` may be NULL, for the
 * built-in filters alone. */
PXW_API pxw_status pxw_filter_list(const pxw_context* context,
                                   void (*visit)(const char* name, void* user), void* user);
/* `filter` is a name, or graph text that loads one: "shader=file=my.glsl". `*info` lives as long
 * as the context or, if that is NULL, the process. */
PXW_API pxw_status pxw_filter_describe(const pxw_context* context, const char* filter,
                                       const pxw_filter_info** info);
/* A filter that is loaded is read and described anew by each call. This frees such a description
 * early, and does nothing to others. */
PXW_API void pxw_filter_info_free(const pxw_context* context, const pxw_filter_info* info);
/* Adds a filter, written as docs/writing-filters.md says. A name can be added once, and hides a
 * built-in filter of that name from the nodes made afterwards. */
PXW_API pxw_status pxw_filter_add(pxw_context* context, const char* name, const char* glsl);

/* ---- Graphs ---- */

typedef struct pxw_graph pxw_graph;

enum {
    PXW_GRAPH_COMPAT_GPUIMAGE = 1U << 0U, /* Restores GPUImage's quirks and inner roundings. */
    /* While a change of structure compiles, frames keep the last state that ran, if it suits
     * them. Without this they wait. */
    PXW_GRAPH_KEEP_OLD_PLAN = 1U << 1U,
    PXW_GRAPH_NO_FUSION = 1U << 2U, /* One pass for each node, for comparison. */
    /* Compiles only what each frame needs, so that the first is ready in about half the time. A
     * change of "enable", "amount" or size may then compile. Not for a graph with keyframes. */
    PXW_GRAPH_NO_SPARE_KERNELS = 1U << 3U
};

typedef struct pxw_graph_desc {
    uint32_t struct_size;
    uint32_t flags;            /* PXW_GRAPH_ bits. */
    uint32_t frames_in_flight; /* How many run at once, up to 16. 0: two. */
    const char* text;          /* Graph text or JSON. NULL: no nodes, which copies input 0. */
    /* On "cuda", a CUstream of the primary context, which must outlive the graph's frames. They
     * run in order with its other work, and pxw_graph_submit runs its frame before it returns.
     * NULL: streams of the graph's own. For the default stream, give CU_STREAM_LEGACY. */
    void* stream;
    /* Where relative paths start, in `text` and in later loads and edits. NULL: the current
     * folder. */
    const char* folder;
    /* Bytes of buffers for one frame, or for one thread of a render. A frame that needs more, or
     * is too large for the device, is made in tiles. 0: 4 GiB, or 256 MiB for strips. */
    uint64_t memory_budget;
    uint32_t tile_side; /* If not 0, every frame is made in tiles of at most this side. */
} pxw_graph_desc;

typedef uint32_t pxw_text_form;
enum { PXW_FORM_TEXT = 0, PXW_FORM_JSON = 1, PXW_FORM_DOT = 2, PXW_FORM_SOURCE = 3 };

PXW_API pxw_status pxw_graph_create(pxw_context* context, const pxw_graph_desc* desc,
                                    pxw_graph** graph);
/* Cancels the frames that have not started and waits for the rest. From a callback of one of
 * its frames it does not wait, and the remaining callbacks come afterwards. */
PXW_API void pxw_graph_destroy(pxw_graph* graph);
/* Replaces all nodes with those of graph text or JSON, and resets the graph. */
PXW_API pxw_status pxw_graph_load(pxw_graph* graph, const char* text);
/* Frames submitted from now on see nothing of earlier ones: temporal filters start again, and so
 * does the frame number. */
PXW_API pxw_status pxw_graph_reset(pxw_graph* graph);
/* As PXW_FORM_TEXT or PXW_FORM_JSON. Free `*text` with pxw_text_free. */
PXW_API pxw_status pxw_graph_save(const pxw_graph* graph, pxw_text_form form, char** text);
/* Spells any text, such as a path or a source, as the value after a "key=" in graph text. Free
 * `*text` with pxw_text_free. */
PXW_API pxw_status pxw_text_quote(const char* value, char** text);
PXW_API void pxw_text_free(char* text);
PXW_API uint32_t pxw_graph_input_count(const pxw_graph* graph);
/* The inputs after these may be left out. */
PXW_API uint32_t pxw_graph_required_input_count(const pxw_graph* graph);
PXW_API uint32_t pxw_graph_output_count(const pxw_graph* graph);
/* 1 if an input is read only as a table of numbers, whose colours must not be converted. */
PXW_API uint32_t pxw_graph_input_is_table(const pxw_graph* graph, uint32_t input);
/* Calls `visit` for each node, in the order they were added. `filter` is as pxw_filter_describe
 * takes it. */
PXW_API pxw_status pxw_graph_list_nodes(const pxw_graph* graph,
                                        void (*visit)(const char* node, const char* filter,
                                                      void* user),
                                        void* user);

/* Sets a parameter, or one of the keys that every node has ("enable", "enable_branch", "amount"),
 * for frames submitted from now on. `value` is as in graph text: "1.5", "0.2|0.5", "true",
 * keyframes such as "0@0s linear 1@2s", or "@node.result" to follow another node's result. */
PXW_API pxw_status pxw_graph_set(pxw_graph* graph, const char* node, const char* key,
                                 const char* value);
/* No numbers at all unset an optional parameter. */
PXW_API pxw_status pxw_graph_set_numbers(pxw_graph* graph, const char* node, const char* key,
                                         const double* numbers, size_t count);
/* Writes at most `capacity` numbers, and sets `*count` to how many the value has. Of keyframes,
 * it gives the first. */
PXW_API pxw_status pxw_graph_get_numbers(const pxw_graph* graph, const char* node, const char* key,
                                         double* numbers, size_t capacity, size_t* count);

/* ---- Edits: several changes that frames see together or not at all ---- */

typedef struct pxw_edit pxw_edit;

PXW_API pxw_status pxw_edit_create(pxw_edit** edit);
PXW_API void pxw_edit_destroy(pxw_edit* edit);
/* Replaces all nodes with those of graph text or JSON. Unlike pxw_graph_load it resets nothing: a
 * temporal node keeps its state if its name and its filter stay, unless that is read from a file.
 */
PXW_API pxw_status pxw_edit_load(pxw_edit* edit, const char* text);
/* `filter` is a name and any arguments, as in graph text: "blur", "shader=file=my.glsl:gain=2". A
 * file is read each time that the edit is applied. */
PXW_API pxw_status pxw_edit_add_node(pxw_edit* edit, const char* node, const char* filter);
/* What read the node's first output reads its first input instead. */
PXW_API pxw_status pxw_edit_remove_node(pxw_edit* edit, const char* node);
/* A NULL `from` means the graph's inputs, and a NULL `to` its outputs. */
PXW_API pxw_status pxw_edit_connect(pxw_edit* edit, const char* from, uint32_t from_port,
                                    const char* to, uint32_t to_port);
/* Later outputs move down by one. */
PXW_API pxw_status pxw_edit_remove_output(pxw_edit* edit, uint32_t output);
PXW_API pxw_status pxw_edit_set(pxw_edit* edit, const char* node, const char* key,
                                const char* value);
PXW_API pxw_status pxw_edit_set_numbers(pxw_edit* edit, const char* node, const char* key,
                                        const double* numbers, size_t count);
/* Checks and makes the edit's changes, in order. They must leave a whole graph: no cycle and no
 * missing input. The edit can be applied again, to any graph. */
PXW_API pxw_status pxw_graph_apply(pxw_graph* graph, const pxw_edit* edit);

/* ---- Running ---- */

typedef struct pxw_ticket pxw_ticket;

/* Called once for each frame that was accepted, before any wait on its ticket returns. For
 * pxw_graph_submit that is as a rule on one of pixweld's threads, in the order of the submits. It
 * may submit, set parameters and query its ticket, but must not wait for a later frame of the same
 * graph. */
typedef void (*pxw_done_callback)(pxw_ticket* ticket, pxw_status status, void* user);

/* Called after each tile, one call at a time, with a share from 0 to 1 that never falls. Anything
 * but PXW_OK, such as PXW_ERROR_CANCELLED, ends the work with that status. */
typedef pxw_status (*pxw_progress_callback)(double share, void* user);

typedef struct pxw_run_desc {
    uint32_t struct_size;
    uint32_t input_count;
    uint32_t output_count;
    /* The descriptions are copied. The pixels are borrowed until the frame is done. An output may
     * be the same memory as an input. A NULL output is not computed. */
    const pxw_frame* const* inputs;
    const pxw_frame* const* outputs;
    pxw_done_callback on_done;
    void* user;

    /* The part of the outputs to compute. Each is the whole picture, of which only this is
     * written, or else has this size. 0x0: all. */
    pxw_rect region;
    /* How many pictures to make; 0: one. `inputs` then has input_count frames for each in turn, and
     * likewise `outputs`, which is also how a ticket numbers them. See docs/library.md. */
    uint32_t batch_size;

    /* How many times to run, up to 10,000; 0: once. An output that is also an input carries each
     * run's result into the next. docs/compute.md has the rules. */
    uint32_t repeat;
    /* With this, a large frame is made in tiles, so that it can be followed and cancelled. */
    pxw_progress_callback on_progress;
    /* NULL, or for each picture NULL or an edit that holds for it alone. */
    const pxw_edit* const* edits;
} pxw_run_desc;

/* Where one frame's time went, in milliseconds. */
typedef struct pxw_timings {
    uint32_t struct_size;
    uint32_t pass_count;
    /* By the device's clock, in the order of pxw_graph_explain. A batch has one for each launch. */
    const double* pass_ms;
    /* Copies between the caller's memory and the device. A pass that works on host memory in
     * place has that traffic in its own time. */
    double upload_ms;
    double readback_ms;
    double compile_ms; /* Waiting for kernels. */
    double total_ms;   /* From submit to done. */
} pxw_timings;

/* What one node found in one frame. */
typedef struct pxw_result {
    uint32_t struct_size;
    const char* node;
    const char* name;
    const char* type;       /* As in pxw_result_info. */
    uint32_t components;    /* Numbers in one element. */
    uint32_t element_count; /* 0 for an empty list, and for a value that this frame lacks. */
    const double* numbers;  /* Element after element. */
    uint32_t picture;       /* Its place in a batch. */
} pxw_result;

/* Fills `output` with the size, the tags and the natural format of one output for these inputs,
 * and no planes. Its ICC profile and HDR metadata are borrowed from the inputs. The size is 0x0 if
 * the output's branch is disabled. The inputs need no planes. */
PXW_API pxw_status pxw_graph_describe_output(pxw_graph* graph, const pxw_frame* const* inputs,
                                             uint32_t input_count, uint32_t index,
                                             pxw_frame* output);
/* The same for each picture of a run, with its edit. `outputs` has a frame for each picture, and
 * the run's own outputs are not read. */
PXW_API pxw_status pxw_graph_describe_batch(pxw_graph* graph, const pxw_run_desc* run,
                                            uint32_t index, pxw_frame* const* outputs);
/* Compiles ahead of time for frames like these, which need no planes. With an output_count of 0,
 * for the outputs that pxw_graph_describe_output gives. It takes no batch. */
PXW_API pxw_status pxw_graph_prepare(pxw_graph* graph, const pxw_run_desc* run);
/* Describes the passes for frames like these, which are as for pxw_graph_prepare, in any
 * pxw_text_form. Free `*text` with pxw_text_free. */
PXW_API pxw_status pxw_graph_explain(pxw_graph* graph, const pxw_run_desc* run, pxw_text_form form,
                                     char** text);

/* Checks the frames against the graph as it is now, queues them and returns; it never waits for
 * the device or a compiler. `ticket` may be NULL; otherwise it is set before the frame starts, and
 * to NULL on failure. */
PXW_API pxw_status pxw_graph_submit(pxw_graph* graph, const pxw_run_desc* run, pxw_ticket** ticket);
/* The same, but runs the frame on this thread. It may end before frames that came earlier. A
 * failure may be a refusal, with no call of `on_done`, or the frame's own, after that call. */
PXW_API pxw_status pxw_graph_run(pxw_graph* graph, const pxw_run_desc* run, pxw_ticket** ticket);

/* Gives the frame's status, or PXW_PENDING after `timeout_ms`: 0 polls, and less waits for ever. */
PXW_API pxw_status pxw_ticket_wait(pxw_ticket* ticket, double timeout_ms);
/* A frame that has not started ends as PXW_ERROR_CANCELLED, its outputs untouched. So does one that
 * is made in tiles, after the present one. Its pixels stay borrowed until it is done. */
PXW_API void pxw_ticket_cancel(pxw_ticket* ticket);
/* NULL until the frame is done; then it lives as long as the ticket. */
PXW_API const pxw_timings* pxw_ticket_timings(const pxw_ticket* ticket);
/* 1 if the frame is done and wrote this output; 0 if not, as when its branch was disabled. */
PXW_API uint32_t pxw_ticket_wrote_output(const pxw_ticket* ticket, uint32_t output);
/* 0 until the frame is done. Each enabled node gives its results, whichever outputs were wanted. */
PXW_API uint32_t pxw_ticket_result_count(const pxw_ticket* ticket);
/* Lives as long as the ticket. NULL if there is no such result. */
PXW_API const pxw_result* pxw_ticket_result(const pxw_ticket* ticket, uint32_t index);
/* Neither waits nor cancels. Once for each ticket that a submit or a run gave. */
PXW_API void pxw_ticket_destroy(pxw_ticket* ticket);

#ifdef __cplusplus
}
#endif
#endif
