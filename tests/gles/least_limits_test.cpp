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

/// Small pictures, or else of the size of a histogram or of a colour table.
std::vector<Picture> inputs_for(pixweld::Graph& graph) {
    for (const auto& [width, height] : {std::pair(20U, 12U), {256, 1}, {512, 512}}) {
        std::vector<Picture> inputs = noise(graph.input_count(), width, height, PXW_RGBA8);
        const pixweld::Frames frames(inputs);
        pixweld::Frame output;
        if (graph.output_count() == 0 ||
            pxw_graph_describe_output(graph.get(), frames.data(), frames.size(), 0, &output) ==
                PXW_OK) {
            return inputs;
        }
    }
    return {};
}

TEST_F(LeastLimits, AreReported) {
    EXPECT_STREQ(least.device().limits, "planes of up to 128 MiB; 4 storage blocks");
}

TEST_F(LeastLimits, EveryFilterFitsAndThoseThatPoolGiveTheSamePixels) {
    int pooling = 0;
    for (const std::string& name : pixweld::list_filters()) {
        SCOPED_TRACE(name);
        const uint32_t count = pixweld::describe_filter(name).input_count;
        std::string text;
        for (uint32_t i = 0; i < count; ++i) {
            text += "[" + std::to_string(i) + "]";
        }
        pixweld::Graph graph(least, text += name);
        const std::vector<Picture> inputs = inputs_for(graph);
        if (inputs.size() != count) {
            ADD_FAILURE() << "it takes none of the usual sizes";
            continue;
        }
        if (!expect_within_limits(graph, inputs)) {
            continue;
        }
        ++pooling;
        pixweld::Graph unlimited(context("gles"), text);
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
    pxw_context_desc desc = PXW_INIT(pxw_context_desc);
    desc.backend = "gles";
    const pixweld::Context quiet = with_least_limits(desc);
    const pixweld::OwnedFrame large =
        quiet.allocate(pixweld::Frame(4100, 4100, PXW_RGBA8), PXW_MEMORY_DEVICE);
    const pixweld::OwnedFrame output = quiet.allocate(large, PXW_MEMORY_DEVICE);
    pixweld::Graph graph(quiet, "[0][1]add_blend[a];[a][2]add_blend[b];[b][3]add_blend");
    EXPECT_FAILS(graph.run({large, large, large, large}, output), PXW_ERROR_LIMIT, "2 planes",
                 "134217728");
}

} // namespace
} // namespace test
