#include "backends/compute/pixel_schedule.h"
#include "compute/sample_kernels.h"
#include "core/error.h"
#include "ir/analysis.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace pxw::backend::compute {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;
using test::SampleKernel;

ir::Function scheduled(const ir::PixelKernel& kernel, const PixelShape& shape = {}) {
    ir::Function body = schedule(kernel, shape).body;
    ir::verify(body);
    return body;
}

size_t count(const ir::Function& body, Op op) {
    return std::count_if(body.code.begin(), body.code.end(),
                         [&](const ir::Inst& inst) { return inst.op == op; });
}

/// The type of each load from, or store to, a plane.
std::vector<Type> plane_accesses(const ir::Function& body, Op op) {
    std::vector<Type> types;
    for (const ir::Inst& inst : body.code) {
        if (inst.op == op && body.memories[inst.imm].space == ir::Space::Buffer) {
            types.push_back(op == Op::Load ? inst.type : body[inst.args[1]].type);
        }
    }
    return types;
}

TEST(Schedule, MovesFourPixelsInTheWidestAccessesThatFit) {
    for (const uint32_t bytes : {1, 2, 3, 4, 6, 8, 12, 16}) {
        const ir::Function body = scheduled(test::copy_kernel(bytes));
        const auto expected =
            bytes % 4 == 0 ? std::vector(bytes / 4, Type::Quad) : std::vector(bytes, Type::U32);
        EXPECT_EQ(plane_accesses(body, Op::Load), expected) << bytes;
        EXPECT_EQ(plane_accesses(body, Op::Store), expected) << bytes;
        const int rows = bytes == 16 ? 4 : 1; // The widest pixels are dealt by columns.
        EXPECT_EQ(count(body, Op::If), rows) << "only the tests of the bounds";
    }
}

TEST(Schedule, EmitsAUniformBranchOnceAndAVaryingOneForEachPixel) {
    const auto branches = [](Value (SampleKernel::*source)()) {
        SampleKernel k;
        const Value word = k.own_word();
        k.b.begin_if(k.b.op(Op::Lt, (k.*source)(), k.b.i32(5)), true);
        const Value square = k.b.mul(word, word);
        k.b.end_if();
        return count(scheduled(k.finish(k.b.phi(square, word))), Op::If) - 1;
    };
    EXPECT_EQ(branches(&SampleKernel::parameter), 1);
    EXPECT_EQ(branches(&SampleKernel::y), 1);
    EXPECT_EQ(branches(&SampleKernel::x), 4);
    EXPECT_EQ(branches(&SampleKernel::own_word), 4);
}

TEST(Schedule, ReadsOnePixelInEachRoundOfALoopAlongAnAxis) {
    for (const bool is_down : {false, true}) {
        SampleKernel k;
        const Value total = k.sum(k.parameter(), [&](Value i) {
            const Value tap =
                is_down ? k.fetch(k.x(), k.b.sub(k.y(), i)) : k.fetch(k.b.add(k.x(), i), k.y());
            return k.b.lane(Type::I32, tap, 0);
        });
        // Three to start with, four unrolled rounds, and the last three, for four pixels each.
        EXPECT_EQ(plane_accesses(scheduled(k.finish(total)), Op::Load).size(), 3 + 4 + 3);
    }
}

TEST(Schedule, LeavesNvidiasCompilersNoProductToFuse) {
    SampleKernel k;
    const Value own = k.b.lane(Type::F32, k.own(), 0);
    const Value place = k.b.convert(Type::F32, k.x());
    const ir::PixelKernel kernel = k.finish(k.b.sub(k.b.mul(own, own), k.b.mul(place, own)));
    EXPECT_EQ(count(scheduled(kernel), Op::Fma), 0);
    EXPECT_EQ(count(scheduled(kernel, {.for_nvidia = true}), Op::Fma), 2 * 4);
}

