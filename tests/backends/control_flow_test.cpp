#include "backends/harness.h"
#include "ir/transform.h"
#include "support/random_program.h"

#include <bit>

namespace pxw::test {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

/// Counts the halvings that take a number to 1. For 0 it never ends.
Value count_halvings(KernelBuilder& b, Value number) {
    const Value zero = b.u32(0);
    b.begin_loop();
    const Value rest = b.carried(number);
    const Value count = b.carried(zero);
    b.loop_while(b.op(Op::Ne, rest, b.u32(1)));
    b.set_next(rest, b.op(Op::Shr, rest, b.u32(1)));
    b.set_next(count, b.add(count, b.u32(1)));
    b.end_loop();
    return count;
}

TEST_P(Backend, EachPixelLeavesALoopInItsOwnTime) {
    KernelBuilder b({{4, false}, {4, true}});
    b.write_words(1, {count_halvings(b, b.lane(Type::U32, b.own(0), 0))});
    Image input(37, 1, 4);
    for (uint32_t x = 0; x < input.width; ++x) {
        input.set_word(x, 0, 0, 0xFFFFFFFF >> (x * 7 % 32));
    }
    const Image output = Program(device(), b.kernel()).run(input);
    for (uint32_t x = 0; x < input.width; ++x) {
        EXPECT_EQ(output.word(x, 0), 31 - x * 7 % 32);
    }
}

TEST_P(Backend, AnArmNotTakenNeitherLoopsNorLoads) {
    KernelBuilder b({{4, false}, {12, true}});
    const uint32_t table = b.table(4);
    const Value zero = b.parameter(Type::U32, 0);
    const Value word = b.lane(Type::U32, b.own(0), 0);
    const auto guarded = [&](Value condition, const auto& body) {
        b.begin_if(condition, true);
        const Value result = body();
        b.end_if();
        return b.phi(result, b.u32(99));
    };
    b.write_words(
        1, {guarded(b.op(Op::Ne, word, zero), [&] { return count_halvings(b, word); }),
            guarded(b.op(Op::Eq, word, b.u32(12345)), [&] { return count_halvings(b, zero); }),
            guarded(b.op(Op::Lt, word, b.u32(4)),
                    [&] { return b.load(Type::U32, table, b.bitcast(Type::I32, word)); })});

    const std::array words = {0U, 3U, 0x7FFFFFFFU, 1U, 0x80000000U};
    Image input(43, 1, 4);
    for (uint32_t x = 0; x < input.width; ++x) {
        input.set_word(x, 0, 0, words[x % words.size()]);
    }
    const Image output = Program(device(), b.kernel()).run(input, {0, 0, 0, 0, 10, 11, 12, 13});
    for (uint32_t x = 0; x < input.width; ++x) {
        const uint32_t number = input.word(x, 0);
        EXPECT_EQ(output.word(x, 0, 0), number == 0 ? 99 : std::bit_width(number) - 1);
        EXPECT_EQ(output.word(x, 0, 1), 99);
        EXPECT_EQ(output.word(x, 0, 2), number < 4 ? 10 + number : 99);
    }
}

TEST_P(Backend, EachPixelHasItsOwnPrivateArray) {
    constexpr int32_t words = 300;
    KernelBuilder b({{4, true}});
    const uint32_t array = b.add_memory({ir::Space::Private, words});
    const Value zero = b.i32(0);
    b.begin_loop();
    const Value i = b.carried(zero);
    b.loop_while(b.op(Op::Lt, i, b.i32(words)));
    b.store(array, b.op(Op::Rem, b.add(i, b.x()), b.i32(words)), b.mul(i, b.y()));
    b.set_next(i, b.add(i, b.i32(1)));
    b.end_loop();
    b.write_words(0, {b.load(Type::I32, array, b.i32(words - 1))});

    const Image output = Program(device(), b.kernel()).run(41, 3, {}).at(0);
    for (uint32_t x = 0; x < output.width; ++x) {
        EXPECT_EQ(output.word(x, 2), 2 * (words - 1 - x));
    }
}

TEST_P(Backend, RunsAKernelOfThousandsOfInstructions) {
    constexpr uint32_t rounds = 700;
    KernelBuilder b({{4, false}, {8, true}});
    Value word = b.lane(Type::U32, b.fetch(0, b.add(b.x(), b.i32(1)), b.y()), 0);
    for (uint32_t i = 0; i < rounds; ++i) {
        word =
            b.add(b.op(Op::Xor, word, b.op(Op::Shr, word, b.u32(3))), b.bitcast(Type::U32, b.y()));
    }
    b.write_words(1, {word, count_halvings(b, b.op(Op::Or, word, b.u32(1)))});
    const Image input = Image::noise(37, 2, 4, 1);
    const Image output = Program(device(), b.kernel()).run(input);
    for (uint32_t x = 0; x < input.width; ++x) {
        uint32_t expected = input.word(x + 1, 1);
        for (uint32_t i = 0; i < rounds; ++i) {
            expected = (expected ^ expected >> 3U) + 1;
        }
        EXPECT_EQ(output.word(x, 1, 0), expected);
        EXPECT_EQ(output.word(x, 1, 1), std::bit_width(expected | 1U) - 1);
    }
}

TEST_P(Backend, RandomProgramsMatchTheInterpreter) {
    for (uint32_t seed = 0; seed < 16; ++seed) {
        const ir::PixelKernel original = RandomProgram::make(seed);
        ir::PixelKernel kernel = original;
        kernel.body =
            seed % 4 == 0 ? ir::without_dead_code(kernel.body) : ir::simplified(kernel.body);
        const Program tested(device(), kernel);
        const Program reference(device_named("reference"), original);
        for (const uint32_t width : {1 + seed, 75U}) {
            const Image input = Image::noise(width, 4, 16, seed);
            const Image noise = Image::noise(12, 1, 4, seed + width);
            std::vector<uint32_t> values(noise.width);
            for (uint32_t i = 0; i < noise.width; ++i) {
                values[i] = noise.word(i, 0);
            }
            ASSERT_TRUE(same_pixels(tested.run(input, values), reference.run(input, values)))
                << "seed " << seed;
        }
    }
}

} // namespace
} // namespace pxw::test
