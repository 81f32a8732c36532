// The host's side of the back end, on a mock driver.

#include "cuda/on_mock.h"

#include <filesystem>

using namespace test;

namespace {

using Cuda = OnMock;

void expect_as_reference(pixweld::Graph& graph, const Picture& input) {
    EXPECT_LE(difference(run(graph, input), run(context("reference"), graph.save(), input)), 1);
}

std::span<const double> pass_times(const pixweld::Ticket& ticket) {
    return {ticket.timings().pass_ms, ticket.timings().pass_count};
}

TEST_F(Cuda, DescribesTheDeviceWithoutOpeningIt) {
    const auto devices = pixweld::list_devices();
    const auto found = std::ranges::find(devices, "cuda", &pixweld::Device::backend);
    EXPECT_EQ(found->name, "Mock GPU");
    EXPECT_EQ(found->driver, "CUDA 13.0, NVRTC 12.0");
    EXPECT_THAT(found->limits, testing::HasSubstr("compute capability 9.0"));
    EXPECT_EQ(driver.calls["cuDevicePrimaryCtxRetain"], 0);
}

TEST_F(Cuda, SaysWhyItIsMissing) {
    driver.start_result = pxw::backend::cuda::no_device;
    EXPECT_FAILS(open(), PXW_ERROR_NO_DEVICE, "finds no GPU", "CUDA_VISIBLE_DEVICES");
    driver.start_result = 803;
    EXPECT_FAILS(open(), PXW_ERROR_NO_DEVICE, "cuInit gave", "error 803", "nvidia-smi");
    driver = {.version = 11080};
    EXPECT_FAILS(open(), PXW_ERROR_NO_DEVICE, "NVRTC 12.0 is too new for a driver of CUDA 11");
    driver = {.capability = 61};
    EXPECT_FAILS(open(), PXW_ERROR_NO_DEVICE, "too new for a GPU of compute capability 6.1");
    setenv("PIXWELD_NVRTC", "/absent/libnvrtc.so", 1);
    EXPECT_FAILS(open(), PXW_ERROR_NO_DEVICE, "PIXWELD_NVRTC", "/absent/libnvrtc.so");
    setenv("PIXWELD_NVRTC", "libm.so.6", 1);
    EXPECT_FAILS(open(), PXW_ERROR_NO_DEVICE, "PIXWELD_NVRTC", "no nvrtcVersion");
}

TEST_F(Cuda, FindsPipsNvrtcOfTheDriversVersion) {
    namespace fs = std::filesystem;
    const fs::path environment = testing::TempDir() + "pixweld-venv-" + std::to_string(getpid());
    const fs::path folder = environment / "lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib";
    fs::create_directories(folder);
    fs::create_symlink(MOCK_LIBRARY, folder / "libnvrtc.so.12");
    setenv("VIRTUAL_ENV", environment.c_str(), 1);
    unsetenv("PIXWELD_NVRTC");
    driver.version = 12040;
    EXPECT_THAT(open().device().driver, testing::StartsWith("CUDA 12.4, NVRTC 12."));
    fs::remove_all(environment);
    driver.capability = 20;
    EXPECT_FAILS(open(), PXW_ERROR_NO_DEVICE, "nvidia-cuda-nvrtc-cu1", "PIXWELD_NVRTC");
}

TEST_F(Cuda, AFailedCompileGivesTheLogAndTheNode) {
    driver.compile_result = 6;
    EXPECT_FAILS(run(open(), "sepia", Picture(4, 4)), PXW_ERROR_INTERNAL, "sepia", "a log");
}

TEST_F(Cuda, GivesThePixelsOfReferenceWithOrWithoutGraphs) {
    for (const bool uses_graphs : {false, true}) {
        setenv("PIXWELD_CUDA_GRAPHS", uses_graphs ? "1" : "0", 1);
        pixweld::Graph graph(open(), std::string(grade) + ",gaussian_blur,sharpen");
        for (const uint32_t side : {37, 190, 5}) {
            expect_as_reference(graph, Picture(side, side).randomize(side));
        }
        EXPECT_EQ(driver.calls["cuGraphLaunch"], uses_graphs ? 3 : 0);
    }
}

TEST_F(Cuda, ALongConstantArrayIsUploaded) {
    std::string levels = "0.0";
    for (int i = 1; i < 40; ++i) {
        levels += ", " + std::to_string(5 * i) + ".0";
    }
    const pixweld::Context cuda = open();
    cuda.add_filter("ramp", "const float levels[40] = float[](" + levels + R"();
        vec4 apply(vec4 c) { return vec4(levels[pxw_pixel.x] / 255.0); })");
    EXPECT_EQ(run(cuda, "ramp", Picture(40, 1)).levels(39, 0)[3], 195);
    EXPECT_THAT(driver.last_image, testing::Not(testing::HasSubstr("195.0")));
}

TEST_F(Cuda, OnlyLargeCopiesGoAheadOfTheGraphAndEachStepHasItsOwnTime) {
    pixweld::Graph graph(open(), "sharpen,median");
    for (const uint32_t side : {8, 190, 8}) {
        driver.calls.clear();
        const Picture input = Picture::flat(side, side, {});
        const pixweld::Ticket ticket = graph.run(input, Picture(side, side));
        EXPECT_THAT(pass_times(ticket), testing::ElementsAre(1, 1));
        EXPECT_EQ(driver.calls["cuMemcpyAsync"], side == 190 ? 1 : 0);
        EXPECT_EQ(driver.calls["cuLaunchKernel"], 0);
    }
}

TEST_F(Cuda, OnlyKernelsThatGoAlongRowsWriteStraightToTheHost) {
    for (const auto& [text, copies] : {std::pair("hue", 0), {"sharpen", 1}, {"box_blur", 2}}) {
        pixweld::Graph graph(open(), text, PXW_GRAPH_NO_SPARE_KERNELS);
        driver.calls.clear();
        graph.run(Picture::flat(190, 190, {}), Picture(190, 190));
        EXPECT_EQ(driver.calls["cuMemcpyAsync"], copies) << text;
    }
}

TEST_F(Cuda, OtherBuffersChangeTheGraphAndBuildNoNewOne) {
    const pixweld::Context cuda = open();
    cuda.add_filter("total", R"(
        uniform sampler2D so_far;  /// Past: result.
        vec4 apply(vec4 c) { return vec4(c.r + texelFetch(so_far, pxw_pixel, 0).r, 0, 0, 1); })");
    pixweld::Graph graph(cuda, "total");
    for (int frame = 1; frame <= 6; ++frame) {
        EXPECT_EQ(run(graph, Picture::flat(5, 3, {10, 0, 0, 255})).levels(4, 2)[0], 10 * frame);
    }
    EXPECT_EQ(driver.calls["cuGraphInstantiateWithFlags"], 1);
    EXPECT_EQ(driver.calls["cuGraphExecKernelNodeSetParams"], 5);
}

TEST_F(Cuda, AnUnchangedFrameIsOneLaunch) {
    pixweld::Graph graph(open(), "contrast=1.5");
    const Picture input = Picture::flat(9, 2, {100, 0, 0, 255});
    run(graph, input);
    driver.calls.clear();
    graph.set("contrast", "contrast", 0.5);
    expect_as_reference(graph, input);
    EXPECT_THAT(driver.calls, testing::UnorderedElementsAre(testing::Pair("cuGraphLaunch", 1),
                                                            testing::Key("cuEventRecord"),
                                                            testing::Key("cuEventSynchronize"),
                                                            testing::Key("cuEventElapsedTime")));
    graph.load("sepia");
    expect_as_reference(graph, input);
}

TEST_F(Cuda, RunsInOrderOnTheCallersStream) {
    const pixweld::Context cuda = open();
    const pixweld::OwnedFrame input = cuda.allocate(pixweld::Frame(4, 1, PXW_RGBA8));
    auto* red = static_cast<uint8_t*>(input.planes[0].data);
    const auto run_on = [&](const mock::CallersStream& stream) {
        pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
        desc.text = "color_invert";
        desc.stream = stream.handle();
        pixweld::Graph graph(cuda, desc);
        return run(graph, input).levels(0, 0)[0];
    };
    mock::CallersStream stream(true);
    *red = 0;
    stream.enqueue([&] { *red = 55; });
    EXPECT_EQ(run_on(stream), 200);
    EXPECT_EQ(driver.calls["cuStreamCreate"], 0);
    EXPECT_FAILS(run_on(mock::CallersStream(false)), PXW_ERROR_ARGUMENT, "primary context");
}

TEST_F(Cuda, ASubmitOnTheCallersStreamSeesEarlierWorkAndPrecedesLaterWork) {
    const pixweld::Context cuda = open();
    mock::CallersStream stream(true);
    pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
    desc.text = "color_invert";
    desc.stream = stream.handle();
    pixweld::Graph graph(cuda, desc);
    Picture ordinary = Picture::flat(1, 1, {0, 0, 0, 255});
    const Picture output(1, 1);
    stream.enqueue([&] { ordinary.set(0, 0, {0.2, 0, 0, 1}); });
    const pixweld::Ticket ticket = graph.submit(ordinary, output);
    EXPECT_EQ(output.levels(0, 0)[0], 204);
}

TEST_F(Cuda, WhicheverCallFailsItIsNamedAndNothingLeaks) {
    constexpr int illegal_address = 700;
    const Picture input = Picture::flat(4, 1, {100, 0, 0, 255});
    for (const int failure : {pxw::backend::cuda::out_of_memory, illegal_address}) {
        int calls = 0;
        for (bool has_failed = true; has_failed; ++calls) {
            const pixweld::Context cuda = open();
            driver.failure = failure;
            driver.calls_until_failure = calls;
            const std::string outcome = failure_of([&] { run(cuda, "color_invert", input); });
            has_failed = std::exchange(driver.calls_until_failure, -1) < 0;
            if (has_failed) {
                EXPECT_THAT(outcome, is_error(failure == illegal_address ? PXW_ERROR_DEVICE
                                                                         : PXW_ERROR_MEMORY,
                                              {"cu", " gave CUDA_ERROR_MOCK"}));
            }
            EXPECT_EQ(run(open(), "color_invert", input).levels(3, 0)[0], 155);
        }
        EXPECT_GT(calls, 20);
    }
}

} // namespace
