// Folding, and the sharing of repeated work.

#include "ir/test_builder.h"

#include <gtest/gtest.h>

namespace pxw::test {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

TEST(Fold, ComputesConstants) {
    TestBuilder b;
    EXPECT_EQ(b.mul(b.add(b.f32(1.5F), b.f32(2)), b.f32(-2)), b.f32(-7));
    EXPECT_EQ(b.div(b.i32(-7), b.i32(2)), b.i32(-3));
    EXPECT_EQ(b.op(Op::Rem, b.i32(-7), b.i32(2)), b.i32(-1));
    EXPECT_EQ(b.op(Op::Shr, b.i32(-8), b.i32(1)), b.i32(-4));
    EXPECT_EQ(b.op(Op::Shr, b.u32(0x80000000), b.u32(31)), b.u32(1));
    EXPECT_EQ(b.op(Op::Lt, b.i32(-1), b.i32(0)), b.boolean(true));
    EXPECT_EQ(b.op(Op::Lt, b.u32(UINT32_MAX), b.u32(0)), b.boolean(false));
    EXPECT_EQ(b.convert(Type::I32, b.f32(-2.9F)), b.i32(-2));
    EXPECT_EQ(b.bitcast(Type::U32, b.f32(1)), b.u32(0x3F800000));
    const uint32_t table = b.add_memory({ir::Space::Constant, 2, 0, true, {5, 6}});
    EXPECT_EQ(b.load(Type::U32, table, b.i32(1)), b.u32(6));
}

TEST(Fold, SurvivesUndefinedResults) {
    TestBuilder b;
    for (const Value value :
         {b.div(b.i32(1), b.i32(0)), b.div(b.i32(INT32_MIN), b.i32(-1)),
          b.op(Op::Rem, b.i32(INT32_MIN), b.i32(-1)), b.op(Op::Shl, b.i32(-1), b.i32(99)),
          b.op(Op::Abs, b.i32(INT32_MIN)), b.convert(Type::U32, b.f32(-1e30F))}) {
        EXPECT_EQ(b.op_of(value), Op::Const);
    }
}

TEST(Fold, DropsIdentities) {
    TestBuilder b;
    const Value x = b.input(Type::F32);
    for (const Value same :
         {b.add(b.f32(0), x), b.sub(x, b.f32(0)), b.mul(b.f32(1), x), b.div(x, b.f32(1)),
          b.op(Op::Min, x, x), b.op(Op::Neg, b.op(Op::Neg, x)), b.convert(Type::F32, x),
          b.bitcast(Type::F32, b.bitcast(Type::I32, x)), b.select(b.flag(), x, x),
          b.select(b.boolean(false), b.f32(2), x),
          b.lane(Type::F32, b.op(Op::MakeQuad, b.u32(0), b.u32(0), x, b.u32(0)), 2)}) {
        EXPECT_EQ(same, x);
    }
    const Value n = b.input(Type::U32);
    EXPECT_EQ(b.op(Op::And, n, b.u32(UINT32_MAX)), n);
    EXPECT_EQ(b.op(Op::And, n, b.u32(0)), b.u32(0));
    EXPECT_EQ(b.op(Op::Or, b.flag(), b.boolean(true)), b.boolean(true));
    EXPECT_EQ(b.op(Op::Eq, n, n), b.boolean(true));
}

TEST(Fold, KeepsWhatOnlyLooksLikeAnIdentity) {
    TestBuilder b;
    const Value x = b.input(Type::F32);
    EXPECT_EQ(b.op_of(b.op(Op::Eq, x, x)), Op::Eq) << "x may be NaN";
    EXPECT_EQ(b.op_of(b.sub(b.f32(0), x)), Op::Sub);
    EXPECT_EQ(b.op_of(b.div(b.f32(1), x)), Op::Div);
    EXPECT_EQ(b.op_of(b.op(Op::And, b.input(Type::U32), b.u32(1))), Op::And);
    EXPECT_NE(b.add(b.add(x, b.f32(1e10F)), b.f32(-1e10F)), x) << "floats round";
}

TEST(Fold, GathersPixelOffsets) {
    TestBuilder b;
    const Value x = b.op(Op::PixelX);
    EXPECT_EQ(b.sub(b.add(b.i32(5), x), b.i32(2)), b.add(x, b.i32(3)));
    EXPECT_EQ(b.sub(b.add(x, b.i32(2)), b.i32(2)), x);
}

TEST(Fold, SaturatesOnlyWhatMayLeaveTheUnitRange) {
    TestBuilder b;
    const Value clamped = b.clamp(b.input(Type::F32), b.f32(0), b.f32(1));
    EXPECT_EQ(b.op_of(clamped), Op::Saturate);
    const Value level = b.emit(Op::UnpackUnorm8, Type::F32, 0, b.input(Type::U32));
    for (const Value inside : {clamped, b.mul(clamped, level), b.mul(level, b.f32(0.5F))}) {
        EXPECT_EQ(b.op(Op::Saturate, inside), inside);
    }
    for (const Value outside : {b.add(clamped, level), b.mul(level, b.f32(-0.5F)),
                                b.select(b.flag(), level, b.f32(1.5F))}) {
        EXPECT_NE(b.op(Op::Saturate, outside), outside);
    }
}

TEST(Fold, RepacksBytesWithoutFloats) {
    TestBuilder b;
    const Value word = b.input(Type::U32);
    const auto byte = [&](uint32_t i) { return b.emit(Op::UnpackUnorm8, Type::F32, i, word); };
    EXPECT_EQ(b.op(Op::PackUnorm8, byte(0), byte(1), byte(2), byte(3)), word);

    b.output(b.op(Op::PackUnorm8, byte(2), byte(1), byte(0), byte(3)));
    const ir::Function swap = b.finish();
    EXPECT_EQ(count(swap, Op::UnpackUnorm8), 0);
    EXPECT_EQ(run(swap, {0x44332211}), 0x44112233);
}

TEST(Sharing, FindsRepeatsInEitherOrder) {
    TestBuilder b;
    const Value x = b.input(Type::F32, 0);
    const Value y = b.input(Type::F32, 1);
    EXPECT_EQ(b.input(Type::F32, 0), x);
    EXPECT_EQ(b.mul(x, y), b.mul(y, x));
    EXPECT_NE(b.sub(x, y), b.sub(y, x));
    EXPECT_NE(b.i32(1), b.u32(1));
}

TEST(Sharing, EndsWithAnArmOrALoop) {
    TestBuilder b;
    const Value x = b.input(Type::F32);
    const Value outer = b.op(Op::Sin, x);
    b.begin_if(b.flag());
    EXPECT_EQ(b.op(Op::Sin, x), outer);
    const Value in_first_arm = b.op(Op::Cos, x);
    const Value constant = b.f32(3);
    b.begin_else();
    const Value in_second_arm = b.op(Op::Cos, x);
    b.end_if();
    b.begin_loop();
    const Value in_loop = b.op(Op::Cos, x);
    b.loop_while(b.flag());
    EXPECT_EQ(b.op(Op::Cos, x), in_loop);
    b.end_loop();

    EXPECT_LT(in_first_arm, in_second_arm);
    EXPECT_LT(in_second_arm, in_loop);
    EXPECT_LT(in_loop, b.op(Op::Cos, x));
    EXPECT_EQ(b.f32(3), constant);
}

TEST(Sharing, LeavesWritableMemoryAlone) {
    TestBuilder b;
    const ir::Memory array = {ir::Space::Private, 1};
    const uint32_t memory = b.add_memory(array);
    EXPECT_NE(b.add_memory(array), memory);
    b.store(memory, b.i32(0), b.u32(1));
    const Value before = b.load(Type::U32, memory, b.i32(0));
    b.store(memory, b.i32(0), b.u32(20));
    b.output(b.add(before, b.load(Type::U32, memory, b.i32(0))));
    EXPECT_EQ(run(b.finish(), {}), 21);
}

} // namespace
} // namespace pxw::test
