/* It gives each struct the size that it had in 0.1, as a binary from then does. */
#include <pixweld/media_video.h>
#include <pixweld/render.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OLD(type) ((type){.struct_size = SIZE_OF_##type})
#define MUST(condition) must(condition, #condition)

static void must(int holds, const char* condition) {
    if (!holds) {
        fprintf(stderr, "not so: %s (%s)\n", condition, pxw_last_error());
        exit(1);
    }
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
    MUST(pxw_source_run(source, NULL, keep_red, &red) == PXW_OK);
    MUST(red == *(const uint8_t*)frame.planes[0].data);
    pxw_source_destroy(source);
}

int main(void) {
    pxw_context_desc options = OLD(pxw_context_desc);
    options.backend = "reference";
    pxw_context* context = NULL;
    MUST(pxw_context_create(&options, &context) == PXW_OK);
    pxw_graph_desc desc = OLD(pxw_graph_desc);
    desc.text = "brightness=0.2,color_invert";
    pxw_graph* graph = NULL;
    MUST(pxw_graph_create(context, &desc, &graph) == PXW_OK);

    uint8_t source[3] = {0, 100, 250};
    uint8_t target[3] = {0};
    const pxw_frame input = pixel_at(source);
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

    pxw_context_stats stats = OLD(pxw_context_stats);
    MUST(pxw_context_get_stats(context, &stats) == PXW_OK && stats.kernels_compiled > 0);
    through_files(output);
    pxw_graph_destroy(graph);
    pxw_context_destroy(context);
    return 0;
}
