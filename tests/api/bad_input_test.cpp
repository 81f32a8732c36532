#include "support/api.h"

#include <cmath>

namespace {

using namespace test;
using pixweld::check;
using pixweld::Frame;
using pixweld::Graph;

/// Runs a 4x2 picture whose description `spoil` has changed.
void run_spoilt(const std::function<void(pxw_frame&)>& spoil) {
    const Picture picture(4, 2);
    const Picture output(4, 2);
    Frame input = picture;
    spoil(input);
    try {
        Graph(context(), "null").run(input, output);
    } catch (const pixweld::Error&) {
        EXPECT_EQ(output.levels(0, 0)[0], Picture::filler);
        throw;
    }
}

TEST(BadFrames, AreRefusedWithTheirCause) {
    EXPECT_FAILS(run_spoilt([](auto& f) { f.width = 0; }), PXW_ERROR_FRAME, "input 0",
                 "0x2 has no pixels");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.height = 2'000'000; }), PXW_ERROR_LIMIT, "4x2000000");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.width = f.height = 70000; }), PXW_ERROR_LIMIT,
                 "70000x70000");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.format = 0; }), PXW_ERROR_FRAME, "not a pixel format");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.planes[0].data = nullptr; }), PXW_ERROR_FRAME,
                 "plane 0 has no data");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.planes[0].row_stride = 15; }), PXW_ERROR_FRAME,
                 "row stride, 15", "16 bytes");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.planes[0].row_stride = -4; }), PXW_ERROR_FRAME,
                 "row stride, -4");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.planes[0].row_stride = PTRDIFF_MIN; }), PXW_ERROR_LIMIT,
                 "2 GiB");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.planes[0].pixel_stride = 3; }), PXW_ERROR_FRAME,
                 "pixel stride, 3");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.format |= PXW_PLANAR; }), PXW_ERROR_FRAME,
                 "plane 1 has no data");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.orientation = 9; }), PXW_ERROR_FRAME,
                 "orientation is 9");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.alpha = 3; }), PXW_ERROR_FRAME, "alpha is 3");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.memory = PXW_MEMORY_DEVICE; }), PXW_ERROR_FRAME,
                 "pxw_frame_alloc");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.memory = PXW_MEMORY_STRIPS; }), PXW_ERROR_FRAME,
                 "on_strip is null");
    EXPECT_FAILS(run_spoilt([](auto& f) { f.struct_size = 0; }), PXW_ERROR_ARGUMENT, "PXW_INIT");
}

TEST(BadFrames, OutputsMustSuitTheGraph) {
    Graph graph(context(), "crop@cut=0|0|0.5|1");
    const Picture input(8, 2);
    EXPECT_FAILS(graph.run(input, Picture(8, 2)), PXW_ERROR_FRAME, "output 0", "'cut'", "4x2",
                 "8x2");
    EXPECT_FAILS(graph.run(input, Picture(0, 0)), PXW_ERROR_FRAME, "0x0");
    EXPECT_FAILS(graph.run(input, {}), PXW_ERROR_GRAPH, "1 output", "given 0");
    EXPECT_FAILS(graph.run({input, input}, input), PXW_ERROR_GRAPH, "1 input", "given 2");
}

TEST(BadFrames, ADeviceFrameBelongsToItsContext) {
    const pixweld::OwnedFrame foreign = pixweld::Context(strict_desc("reference"))
                                            .allocate(Frame(4, 4, PXW_RGBA8), PXW_MEMORY_DEVICE);
    EXPECT_FAILS(run(context(), "null", foreign), PXW_ERROR_FRAME, "this context");
    EXPECT_FAILS(context().copy(Picture(4, 4), Picture(4, 5)), PXW_ERROR_FRAME, "4x4", "4x5");
}

TEST(BadGraphs, AMissingInputNamesTheNodeThatNeedsIt) {
    const Picture input(4, 4);
    EXPECT_FAILS(run(context(), "contrast,screen_blend@top", input), PXW_ERROR_GRAPH, "'top'",
                 "input 1 was not given");
    EXPECT_FAILS(run(context(), "amatorka", input), PXW_ERROR_GRAPH, "'amatorka'",
                 "lookup_amatorka.png");
    EXPECT_FAILS(run(context(), "", {}), PXW_ERROR_GRAPH, "input 0 was not given");
}

TEST(BadGraphs, AWrongFormatOrSizeNamesTheNodeBeforeAnythingIsCompiled) {
    const pixweld::Context fresh(strict_desc(usual_backend()));
    const Picture input(4, 4);
    EXPECT_FAILS(run(fresh, "contrast[a];[a][0]lookup@film", input), PXW_ERROR_GRAPH, "'film'",
                 "512x512");
    EXPECT_FAILS(run(fresh, "crop@cut=0|0|0.5|1:amount=0.5", input), PXW_ERROR_GRAPH, "'cut'",
                 "sizes differ");
    EXPECT_FAILS(run(fresh, "convert_format=amount=0.5", input), PXW_ERROR_GRAPH,
                 "'convert_format'", "formats differ");
    EXPECT_EQ(kernels_made(fresh), 0);
}

