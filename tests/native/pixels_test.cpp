// What a node on the host is given, and what becomes of what it makes.

#include "support/native.h"

#include <cmath>
#include <future>

using namespace test;
using testing::HasSubstr;

namespace {

class HostNode : public testing::TestWithParam<const char*> {
protected:
    pixweld::Context own{strict_desc(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(, HostNode, testing::ValuesIn(backend_names()),
                         [](const auto& named) { return std::string(named.param); });

class NativePixels : public testing::Test {
protected:
    pixweld::Context own{quiet_desc("cpu")};
};

Picture upside_down(const Picture& picture) {
    Picture result(picture.width, picture.height, picture.format);
    for (uint32_t y = 0; y < picture.height; ++y) {
        for (uint32_t x = 0; x < picture.width; ++x) {
            result.set(x, y, picture.at(x, picture.height - 1 - y));
        }
    }
    return result;
}

pxw_native_desc flipper(pxw_format format = 0, const char* name = "turn") {
    pxw_native_desc desc = native(name, nullptr, flip_rows);
    desc.format = format;
    return desc;
}

/// Fills a gray32f output with its first parameter.
pxw_status fill_gray(const pxw_native_call* call) {
    for (uint32_t y = 0; y < call->outputs[0]->height; ++y) {
        std::fill_n(row_of<float>(call->outputs[0], y), call->outputs[0]->width,
                    call->params[0].numbers[0]);
    }
    return PXW_OK;
}

TEST_P(HostNode, RunsBetweenOtherFiltersAtAnySize) {
    own.add_native(flipper());
    pixweld::Graph graph(own, "color_invert,turn,color_invert", PXW_GRAPH_NO_SPARE_KERNELS);
    for (const auto& [width, height] : {std::pair(17, 3), {1, 7}, {70, 33}}) {
        Picture input(width, height, PXW_RGBA8, {.row = 3, .bottom_up = true});
        input.randomize(width);
        EXPECT_EQ(difference(run(graph, input), upside_down(input)), 0);
        const uint64_t buffers = own.stats().buffers_allocated;
        input.randomize(0);
        EXPECT_EQ(difference(run(graph, input), upside_down(input)), 0);
        EXPECT_EQ(own.stats().buffers_allocated, buffers);
    }
}

TEST_P(HostNode, TheNextFrameIsUploadedAndFilteredWhileThisOneIsUnderWay) {
    struct Meeting {
        std::promise<int> second_frames_level;
        int level_seen_by_first = -1;
    } meeting;
    pxw_native_desc early = native("early", nullptr, [](const pxw_native_call* call) {
        if (call->frame_number == 1) {
            static_cast<Meeting*>(call->user)
                ->second_frames_level.set_value(*row_of(call->inputs[0], 0));
        }
        return flip_rows(call);
    });
    pxw_native_desc late = native("late", nullptr, [](const pxw_native_call* call) {
        if (call->frame_number == 0) {
            auto& held = *static_cast<Meeting*>(call->user);
            std::future<int> level = held.second_frames_level.get_future();
            if (level.wait_for(std::chrono::seconds(60)) == std::future_status::ready) {
                held.level_seen_by_first = level.get();
            }
        }
        return flip_rows(call);
    });
    for (pxw_native_desc* desc : {&early, &late}) {
        desc->user = &meeting;
        desc->format = PXW_RGBA8;
        own.add_native(*desc);
    }
    pixweld::Graph graph(own, "color_invert,early,late", PXW_GRAPH_NO_SPARE_KERNELS);
    const std::array inputs = {Picture::flat(9, 5, {10, 0, 0, 255}),
                               Picture::flat(9, 5, {20, 0, 0, 255})};
    const std::array outputs = {Picture(9, 5), Picture(9, 5)};
    graph.submit(inputs[0], outputs[0]);
    graph.submit(inputs[1], outputs[1]).wait();
    EXPECT_EQ(meeting.level_seen_by_first, 235);
    EXPECT_EQ(outputs[0].levels(0, 0)[0], 245);
    EXPECT_EQ(outputs[1].levels(0, 0)[0], 235);
}

TEST_P(HostNode, TakesPlanesAndThreeBytePixels) {
    own.add_native(flipper(PXW_RGB | PXW_F32 | PXW_PLANAR, "in_planes"));
    own.add_native(flipper(PXW_BGR8, "packed"));
    Picture input(13, 5, PXW_RGB8);
    input.randomize(1);
    EXPECT_EQ(difference(run(own, "in_planes,packed,in_planes", input), upside_down(input)), 0);
}

TEST_P(HostNode, FollowsAnotherNodesResult) {
    pxw_native_desc desc =
        native("fill", "uniform float level = 0.0; /// Limits: 0 to 0.6.", fill_gray);
    desc.format = PXW_GRAY | PXW_F32;
    own.add_native(desc);
    own.add_filter("probe", R"(/// Result: float red. Of the first pixel.
        /// Data.
        uniform sampler2D source;
        ivec2 output_size() { return ivec2(1); }
        vec4 apply(out vec4 red) { return red = texelFetch(source, ivec2(0), 0); })");
    pixweld::Graph graph(own, "[0]probe;[0]fill=@probe.red", PXW_GRAPH_NO_SPARE_KERNELS);
    for (const int red : {40, 120, 250}) {
        EXPECT_EQ(run(graph, Picture::flat(3, 2, {red, 0, 0, 255})).levels(2, 1)[1],
                  std::min(red, 153));
    }
}

TEST_F(NativePixels, EveryFormatCarriesThePicture) {
    Picture input(7, 3);
    input.randomize(2);
    for (const char* name : {"bgra8", "argb16", "abgr32f", "rgba16f", "rgba8_planar"}) {
        own.add_native(flipper(pixweld::parse_format(name), name));
        const Picture output = run(own, name, input);
        EXPECT_EQ(output.format, PXW_RGBA8) << name;
        EXPECT_EQ(difference(output, upside_down(input)), 0) << name;
    }
}

TEST_F(NativePixels, TheNodeSeesTheOrderAndTheAlphaFormThatItAsksFor) {
    pxw_native_desc desc =
        native("look", "/// Alpha: premultiplied.", [](const pxw_native_call* call) {
            const uint8_t* pixel = row_of(call->inputs[0], 0);
            EXPECT_THAT(std::vector(pixel, pixel + 4), testing::ElementsAre(10, 20, 40, 51));
            EXPECT_EQ(call->inputs[0]->alpha, PXW_ALPHA_PREMULTIPLIED);
            EXPECT_EQ(call->device, nullptr);
            EXPECT_STREQ(call->backend, "cpu");
            return flip_rows(call);
        });
    desc.format = PXW_BGRA8;
    own.add_native(desc);
    EXPECT_EQ(run(own, "look", Picture::flat(1, 1, {200, 100, 50, 51})).levels(0, 0),
              (Levels{200, 100, 50, 51}));
}

TEST_F(NativePixels, NeighboursFuseOnEitherSide) {
    own.add_native(flipper());
    pixweld::Graph graph(own, "contrast,sepia,turn@mine,gamma,vignette");
    EXPECT_THAT(
        graph.explain(Picture(8, 8)),
        testing::MatchesRegex("3 passes.*fuses   contrast, sepia\n.*pass 2: 8x8, native\n"
                              "  calls   mine\n.*runs on the host.*fuses   gamma, vignette\n.*"));
    EXPECT_THAT(graph.explain(Picture(8, 8), PXW_FORM_JSON), HasSubstr("\"native\": true"));
    EXPECT_THAT(graph.explain(Picture(8, 8), PXW_FORM_SOURCE), HasSubstr("2\n// A native node."));
    const pixweld::Ticket ticket = graph.run(Picture(8, 8), Picture(8, 8));
    EXPECT_EQ(ticket.timings().pass_count, 3);
}

TEST_F(NativePixels, EnableAndAmountWorkWhateverItsFormat) {
    own.add_native(flipper(PXW_RGBA32F));
    Picture input = Picture::flat(1, 2, {0, 0, 0, 255});
    input.set(0, 1, {200 / 255.0, 0, 0, 1});
    pixweld::Graph graph(own, "turn");
    EXPECT_EQ(run(graph, input).levels(0, 0)[0], 200);
    const uint64_t kernels = kernels_made(own);
    graph.set("turn", "amount", 0.25);
    EXPECT_EQ(run(graph, input).levels(0, 0)[0], 50);
    EXPECT_EQ(kernels_made(own), kernels);
    graph.set("turn", "enable", "false");
    EXPECT_EQ(run(graph, input).levels(0, 0)[0], 0);
}

TEST_F(NativePixels, NoNanAndNothingOutOfBoundsGetsPastIt) {
    pxw_native_desc desc = native("wild", nullptr, [](const pxw_native_call* call) {
        std::ranges::copy(std::array{NAN, 3.0F, -1.0F, 1.0F}, row_of<float>(call->outputs[0], 0));
        return pxw_status{PXW_OK};
    });
    desc.format = PXW_RGBA32F;
    own.add_native(desc);
    pixweld::Graph graph(own, "wild");
    const Picture output(1, 1, PXW_RGBA32F);
    graph.run(Picture(1, 1), output);
    EXPECT_EQ(output.at(0, 0), (Color{0, 1, 0, 1}));
    graph.run(Picture(1, 1, PXW_RGBA32F), output);
    EXPECT_EQ(output.at(0, 0), (Color{0, 3, -1, 1}));
}

TEST_F(NativePixels, ItChoosesEachOutputsSizeAndFormat) {
    pxw_native_desc desc =
        native("split", "uniform int step = 2;", [](const pxw_native_call* call) {
            for (uint32_t x = 0; x < call->outputs[0]->width; ++x) {
                const uint8_t* pixel =
                    row_of(call->inputs[0], 0) + 4 * x * int(call->params[0].numbers[0]);
                std::copy_n(pixel, 4, row_of(call->outputs[0], 0) + 4 * x);
            }
            *row_of<uint16_t>(call->outputs[1], 0) = 4660;
            return pxw_status{PXW_OK};
        });
    desc.output_count = 2;
    desc.configure = [](const pxw_native_call* call, pxw_frame* const*, pxw_frame* const* outputs) {
        outputs[0]->width = call->inputs[0]->width / int(call->params[0].numbers[0]);
        *outputs[1] = pixweld::Frame(1, 1, PXW_GRAY | PXW_U16);
        return pxw_status{PXW_OK};
    };
    own.add_native(desc);
    Picture input(12, 1);
    input.randomize(3);
    pixweld::Graph graph(own, "split");
    for (const uint32_t step : {2, 3, 1}) {
        graph.set("split", "step", step);
        const std::vector<Picture> outputs = run_all(graph, input);
        EXPECT_EQ(outputs[0].width, 12 / step);
        EXPECT_EQ(outputs[0].levels(3, 0), input.levels(3 * step, 0));
        EXPECT_EQ(outputs[1].format, PXW_GRAY | PXW_U16);
        EXPECT_EQ(*row_of<uint16_t>(&outputs[1], 0), 4660);
    }
    graph.set("split", "amount", 0.5);
    EXPECT_FAILS(run_all(graph, input), PXW_ERROR_GRAPH, "node 'split'", "sizes differ");
}

TEST_F(NativePixels, FurtherInputsAreStretchedUnlessTheyAreTables) {
    own.add_native(native("second", R"(
        uniform sampler2D base;
        uniform sampler2D top;
        uniform sampler2D table;  /// Table.
        uniform sampler2D mask;   /// Optional.)",
                          [](const pxw_native_call* call) {
                              EXPECT_EQ(call->input_count, 4);
                              EXPECT_EQ(call->inputs[1]->width, 6);
                              EXPECT_EQ(call->inputs[2]->width, 2);
                              EXPECT_EQ(call->inputs[3], nullptr);
                              std::copy_n(row_of(call->inputs[1], 0), 24,
                                          row_of(call->outputs[0], 0));
                              return pxw_status{PXW_OK};
                          }));
    const Picture base(6, 1);
    const Picture top = Picture::flat(2, 2, {10, 20, 30, 255});
    EXPECT_EQ(run(own, "[0][1][1]second", {base, top}).levels(5, 0), (Levels{10, 20, 30, 255}));
    EXPECT_EQ(run(own, "[1]color_invert[i];[0][i][1]second", {base, top}).levels(5, 0),
              (Levels{245, 235, 225, 255}));
}

TEST_F(NativePixels, ItCanAskForAnInputAtItsOwnSize) {
    pxw_native_desc desc = native("thumbnail");
    desc.configure = [](const pxw_native_call* call, pxw_frame* const* inputs, pxw_frame* const*) {
        *inputs[0] = pixweld::Frame(2, 1, call->inputs[0]->format);
        return pxw_status{PXW_OK};
    };
    own.add_native(desc);
    Picture input(4, 1, PXW_RGBA16);
    for (uint32_t x = 0; x < 4; ++x) {
        input.set(x, 0, {0.1 * x, 0, 0, 1});
    }
    for (const char* text : {"thumbnail", "null,thumbnail"}) {
        const Picture output = run(own, text, input);
        EXPECT_EQ(output.width, 2);
        EXPECT_NEAR(output.at(1, 0)[0], 0.25, 1e-4);
    }
}

TEST_F(NativePixels, AGeneratorNeedsASize) {
    const char* declaration = "uniform float level = 0.2;\nuniform sampler2D like; /// Optional.";
    pxw_native_desc desc = native("sizeless", declaration, fill_gray);
    desc.format = PXW_GRAY | PXW_F32;
    own.add_native(desc);
    EXPECT_FAILS(run(own, "sizeless", {}), PXW_ERROR_FRAME, "node 'sizeless'", "output 0", "0x0");

    const std::string sized =
        declaration + std::string("\nivec2 output_size() { return ivec2(3, 2); }");
    desc.name = "sized";
    desc.declaration = sized.c_str();
    own.add_native(desc);
    EXPECT_EQ(run(own, "sized", {}).levels(2, 1), (Levels{51, 51, 51, 255}));
}

TEST_F(NativePixels, ItsResultsReachTheCallerAndOtherNodes) {
    own.add_native(native("find", R"(/// Result: float level. Half the first red.
        /// Result: vec2[] lit. Where red is above 0.)",
                          [](const pxw_native_call* call) {
                              EXPECT_EQ(call->output_count, 3);
                              EXPECT_EQ(call->outputs[2]->width, 1025);
                              const uint8_t* pixels = row_of(call->inputs[0], 0);
                              *row_of<float>(call->outputs[1], 0) = float(pixels[0]) / 510;
                              float* list = row_of<float>(call->outputs[2], 0);
                              int count = 0;
                              for (uint32_t x = 0; x < call->inputs[0]->width; ++x) {
                                  if (pixels[4 * x] > 0) {
                                      std::ranges::copy(std::array{float(x), float(pixels[4 * x])},
                                                        list + 4 * ++count);
                                  }
                              }
                              list[0] = float(count);
                              return flip_rows(call);
                          }));
    pixweld::Graph graph(own, "find,brightness=@find.level");
    const Picture output(3, 1);
    const pixweld::Ticket ticket =
        graph.run(Picture::row_of({{40, 0, 0, 255}, {0, 0, 0, 255}, {7, 0, 0, 255}}), output);
    EXPECT_THAT(ticket.result("find", "lit"), testing::ElementsAre(0, 40, 2, 7));
    EXPECT_EQ(output.levels(2, 0), (Levels{27, 20, 20, 255}));
}

TEST_F(NativePixels, WholeNumbersGoThroughAsTheyAre) {
    own.add_native(flipper(PXW_GRAY | PXW_I32));
    const std::array<int32_t, 2> numbers = {-2000000001, 5};
    std::array<int32_t, 2> result = {};
    pixweld::Graph(own, "turn")
        .run(pixweld::Frame(1, 2, PXW_GRAY | PXW_I32, numbers.data()),
             pixweld::Frame(1, 2, PXW_GRAY | PXW_I32, result.data()));
    EXPECT_THAT(result, testing::ElementsAre(5, -2000000001));
}

TEST_F(NativePixels, ALongChainHasMoreLegsThanLanes) {
    own.add_native(flipper());
    std::string text = "turn";
    for (int i = 0; i < 20; ++i) {
        text += ",turn";
    }
    pixweld::Graph graph(own, text, PXW_GRAPH_NO_SPARE_KERNELS);
    for (const uint32_t seed : {1, 2}) {
        Picture input(3, 4);
        input.randomize(seed);
        EXPECT_EQ(difference(run(graph, input), upside_down(input)), 0);
    }
}

/// A native flip must equal one in GLSL, wherever it stands in a graph.
TEST_F(NativePixels, InRandomGraphsItEqualsItsTwinInGlsl) {
    const pixweld::Context twin(quiet_desc("reference"));
    twin.add_filter("turn", R"(uniform sampler2D source;
        vec4 apply() { return texelFetch(source, ivec2(pxw_pixel.x, pxw_size.y - 1 - pxw_pixel.y), 0); })");
    const pixweld::Context planar(quiet_desc("reference"));
    planar.add_native(flipper(PXW_RGBA32F | PXW_PLANAR));
    own.add_native(flipper(PXW_RGBA32F));
    const std::array steps = {"turn",       "turn=amount=0.5", "turn=enable=false", "color_invert",
                              "box_blur=1", "alpha_blend",     "dissolve_blend"};
    for (uint32_t seed = 0; seed < 16; ++seed) {
        std::mt19937 random(seed);
        std::string text = "[0]null[p0]";
        for (uint32_t i = 1; i <= 6; ++i) {
            const auto label = [&] { return "[p" + std::to_string(random() % i) + "]"; };
            const std::string step = steps[random() % steps.size()];
            text += ";[p" + std::to_string(i - 1) + "]" + (step.ends_with("blend") ? label() : "") +
                    step + "[p" + std::to_string(i) + "]";
        }
        Picture input(5, 4, PXW_RGB8);
        input.randomize(seed);
        const Picture wanted = run(twin, text, input);
        EXPECT_LE(difference(run(planar, text, input), wanted), 1) << text;
        if (seed < 3) {
            EXPECT_LE(difference(run(own, text, input), wanted), 1) << text;
        }
    }
}

TEST_F(NativePixels, ABadDescriptionIsRefusedAndAddsNothing) {
    const auto add = [&](pxw_native_desc desc) { own.add_native(desc); };
    EXPECT_FAILS(add(native(nullptr)), PXW_ERROR_ARGUMENT, "'name' is null");
    EXPECT_FAILS(add(native("a b")), PXW_ERROR_GRAPH, "cannot be a name");
    EXPECT_FAILS(add(native("x", "\nuniform flaot a;")), PXW_ERROR_FILTER, "x:2:");
    EXPECT_FAILS(add(native("x", "uniform float amount;")), PXW_ERROR_FILTER, "key of every node");
    EXPECT_FAILS(add(native("x", "uniform sampler2D a; /// Past: result.")), PXW_ERROR_FILTER,
                 "Past:");
    EXPECT_FAILS(add(native("x", "vec4 apply(vec4 c) { return c; }")), PXW_ERROR_FILTER, "apply");
    EXPECT_FAILS(add(flipper(PXW_NV12, "x")), PXW_ERROR_FILTER, "x: ", "nv12");
    EXPECT_FAILS(add(flipper(12345, "x")), PXW_ERROR_FRAME, "x: ", "format");
    pxw_native_desc desc = native("x");
    desc.output_count = 17;
    EXPECT_FAILS(add(desc), PXW_ERROR_LIMIT, "17 outputs");
    desc.struct_size = 8;
    EXPECT_FAILS(add(desc), PXW_ERROR_ARGUMENT, "struct_size");
    add(native("x"));
    EXPECT_FAILS(add(native("x")), PXW_ERROR_FILTER, "'x' is taken");
}

} // namespace
