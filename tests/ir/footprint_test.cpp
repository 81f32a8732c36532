#include "ir/bounds.h"
#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/footprint.h"
#include "ir/interpreter.h"
#include "support/random_program.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

namespace pxw::test {
namespace {

using ir::Bounds;
using ir::Op;
using ir::Type;

/// Small numbers, those near the ends of the type, and all between.
uint32_t random_bits(Type type, std::mt19937& random) {
    const auto small = static_cast<int32_t>(random() % 41) - 20;
    if (type == Type::Bool) {
        return random() % 2;
    }
    if (type == Type::F32) {
        const std::array<float, 4> scales = {1, 0.173F, 1e-20F, 3e37F};
        return std::bit_cast<uint32_t>(static_cast<float>(small) * scales[random() % 4]);
    }
    const std::array<uint32_t, 4> near = {0, 0, 1U << 31U, static_cast<uint32_t>(random())};
    return near[random() % 4] + static_cast<uint32_t>(small);
}

TEST(Bounds, HoldWhatAnyNumbersInThemGive) {
    std::vector<std::pair<ir::Inst, Type>> operations;
    const auto add = [&](Op first, Op last, Type operand, Type result) {
        for (auto op = static_cast<uint8_t>(first); op <= static_cast<uint8_t>(last); ++op) {
            operations.push_back({{static_cast<Op>(op), result, {0, 1}}, operand});
        }
    };
    for (const Type type : {Type::F32, Type::I32, Type::U32}) {
        add(Op::Add, Op::Max, type, type);
        add(Op::Eq, Op::Le, type, Type::Bool);
        add(type == Type::F32 ? Op::Floor : Op::And, type == Type::F32 ? Op::Saturate : Op::Shr,
            type, type);
        for (const Type result : {Type::F32, Type::I32, Type::U32}) {
            add(Op::Convert, Op::Bitcast, type, result);
        }
    }
    add(Op::Rem, Op::Rem, Type::I32, Type::I32);
    add(Op::And, Op::Not, Type::Bool, Type::Bool);

    std::mt19937 random(7);
    for (const auto& [inst, operand] : operations) {
        for (int round = 0; round < 1000; ++round) {
            std::array<uint32_t, 4> bits = {};
            std::array<Bounds, 2> bounds;
            for (size_t i = 0; i < bounds.size(); ++i) {
                bits[i] = random_bits(operand, random);
                bounds[i] = Bounds::of_bits(operand, bits[i]);
                for (uint32_t more = random() % 3; more > 0; --more) {
                    bounds[i] =
                        bounds[i].joined(Bounds::of_bits(operand, random_bits(operand, random)));
                }
            }
            const Bounds exact = Bounds::of_bits(inst.type, ir::evaluate(inst, operand, bits));
            const Bounds found = ir::bounds_of(inst, operand, bounds[0], bounds[1]);
            ASSERT_TRUE(exact.may_be_nan ? found.may_be_nan : found.may_be(exact.low))
                << ir::name_of(inst.op) << " of " << Bounds::of_bits(operand, bits[0]).low << ", "
                << Bounds::of_bits(operand, bits[1]).low << " gives " << exact.low << ", outside "
                << found.low << " to " << found.high;
        }
    }
}

constexpr int32_t plane_side = 1000;

std::vector<uint32_t> block_for(const ir::PixelKernel& kernel, std::mt19937& random) {
    std::vector<uint32_t> block(kernel.block_words);
    std::ranges::generate(block, [&] { return random() % 12; });
    block[ir::geometry::plane_width(0)] = block[ir::geometry::plane_height(0)] = plane_side;
    return block;
}

struct WatchedImages : ir::Images {
    ir::Quad fetch(uint32_t /*image*/, int32_t x, int32_t y) override {
        const auto inside = [](int64_t place) {
            return static_cast<uint32_t>(std::clamp<int64_t>(place, 0, plane_side - 1));
        };
        read = read.joined({inside(x), inside(y), 1, 1});
        return {inside(x) * 7, inside(y), 3, inside(int64_t{x} + y)};
    }
    void emit(uint32_t /*image*/, int32_t /*x*/, int32_t /*y*/,
              const ir::Quad& /*pixel*/) override {}

    Rect read;
};

Rect what_is_read(const ir::PixelKernel& kernel, std::span<const uint32_t> block, Rect pixels) {
    WatchedImages images;
    ir::Interpreter interpreter(kernel.body);
    for (uint32_t i = 0; i < pixels.pixels(); ++i) {
        interpreter.run_pixel(block, images, static_cast<int32_t>(pixels.x + i % pixels.width),
                              static_cast<int32_t>(pixels.y + i / pixels.width));
    }
    return images.read;
}

TEST(Footprint, HoldsAllThatRandomProgramsRead) {
    std::mt19937 random(3);
    int narrow = 0;
    for (uint32_t seed = 0; seed < 300; ++seed) {
        ir::PixelKernel kernel = RandomProgram::make(seed);
        // Values that nothing else reads would be left out, so the last ones become places.
        const ir::Inst pixel = kernel.body[kernel.body.code.back().args[0]];
        kernel.body.code.push_back(
            {Op::Fetch,
             Type::Quad,
             {pixel.args[seed % 4], pixel.args[1], ir::no_value, ir::no_value}});
        const std::vector<uint32_t> block = block_for(kernel, random);
        const Rect pixels = {400 + seed, 500, 1 + seed % 3, 1 + seed % 2};
        const Rect found = ir::Footprint(kernel, ir::Footprint::Of::Reads).of(pixels, block)[0];
        ASSERT_TRUE(found.holds(what_is_read(kernel, block, pixels))) << "seed " << seed;
        narrow += found.size() != Size{plane_side, plane_side} ? 1 : 0;
    }
    EXPECT_GT(narrow, 5);
}

TEST(Footprint, IsExactForALoopOverTapsHoweverLong) {
    for (const int32_t rounds : {5, 30'000'000}) {
        ir::Builder b;
        const ir::Value x = b.op(Op::PixelX);
        const ir::Value y = b.op(Op::PixelY);
        b.begin_loop();
        const ir::Value tap = b.carried(b.i32(0));
        const ir::Value sum = b.carried(b.i32(0));
        b.loop_while(b.op(Op::Lt, tap, b.i32(rounds)));
        const ir::Value read = b.emit(Op::Fetch, Type::Quad, 0, b.sub(x, tap), y);
        b.set_next(sum, b.add(sum, b.lane(Type::I32, read, 0)));
        b.set_next(tap, b.add(tap, b.i32(1)));
        b.end_loop();
        b.emit(Op::Emit, Type::Void, 1, b.op(Op::MakeQuad, sum, sum, sum, sum));
        const ir::PixelKernel kernel = {b.finish(), {{16, false}, {16, true}}, 8, 8};
        std::mt19937 random(1);
        EXPECT_EQ(ir::Footprint(kernel, ir::Footprint::Of::Reads)
                      .of({100, 7, 10, 2}, block_for(kernel, random))[0],
                  Rect::between(rounds == 5 ? 96 : 0, 7, 110, 9));
    }
}

} // namespace
} // namespace pxw::test