TEST(BadParameters, ChangeNothing) {
    Graph graph(context(), "contrast=2,vignette");
    EXPECT_FAILS(graph.set("contrast", "contrast", NAN), PXW_ERROR_PARAMETER, "'contrast'", "NaN");
    EXPECT_FAILS(graph.set("contrast", "contrast", 1e39), PXW_ERROR_PARAMETER, "32-bit float");
    EXPECT_FAILS(graph.set("contrast", "amount", 1.5), PXW_ERROR_PARAMETER,
                 "above the greatest value, 1");
    EXPECT_FAILS(graph.set("contrst", "contrast", 1), PXW_ERROR_GRAPH, "did you mean 'contrast'");
    EXPECT_FAILS(graph.set("vignette", "vignette_color", "1|0"), PXW_ERROR_PARAMETER, "3 numbers",
                 "got 2");
    EXPECT_FAILS(
        graph.apply(pixweld::Edit().set("contrast", "contrast", 3).set("vignette", "strt", 0)),
        PXW_ERROR_PARAMETER, "'strt'");
    EXPECT_EQ(graph.save(), "[0]contrast=contrast=2,vignette");
}

TEST(BadArguments, UnknownFieldsAreRefusedRatherThanIgnored) {
    struct Newer {
        pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
        uint64_t later_field = 0;
    } newer;
    newer.desc.struct_size = sizeof newer;
    EXPECT_EQ(Graph(context(), newer.desc).output_count(), 1);
    newer.later_field = 1;
    EXPECT_FAILS(Graph(context(), newer.desc), PXW_ERROR_UNSUPPORTED, "does not have");

    struct {
        pxw_hdr_metadata known = PXW_INIT(pxw_hdr_metadata);
        uint32_t later_field = 1;
    } hdr;
    hdr.known.struct_size = sizeof hdr;
    Picture input(2, 2);
    input.hdr = &hdr.known;
    EXPECT_FAILS(Graph(context()).run(input, Picture(2, 2)), PXW_ERROR_UNSUPPORTED, "'hdr'");

    pxw_context_desc desc = PXW_INIT(pxw_context_desc);
    desc.log_level = PXW_LOG_DEBUG + 1;
    EXPECT_FAILS(pixweld::Context{desc}, PXW_ERROR_ARGUMENT, "log_level");
}

TEST(BadArguments, ACopyOfANewerLibrarysFrameHasItsOwnSize) {
    pxw_frame given = PXW_INIT(pxw_frame);
    given.struct_size += 8;
    EXPECT_EQ(pixweld::Frame(given).struct_size, sizeof given);
}

TEST(BadArguments, NullIsAnErrorAndNeverACrash) {
    const Graph graph(context(), "null");
    pxw_run_desc run = PXW_INIT(pxw_run_desc);
    run.input_count = 1;
    for (const pxw_status status :
         {pxw_context_create(nullptr, nullptr), pxw_graph_create(nullptr, nullptr, nullptr),
          pxw_device_list(nullptr, nullptr), pxw_graph_load(graph.get(), nullptr),
          pxw_graph_load(nullptr, ""), pxw_graph_set(graph.get(), "null", nullptr, "1"),
          pxw_graph_set_numbers(graph.get(), "null", "amount", nullptr, 1),
          pxw_graph_apply(graph.get(), nullptr), pxw_graph_submit(graph.get(), nullptr, nullptr),
          pxw_graph_run(graph.get(), &run, nullptr),
          pxw_graph_save(graph.get(), PXW_FORM_TEXT, nullptr), pxw_ticket_wait(nullptr, 0),
          pxw_frame_alloc(nullptr, nullptr), pxw_filter_describe(nullptr, nullptr, nullptr),
          pxw_filter_add(nullptr, "a", ""), pxw_format_describe(PXW_RGBA8, nullptr)}) {
        EXPECT_EQ(status, PXW_ERROR_ARGUMENT);
    }
}

TEST(BadArguments, ABackEndThatWasNamedIsNeverSwapped) {
    EXPECT_FAILS(pixweld::Context("vulcan"), PXW_ERROR_NO_DEVICE, "did you mean 'vulkan'");
    pxw_context_desc desc = strict_desc("reference");
    desc.device = "no such chip";
    EXPECT_FAILS(pixweld::Context{desc}, PXW_ERROR_NO_DEVICE, "'reference'", "no such chip");
}

TEST(Devices, ASoftwareGpuIsNeverTheDefault) {
    const pixweld::Context chosen;
    EXPECT_NE(chosen.device().kind, PXW_DEVICE_SOFTWARE_GPU);
    EXPECT_EQ(chosen.device().name, pixweld::list_devices().front().name);
}

} // namespace
