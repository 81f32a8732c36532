#include "support/api.h"

#include <cmath>

namespace {

using namespace test;
using pixweld::Context;
using pixweld::Edit;
using pixweld::Graph;

ON_EVERY_BACKEND(Nodes);

constexpr const char* split_source = R"(
vec4 apply(vec4 a, vec4 b, out vec4 darker) {
    darker = min(a, b);
    return max(a, b);
})";

TEST_P(Nodes, ParametersAmountsBypassesAndSizesCompileNothing) {
    const Context fresh(strict_desc(GetParam()));
    Graph graph(fresh, "[0]contrast,tone_curve,gaussian_blur[a];[a][1]screen_blend[b];[1]gamma=2[c]"
                       ";[b][c]multiply_blend,crop");
    Picture base(16, 12);
    Picture top(16, 12);
    run(graph, {base.randomize(1), top.randomize(2)});
    const uint64_t kernels = kernels_made(fresh);

    const std::vector<std::array<const char*, 3>> changes = {
        {"contrast", "contrast", "1.5"},
        {"contrast", "enable", "false"},
        {"tone_curve", "red_control_points", "0|1|0.3|0.5|0.6|0.4|1|0"},
        {"gaussian_blur", "blur_radius_in_pixels", "9"},
        {"gaussian_blur", "amount", "0.25"},
        {"screen_blend", "enable", "false"},
        {"screen_blend", "enable", "true"},
        {"crop", "crop_region", "0.25|0|0.5|1"}};
    for (uint32_t i = 0; i < changes.size(); ++i) {
        graph.set(changes[i][0], changes[i][1], changes[i][2]);
        base = Picture(5 + 3 * i, 9);
        top = Picture(i % 2 == 0 ? base.width : 4, 9);
        const Picture changed = run(graph, {base.randomize(i), top.randomize(i + 1)});
        EXPECT_EQ(difference(changed, run(backend(), graph.save(), {base, top})), 0)
            << graph.save();
    }
    EXPECT_EQ(kernels_made(fresh), kernels);
}

TEST(NoSpareKernels, EachIsCompiledWhenFirstNeeded) {
    SKIP_UNLESS_FUSING()
    const Context fresh(strict_desc(usual_backend()));
    Graph graph(fresh, "color_invert", PXW_GRAPH_NO_SPARE_KERNELS);
    const Picture input = Picture::flat(3, 2, {55, 0, 0, 255});
    for (const auto& [amount, red, kernels] :
         {std::tuple(1.0, 200, 1), {0.2, 84, 2}, {1.0, 200, 2}}) {
        graph.set("color_invert", "amount", amount);
        EXPECT_EQ(run(graph, input).levels(2, 1)[0], red);
        EXPECT_EQ(kernels_made(fresh), kernels);
    }
}

TEST_P(Nodes, ABypassIsExactEvenForClearPixels) {
    const Picture input = Picture::row_of({{200, 100, 50, 3}, {9, 8, 7, 0}, {1, 2, 3, 255}});
    for (const std::string text : {"gamma=2:", "[0][0]multiply_blend=", "gaussian_blur=",
                                   "crop=0|0|0.5|1:", "convert_format=", "[0][0]lookup="}) {
        const Picture output = run(backend(), text + "enable=false", input);
        EXPECT_EQ(output.format, PXW_RGBA8);
        EXPECT_EQ(difference(output, input), 0) << text;
    }
    EXPECT_EQ(difference(run(backend(), "gaussian_blur=amount=0", input), input), 0);
}

TEST_P(Nodes, ABypassedJoinTakesNothingFromItsOtherInput) {
    const Picture base = Picture::row_of({{200, 200, 200, 255}});
    Picture floats(1, 1, PXW_RGBA32F);
    const Picture output =
        run(backend(), "screen_blend=enable=false,brightness=0.8,brightness=-0.8",
            {base, floats.randomize(1)});
    EXPECT_EQ(output.format, PXW_RGBA8);
    EXPECT_EQ(output.levels(0, 0)[0], 51);
}

TEST_P(Nodes, AnAmountOfZeroIgnoresAnInfiniteResult) {
    Picture input(2, 1, PXW_RGBA32F);
    input.set(0, 0, {HUGE_VAL, 0, 0, 1});
    input.set(1, 0, {0.5, 0, 0, 1});
    EXPECT_EQ(run(backend(), "box_blur=amount=0", input).at(1, 0)[0], 0.5);
}

TEST_P(Nodes, AQuotientThatIsWholeRoundsDownToItself) {
    const Context fresh(strict_desc(GetParam()));
    fresh.add_filter(
        "cells", "uniform float cell = 1.0;\nvec4 apply(vec4 c) { float x = float(pxw_pixel.x);\n"
                 "return vec4(floor(x / cell), mod(x, cell), int(x / 41.0), 255) / 255.0; }");
    Graph graph(fresh, "cells");
    const Picture input(256, 1);
    for (int cell = 1; cell < 128; ++cell) {
        graph.set("cells", "cell", cell);
        const Picture output = run(graph, input);
        for (int x = 0; x < 256; ++x) {
            ASSERT_EQ(output.levels(x, 0), (Levels{x / cell, x % cell, x / 41, 255}))
                << x << " / " << cell;
        }
    }
}

