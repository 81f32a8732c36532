// Each limit of docs/limits.md on frames and graphs: at it, and past it.
#include "limits/capped.h"

namespace {

using namespace test;
using pixweld::Frame;
using FrameLimits = Capped;
using GraphLimits = Capped;

TEST_F(FrameLimits, TheCapOnMemoryHolds) {
    EXPECT_FAILS(host.allocate(Frame(10'000, 10'000, PXW_RGBA8)), PXW_ERROR_MEMORY, "memory");
}

TEST_F(FrameLimits, SidesAndPixels) {
    pixweld::Graph graph = load("null");
    EXPECT_EQ(graph.describe_output(Frame(1'000'000, 2, PXW_RGBA8)).width, 1'000'000);
    EXPECT_EQ(graph.describe_output(Frame(65536, 32768, PXW_RGBA8)).height, 32768);
    for (const Frame& past : {Frame(1'000'001, 1, PXW_RGBA8), Frame(65536, 32769, PXW_RGBA8),
                              Frame(UINT32_MAX, UINT32_MAX, PXW_RGBA32F)}) {
        EXPECT_PAST_LIMIT(graph.describe_output(past), "1000000 pixels a side", "2147483648");
        EXPECT_PAST_LIMIT(host.allocate(past), "1000000 pixels a side");
    }
    EXPECT_PAST_LIMIT(plan("scale@up=1000000:1000000"), "'up'", "1000000x1000000");
}

TEST_F(FrameLimits, RowStride) {
    uint32_t pixel = 0;
    const Frame tight(1, 1, PXW_RGBA8, &pixel);
    load("null").run(Frame(1, 1, PXW_RGBA8, &pixel, INT32_MAX), tight);
    EXPECT_PAST_LIMIT(load("null").run(Frame(1, 1, PXW_RGBA8, &pixel, INT32_MAX + 1LL), tight),
                      "2 GiB");
}

TEST_F(GraphLimits, TextBytes) {
    EXPECT_EQ(load("null" + std::string(4 * mebibyte - 4, ' ')).nodes().size(), 1);
    EXPECT_PAST_LIMIT(load("null" + std::string(4 * mebibyte - 3, ' ')), "4194304 bytes");
}

TEST_F(GraphLimits, Nodes) {
    EXPECT_EQ(load(copies("null,", 9'999) + "null").nodes().size(), 10'000);
    EXPECT_PAST_LIMIT(load(copies("null,", 10'000) + "null"), "10000 nodes");
    EXPECT_PAST_LIMIT(load(copies("a,", 2'000'000) + "a"), "10000 nodes");
}

TEST_F(GraphLimits, NodesInJson) {
    const auto json = [](size_t nodes) {
        const std::string node = R"({"filter": "null", "inputs": [0]})";
        return R"({"outputs": ["null"], "nodes": [)" + copies(node + ',', nodes - 1) + node + "]}";
    };
    EXPECT_EQ(load(json(10'000)).nodes().size(), 10'000);
    EXPECT_PAST_LIMIT(load(json(10'001)), "10000 nodes");
    EXPECT_PAST_LIMIT(load(R"({"nodes": [)" + copies("{},", 1'300'000) + "{}]}"), "10000 nodes");
}

TEST_F(GraphLimits, NestingOfJson) {
    const auto json = [](size_t brackets) {
        return R"({"nodes": [{"filter": "contrast", "inputs": [0], "params": {"contrast": )" +
               std::string(brackets, '[') + '2' + std::string(brackets, ']') + "}}]}";
    };
    EXPECT_EQ(load(json(12)).numbers("contrast", "contrast")[0], 2);
    EXPECT_PAST_LIMIT(load(json(13)), "nests deeper than the limit of 16");
    EXPECT_PAST_LIMIT(load(json(2'000'000)), "nests deeper than the limit of 16");
}

TEST_F(GraphLimits, TextThatIsFullOfSmallPartsIsRefusedInLittleMemory) {
    EXPECT_PAST_LIMIT(load("hue=" + std::string(4'000'000, ':')), "250000 values");
    EXPECT_PAST_LIMIT(load(copies("hue=" + std::string(400, ':') + ',', 9'999) + "hue"),
                      "250000 values");
    EXPECT_FAILS(load(copies("[0]", 1'300'000) + "hue"), PXW_ERROR_GRAPH, "takes 1 input");
    EXPECT_FAILS(load("hue=" + copies("1|", 2'000'000) + '1'), PXW_ERROR_PARAMETER, "2000001");
    EXPECT_FAILS(load(R"({"nodes": [{"filter": "hue", "params": {"hue": [)" +
                      copies("1,", 2'000'000) + "1]}}]}"),
                 PXW_ERROR_PARAMETER, "2000001");
}

TEST_F(GraphLimits, InputsAndOutputs) {
    EXPECT_EQ(load("[1023]null").input_count(), 1024);
    EXPECT_PAST_LIMIT(load("[1024]null"), "1024 inputs");
    EXPECT_EQ(load(copies("[0]null;", 1024)).output_count(), 1024);
    EXPECT_PAST_LIMIT(load(copies("[0]null;", 1025)), "1024 outputs");
    EXPECT_PAST_LIMIT(load("null[out:4000000000]"), "1024 outputs");
}

TEST_F(GraphLimits, Names) {
    EXPECT_EQ(load("null@" + std::string(128, 'n')).nodes()[0].name.size(), 128);
    EXPECT_PAST_LIMIT(load("null@" + std::string(129, 'n')), "129 bytes", "128");
}

TEST_F(GraphLimits, FramesInFlightAndThreads) {
    pxw_graph_desc graph = PXW_INIT(pxw_graph_desc);
    graph.frames_in_flight = 16;
    EXPECT_EQ(pixweld::Graph(host, graph).output_count(), 1);
    ++graph.frames_in_flight;
    EXPECT_PAST_LIMIT(pixweld::Graph(host, graph), "17 frames in flight", "16");
    pxw_context_desc many = quiet_desc("reference");
    many.threads = 1025;
    EXPECT_PAST_LIMIT(pixweld::Context{many}, "1025 threads", "1024");
}

TEST_F(GraphLimits, BatchesAndRepeatedRuns) {
    const pixweld::Graph graph = load("null");
    pxw_run_desc run = PXW_INIT(pxw_run_desc);
    run.batch_size = 16'385;
    EXPECT_PAST_LIMIT(pixweld::check(pxw_graph_run(graph.get(), &run, nullptr)), "batch", "16384");
    run.batch_size = 0;
    run.repeat = 10'001;
    EXPECT_PAST_LIMIT(pixweld::check(pxw_graph_run(graph.get(), &run, nullptr)), "repeats",
                      "10000");
}

TEST_F(GraphLimits, Radius) {
    for (const auto& [call, most] :
         {std::pair("blur=", 10'000), std::pair("gaussian_blur=", 1000),
          std::pair("box_blur=", 3000), std::pair("kuwahara=", 3000),
          std::pair("kernel_gaussian_blur=", 3000), std::pair("dilation=", 50'000),
          std::pair("kernel_box_blur=", 2 * 50'000 + 1), std::pair("kernel_bilateral=", 201)}) {
        plan(call + std::to_string(most));
        EXPECT_FAILS(plan(call + std::to_string(most + 2)), PXW_ERROR_PARAMETER,
                     "above the greatest value, " + std::to_string(most));
    }
}

std::string composite(const std::string& graph) {
    return "/// Input: source. A picture.\n/// Graph: " + graph + '\n';
}

TEST_F(GraphLimits, NestingOfComposites) {
    const auto add = [&](int depth) {
        host.add_filter("level" + std::to_string(depth),
                        composite("level" + std::to_string(depth - 1)));
    };
    host.add_filter("level0", copying_filter);
    for (int depth = 1; depth <= 32; ++depth) {
        add(depth);
    }
    plan("level32");
    EXPECT_PAST_LIMIT(add(33), "nest deeper than the limit of 32");
}

TEST_F(GraphLimits, Steps) {
    host.add_filter("copy", copying_filter);
    host.add_filter("most", composite("copy=repeat=99990"));
    plan("most");
    EXPECT_PAST_LIMIT(plan("most,most"), "100000 steps");
}

TEST_F(GraphLimits, StepsThatDoNothingCountToo) {
    host.add_filter("idle0", composite("flip=enable=false"));
    for (int depth = 1; depth <= 20; ++depth) {
        host.add_filter("idle" + std::to_string(depth),
                        composite("idle" + std::to_string(depth - 1) + "=repeat=1000"));
    }
    EXPECT_PAST_LIMIT(plan("idle20"), "1000000 nodes");
}

TEST_F(GraphLimits, NumbersInParameters) {
    allow_mebibytes(1024);
    host.add_filter("big", std::string("uniform float table[65000];") + copying_filter);
    EXPECT_PAST_LIMIT(plan(copies("big,", 9'999) + "big"), "67108864 numbers");
}

TEST_F(GraphLimits, LoadedFilters) {
    const std::string table = "lut=source='LUT_1D_SIZE 2\n0 0 0\n1 1 %',";
    EXPECT_EQ(load(copies(table, 1000) + "null").nodes().size(), 1001);
    EXPECT_PAST_LIMIT(load(copies(table, 1001) + "null"), "1000 loaded filters");
}

} // namespace
