#include "support/api.h"

#include <cmath>

namespace {

using namespace test;
using pixweld::Graph;

ON_EVERY_BACKEND(Frames);

std::vector<pxw_format> all_formats() {
    std::vector<pxw_format> formats;
    for (const pxw_format planar : {0, int{PXW_PLANAR}}) {
        for (const pxw_format sample : {PXW_U8, PXW_U16, PXW_F16, PXW_F32}) {
            for (pxw_format order = PXW_RGBA; order <= PXW_GRAY; ++order) {
                formats.push_back(order | sample | planar);
            }
        }
    }
    return formats;
}

/// What converting should give, worked out in doubles.
Picture converted(const Picture& input, pxw_format format) {
    Picture result(input.width, input.height, format);
    for (uint32_t y = 0; y < input.height; ++y) {
        for (uint32_t x = 0; x < input.width; ++x) {
            Color c = input.at(x, y);
            if ((format & PXW_CHANNELS_MASK) == PXW_GRAY) {
                c[0] = 0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2];
            }
            result.set(x, y, c);
        }
    }
    return result;
}

TEST_P(Frames, EveryFormatIsReadAndWrittenWithAnyStrides) {
    const std::vector<pxw_format> formats = all_formats();
    std::vector<pxw_format> targets = formats;
    std::mt19937 random(1);
    std::shuffle(targets.begin(), targets.end(), random);
    const auto padding = [&] {
        return Picture::Padding{static_cast<ptrdiff_t>(random() % 6), random() % 4 == 0 ? 3 : 0,
                                random() % 2 == 0};
    };
    Graph graph(backend(), "null");
    for (size_t i = 0; i < formats.size(); ++i) {
        SCOPED_TRACE(std::string(pixweld::describe_format(formats[i]).name) + " to " +
                     pixweld::describe_format(targets[i]).name);
        for (const uint32_t width : {1, 19, 37}) {
            Picture input(width, 3, formats[i], padding());
            const Picture output(width, 3, targets[i], padding());
            graph.run(input.randomize(i), output);
            // Luma may round the other way, and half floats are an eighth of a level apart.
            const bool is_gray8 = (targets[i] & ~PXW_PLANAR) == PXW_GRAY8;
            const bool is_half = (targets[i] & PXW_SAMPLE_MASK) == PXW_F16;
            EXPECT_LE(difference(output, converted(input, targets[i])), is_gray8  ? 1
                                                                        : is_half ? 0.125
                                                                                  : 0.004);
            EXPECT_TRUE(output.padding_is_untouched());
        }
    }
}

TEST_P(Frames, BytesStandInTheOrderOfTheFormatsName) {
    const std::array<uint8_t, 4> bytes = {10, 20, 30, 40};
    const Picture output(1, 1);
    Graph(backend(), "").run(pixweld::Frame(1, 1, PXW_BGRA8, bytes.data()), output);
    EXPECT_EQ(output.levels(0, 0), (Levels{30, 20, 10, 40}));
}

TEST_P(Frames, AllSixteenBitLevelsSurviveTwoInversions) {
    Picture input(256, 256, PXW_RGBA16);
    for (uint32_t level = 0; level < 65536; ++level) {
        input.set(level % 256, level / 256, {level / 65535.0, 0, 1, (65535 - level) / 65535.0});
    }
    EXPECT_EQ(difference(run(backend(), "color_invert,color_invert", input), input), 0);
}

TEST_P(Frames, AFrameWiderThanAnyTextureKeepsEveryPixel) {
    Picture input(40000, 3);
    const Picture output = run(backend(), "crop,color_invert,color_invert", input.randomize(2));
    EXPECT_EQ(difference(output, input), 0);
}

TEST_P(Frames, FloatsAreUnboundedAndNaNIsNeverStored) {
    Picture input(3, 1, PXW_RGBA32F);
    input.set(0, 0, {3, -2, 0.25, 1});
    input.set(1, 0, {NAN, 0.5, NAN, 1});
    input.set(2, 0, {HUGE_VAL, 0, 0, 1});
    const Picture output = run(backend(), "brightness=0.5,brightness=-0.25", input);
    EXPECT_EQ(output.at(0, 0), (Color{3.25, -1.75, 0.5, 1}));
    EXPECT_EQ(output.at(1, 0), (Color{0.25, 0.75, 0.25, 1}));
    EXPECT_EQ(run(backend(), "[0][0]subtract_blend", input).at(2, 0)[0], 0);
}

TEST_P(Frames, IntegersAreClampedBetweenNodesButNotRounded) {
    const Picture input = Picture::row_of({{200, 101, 1, 255}});
    EXPECT_EQ(run(backend(), "brightness=0.6,brightness=-0.6", input).levels(0, 0),
              (Levels{102, 101, 1, 255}));
    EXPECT_EQ(run(backend(), "exposure=-6,exposure=6", input).levels(0, 0), input.levels(0, 0));
}