TEST_P(Nodes, AmountMixesTheResultWithTheFirstInput) {
    const Picture gray = Picture::row_of({{40, 80, 200, 255}});
    EXPECT_EQ(run(backend(), "color_invert=amount=0.2", gray).levels(0, 0),
              (Levels{75, 99, 171, 255}));
    // The result is clamped before it is mixed.
    EXPECT_EQ(run(backend(), "brightness=1:amount=0.2", gray).levels(0, 0),
              (Levels{83, 115, 211, 255}));

    const Picture edge = Picture::row_of({{0, 0, 0, 255}, {250, 250, 250, 255}});
    // A box of five holds two fifths of the other side: 100 and 150.
    const Picture softened = run(backend(), "box_blur=2:amount=0.5", edge);
    EXPECT_EQ(softened.levels(0, 0)[0], 50);
    EXPECT_EQ(softened.levels(1, 0)[0], 200);
}

TEST_P(Nodes, MixingAndStretchingLeaveNoFringe) {
    const Picture half_clear = Picture::row_of({{255, 0, 0, 255}, {0, 255, 0, 0}});
    EXPECT_EQ(run(backend(), "box_blur=2:amount=0.5", half_clear).levels(1, 0),
              (Levels{255, 0, 0, 51}));
    const Picture clear = Picture::row_of({{0, 0, 0, 0}});
    const Levels stretched = run(backend(), "normal_blend", {clear, half_clear}).levels(0, 0);
    EXPECT_THAT(stretched, testing::ElementsAre(255, 0, 0, testing::AnyOf(127, 128)));
}

TEST_P(Nodes, AnInputOfAnotherSizeIsStretched) {
    const Picture base = Picture::flat(4, 1, {0, 0, 0, 255});
    const Picture top = Picture::row_of({{100, 0, 0, 255}, {200, 0, 0, 255}});
    for (const char* text : {"normal_blend", "[1]exposure[t];[0][t]normal_blend"}) {
        const Picture output = run(backend(), text, {base, top});
        for (uint32_t x = 0; x < 4; ++x) {
            EXPECT_EQ(output.levels(x, 0)[0], (std::array{100, 125, 175, 200})[x]) << text;
        }
    }
}

TEST_P(Nodes, ANodeCanHaveSeveralOutputs) {
    const Context fresh(strict_desc(GetParam()));
    fresh.add_filter("sort", split_source);
    const Picture a = Picture::row_of({{10, 200, 30, 255}});
    const Picture b = Picture::row_of({{100, 20, 30, 255}});
    Graph graph(fresh, "[0][1]sort[light][dark];[dark]box_blur[out:0];[light]null[out:1];[0][1]"
                       "sort,subtract_blend[out:2]");
    std::vector<Picture> outputs = run_all(graph, {a, b});
    EXPECT_EQ(outputs[0].levels(0, 0), (Levels{10, 20, 30, 255}));
    EXPECT_EQ(outputs[1].levels(0, 0), (Levels{100, 200, 30, 255}));
    EXPECT_EQ(outputs[2].levels(0, 0), (Levels{90, 180, 0, 255}));

    graph.load(graph.save());
    graph.set("sort", "enable", "false");
    outputs = run_all(graph, {a, b});
    EXPECT_EQ(difference(outputs[0], a), 0);
    EXPECT_EQ(difference(outputs[1], a), 0);
}

TEST_P(Nodes, AFilterWithNoInputMakesItsOwnSize) {
    const Context fresh(strict_desc(GetParam()));
    fresh.add_filter("ramp",
                     "uniform int width = 3;\nivec2 output_size() { return ivec2(width, 2); }\n"
                     "vec4 apply() { return vec4(vec2(pxw_pixel) / 255.0, 0, 1); }");
    const Picture output = run(fresh, "ramp=7", {});
    ASSERT_EQ(output.width, 7);
    EXPECT_EQ(output.levels(6, 1), (Levels{6, 1, 0, 255}));
    EXPECT_FAILS(run(fresh, "ramp=2000000", {}), PXW_ERROR_LIMIT, "'ramp'", "2000000x2");
}

TEST_P(Nodes, ADisabledBranchIsLeftOutOfJoinsAndOutputs) {
    Graph graph(backend(), "[1]color_invert@logo[l];[0][l]normal_blend;[l]null");
    const Picture base = Picture::row_of({{10, 10, 10, 255}});
    const Picture logo = Picture::row_of({{55, 55, 55, 255}});
    EXPECT_EQ(run(graph, {base, logo}).levels(0, 0)[0], 200);

    graph.set("logo", "enable_branch", "false");
    EXPECT_EQ(graph.describe_output({base, logo}, 1).width, 0);
    const Picture joined(1, 1);
    const Picture alone(1, 1);
    const pixweld::Ticket ticket =
        graph.run(std::vector<const pxw_frame*>{&base, nullptr}, {joined, alone});
    EXPECT_EQ(joined.levels(0, 0)[0], 10);
    EXPECT_EQ(alone.levels(0, 0)[0], Picture::filler);
    EXPECT_TRUE(ticket.wrote_output(0));
    EXPECT_FALSE(ticket.wrote_output(1));

    graph.set("logo", "enable_branch", "true");
    graph.run({base, logo}, std::vector<const pxw_frame*>{nullptr, &alone});
    EXPECT_EQ(alone.levels(0, 0)[0], 200);
}

