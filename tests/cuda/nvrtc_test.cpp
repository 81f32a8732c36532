// The real NVRTC, where it is installed, over the mock driver. Nothing here runs a kernel.

#include "backends/cuda/nvrtc.h"
#include "core/error.h"
#include "cuda/on_mock.h"

using namespace test;
using testing::HasSubstr;
using testing::Not;

namespace {

constexpr int future_capability = 990;

const char* const chosen_nvrtc = std::getenv("PIXWELD_NVRTC");
const std::string nvrtc_file = chosen_nvrtc != nullptr ? chosen_nvrtc : "";

class Nvrtc : public OnMock {
protected:
    void SetUp() override {
        OnMock::SetUp();
        setenv("PIXWELD_NVRTC", nvrtc_file.c_str(), 1);
        try {
            pxw::backend::cuda::find_nvrtc(driver.version / 1000, driver.capability);
        } catch (const pxw::Error& error) {
            GTEST_SKIP() << error.what();
        }
    }
};

TEST_F(Nvrtc, CompilesEveryFilter) {
    const pixweld::Context cuda = open();
    const std::vector<std::string> filters = pixweld::list_filters();
    for (const std::string& filter : filters) {
        const auto compile = [&] {
            pixweld::Graph graph(cuda, graph_with(filter), PXW_GRAPH_NO_SPARE_KERNELS);
            graph.prepare(std::vector(graph.input_count(), pixweld::Frame(512, 512, PXW_RGBA8)));
        };
        EXPECT_EQ(failure_of(compile), "no failure") << filter;
    }
    EXPECT_THAT(driver.last_image, testing::StartsWith("\177ELF"));
    EXPECT_GT(cuda.stats().kernels_compiled, filters.size());
}

TEST_F(Nvrtc, CompilesEverySizeOfPixel) {
    pixweld::Graph graph(open(), "sharpen", PXW_GRAPH_NO_SPARE_KERNELS);
    for (const pxw_format format : std::initializer_list<pxw_format>{
             PXW_GRAY8, PXW_RGB | PXW_U16, PXW_RGBA | PXW_F16, PXW_RGBA32F}) {
        EXPECT_NO_THROW(graph.prepare(pixweld::Frame(64, 64, format))) << format;
    }
}

TEST_F(Nvrtc, MakesPtxForANewerGpuAndItHasNothingSlow) {
    driver.capability = future_capability;
    pixweld::Graph(open(), grade).prepare(pixweld::Frame(64, 64, PXW_RGBA8));
    const std::string& ptx = driver.last_image;
    EXPECT_THAT(ptx, testing::ContainsRegex("ld.global.nc.v4.[ub]32"));
    EXPECT_THAT(ptx, testing::ContainsRegex("st.global.v4.[ub]32"));
    EXPECT_THAT(ptx, HasSubstr("ex2.approx.ftz"));
    for (const char* slow : {"div.rn", "sqrt.rn", "cvt.rni", ".f64", ".local", "call"}) {
        EXPECT_THAT(ptx, Not(HasSubstr(slow)));
    }
}

} // namespace
