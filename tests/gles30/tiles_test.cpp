// Pictures that are larger than a texture.

#include "gles30/lesser_device.h"

namespace test {
namespace {

TEST(Tiles, AVeryWideOrTallFrameKeepsEveryPixel) {
    const pixweld::Context least = lesser_device();
    EXPECT_THAT(least.device().limits, testing::HasSubstr("256 tiles of 2048x2048"));
    for (const auto& [width, height] : {std::pair(40000U, 64U), std::pair(3U, 40000U)}) {
        std::vector<uint8_t> values(size_t{width} * height);
        const auto value_at = [&, row = width](size_t i) { return (i % row + i / row) % 256; };
        for (size_t i = 0; i < values.size(); ++i) {
            values[i] = value_at(i);
        }
        pixweld::Frame frame(width, height, PXW_GRAY8);
        frame.planes[0] = {values.data(), width, 1};
        pixweld::Graph(least, "color_invert").run(frame, frame);
        size_t wrong = 0;
        for (size_t i = 0; i < values.size(); ++i) {
            wrong += values[i] != 255 - value_at(i) ? 1 : 0;
        }
        EXPECT_EQ(wrong, 0) << width << 'x' << height;
    }
}

TEST(Tiles, GiveExactlyTheUntiledResult) {
    const pixweld::Context tiled = lesser_device("64");
    Picture source(200, 150);
    source.randomize(1);
    for (const char* text :
         {"gaussian_blur,sharpen,vignette", "swirl", "histogram_equalization",
          "kernel_box_blur=kernel_size_x=31", "tone_curve", "average_luminance_threshold"}) {
        EXPECT_EQ(difference(run(tiled, text, source), run(context("gles30"), text, source)), 0)
            << text;
    }
}

TEST(Tiles, OfEverySizeOfPixelGoUpAndComeBack) {
    // With its extensions, the device has other ways to move them.
    setenv("PIXWELD_GL_TEXTURE_SIZE", "16", 1);
    for (const pixweld::Context& tiled :
         {pixweld::Context(strict_desc("gles30")), lesser_device("16")}) {
        pixweld::Graph graph(tiled, "null");
        for (const pxw_format order : {PXW_GRAY, PXW_RGB, PXW_RGBA}) {
            for (const pxw_format sample : {PXW_U8, PXW_U16, PXW_F32}) {
                Picture source(37, 18, order | sample);
                source.randomize(order);
                EXPECT_EQ(difference(run(graph, source), source), 0) << source.format;
            }
        }
    }
}

TEST(Tiles, TooManyAreAnErrorThatPasses) {
    pixweld::Graph graph(lesser_device("16", quiet_desc("gles30")), "color_invert");
    EXPECT_FAILS(run(graph, Picture(257, 256)), PXW_ERROR_LIMIT, "257x256", "256 tiles of 16x16");
    EXPECT_EQ(run(graph, Picture::flat(256, 256, {1, 2, 3, 255})).levels(255, 255),
              (Levels{254, 253, 252, 255}));
}

TEST(Tiles, ASizeThatMakesNoSenseIsRefused) {
    for (const char* size : {"0", "15", "-64", "64x64"}) {
        EXPECT_FAILS(lesser_device(size), PXW_ERROR_NO_DEVICE, "PIXWELD_GL_TEXTURE_SIZE", size);
    }
}

} // namespace
} // namespace test
