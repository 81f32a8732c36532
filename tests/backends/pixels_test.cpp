// Own, Fetch and Emit, for every size of pixel.

#include "backends/harness.h"
#include "backends/reads.h"

namespace pxw::test {
namespace {

using ir::Op;
using ir::Type;

TEST_P(Backend, ReadsAndWritesEverySizeOfPixelAtEveryWidth) {
    for (const uint32_t bytes : pixel_sizes) {
        const Program program(device(), reading_kernel(bytes));
        for (const uint32_t width : test_widths()) {
            const Image input = Image::noise(width, 3, bytes, width);
            const int32_t shift = static_cast<int32_t>(width % 7) - 3;
            const auto outputs = program.run(width, 3, {input}, {static_cast<uint32_t>(shift)});
            for (size_t read = 0; read < read_count; ++read) {
                ASSERT_TRUE(same_pixels(outputs[read], expected_read(read, input, shift)))
                    << "read " << read;
            }
        }
    }
}

TEST_P(Backend, FetchClampsFromFarAway) {
    const Program program(device(), reading_kernel(4));
    const Image input = Image::noise(70, 3, 4, 1);
    for (const int32_t shift : {-2000000000, -70, -33, 38, 39, 70, 2000000000}) {
        const auto outputs = program.run(70, 3, {input}, {static_cast<uint32_t>(shift)});
        for (size_t read = 0; read < read_count; ++read) {
            EXPECT_TRUE(same_pixels(outputs[read], expected_read(read, input, shift))) << shift;
        }
    }
}

TEST_P(Backend, FetchClampsToThePlaneNotTheDispatch) {
    KernelBuilder b({{3, false}, {3, true}});
    b.write(1, b.fetch(0, b.x(), b.y()));
    const Program program(device(), b.kernel());
    for (const uint32_t size : {1, 5, 100}) {
        const Image input = Image::noise(size, size, 3, size);
        const Image output = program.run(45, 7, {input}).at(0);
        for (uint32_t i = 0; i < 45 * 7; ++i) {
            ASSERT_EQ(output.word(i % 45, i / 45), input.word(i % 45, i / 45)) << size << ' ' << i;
        }
    }
}

TEST_P(Backend, ReadsZerosAfterAPixelAndIgnoresTheRestOfAWrite) {
    for (const uint32_t bytes : pixel_sizes) {
        KernelBuilder b({{bytes, false}, {16, false}, {16, true}, {16, true}, {bytes, true}});
        b.write(2, b.own(0));
        b.write(3, b.fetch(0, b.op(Op::Xor, b.x(), b.i32(1)), b.y()));
        b.write(4, b.own(1));
        const Image narrow = Image::noise(38, 2, bytes, 1);
        const Image wide = Image::noise(38, 2, 16, 2);
        const auto outputs = Program(device(), b.kernel()).run(38, 2, {narrow, wide});
        for (uint32_t x = 0; x < 38; ++x) {
            for (uint32_t i = 0; i < 4; ++i) {
                ASSERT_EQ(outputs[0].word(x, 1, i), narrow.word(x, 1, i)) << bytes;
                ASSERT_EQ(outputs[1].word(x, 1, i), narrow.word(x ^ 1U, 1, i)) << bytes;
            }
            ASSERT_EQ(std::memcmp(outputs[2].pixel(x, 1), wide.pixel(x, 1), bytes), 0) << bytes;
        }
    }
}

TEST_P(Backend, CoversALargeFrameWithNoInput) {
    KernelBuilder b({{8, true}});
    b.write_words(0, {b.x(), b.y()});
    const Image output = Program(device(), b.kernel()).run(701, 203, {}).at(0);
    Image expected(701, 203, 8);
    for (uint32_t y = 0; y < expected.height; ++y) {
        for (uint32_t x = 0; x < expected.width; ++x) {
            expected.set_word(x, y, 0, x);
            expected.set_word(x, y, 1, y);
        }
    }
    EXPECT_TRUE(same_pixels(output, expected));
}

TEST_P(Backend, LoadsFromTables) {
    constexpr uint32_t words = 5000;
    KernelBuilder b({{4, false}, {16, true}});
    const uint32_t table = b.table(words);
    const uint32_t primes = b.add_memory({ir::Space::Constant, 4, 0, true, {2, 3, 5, 0xFFFFFFFB}});
    const ir::Value index =
        b.bitcast(Type::I32, b.op(Op::Rem, b.lane(Type::U32, b.own(0), 0), b.u32(words)));
    b.write_words(1, {b.load(Type::U32, table, index), b.load(Type::U32, table, b.y()),
                      b.load(Type::U32, primes, b.op(Op::And, index, b.i32(3))),
                      b.load(Type::U32, primes, b.y())});

    std::vector<uint32_t> values(KernelBuilder::parameter_count);
    for (uint32_t i = 0; i < words; ++i) {
        values.push_back(i * i + 1);
    }
    const Image input = Image::noise(50, 4, 4, 1);
    const Image output = Program(device(), b.kernel()).run(input, values);
    const std::array expected_primes = {2U, 3U, 5U, 0xFFFFFFFBU};
    for (uint32_t y = 0; y < 4; ++y) {
        for (uint32_t x = 0; x < 50; ++x) {
            const uint32_t i = input.word(x, y) % words;
            ASSERT_EQ(output.word(x, y, 0), i * i + 1);
            ASSERT_EQ(output.word(x, y, 1), y * y + 1);
            ASSERT_EQ(output.word(x, y, 2), expected_primes[i % 4]);
            ASSERT_EQ(output.word(x, y, 3), expected_primes[y]);
        }
    }
}

} // namespace
} // namespace pxw::test
