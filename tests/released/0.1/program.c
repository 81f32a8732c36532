/* It gives each struct the size that it had in 0.1, as a binary from then does. */
#include <pixweld/external.h>
#include <pixweld/media_video.h>
#include <pixweld/native.h>
#include <pixweld/render.h>
#include <pixweld/tables.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Past the old end lies what the library must neither read nor write. */
#define OLD(type) (*(type*)as_of_old(&(type){.struct_size = SIZE_OF_##type}, sizeof(type)))
#define ENDS_AS_OF_OLD(value) ends_as_of_old(&(value), sizeof(value))
#define MUST(condition) must(condition, #condition)

static void must(int holds, const char* condition) {
    if (!holds) {
        fprintf(stderr, "not so: %s (%s)\n", condition, pxw_last_error());
        exit(1);
    }
}

enum { FOREIGN = 0xA5 };

static void* as_of_old(void* value, size_t size) {
    const uint32_t old_size = *(uint32_t*)value;
    memset((char*)value + old_size, FOREIGN, size - old_size);
    return value;
}

static int ends_as_of_old(const void* value, size_t size) {
    const uint8_t* bytes = value;
    while (size > *(const uint32_t*)value && bytes[size - 1] == FOREIGN) {
        --size;
    }
    return size == *(const uint32_t*)value;
}

static pxw_frame pixel_at(uint8_t* rgb) {
    pxw_frame frame = OLD(pxw_frame);
    frame.width = frame.height = 1;
    frame.format = PXW_RGB8;
    frame.planes[0].data = rgb;
    return frame;
}

static pxw_status keep_red(const pxw_frame* frame, pxw_fraction duration, void* red) {
    *(uint8_t*)red = *(const uint8_t*)frame->planes[0].data;
    return duration.numerator > 0 ? PXW_OK : PXW_ERROR_FRAME;
}

static void through_files(pxw_frame frame) {
    const pxw_image_write_desc writing = OLD(pxw_image_write_desc);
    const pxw_image_read_desc reading = OLD(pxw_image_read_desc);
    pxw_image_type_info type = OLD(pxw_image_type_info);
    MUST(pxw_image_type_describe("a.png", &type) == PXW_OK && type.holds_alpha &&
         ENDS_AS_OF_OLD(type));
    pxw_image* image = NULL;
    MUST(pxw_image_write("a.png", &frame, &writing) == PXW_OK);
    MUST(pxw_image_read("a.png", &reading, &image) == PXW_OK);
    MUST(memcmp(pxw_image_frame(image)->planes[0].data, frame.planes[0].data, 3) == 0);
    pxw_image_destroy(image);

    pxw_sink_desc to = OLD(pxw_sink_desc);
    pxw_source_desc from = OLD(pxw_source_desc);
    to.location = from.location = "a.raw";
    to.container = from.container = "raw";
    from.width = from.height = 1;
    from.format = PXW_RGB8;
    pxw_sink* sink = NULL;
    MUST(pxw_sink_open(&to, &sink) == PXW_OK && pxw_sink_prepare(sink, &frame) == PXW_OK);
    MUST(pxw_sink_write(sink, &frame, (pxw_fraction){1, 25}) == PXW_OK);
    MUST(pxw_sink_finish(sink) == PXW_OK);
    pxw_sink_destroy(sink);
    pxw_source* source = NULL;
    uint8_t red = 0;
    MUST(pxw_source_open(&from, &source) == PXW_OK);
    pxw_source_info info = OLD(pxw_source_info);
    MUST(pxw_source_get_info(source, &info) == PXW_OK && ENDS_AS_OF_OLD(info));
    MUST(pxw_source_run(source, NULL, keep_red, &red) == PXW_OK);
    MUST(red == *(const uint8_t*)frame.planes[0].data);
    pxw_source_destroy(source);
}

static pxw_status copy_pixel(const pxw_native_call* call) {
    memcpy(call->outputs[0]->planes[0].data, call->inputs[0]->planes[0].data, 4);
    return PXW_OK;
}

static void add_filters(pxw_context* context) {
    pxw_native_desc native = OLD(pxw_native_desc);
    native.name = "same";
    native.process = copy_pixel;
    MUST(pxw_filter_add_native(context, &native) == PXW_OK);
    pxw_table_desc table = OLD(pxw_table_desc);
    table.text = "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n";
    MUST(pxw_filter_add_table(context, "negative", &table) == PXW_OK);
}