TEST(Schedule, UnrollsNoMoreForMoreLoops) {
    const auto length_with = [](int loops) {
        SampleKernel k;
        Value total = k.b.i32(0);
        for (int row = 0; row < loops; ++row) {
            total = k.b.add(total, k.sum(k.parameter(), [&](Value i) {
                const Value tap = k.fetch(k.b.add(k.x(), i), k.b.add(k.y(), k.b.i32(row)));
                return k.b.lane(Type::I32, tap, 0);
            }));
        }
        return scheduled(k.finish(total), {.for_nvidia = true}).size();
    };
    EXPECT_LT(length_with(60), 2 * length_with(20));
}

TEST(Schedule, SharesTheCounterOfAUniformLoop) {
    SampleKernel k;
    const Value total = k.sum(k.parameter(), [&](Value i) {
        return k.b.lane(Type::I32, k.fetch(k.b.mul(k.x(), i), k.y()), 0);
    });
    const ir::Function body = scheduled(k.finish(total));
    EXPECT_EQ(count(body, Op::Loop), 1);
    EXPECT_EQ(count(body, Op::Carried), 1 + 4);
}

TEST(Schedule, ComputesOnceWhatDoesNotDependOnX) {
    SampleKernel k;
    const Value wave = k.b.op(Op::Sin, k.b.convert(Type::F32, k.y()));
    const Value ripple = k.b.op(Op::Cos, k.b.convert(Type::F32, k.x()));
    const ir::Function body = scheduled(k.finish(k.b.add(wave, ripple)));
    EXPECT_EQ(count(body, Op::Sin), 1);
    EXPECT_EQ(count(body, Op::Cos), 4);
}

TEST(Schedule, SharesFetchesAmongNeighbours) {
    SampleKernel k;
    Value total = k.b.i32(0);
    for (const int offset : {-1, 0, 1}) {
        const Value pixel = k.fetch(k.b.add(k.x(), k.b.i32(offset)), k.y());
        total = k.b.add(total, k.b.lane(Type::I32, pixel, 0));
    }
    EXPECT_EQ(plane_accesses(scheduled(k.finish(total)), Op::Load).size(), 4 + 2);
}

TEST(Schedule, KeepsAGuardedReadInsideItsGuard) {
    SampleKernel k;
    k.b.begin_if(k.b.op(Op::Lt, k.x(), k.parameter()), true);
    const Value word = k.own_word();
    k.b.end_if();
    const ir::Function body = scheduled(k.finish(k.b.phi(word, k.b.i32(0))));
    const ir::Structure structure(body);
    size_t guarded = 0;
    for (Value value = 0; value < body.size(); ++value) {
        if (body[value].op == Op::Load && body[value].type == Type::Quad) {
            EXPECT_NE(structure.parent(structure.parent(value)), ir::no_value);
            ++guarded;
        }
    }
    EXPECT_GT(guarded, 0);
}

TEST(Grid, CoversTheLargestFramesWithinWhatEveryDeviceRuns) {
    constexpr Grid most = {65535, 65535, 65535};
    const auto tile = schedule(test::copy_kernel()).group_pixels;
    const Grid grid = grid_for(tile, 1'000'000, 1'000'000, most);
    EXPECT_GE(grid[0] * tile[0], 1'000'000);
    EXPECT_GE(grid[1] * grid[2] * tile[1], 1'000'000);
    EXPECT_EQ(grid_for({128, 8}, 129, 8, most), (Grid{2, 1, 1}));
}

TEST(Grid, RefusesAFrameThatNeedsTooManyGroups) {
    try {
        grid_for({4, 1}, 1'000'000, 1, {65535, 65535, 65535});
        FAIL() << "250000 groups were accepted";
    } catch (const Error& error) {
        EXPECT_EQ(error.status(), PXW_ERROR_LIMIT);
        EXPECT_THAT(error.what(), testing::HasSubstr("1000000x1"));
    }
}

} // namespace
} // namespace pxw::backend::compute
