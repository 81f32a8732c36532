// Dead code, inlining and simplification.

#include "ir/test_builder.h"
#include "ir/transform.h"
#include "support/random_program.h"

#include <gtest/gtest.h>

#include <bit>

namespace pxw::test {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

TEST(FusedSums, RoundOnceButLetEqualProductsCancel) {
    const uint32_t third = std::bit_cast<uint32_t>(1.0F / 3);
    const auto less_a_square = [&](bool of_a_product, uint32_t other) {
        TestBuilder b;
        const Value x = b.input(Type::F32, 0);
        const Value y = b.input(Type::F32, 1);
        b.output(b.sub(b.mul(x, x), of_a_product ? b.mul(y, y) : y));
        return std::bit_cast<float>(run(ir::with_fused_sums(b.finish()), {third, other}));
    };
    const double exact = double{1.0F / 3} * (1.0F / 3);
    const auto rounded = static_cast<float>(exact);
    EXPECT_EQ(less_a_square(false, std::bit_cast<uint32_t>(rounded)), exact - rounded);
    EXPECT_EQ(less_a_square(true, third), 0);
}

TEST(DeadCode, DropsUnusedValuesRegionsAndMemories) {
    TestBuilder b;
    const Value x = b.input(Type::U32);
    b.begin_if(b.flag(1));
    const Value square = b.mul(x, x);
    b.end_if();
    b.store(b.add_memory({ir::Space::Private, 1}), b.i32(0), b.phi(square, x));
    b.output(x);

    const ir::Function function = b.finish();
    EXPECT_EQ(count(function, Op::If) + count(function, Op::Mul), 0);
    EXPECT_EQ(count(function, Op::Store), 1);
    EXPECT_EQ(function.memories.size(), 2);
    EXPECT_EQ(run(function, {5}), 5);
}

TEST(DeadCode, KeepsTheRegionsRoundAnEffectButNotTheirUnusedResults) {
    TestBuilder b;
    const Value zero = b.u32(0);
    const Value limit = b.input(Type::U32);
    b.begin_loop();
    const Value i = b.carried(zero);
    const Value unused = b.carried(limit);
    b.loop_while(b.op(Op::Lt, i, limit));
    b.begin_if(b.op(Op::Lt, i, b.u32(4)));
    b.output(i);
    b.end_if();
    b.set_next(i, b.add(i, b.u32(1)));
    b.set_next(unused, b.mul(unused, unused));
    b.end_loop();

    const ir::Function function = b.finish();
    EXPECT_EQ(count(function, Op::Carried), 1);
    EXPECT_EQ(run(function, {3}), 2);
    EXPECT_EQ(run(function, {9}), 3);
}

/// Gives input 1, squared `squarings` times if input 0 is set.
ir::Function squaring(uint32_t squarings, bool keep_branch = false) {
    TestBuilder b;
    const Value x = b.input(Type::U32, 1);
    b.begin_if(b.flag(0), keep_branch);
    Value power = x;
    for (uint32_t i = 0; i < squarings; ++i) {
        power = b.mul(power, power);
    }
    b.end_if();
    b.output(b.phi(power, x));
    return b.finish();
}

TEST(Inline, FlattensOnlyShortBranchesThatAllowIt) {
    const ir::Function flat = ir::simplified(squaring(2));
    EXPECT_EQ(count(flat, Op::If), 0);
    EXPECT_EQ(run(flat, {1, 3}), 81);
    EXPECT_EQ(run(flat, {0, 3}), 3);
    EXPECT_EQ(count(ir::simplified(squaring(40)), Op::If), 1);
    EXPECT_EQ(count(ir::simplified(squaring(2, true)), Op::If), 1);
}

TEST(Inline, FoldsWhatTheReplacerMakesConstant) {
    const ir::Function source = squaring(2, true);
    for (const uint32_t flag : {0, 1}) {
        ir::Builder b;
        ir::inline_function(source, b, [&](const ir::Inst& inst) -> std::optional<Value> {
            if (inst.op != Op::Load) {
                return std::nullopt;
            }
            return b.u32(source.memories[inst.imm].place == 0 ? flag : 3);
        });
        const ir::Function function = b.finish();
        EXPECT_EQ(count(function, Op::If) + count(function, Op::Mul), 0);
        EXPECT_EQ(run(function, {}), flag != 0 ? 81 : 3);
    }
}

TEST(Inline, MovesTheBlock) {
    ir::Builder b;
    ir::inline_function(squaring(1), b, {}, 2);
    const ir::Function function = b.finish();
    std::vector<uint32_t> block = {0, 0, 1, 5, 0, 0, 0, 0, 0, 0};
    ir::Interpreter(function).run(block);
    EXPECT_EQ(block, (std::vector<uint32_t>{0, 0, 1, 5, 0, 0, 0, 0, 0, 25}));
}

/// An endless image of noise, and the pixel last written.
class NoiseImages final : public ir::Images {
public:
    ir::Quad fetch(uint32_t /*image*/, int32_t x, int32_t y) override {
        std::minstd_rand random(1000 + x * 57 + y);
        ir::Quad pixel = {};
        std::ranges::generate(pixel, random);
        return pixel;
    }
    void emit(uint32_t /*image*/, int32_t /*x*/, int32_t /*y*/, const ir::Quad& pixel) override {
        written = pixel;
    }

    ir::Quad written = {};
};

TEST(Simplify, KeepsTheValueOfRandomPrograms) {
    std::mt19937 random(1);
    for (uint32_t seed = 0; seed < 500; ++seed) {
        const ir::PixelKernel kernel = RandomProgram::make(seed);
        const ir::Function simple = ir::simplified(kernel.body);
        ir::verify(kernel.body);
        ir::verify(simple);
        ASSERT_LT(simple.size(), kernel.body.size());

        std::array interpreters = {ir::Interpreter(kernel.body), ir::Interpreter(simple)};
        std::vector<uint32_t> block(kernel.block_words);
        for (int32_t pixel = 0; pixel < 12; ++pixel) {
            std::ranges::generate(block, std::ref(random));
            std::array<NoiseImages, 2> images;
            for (size_t i = 0; i < images.size(); ++i) {
                interpreters[i].run_pixel(block, images[i], pixel, pixel / 3);
            }
            ASSERT_EQ(images[1].written, images[0].written) << "seed " << seed;
        }
    }
}

} // namespace
} // namespace pxw::test
