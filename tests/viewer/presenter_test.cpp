// The viewer's way from the device to a texture. It needs no display, so it can run on any GPU.
#include "engine/presenter.h"
#include "gles/host_context.h"

#include <gtest/gtest.h>

#include <cmath>
#include <iostream>

namespace {

TEST(Presenter, AVulkanFrameBecomesATextureWithNoReadback) {
    constexpr uint32_t width = 643;
    constexpr uint32_t height = 401;
    std::vector<std::array<uint8_t, 4>> pixels(size_t{width} * height);
    for (uint32_t i = 0; i < width * height; ++i) {
        pixels[i] = {static_cast<uint8_t>(i % width), static_cast<uint8_t>(i / width), 9, 255};
    }
    const auto gl = test::HostContext::make("desktop");
    const pixweld::Context context("vulkan");
    std::cout << "On " << context.device().name << "\n";
    const pixweld::Frame source(width, height, PXW_RGBA8, pixels.data());
    const pixweld::OwnedFrame result = context.allocate(source, PXW_MEMORY_DEVICE);
    pixweld::Graph(context, "color_invert").run(source, result);

    viewer::Presenter presenter(context);
    viewer::Pool<viewer::Texture> textures;
    const viewer::Presented presented = presenter.present_result(result, textures);
    EXPECT_EQ(presented.route, PXW_ROUTE_SHARED);
    EXPECT_LT(context.stats().bytes_downloaded, width * height);
    EXPECT_EQ(presented.histogram.at(4 * (255 - 9) + 2), width * height);
    for (const auto& [x, y] : {std::pair(0, 0), {642, 0}, {17, 300}, {642, 400}}) {
        const std::array<float, 4> pixel = presented.texture->read_pixel(x, y);
        EXPECT_EQ(std::lround(pixel[0] * 255), 255 - x % 256);
        EXPECT_EQ(std::lround(pixel[1] * 255), 255 - y % 256);
    }
}

} // namespace
