#include "support/api.h"

using namespace test;

ON_EVERY_BACKEND(FilterTraits);

TEST_P(FilterTraits, AnAbsentOptionalInputIsClearAndHasNoSize) {
    backend().add_filter("maybe", R"(
        uniform sampler2D extra;  /// Optional.
        vec4 apply(vec4 c) {
            return vec4(c.r, texture(extra, pxw_uv).g, float(pxw_input_sizes[1].x) / 255.0, 1);
        })");
    pixweld::Graph graph(backend(), "maybe");
    EXPECT_EQ(graph.required_input_count(), 1);
    EXPECT_EQ(graph.input_count(), 2);
    const Picture first = Picture::flat(3, 3, {10, 20, 30, 255});
    const Picture second = Picture::flat(7, 2, {40, 50, 60, 255});
    EXPECT_EQ(run(graph, first).levels(1, 1), (Levels{10, 0, 0, 255}));
    EXPECT_EQ(run(graph, {first, second}).levels(1, 1), (Levels{10, 50, 7, 255}));
    EXPECT_EQ(run(backend(), "[1]null=enable_branch=false[off];[0][off]maybe", {first, second})
                  .levels(1, 1),
              (Levels{10, 0, 0, 255}));
}

TEST_P(FilterTraits, AGeneratorTakesTheSizeOfAnInputIfThereIsOne) {
    backend().add_filter("plain", R"(
        uniform sampler2D like;  /// Optional.
        ivec2 output_size() { return pxw_input_size.x > 0 ? pxw_input_size : ivec2(2); }
        vec4 apply() { return vec4(0.2); })");
    pixweld::Graph graph(backend(), "plain,color_invert");
    EXPECT_EQ(run(graph, {}).width, 2);
    EXPECT_EQ(run(graph, Picture(9, 1)).levels(8, 0), (Levels{204, 204, 204, 51}));
    graph.set("plain", "enable", "false");
    EXPECT_EQ(graph.describe_output({}).width, 0);
}

TEST_P(FilterTraits, OutputFormatsAreRoundedToAndBecomeNatural) {
    backend().add_filter("to_gray", R"(
        int output_format() { return PXW_GRAY8; }
        vec4 apply(vec4 c) { return c; })");
    backend().add_filter("to_planes", R"(
        int output_format() { return PXW_BGR | PXW_F16 | PXW_PLANAR; }
        vec4 apply(vec4 c) { return 10.0 * c; })");
    const Picture input = Picture::flat(5, 2, {255, 0, 51, 100});
    const Picture gray = run(backend(), "to_gray,null", input);
    EXPECT_EQ(gray.format, PXW_GRAY8);
    EXPECT_EQ(gray.levels(4, 1), (Levels{58, 58, 58, 255}));
    EXPECT_EQ(run(backend(), "to_gray,sepia", input).format, PXW_RGBA8);
    const Picture planes = run(backend(), "to_planes", input);
    EXPECT_EQ(planes.format, PXW_BGR | PXW_F16 | PXW_PLANAR);
    EXPECT_EQ(planes.at(4, 1), (Color{10, 0, 2, 1}));
}

TEST_P(FilterTraits, FiltersSeeTheirInputsTagsAndSetTheirOwn) {
    backend().add_filter("tags", R"(/// Alpha: premultiplied.
        int output_transfer() { return PXW_TRANSFER_LINEAR; }
        vec4 apply(vec4 c) {
            return vec4(pxw_input_format == (PXW_GRAY | PXW_U16), pxw_input_transfer,
                        pxw_input_alpha == PXW_ALPHA_PREMULTIPLIED, 1);
        })");
    Picture input(2, 2, PXW_GRAY | PXW_U16);
    input.transfer = PXW_TRANSFER_BT709;
    pixweld::Graph graph(backend(), "tags");
    EXPECT_EQ(graph.describe_output(input).transfer, PXW_TRANSFER_LINEAR);
    const Picture output(2, 2, PXW_RGBA32F);
    graph.run(input, output);
    EXPECT_EQ(output.at(0, 0), (Color{1, PXW_TRANSFER_BT709, 1, 1}));
}
