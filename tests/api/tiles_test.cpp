// Regions, strips, budgets and renders. tests/filters/test_tiles.py tiles each filter.

#include "support/api.h"

#include <pixweld/render.hpp>

#include <atomic>
#include <cstring>
#include <thread>

namespace {

using namespace test;
using pixweld::Frame;
using pixweld::Graph;
using pixweld::Render;

ON_EVERY_BACKEND(Tiles);

constexpr const char* blurs_and_warp = "gaussian_blur=2,vignette,box_blur=20,swirl=angle=0.3";
constexpr const char* with_statistic = "average_luminance_threshold";

pxw_run_desc run_desc(const pixweld::Frames& inputs, const pixweld::Frames& outputs) {
    pxw_run_desc desc = PXW_INIT(pxw_run_desc);
    desc.inputs = inputs.data();
    desc.input_count = inputs.size();
    desc.outputs = outputs.data();
    desc.output_count = outputs.size();
    return desc;
}

void run_region(Graph& graph, const Frame& input, const Frame& output, pxw_rect region) {
    const pixweld::Frames inputs = input;
    const pixweld::Frames outputs = output;
    pxw_run_desc desc = run_desc(inputs, outputs);
    desc.region = region;
    pixweld::check(pxw_graph_run(graph.get(), &desc, nullptr));
}

Picture whole_result(const pixweld::Context& on, const std::string& text, const Picture& input) {
    Graph graph = graph_in_tiles(on, text, 0);
    return run(graph, input);
}

bool is_inside(const pxw_rect& rect, uint32_t x, uint32_t y) {
    return x - rect.x < rect.width && y - rect.y < rect.height;
}

/// A frame in strips over a packed picture of four bytes a pixel.
struct Strips : Frame {
    Strips(const Picture& behind, bool is_output)
        : Frame(behind.width, behind.height, behind.format), whole(behind.planes[0]),
          takes(is_output) {
        memory = PXW_MEMORY_STRIPS;
        strip_user = this;
        on_strip = [](const pxw_frame* strip, pxw_rect area, void* user) -> pxw_status {
            auto& self = *static_cast<Strips*>(user);
            self.areas.push_back(area);
            for (ptrdiff_t y = 0; y < area.height; ++y) {
                char* ours = static_cast<char*>(self.whole.data) +
                             (area.y + y) * self.whole.row_stride + ptrdiff_t{4} * area.x;
                char* theirs =
                    static_cast<char*>(strip->planes[0].data) + y * strip->planes[0].row_stride;
                std::memcpy(self.takes ? ours : theirs, self.takes ? theirs : ours,
                            size_t{4} * area.width);
            }
            return self.areas.size() == self.failing_call
                       ? pxw_fail(PXW_ERROR_FILE, "the disk is full")
                       : PXW_OK;
        };
    }

    [[nodiscard]] uint64_t pixels() const {
        uint64_t sum = 0;
        for (const pxw_rect& area : areas) {
            sum += uint64_t{area.width} * area.height;
        }
        return sum;
    }

