/* Inverts two pixels through the C interface, asynchronously. */
#include <pixweld/pixweld.h>

#include <stdio.h>

int main(void) {
    uint8_t pixels[] = {10, 20, 30, 255, 200, 100, 50, 255};
    pxw_frame frame = PXW_INIT(pxw_frame);
    frame.width = 2;
    frame.height = 1;
    frame.format = PXW_RGBA8;
    frame.planes[0].data = pixels;

    pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
    desc.text = "color_invert";

    const pxw_frame* frames[] = {&frame};
    pxw_run_desc run = PXW_INIT(pxw_run_desc);
    run.inputs = run.outputs = frames;
    run.input_count = run.output_count = 1;

    pxw_context* context = NULL;
    pxw_graph* graph = NULL;
    pxw_ticket* ticket = NULL;
    const int failed = pxw_context_create(NULL, &context) != PXW_OK ||
                       pxw_graph_create(context, &desc, &graph) != PXW_OK ||
                       pxw_graph_submit(graph, &run, &ticket) != PXW_OK ||
                       pxw_ticket_wait(ticket, -1) != PXW_OK;
    if (failed) {
        fprintf(stderr, "%s\n", pxw_last_error());
    } else {
        printf("%d %d %d\n", pixels[0], pixels[1], pixels[2]);
    }

    pxw_ticket_destroy(ticket);
    pxw_graph_destroy(graph);
    pxw_context_destroy(context);
    return failed;
}
