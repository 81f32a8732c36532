// A device with four storage blocks and no extension.

#include "gles/least_limits.h"

namespace test {
namespace {

class LeastLimits : public testing::Test {
protected:
    /// Drivers enforce only their real limits, so this reads the sources. Says whether they pool.
    static bool expect_within_limits(pixweld::Graph& graph, const pixweld::Frames& inputs) {
        std::istringstream sources(graph.explain(inputs, PXW_FORM_SOURCE));
        int blocks = 0;
        int shaders = 0;
        for (std::string line; std::getline(sources, line);) {
            if (line.starts_with("#version")) {
                EXPECT_EQ(line, "#version 310 es");
                blocks = 0;
                ++shaders;
            }
            if (const std::string start = "layout(std430, binding = "; line.starts_with(start)) {
                EXPECT_LT(std::stoi(line.substr(start.size())), 4);
                EXPECT_LE(++blocks, 4);
            }
        }
        EXPECT_GT(shaders, 0);
        return graph.explain(inputs).find("4 storage blocks") != std::string::npos;
    }

    const pixweld::Context least = with_least_limits(strict_desc("gles"));
};

std::vector<Picture> noise(uint32_t count, uint32_t width, uint32_t height, pxw_format format) {
    std::vector<Picture> pictures;
    for (uint32_t i = 0; i < count; ++i) {
        pictures.emplace_back(width, height, format).randomize(i);
    }
    return pictures;
}

/// Small pictures, or else of the size of a colour table.
std::vector<Picture> inputs_for(pixweld::Graph& graph) {
    std::vector<Picture> small = noise(graph.input_count(), 20, 12, PXW_RGBA8);
    if (failure_of([&] { return graph.explain(small); }) == "no failure") {
        return small;
    }
    return noise(graph.input_count(), 512, 512, PXW_RGBA8);
}

TEST_F(LeastLimits, AreReported) {
    EXPECT_STREQ(least.device().limits, "planes of up to 128 MiB; 4 storage blocks");
}

TEST_F(LeastLimits, EveryFilterFitsAndThoseThatPoolGiveTheSamePixels) {
    int pooling = 0;
    for (const std::string& name : pixweld::list_filters()) {
        SCOPED_TRACE(name);
        pixweld::Graph graph(least, graph_with(name), PXW_GRAPH_NO_SPARE_KERNELS);
        const std::vector<Picture> inputs = inputs_for(graph);
        if (!expect_within_limits(graph, inputs)) {
            continue;
        }
        ++pooling;
        pixweld::Graph unlimited(context("gles"), graph_with(name), PXW_GRAPH_NO_SPARE_KERNELS);
        const std::vector<Picture> expected = run_all(unlimited, inputs);
        const std::vector<Picture> actual = run_all(graph, inputs);
        for (size_t i = 0; i < actual.size(); ++i) {
            EXPECT_LE(difference(actual[i], expected[i]), 1);
        }
    }
    EXPECT_GT(pooling, 0);
}

TEST_F(LeastLimits, PlanarFramesGoThroughPoolsBothWays) {
    pixweld::Graph graph(least, "[0][1]hstack");
    for (const uint32_t width : {5, 70, 33}) {
        const std::vector<Picture> inputs = noise(2, width, 7, PXW_RGBA8 | PXW_PLANAR);
        EXPECT_TRUE(expect_within_limits(graph, inputs));
        const Picture output(2 * width, 7, PXW_RGBA32F | PXW_PLANAR);
        graph.run(inputs, output);
        EXPECT_LT(difference(output, run(context("reference"), "[0][1]hstack", inputs)), 0.01);
    }
}

TEST_F(LeastLimits, APoolThatIsTooLargeIsRefused) {
    const pixweld::Context quiet = with_least_limits(quiet_desc("gles"));
    const pixweld::OwnedFrame large =
        quiet.allocate(pixweld::Frame(4100, 4100, PXW_RGBA8), PXW_MEMORY_DEVICE);
    const pixweld::OwnedFrame output = quiet.allocate(large, PXW_MEMORY_DEVICE);
    pixweld::Graph graph(quiet, "[0][1]add_blend[a];[a][2]add_blend[b];[b][3]add_blend");
    EXPECT_FAILS(graph.run({large, large, large, large}, output), PXW_ERROR_LIMIT, "2 planes",
                 "134217728");
}

} // namespace
} // namespace test