    pxw_plane whole;
    bool takes;
    size_t failing_call = 0;
    std::vector<pxw_rect> areas;
};

TEST_P(Tiles, ChainsAndStatisticsEqualTheWhole) {
    Picture input(200, 150, PXW_BGRA8, {5, 0, true});
    input.randomize(1);
    for (const char* text : {blurs_and_warp, with_statistic}) {
        Graph tiled = graph_in_tiles(backend(), text, 64);
        EXPECT_EQ(difference(run(tiled, input), whole_result(backend(), text, input)), 0) << text;
    }
    Graph whole = graph_in_tiles(backend(), "histogram@h", 0);
    Graph tiled = graph_in_tiles(backend(), "histogram@h", 16);
    const std::vector<const pxw_frame*> unwanted = {nullptr};
    const pixweld::Ticket counted = whole.run(input, unwanted);
    const std::string name = counted.results().at(0).name;
    EXPECT_EQ(tiled.run(input, unwanted).result("h", name), counted.result("h", name));
}

TEST_P(Tiles, ARegionIsWrittenAloneOrIntoAFrameOfItsSize) {
    Picture input(60, 40, PXW_BGRA8, {3, 0, false});
    input.randomize(2);
    const Picture whole = whole_result(backend(), "sharpen", input);
    const pxw_rect region = {7, 30, 53, 9};
    Picture large(60, 40, PXW_BGRA8, {9, 0, true});
    const Picture before = std::move(Picture(60, 40, PXW_BGRA8).randomize(3));
    large.randomize(3);
    const Picture part(53, 9, PXW_BGRA8, {0, 2, false});
    Graph graph = graph_in_tiles(backend(), "sharpen", 0);
    run_region(graph, input, large, region);
    const pixweld::OwnedFrame on_device = backend().allocate(input, PXW_MEMORY_DEVICE);
    backend().copy(input, on_device);
    run_region(graph, on_device, part, region);
    for (uint32_t i = 0; i < 60 * 40; ++i) {
        const auto [x, y] = std::pair(i % 60, i / 60);
        ASSERT_EQ(large.levels(x, y), (is_inside(region, x, y) ? whole : before).levels(x, y));
        if (is_inside(region, x, y)) {
            ASSERT_EQ(part.levels(x - region.x, y - region.y), whole.levels(x, y));
        }
    }
    EXPECT_TRUE(large.padding_is_untouched() && part.padding_is_untouched());
}

TEST_P(Tiles, ThreadsShareARenderItsSnapshotAndItsStatistic) {
    Picture input(120, 90);
    input.randomize(4);
    const Picture whole = whole_result(backend(), with_statistic, input);
    const Picture output(120, 90);
    Strips source(input, false);
    Graph graph = graph_in_tiles(backend(), with_statistic, 0);
    std::vector<double> shares;
    const Render render(graph, source, {}, [&](double share) { shares.push_back(share); });
    graph.load("color_invert");
    {
        std::vector<std::jthread> threads;
        threads.reserve(4);
        for (uint32_t first = 0; first < 4; ++first) {
            threads.emplace_back([&, first] {
                for (uint32_t tile = first; tile < 12; tile += 4) {
                    render.region({tile % 4 * 30, tile / 4 * 30, 30, 30}, output);
                }
            });
        }
    }
    EXPECT_EQ(difference(output, whole), 0);
    EXPECT_LE(source.pixels(), 2 * 120 * 90) << "once for the statistic, and once for the tiles";
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_EQ(std::ranges::count(shares, 1.0), 1);
}

TEST(TileReach, OnlyWhatARegionDependsOnIsRead) {
    const Picture input(400, 300);
    const Picture output(10, 10);
    const auto read_for = [&](const char* text) {
        Strips source(input, false);
        Graph graph = graph_in_tiles(context(), text, 0);
        const Render render(graph, source);
        render.region({100, 50, 10, 10}, output);
        const pxw_rect told = render.input_area({100, 50, 10, 10});
        EXPECT_EQ(source.areas.size(), 1) << text;
        EXPECT_EQ(std::memcmp(&told, source.areas.data(), sizeof told), 0) << text;
        return std::array{told.x, told.y, told.width, told.height};
    };
    using testing::_;
    using testing::ElementsAre;
    using testing::Le;
    EXPECT_THAT(read_for("vignette"), ElementsAre(100, 50, 10, 10));
    EXPECT_THAT(read_for("flip=flip_x=true"), ElementsAre(290, 50, 10, 10));
    EXPECT_THAT(read_for("kernel_median=kernel_size=5"), ElementsAre(98, 48, 14, 14));
    EXPECT_THAT(read_for("box_blur=20"), ElementsAre(_, _, Le(10 + 4 * 41), Le(10 + 4 * 41)));
    EXPECT_THAT(read_for("swirl"), ElementsAre(_, _, Le(80), Le(80)));
    EXPECT_THAT(read_for("rotate=30"), ElementsAre(_, _, Le(20), Le(20)));
}

TEST(TileStrips, APictureFlowsThroughWithinItsBudget) {
    constexpr uint64_t budget = 400'000;
    const pixweld::Context own(strict_desc(platform_lacks("cpu") ? "reference" : "cpu"));
    Picture input(500, 400);
    input.randomize(5);
    const Picture output(500, 400);
    Strips source(input, false);
    Strips sink(output, true);
    Graph graph = graph_in_tiles(own, "unsharp_mask=2,vignette", 0, budget);
    const pixweld::Frames inputs = source;
    const pixweld::Frames outputs = sink;
    struct Watch {
        const pixweld::Context& on;
        uint64_t peak = 0;
    } watch = {own};
    pxw_run_desc desc = run_desc(inputs, outputs);
    desc.user = &watch;
    desc.on_progress = [](double, void* user) -> pxw_status {
        auto& self = *static_cast<Watch*>(user);
        self.peak = std::max(self.peak, self.on.stats().buffer_bytes_live);
        return PXW_OK;
    };
    pixweld::check(pxw_graph_run(graph.get(), &desc, nullptr));

    EXPECT_THAT(watch.peak, testing::AllOf(testing::Gt(budget / 4), testing::Le(budget)));
    EXPECT_EQ(difference(output, whole_result(own, "unsharp_mask=2,vignette", input)), 0);
    uint32_t next_row = 0;
    for (const pxw_rect& area : sink.areas) {
        EXPECT_EQ(std::tuple(area.x, area.y, area.width), std::tuple(0, next_row, 500));
        next_row += area.height;
    }
    EXPECT_EQ(next_row, 400);
}

TEST(TileStrips, TheirPlacesCountFromTheCornerOfTheFrame) {
    Picture input(30, 20);
    input.randomize(8);
    for (const char* text : {"null", "buffer"}) {
        const Picture part(9, 7);
        Strips sink(part, true);
        Graph graph = graph_in_tiles(context("reference"), text, 4);
        run_region(graph, input, sink, {20, 10, 9, 7});
        EXPECT_EQ(part.levels(0, 0), input.levels(20, 10)) << text;
        EXPECT_EQ(part.levels(8, 6), input.levels(28, 16)) << text;
    }
}

TEST(TileStrips, ACallbacksFailureEndsTheRunWithItsMessage) {
    const pixweld::Context own(quiet_desc("reference"));
    const Picture picture(20, 20);
    Graph graph = graph_in_tiles(own, "color_invert", 5);
    for (const bool is_output : {false, true}) {
        Strips strips(picture, is_output);
        strips.failing_call = 2;
        const Picture other(20, 20);
        EXPECT_FAILS(is_output ? graph.run(other, strips) : graph.run(strips, other),
                     PXW_ERROR_FILE, "the disk is full");
        EXPECT_EQ(strips.areas.size(), 2);
    }
}

TEST(TileBudget, AnOutputMayBeTheInput) {
    Picture picture(90, 70);
    picture.randomize(6);
    const Picture whole = whole_result(context(), "sharpen", picture);
    graph_in_tiles(context(), "sharpen", 16).run(picture, picture);
    EXPECT_EQ(difference(picture, whole), 0);
}

TEST(TileBudget, APictureTooLargeForOneBufferIsTiledUnasked) {
    if (std::ranges::count(tested_backends(), "vulkan") == 0) {
        GTEST_SKIP() << "vulkan is not among the tested back ends";
    }
    // As floats it is over the 128 MiB that Vulkan promises.
    const Picture input = Picture::flat(8, 8, {200, 100, 50, 255});
    constexpr uint32_t side = 3000;
    std::vector<std::array<float, 4>> pixels(size_t{side} * side);
    graph_in_tiles(context("vulkan"), "resize=3000:3000", 0)
        .run(input, Frame(side, side, PXW_RGBA32F, pixels.data()));
    for (size_t i = 0; i < pixels.size(); i += 2999) {
        ASSERT_NEAR(pixels[i][1] * 255, 100, 0.01) << i;
    }
}

TEST(TileBudget, WhatCannotFitIsRefusedByName) {
    const pixweld::Context own(quiet_desc("reference"));
    const Picture input(300, 300);
    const Picture output(300, 300);
    Strips source(input, false);
    EXPECT_FAILS(graph_in_tiles(own, "low_pass@trail", 0, 100'000).run(source, output),
                 PXW_ERROR_LIMIT, "'trail'", "cannot be tiled", "budget is 100000 bytes");
    EXPECT_FAILS(graph_in_tiles(own, "[0][0]remap@anywhere", 0, 100'000).run(source, output),
                 PXW_ERROR_LIMIT, "'anywhere'", "all of a 300x300 picture");
    EXPECT_FAILS(graph_in_tiles(own, "gaussian_blur@wide=20", 0, 30'000).run(source, output),
                 PXW_ERROR_LIMIT, "'wide'", "budget");
    EXPECT_TRUE(source.areas.empty());
}

TEST(TileBudget, ANodeThatCannotBeTiledRunsWholeOnce) {
    Picture input(40, 30);
    input.randomize(7);
    const Picture output(40, 30);
    Strips source(input, false);
    Graph graph = graph_in_tiles(context(), "low_pass,sharpen", 8);
    const Render render(graph, source);
    render.region({0, 0, 40, 11}, output);
    render.region({0, 11, 40, 19}, output);
    EXPECT_EQ(source.areas.size(), 1);
    EXPECT_EQ(difference(output, run(graph, input)), 0);
}

TEST(TileProgress, CancellingStopsAfterThePresentTile) {
    const Picture input = Picture::flat(40, 40, {10, 10, 10, 255});
    const auto inverted_pixels = [](const Picture& picture) {
        int count = 0;
        for (uint32_t i = 0; i < 40 * 40; ++i) {
            count += picture.levels(i % 40, i / 40)[0] == 245 ? 1 : 0;
        }
        return count;
    };
    Graph graph = graph_in_tiles(context(), "color_invert", 10);
    const Picture rendered(40, 40);
    const Render render(graph, input, {}, [&](double share) {
        if (share > 0.1) {
            render.cancel();
        }
    });
    for (int call = 0; call < 2; ++call) {
        EXPECT_FAILS(render.region({0, 0, 40, 40}, rendered), PXW_ERROR_CANCELLED, "cancelled");
        EXPECT_EQ(inverted_pixels(rendered), 200);
    }

    const Picture submitted(40, 40);
    const pixweld::Frames inputs = input;
    const pixweld::Frames outputs = submitted;
    pxw_ticket* ticket = nullptr;
    pxw_run_desc desc = run_desc(inputs, outputs);
    desc.user = static_cast<void*>(&ticket);
    desc.on_progress = [](double, void* user) -> pxw_status {
        pxw_ticket_cancel(*static_cast<pxw_ticket**>(user));
        return PXW_OK;
    };
    pixweld::check(pxw_graph_submit(graph.get(), &desc, &ticket));
    EXPECT_FAILS(pixweld::Ticket(ticket).wait(), PXW_ERROR_CANCELLED, "cancelled");
    EXPECT_EQ(inverted_pixels(submitted), 100);

    desc.on_progress = [](double, void*) -> pxw_status { return PXW_ERROR_CANCELLED; };
    EXPECT_FAILS(pixweld::check(pxw_graph_run(graph.get(), &desc, nullptr)), PXW_ERROR_CANCELLED,
                 "on_progress");
}

TEST(TileArguments, WrongRegionsAndFramesNameTheCause) {
    const Picture input(40, 30);
    const Picture output(40, 30);
    Graph graph(context(), "");
    EXPECT_FAILS(run_region(graph, input, output, {30, 0, 11, 5}), PXW_ERROR_FRAME, "output 0",
                 "11x5 at 30,0", "40x30");
    EXPECT_FAILS(run_region(graph, input, output, {UINT32_MAX, 0, 2, 2}), PXW_ERROR_FRAME,
                 "not a part");
    EXPECT_FAILS(run_region(graph, input, output, {3, 3, 0, 5}), PXW_ERROR_FRAME, "no pixels");
    EXPECT_FAILS(run_region(graph, input, Picture(9, 9), {0, 0, 8, 8}), PXW_ERROR_FRAME, "9x9",
                 "8x8");
    const pixweld::OwnedFrame video = context().allocate(Frame(40, 30, PXW_NV12));
    EXPECT_FAILS(run_region(graph, input, video, {1, 0, 8, 8}), PXW_ERROR_FRAME,
                 "2x2 blocks of nv12");
    const pixweld::OwnedFrame on_device = context().allocate(output, PXW_MEMORY_DEVICE);
    EXPECT_FAILS(run_region(graph, input, on_device, {0, 0, 8, 8}), PXW_ERROR_UNSUPPORTED,
                 "'crop'");

    const Render render(graph, input, output);
    EXPECT_FAILS(render.region({0, 0, 8, 8}, input), PXW_ERROR_FRAME, "shares memory");
    EXPECT_FAILS(render.region({0, 0, 8, 8}, Picture(8, 8, PXW_BGRA8)), PXW_ERROR_FRAME, "rgba8");
    EXPECT_FAILS(render.region({}, output), PXW_ERROR_FRAME, "not a part");
    EXPECT_FAILS(render.region({0, 0, 8, 8}, {}), PXW_ERROR_GRAPH, "1 output");
    EXPECT_FAILS(render.input_area({0, 0, 8, 8}, 1), PXW_ERROR_ARGUMENT, "no input 1");
}

} // namespace