TEST_P(Frames, AJoinWithFloatsIsUnboundedAndDeep) {
    Picture top(1, 1, PXW_RGBA32F);
    top.set(0, 0, {2, 0, 0, 1});
    const Picture base = Picture::row_of({{255, 0, 0, 255}});
    const Picture output = run(backend(), "subtract_blend", {base, top});
    EXPECT_EQ(output.format, PXW_RGBA32F);
    EXPECT_EQ(output.at(0, 0)[0], -1);
}

TEST_P(Frames, EachOrientationComesOutUpright) {
    const std::array<std::string, 8> upright = {"123/456/",  "321/654/",  "654/321/",  "456/123/",
                                                "14/25/36/", "41/52/63/", "63/52/41/", "36/25/14/"};
    const std::array<uint8_t, 6> stored = {1, 2, 3, 4, 5, 6};
    for (uint32_t tag = 1; tag <= 8; ++tag) {
        pixweld::Frame input(3, 2, PXW_GRAY8, stored.data());
        input.orientation = tag;
        const Picture output = run(backend(), "crop", input);
        std::string rows;
        for (uint32_t i = 0; i < 6; ++i) {
            rows += std::to_string(output.levels(i % output.width, i / output.width)[0]) +
                    ((i + 1) % output.width == 0 ? "/" : "");
        }
        EXPECT_EQ(rows, upright[tag - 1]) << tag;
    }
}

TEST_P(Frames, OutputsGetTheAlphaFormThatTheyAreTaggedWith) {
    Picture straight = Picture::row_of({{200, 100, 50, 128}});
    Picture premultiplied(1, 1);
    premultiplied.alpha = PXW_ALPHA_PREMULTIPLIED;
    Graph graph(backend(), "");
    graph.run(straight, premultiplied);
    EXPECT_EQ(premultiplied.levels(0, 0), (Levels{100, 50, 25, 128}));

    const Picture opaque(1, 1, PXW_RGB8);
    graph.run(premultiplied, opaque);
    EXPECT_EQ(opaque.levels(0, 0), (Levels{199, 100, 50, 255}));

    straight.alpha = PXW_ALPHA_RAW;
    graph.run(straight, premultiplied);
    EXPECT_EQ(premultiplied.levels(0, 0), straight.levels(0, 0));
}

TEST_P(Frames, FurtherInputsTakeTheFirstOnesColorSpace) {
    Picture base = Picture::row_of({{0, 0, 0, 255}});
    base.transfer = PXW_TRANSFER_SRGB;
    base.primaries = PXW_PRIMARIES_BT709;
    Picture top = Picture::row_of({{200, 100, 50, 255}});
    top.primaries = PXW_PRIMARIES_DISPLAY_P3;
    EXPECT_EQ(run(backend(), "normal_blend", {base, top}).levels(0, 0), (Levels{215, 93, 31, 255}));

    top.primaries = 0;
    top.transfer = PXW_TRANSFER_LINEAR; // 1.055 * (level / 255)^(1 / 2.4) - 0.055
    EXPECT_EQ(run(backend(), "normal_blend", {base, top}).levels(0, 0),
              (Levels{229, 168, 122, 255}));

    top.transfer = PXW_TRANSFER_PQ;
    EXPECT_FAILS(run(backend(), "normal_blend", {base, top}), PXW_ERROR_UNSUPPORTED, "normal_blend",
                 "PQ");
}

TEST_P(Frames, AValueThatRestedForManyFramesCanStillChange) {
    pixweld::Graph graph(backend(), "brightness@light");
    const Picture input = Picture::flat(3, 2, {10, 10, 10, 255});
    for (int frame = 0; frame < 80; ++frame) {
        const int added = frame / 35 * 20;
        graph.set("light", "brightness", added / 255.0);
        ASSERT_EQ(run(graph, input).levels(2, 1)[0], 10 + added) << frame;
    }
}

TEST_P(Frames, AnOutputMayBeItsOwnInput) {
    for (const char* text : {"color_invert", "swirl", "gaussian_blur"}) {
        Picture picture(61, 47);
        const Picture expected = run(backend(), text, picture.randomize(3));
        Graph graph(backend(), text);
        for (const pxw_memory memory : {PXW_MEMORY_HOST, PXW_MEMORY_DEVICE}) {
            const pixweld::OwnedFrame own = backend().allocate(picture, memory);
            const Picture result(61, 47);
            backend().copy(picture, own);
            graph.run(own, own);
            backend().copy(own, result);
            EXPECT_EQ(difference(result, expected), 0) << text << memory;
        }
        graph.run(picture, picture);
        EXPECT_EQ(difference(picture, expected), 0) << text;
    }
}