TEST(Edits, BuildAndRewireAGraph) {
    Graph graph(context());
    graph.apply(Edit()
                    .add_node("join", "subtract_blend")
                    .add_node("up", "brightness")
                    .set("up", "brightness", 0.2)
                    .connect_input(0, "up")
                    .connect("up", "join")
                    .connect_input(1, "join", 1)
                    .connect_output("join", 0)
                    .connect_output("up", 1));
    const Picture a = Picture::row_of({{100, 100, 100, 255}});
    const Picture b = Picture::row_of({{30, 30, 30, 255}});
    EXPECT_EQ(graph.input_count(), 2);
    EXPECT_EQ(run(graph, {a, b}).levels(0, 0)[0], 121);

    graph.apply(Edit().remove_node("up").remove_output(1));
    EXPECT_EQ(graph.save(), "[0][1]subtract_blend@join");
    EXPECT_EQ(run(graph, {a, b}).levels(0, 0)[0], 70);
}

TEST(Edits, ThatLeaveNoWholeGraphChangeNothing) {
    Graph graph(context(), "hue@a,gamma@b");
    const std::string before = graph.save();
    EXPECT_FAILS(graph.apply(Edit().connect("b", "a")), PXW_ERROR_GRAPH, "cycle", "a -> b");
    EXPECT_FAILS(graph.apply(Edit().add_node("c", "screen_blend").connect("b", "c")),
                 PXW_ERROR_GRAPH, "'c'", "missing input 1");
    EXPECT_FAILS(graph.apply(Edit().remove_output(0)), PXW_ERROR_GRAPH, "no output");
    EXPECT_FAILS(graph.apply(Edit().connect("a", 1, "b", 0)), PXW_ERROR_GRAPH, "'a'",
                 "no output 1");
    EXPECT_EQ(graph.save(), before);
}

TEST(AddedFilters, FuseWithBuiltInOnesAndCanBeComposites) {
    SKIP_UNLESS_FUSING()
    const Context fresh(strict_desc(usual_backend()));
    fresh.add_filter("lift", "uniform float by = 0.0; /// Limits: 0 to 0.5.\nvec4 apply(vec4 c) { "
                             "return c + vec4(vec3(by), 0); }");
    fresh.add_filter("lift_often", "/// Input: source.\n/// Graph: lift=$step:repeat=$times\n"
                                   "uniform int times = 3;\nuniform float levels = 1.0;\nfloat "
                                   "step;\nvoid setup() { step = levels / 255.0; }");
    Graph graph(fresh, "contrast,lift_often=4:10,color_invert");
    const Picture input = Picture::row_of({{5, 5, 5, 255}});
    EXPECT_EQ(run(graph, input).levels(0, 0)[0], 210);
    EXPECT_THAT(graph.explain(input), testing::StartsWith("1 pass"));

    graph.set("lift_often", "levels", 200);
    EXPECT_FAILS(run(graph, input), PXW_ERROR_PARAMETER, "'lift_often'", "'by'", "0.5");
    EXPECT_THAT(pixweld::list_filters(fresh.get()), testing::Contains("lift"));
    EXPECT_THAT(pixweld::list_filters(), testing::Not(testing::Contains("lift")));
}

TEST(AddedFilters, AreRefusedWithTheirCause) {
    const Context fresh(strict_desc("reference"));
    fresh.add_filter("sort", split_source);
    EXPECT_FAILS(fresh.add_filter("sort", split_source), PXW_ERROR_FILTER, "taken");
    EXPECT_FAILS(fresh.add_filter("typo", "\nvec4 apply(vec4 c) { return d; }"), PXW_ERROR_FILTER,
                 "typo.glsl:2");
    EXPECT_FAILS(fresh.add_filter("a", "uniform float amount;\nvec4 apply(vec4 c) { return c; }"),
                 PXW_ERROR_FILTER, "'amount'");
    EXPECT_FAILS(fresh.add_filter("b", "/// Input: x.\n/// Graph: b\n"), PXW_ERROR_GRAPH, "b.glsl",
                 "no filter is named 'b'");
    EXPECT_FAILS(fresh.add_filter("c", "/// Input: x.\n/// Graph: add_blend\n"), PXW_ERROR_FILTER,
                 "2 inputs");
    EXPECT_FAILS(fresh.add_filter("d", "/// Input: x.\n/// Graph: hue=$angle\n"), PXW_ERROR_FILTER,
                 "'angle'");
}

} // namespace
