/* The parts of <pixweld/media_video.h> that the command line does not reach. */
#include <pixweld/media_video.h>

#include <assert.h>
#include <string.h>
#include <unistd.h>

enum { padding = 0xEE, stride = 8 };

static unsigned char planes[3][3][stride];
static int frames_seen;

static void lay_out(pxw_frame* frame) {
    for (int i = 0; i < 3; ++i) {
        frame->planes[i] = (pxw_plane){planes[i][2], -stride, 0};
    }
}

static pxw_status give_planes(pxw_frame* frame, void* user) {
    memset(planes, padding, sizeof planes);
    lay_out(frame);
    return PXW_OK;
}

static pxw_status refuse_second(const pxw_frame* frame, pxw_fraction duration, void* user) {
    assert(frame->time.numerator * 25 == frames_seen * frame->time.denominator);
    assert(duration.numerator * 25 == duration.denominator);
    assert(frame->matrix == PXW_MATRIX_BT601 && frame->range == PXW_RANGE_LIMITED);
    assert(planes[0][2][0] == 100 && planes[0][0][3] == 119 && planes[0][0][4] == padding);
    return ++frames_seen == 2 ? pxw_fail(PXW_ERROR_LIMIT, "enough") : PXW_OK;
}

static void write_clip(const char* path) {
    pxw_sink_desc desc = PXW_INIT(pxw_sink_desc);
    desc.location = path;
    desc.flags = PXW_SINK_LOSSLESS;
    pxw_frame frame = PXW_INIT(pxw_frame);
    frame.width = 4;
    frame.height = 3;
    frame.format = PXW_YUV444 | PXW_U8;
    const pxw_fraction unknown = {0, 0};
    for (int i = 0; i < 3 * stride; ++i) {
        planes[0][2 - i / stride][i % stride] = 100 + i;
    }

    pxw_sink* sink = NULL;
    assert(pxw_sink_open(&desc, &sink) == PXW_OK);
    assert(pxw_sink_write(sink, &frame, unknown) == PXW_ERROR_ARGUMENT);
    assert(pxw_sink_prepare(sink, &frame) == PXW_OK);
    assert(pxw_sink_finish(sink) == PXW_ERROR_ARGUMENT);
    assert(pxw_sink_write(sink, &frame, unknown) == PXW_ERROR_FRAME);
    lay_out(&frame);
    for (int i = 0; i < 3; ++i) {
        assert(pxw_sink_write(sink, &frame, unknown) == PXW_OK);
    }
    assert(pxw_image_write("yuv.png", &frame, NULL) == PXW_ERROR_FRAME);
    frame.width = 2;
    assert(pxw_sink_write(sink, &frame, unknown) == PXW_ERROR_FRAME);
    assert(access(path, F_OK) != 0);
    assert(pxw_sink_finish(sink) == PXW_OK);
    assert(pxw_sink_finish(sink) == PXW_ERROR_ARGUMENT);
    pxw_sink_destroy(sink);
}

static void read_clip(const char* path) {
    pxw_source_desc desc = PXW_INIT(pxw_source_desc);
    pxw_source* source = NULL;
    assert(pxw_source_open(&desc, &source) == PXW_ERROR_ARGUMENT);
    desc.location = path;
    desc.max_pixels = 11;
    assert(pxw_source_open(&desc, &source) == PXW_ERROR_LIMIT && source == NULL);
    desc.max_pixels = 12;
    uint32_t* const tags[] = {&desc.matrix, &desc.range, &desc.transfer, &desc.primaries};
    for (int i = 0; i < 4; ++i) {
        *tags[i] = 6;
        assert(pxw_source_open(&desc, &source) == PXW_ERROR_ARGUMENT);
        *tags[i] = 0;
    }
    assert(pxw_source_open(&desc, &source) == PXW_OK);
    pxw_source_info info = PXW_INIT(pxw_source_info);
    assert(pxw_source_get_info(source, &info) == PXW_OK && info.duration == 0.12 && !info.is_live);

    pxw_sink_desc unfinished = PXW_INIT(pxw_sink_desc);
    unfinished.location = path;
    unfinished.carry_from = source;
    pxw_sink* sink = NULL;
    assert(pxw_sink_open(&unfinished, &sink) == PXW_OK);
    pxw_sink_destroy(sink);

    assert(pxw_source_run(source, give_planes, refuse_second, NULL) == PXW_ERROR_LIMIT);
    assert(frames_seen == 2 && strstr(pxw_last_error(), ": enough") != NULL);
    assert(pxw_source_run(source, give_planes, refuse_second, NULL) == PXW_ERROR_ARGUMENT);
    assert(pxw_sink_open(&unfinished, &sink) == PXW_ERROR_ARGUMENT);
    pxw_source_destroy(source);
}

/* A flag of a later release must not be passed over. */
static void refuse_unknown_flags(const char* path) {
    pxw_source_desc from = PXW_INIT(pxw_source_desc);
    pxw_sink_desc to = PXW_INIT(pxw_sink_desc);
    pxw_image_read_desc still = PXW_INIT(pxw_image_read_desc);
    from.location = to.location = path;
    from.flags = to.flags = still.flags = 1U << 20U;
    pxw_source* source = NULL;
    pxw_sink* sink = NULL;
    pxw_image* image = NULL;
    assert(pxw_source_open(&from, &source) == PXW_ERROR_ARGUMENT);
    assert(pxw_sink_open(&to, &sink) == PXW_ERROR_ARGUMENT);
    assert(pxw_image_read(path, &still, &image) == PXW_ERROR_ARGUMENT);
    assert(pxw_image_decode(NULL, NULL, NULL, 0, &still, NULL) == PXW_ERROR_ARGUMENT);
    assert(strstr(pxw_last_error(), "0x100000") != NULL);
}

static void refuse_unknown_tags(const char* path) {
    pxw_frame frame = PXW_INIT(pxw_frame);
    frame.width = frame.height = 2;
    frame.format = PXW_GRAY8;
    lay_out(&frame);
    uint32_t* const tags[] = {&frame.alpha, &frame.transfer,      &frame.primaries,  &frame.matrix,
                              &frame.range, &frame.chroma_siting, &frame.field_order};
    pxw_sink_desc desc = PXW_INIT(pxw_sink_desc);
    desc.location = path;
    for (int i = 0; i < 7; ++i) {
        pxw_sink* sink = NULL;
        pxw_image_writer* writer = NULL;
        pxw_frame shape = frame;
        assert(pxw_sink_open(&desc, &sink) == PXW_OK);
        *tags[i] = 77;
        assert(pxw_image_write("tag.png", &frame, NULL) == PXW_ERROR_FRAME);
        assert(pxw_image_writer_create("tag.png", &frame, NULL, &writer) == PXW_ERROR_FRAME);
        assert(pxw_sink_prepare(sink, &frame) == PXW_ERROR_FRAME);
        assert(pxw_sink_prepare(sink, &shape) == PXW_OK);
        assert(pxw_sink_write(sink, &frame, frame.time) == PXW_ERROR_FRAME);
        assert(strstr(pxw_last_error(), " is 77") != NULL);
        *tags[i] = 0;
        pxw_sink_destroy(sink);
    }
    frame.range = PXW_RANGE_LIMITED;
    assert(pxw_image_write("tag.png", &frame, NULL) == PXW_ERROR_UNSUPPORTED);
}

int main(int count, char** arguments) {
    write_clip(arguments[1]);
    read_clip(arguments[1]);
    refuse_unknown_flags(arguments[1]);
    refuse_unknown_tags(arguments[1]);
    return 0;
}