TEST_P(Frames, RowsOfThreeBytePixelsMayBePaddedOrRunUpwards) {
    for (const ptrdiff_t stride : {9, 10, -10}) {
        const size_t top = stride < 0 ? -stride : 0;
        std::vector<uint8_t> source(std::abs(stride) + 9, 0xEE);
        std::vector<uint8_t> target = source;
        std::vector<uint8_t> wanted = source;
        for (ptrdiff_t i = 0; i < 18; ++i) {
            const size_t place = top + i / 9 * stride + i % 9;
            source[place] = 10 * i;
            wanted[place] = 255 - 10 * i;
        }
        Graph(backend(), "color_invert")
            .run(pixweld::Frame(3, 2, PXW_RGB8, &source[top], stride),
                 pixweld::Frame(3, 2, PXW_RGB8, &target[top], stride));
        EXPECT_EQ(target, wanted) << stride;
    }
}

TEST_P(Frames, OwnFramesNeedNoExtraCopy) {
    Picture input(33, 9, PXW_RGB | PXW_U16 | PXW_PLANAR);
    const pixweld::OwnedFrame own_input = backend().allocate(input.randomize(4));
    const pixweld::OwnedFrame own_output = backend().allocate(pixweld::Frame(33, 9, PXW_RGBA16));
    backend().copy(input, own_input);
    const pxw_context_stats before = backend().stats();
    Graph(backend(), grade).run(own_input, own_output);
    const pxw_context_stats after = backend().stats();

    EXPECT_EQ(after.bytes_staged, before.bytes_staged);
    const uint64_t crossings = backend().device().backend == std::string("cpu") ||
                                       backend().device().backend == std::string("reference")
                                   ? 0
                                   : 1;
    EXPECT_EQ(after.bytes_uploaded - before.bytes_uploaded, crossings * 33 * 9 * 6);
    EXPECT_EQ(after.bytes_downloaded - before.bytes_downloaded, crossings * 33 * 9 * 8);
    const Picture result = Picture::like(own_output);
    backend().copy(own_output, result);
    EXPECT_EQ(difference(result, run(backend(), grade, input)), 0);
}

TEST_P(Frames, APartOfAnOwnFrameLeavesTheRestAlone) {
    const pixweld::OwnedFrame whole = backend().allocate(pixweld::Frame(8, 2, PXW_RGBA8));
    backend().copy(Picture::flat(8, 2, {9, 9, 9, 9}), whole);
    pixweld::Frame part = whole;
    part.width = 5;
    Graph(backend(), "").run(Picture::flat(5, 2, {1, 2, 3, 4}), part);
    const Picture result(8, 2);
    backend().copy(whole, result);
    EXPECT_EQ(result.levels(4, 1), (Levels{1, 2, 3, 4}));
    EXPECT_EQ(result.levels(5, 1), (Levels{9, 9, 9, 9}));
}

TEST(FrameCopy, FramesMayShareMemory) {
    std::array<uint8_t, 8> bytes = {1, 2, 3, 4, 5, 6, 7, 8};
    context().copy(pixweld::Frame(3, 2, PXW_GRAY8, bytes.data(), 4),
                   pixweld::Frame(3, 2, PXW_GRAY8, &bytes[1], 4));
    EXPECT_THAT(bytes, testing::ElementsAre(1, 1, 2, 3, 5, 5, 6, 7));
}

TEST(FrameTags, AnOutputIsDescribedWithItsInputsTags) {
    const std::string profile = "profile";
    pixweld::Frame input(6, 4, PXW_BGR | PXW_U16);
    input.orientation = 6;
    input.pixel_aspect = {64, 45};
    input.time = {1001, 30000};
    input.transfer = PXW_TRANSFER_HLG;
    input.icc_profile = profile.data();
    Graph graph(context(), "contrast");
    const pixweld::Frame output = graph.describe_output(input);
    EXPECT_EQ(std::pair(output.width, output.height), std::pair(4U, 6U));
    EXPECT_EQ(output.format, PXW_BGRA | PXW_U16);
    EXPECT_EQ(output.orientation, 0);
    EXPECT_EQ(output.pixel_aspect.numerator, 45);
    EXPECT_EQ(output.time.numerator, 1001);
    EXPECT_EQ(output.transfer, PXW_TRANSFER_HLG);
    EXPECT_EQ(output.icc_profile, profile.data());

    input.format = PXW_GRAY8;
    EXPECT_EQ(graph.describe_output(input).icc_profile, nullptr);
}

TEST(FrameTags, FormatsAreFoundByTheirNames) {
    for (const pxw_format format : all_formats()) {
        EXPECT_EQ(pixweld::parse_format(pixweld::describe_format(format).name), format);
    }
    EXPECT_EQ(pixweld::parse_format("bgr"), PXW_BGR8);
    EXPECT_FAILS(pixweld::parse_format("rbga8"), PXW_ERROR_FRAME, "did you mean 'rgba8'");
}

} // namespace
