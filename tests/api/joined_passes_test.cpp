#include "support/api.h"

// On the CPU, passes over a picture of this size run together, in several tiles each way.
namespace {

using namespace test;
using pixweld::Graph;

constexpr uint32_t width = 1101;
constexpr uint32_t height = 107;

/// A tiled render keeps every picture in a buffer, so it runs each pass alone.
void expect_pixels_of_separate_passes(const std::string& text, const Picture& input) {
    Graph joined(context("cpu"), text, PXW_GRAPH_NO_SPARE_KERNELS);
    Graph separate = graph_in_tiles(context("cpu"), text, 400);
    const std::vector<Picture> got = run_all(joined, input);
    const std::vector<Picture> wanted = run_all(separate, input);
    for (size_t i = 0; i < got.size(); ++i) {
        EXPECT_EQ(difference(got[i], wanted[i]), 0) << text << ", output " << i;
    }
}

TEST(JoinedPasses, GiveThePixelsOfSeparateOnes) {
    SKIP_WITHOUT("cpu");
    Picture input(width, height);
    input.randomize(3);
    for (const char* text : {
             "kernel_gaussian_blur=12:4",
             "canny_edge_detection",
             // Its last picture goes into the buffer of one that it still reads.
             "kernel_dilation=3,kernel_box_blur=3:41,kernel_erosion=4,scale=500:50",
             // One picture is both an output and read round each pixel.
             "[0]kernel_box_blur=3:3[a];[a]kernel_dilation=5;[a]null",
             "[0]kernel_box_blur=5:1[a];[a]flip[b];[a][b]screen_blend,sharpen",
         }) {
        expect_pixels_of_separate_passes(text, input);
    }
}

// Where a tile reads only opaque pixels, other code makes it.
TEST(JoinedPasses, NoticeEachPixelThatIsNotOpaque) {
    SKIP_WITHOUT("cpu");
    const auto picture = [](int alpha_of_spots) {
        Picture made(width, height);
        made.randomize(5);
        for (uint32_t at = 0; at < width * height; ++at) {
            Color color = made.at(at % width, at / width);
            color[3] = at % 97 == 0 && at / width % 40 == 24 ? alpha_of_spots : 1;
            made.set(at % width, at / width, color);
        }
        made.set(513, 49, {1, 0, 1, 0}); // In the margins of three other tiles.
        return made;
    };
    const Picture mostly_opaque = picture(1);
    const Picture with_holes = picture(0);
    for (const char* text : {"kernel_gaussian_blur=4", "kernel_dilation=5", "kernel_median=5"}) {
        const Picture quick = run(context("cpu"), text, mostly_opaque);
        const Picture general = run(context("cpu"), text, with_holes);
        for (uint32_t at = width * 30; at < width * 58; ++at) {
            ASSERT_EQ(quick.levels(at % width, at / width), general.levels(at % width, at / width))
                << text << " at " << at % width << "," << at / width;
        }
    }
}

TEST(JoinedPasses, FollowARadiusThatChanges) {
    SKIP_WITHOUT("cpu");
    Picture input(width, height, PXW_GRAY8);
    input.randomize(4);
    Graph graph(context("cpu"), "kernel_box_blur@box");
    for (const int radius : {1, 20, 3}) {
        graph.set("box", "kernel_size_x", 2 * radius + 1);
        graph.set("box", "kernel_size_y", 3);
        const Picture output = run(graph, input);
        for (uint32_t at = 0; at < width * height; at += 13) {
            const int x = static_cast<int>(at % width);
            const int y = static_cast<int>(at / width);
            double sum = 0;
            for (int i = 0; i < 3 * (2 * radius + 1); ++i) {
                sum += input.levels(std::clamp<int>(x - radius + i / 3, 0, width - 1),
                                    std::clamp<int>(y - 1 + i % 3, 0, height - 1))[0];
            }
            ASSERT_NEAR(output.levels(x, y)[0], sum / (3 * (2 * radius + 1)), 0.51)
                << x << "," << y;
        }
    }
}

} // namespace
