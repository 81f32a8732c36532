// Calls each part of the C++ wrapper.
#include <pixweld/external.hpp>
#include <pixweld/render.hpp>

#include <array>
#include <cassert>
#include <cstdio>

namespace {

using Pixel = std::array<uint8_t, 3>;

pixweld::Frame frame_of(Pixel& pixel) { return {1, 1, PXW_RGB8, pixel.data()}; }

void describe(const pixweld::Context& context) {
    assert(!pixweld::list_devices().empty() && !pixweld::list_filters().empty());
    assert(pixweld::describe_filter("screen_blend", context.get()).input_count == 2);
    assert(pixweld::describe_format(pixweld::parse_format("nv12")).plane_count == 2);
    assert(context.device().kind == PXW_DEVICE_CPU && context.stats().kernels_compiled == 0);
    pixweld::Frame yuv(5, 3, PXW_I420);
    pixweld::settle_tags(yuv);
    assert(yuv.matrix == PXW_MATRIX_BT601 && pixweld::plane_size(yuv, 1).row_bytes == 3);
    assert(pixweld::ExternalFrame(yuv, PXW_EXTERNAL_GL_TEXTURES, 7).where.handles[0] == 7);
    try {
        context.load_plugin("absent");
        assert(false);
    } catch (const pixweld::Error& error) {
        assert(error.status() == PXW_ERROR_FILE);
    }
}

void edit(pixweld::Graph& graph) {
    graph.apply(pixweld::Edit()
                    .load("brightness")
                    .add_node("last", "negative")
                    .add_node("spare", "copy")
                    .connect_input(0, "spare")
                    .connect("brightness", "last")
                    .connect_output("last", 0)
                    .connect("brightness", 0, "last", 0)
                    .connect_output("spare", 0, 1)
                    .set("brightness", "brightness", {0.3})
                    .remove_output(1)
                    .remove_node("spare")
                    .set("brightness", "brightness", 0.1)
                    .set("last", "enable", "true"));
    graph.set("brightness", "brightness", {0});
    graph.set("brightness", "brightness", 0.2);
    graph.load(graph.save(PXW_FORM_JSON));
    graph.reset();
    assert(graph.numbers("brightness", "brightness").size() == 1);
    assert(graph.nodes().back().name == "last" && !graph.input_is_table(0));
    assert(graph.input_count() == graph.required_input_count() && graph.output_count() == 1);
    assert(graph.bake().find("LUT_3D_SIZE 33") != std::string::npos);
}

void run(const pixweld::Context& context, pixweld::Graph& graph) {
    Pixel source = {0, 100, 250};
    const Pixel expected = {204, 104, 0};
    std::array<Pixel, 4> made = {};
    const pixweld::Frame input = frame_of(source);
    graph.prepare(input);
    assert(!graph.explain(input).empty());
    assert(graph.describe_output(input).width == 1);
    const pixweld::OwnedFrame owned = context.allocate(input);
    graph.run(input, owned);
    context.copy(owned, frame_of(made[0]));
    const pixweld::Ticket ticket = graph.submit(input, frame_of(made[1]), [](auto, auto) {});
    ticket.wait();
    ticket.cancel();
    assert(ticket.done() && ticket.wait_for(std::chrono::seconds(1)) && ticket.wrote_output(0));
    assert(ticket.timings().pass_count > 0 && ticket.results().empty());
    assert(pixweld::input_route(ticket) == 0 && pixweld::output_route(ticket) == 0);
    graph.run_batch(1, input, frame_of(made[2]));
    const pixweld::Render render(graph, input, input);
    render.region({0, 0, 1, 1}, frame_of(made[3]));
    assert(render.input_area({0, 0, 1, 1}).width == 1);
    render.cancel();
    assert(made == (std::array{expected, expected, expected, expected}));

    pixweld::Graph mean(context, "average_color@" + pixweld::quote("mean"));
    assert(mean.run(input, owned).result("mean", "average_color").at(0) == 0);
}

} // namespace

int main() try {
    const pixweld::Context context("reference");
    describe(context);
    context.add_filter("copy", "vec4 apply(vec4 c) { return c; }");
    context.add_table("negative", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
    pxw_native_desc native = PXW_INIT(pxw_native_desc);
    native.name = "native_copy";
    context.add_native(native);
    pixweld::Graph graph(context);
    edit(graph);
    run(context, graph);
    return 0;
} catch (const std::exception& error) {
    fprintf(stderr, "%s\n", error.what());
    return 1;
}
