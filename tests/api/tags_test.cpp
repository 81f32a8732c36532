#include "support/api.h"

using namespace test;
using pixweld::Graph;

namespace {

std::string aspect_after(const std::string& text, pxw_fraction aspect = {64, 45},
                         uint32_t orientation = 1) {
    pixweld::Frame input(720, 576, PXW_RGBA8);
    input.pixel_aspect = aspect;
    input.orientation = orientation;
    const pxw_fraction result = Graph(context(), text).describe_output(input).pixel_aspect;
    return std::to_string(result.numerator) + ':' + std::to_string(result.denominator);
}

} // namespace

TEST(PixelAspect, IsInvertedByAQuarterTurn) {
    for (const char* text : {"transpose", "rotate=90", "rotate=-90:expand=true", "rotate=270,blur",
                             "transform=0|1|-1|0|0|0"}) {
        EXPECT_EQ(aspect_after(text), "45:64") << text;
        EXPECT_EQ(aspect_after(text, {64, 45}, 6), "64:45") << text;
    }
    EXPECT_EQ(aspect_after("null", {64, 45}, 8), "45:64");
}

TEST(PixelAspect, KeepsTheShapeOfAResizedPicture) {
    for (const char* text :
         {"scale=1024:576", "scale=1280:720:nearest", "resize=1920:1080", "lanczos_resampling=16|9",
          "transpose,scale=576:1024", "scale=7:11,scale=32:18"}) {
        EXPECT_EQ(aspect_after(text), "1:1") << text;
    }
    EXPECT_EQ(aspect_after("resize_scale=0.5:1", {1, 1}), "2:1");
    EXPECT_EQ(aspect_after("scale=100:100", {0, 0}), "0:0");
    EXPECT_EQ(aspect_after("scale=720:288", {INT64_MAX - 1, INT64_MAX - 1}), "1:2");
}

TEST(PixelAspect, IsKeptByWhatDoesNotStretchOrTurn) {
    for (const char* text :
         {"scale=360:288", "scale=100:100:mode=fill", "scale=360:900:mode=fit", "rotate=180",
          "rotate=30", "transform", "transpose,transpose", "transpose=enable=false", "flip", "crop",
          "pad", "blur=100", "ios_blur=downsampling=7", "guided_matting"}) {
        EXPECT_EQ(aspect_after(text), "64:45") << text;
    }
}

TEST(FilterTags, ABypassedPointFilterLeavesThemAndCompilesNothing) {
    context().add_filter("weave", R"(
        int output_fields() { return PXW_FIELDS_BOTTOM_FIRST; }
        vec4 apply(vec4 c) { return c.bgra; })");
    Graph graph(context(), "weave");
    const Picture input = Picture::flat(2, 2, {1, 2, 3, 255});
    EXPECT_EQ(graph.describe_output(input).field_order, PXW_FIELDS_BOTTOM_FIRST);
    run(graph, input);
    const uint64_t kernels = kernels_made(context());
    graph.set("weave", "enable", "false");
    EXPECT_EQ(graph.describe_output(input).field_order, PXW_FIELDS_PROGRESSIVE);
    EXPECT_EQ(difference(run(graph, input), input), 0);
    EXPECT_EQ(kernels_made(context()), kernels);
}

TEST(FilterTags, ThoseThatMeanNothingAreRefused) {
    pixweld::Frame input(2, 2, PXW_RGBA8);
    for (const std::string name : {"output_fields", "output_primaries"}) {
        context().add_filter(name,
                             "int " + name + "() { return 9; } vec4 apply(vec4 c) { return c; }");
        EXPECT_FAILS(Graph(context(), name).describe_output(input), PXW_ERROR_FILTER,
                     name + "() gave 9");
    }
    const pxw_hdr_metadata unsized = {};
    input.hdr = &unsized;
    EXPECT_FAILS(Graph(context(), "null").describe_output(input), PXW_ERROR_ARGUMENT, "'hdr'",
                 "struct_size");
}