static int blames_a_size(void) {
    return strstr(pxw_last_error(), "struct_size") || strstr(pxw_last_error(), "sets a field");
}

/* With no device of its own, it gets as far as the refusal of what these structs hold. */
static void offer_foreign_objects(pxw_graph* graph, pxw_run_desc run) {
    pxw_adopted_device device = OLD(pxw_adopted_device);
    pxw_context_desc options = OLD(pxw_context_desc);
    options.adopt = &device;
    pxw_context* context = NULL;
    MUST(pxw_context_create(&options, &context) != PXW_OK && !blames_a_size());
    const pxw_external external = OLD(pxw_external);
    pxw_frame frame = *run.inputs[0];
    frame.memory = PXW_MEMORY_EXTERNAL;
    frame.external = &external;
    run.inputs = (const pxw_frame*[]){&frame};
    MUST(pxw_graph_run(graph, &run, NULL) != PXW_OK && !blames_a_size());
}

int main(void) {
    pxw_context_desc options = OLD(pxw_context_desc);
    options.backend = "reference";
    pxw_context* context = NULL;
    MUST(pxw_context_create(&options, &context) == PXW_OK);
    add_filters(context);
    pxw_graph_desc desc = OLD(pxw_graph_desc);
    desc.text = "brightness=0.2,negative";
    pxw_graph* graph = NULL;
    MUST(pxw_graph_create(context, &desc, &graph) == PXW_OK);

    uint8_t source[3] = {0, 100, 250};
    uint8_t target[3] = {0};
    const pxw_hdr_metadata hdr = OLD(pxw_hdr_metadata);
    pxw_frame input = pixel_at(source);
    input.hdr = &hdr;
    const pxw_frame output = pixel_at(target);
    const pxw_frame* inputs[] = {&input};
    const pxw_frame* outputs[] = {&output};
    pxw_run_desc run = OLD(pxw_run_desc);
    run.inputs = inputs;
    run.outputs = outputs;
    run.input_count = run.output_count = 1;
    pxw_ticket* ticket = NULL;
    MUST(pxw_graph_submit(graph, &run, &ticket) == PXW_OK && pxw_ticket_wait(ticket, -1) == PXW_OK);
    MUST(memcmp(target, (uint8_t[]){204, 104, 0}, 3) == 0);
    pxw_ticket_destroy(ticket);

    MUST(pxw_graph_set(graph, "brightness", "none", "1") == PXW_ERROR_PARAMETER);
    MUST(pxw_graph_set(graph, "brightness", "enable", "false") == PXW_OK);
    pxw_render* render = NULL;
    MUST(pxw_render_create(graph, &run, &render) == PXW_OK);
    MUST(pxw_render_region(render, &(pxw_rect){0, 0, 1, 1}, outputs, 1) == PXW_OK);
    MUST(memcmp(target, (uint8_t[]){255, 155, 5}, 3) == 0);
    pxw_render_destroy(render);

    const pxw_bake_desc baking = OLD(pxw_bake_desc);
    char* text = NULL;
    MUST(pxw_graph_bake(graph, &baking, &text) == PXW_OK);
    pxw_text_free(text);
    MUST(pxw_graph_load(graph, "same") == PXW_OK && pxw_graph_run(graph, &run, NULL) == PXW_OK);
    MUST(memcmp(target, source, 3) == 0);
    offer_foreign_objects(graph, run);

    pxw_frame shape = OLD(pxw_frame);
    MUST(pxw_graph_describe_output(graph, inputs, 1, 0, &shape) == PXW_OK && ENDS_AS_OF_OLD(shape));
    pxw_format_info format = OLD(pxw_format_info);
    MUST(pxw_format_describe(PXW_NV12, &format) == PXW_OK && ENDS_AS_OF_OLD(format));
    pxw_context_stats stats = OLD(pxw_context_stats);
    MUST(pxw_context_get_stats(context, &stats) == PXW_OK && stats.kernels_compiled > 0);
    MUST(ENDS_AS_OF_OLD(stats));
    through_files(output);
    pxw_graph_destroy(graph);
    pxw_context_destroy(context);
    return 0;
}
