#include "backends/compute/expressions.h"
#include "backends/compute/pixel_schedule.h"
#include "backends/compute/printer.h"
#include "compute/sample_kernels.h"

#include <gmock/gmock.h>

#include <bit>

namespace pxw::backend::compute {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;
using testing::HasSubstr;
using testing::Not;

std::string source_of(const ir::PixelKernel& kernel) {
    return print(schedule(kernel), vulkan_glsl);
}

TEST(Printer, WritesLiteralsThatGlslReadsExactly) {
    Expressions expressions(vulkan_glsl);
    const auto number = [&](float value) {
        return expressions.literal(Type::F32, std::bit_cast<uint32_t>(value)).operand();
    };
    EXPECT_EQ(number(0.1F), "0.1");
    EXPECT_EQ(number(1920), "1920.0");
    EXPECT_EQ(number(-2), "(-2.0)");
    EXPECT_EQ(number(1e20F), "1e+20");
    EXPECT_EQ(number(HUGE_VALF), "uintBitsToFloat(0x7F800000u)");
    EXPECT_EQ(expressions.literal(Type::F32, 0x7FC00001).text, "uintBitsToFloat(0x7FC00001u)");
    EXPECT_EQ(expressions.literal(Type::F32, 1).text, "uintBitsToFloat(1u)");
    // Its shortest decimal, 7.038531e-26, rounds to the next float by way of a double.
    EXPECT_EQ(expressions.literal(Type::F32, 0x15AE43FD).text, "uintBitsToFloat(0x15AE43FDu)");
    EXPECT_EQ(expressions.literal(Type::I32, 0x80000000).text, "int(0x80000000u)");
}

TEST(Printer, SpellsEveryArithmeticOperation) {
    for (auto op = static_cast<uint8_t>(Op::Add); op < static_cast<uint8_t>(Op::Lane); ++op) {
        if (static_cast<Op>(op) == Op::MinOfSamples || static_cast<Op>(op) == Op::MaxOfSamples) {
            continue; // They are the CPU's alone.
        }
        EXPECT_THAT(vulkan_glsl.operations,
                    testing::Contains(testing::Field(&Spelling::op, static_cast<Op>(op))))
            << ir::name_of(static_cast<Op>(op));
    }
}

TEST(Printer, DeclaresPlanesAsTheyAreUsed) {
    test::SampleKernel k;
    const Value left = k.b.lane(Type::I32, k.fetch(k.b.sub(k.x(), k.b.i32(1)), k.y()), 0);
    const std::string source = source_of(k.finish(k.b.add(left, k.own_word())));
    EXPECT_THAT(source, HasSubstr("2) restrict readonly buffer B_words0 { uint words0[]; }"));
    EXPECT_THAT(source, HasSubstr("2) restrict readonly buffer B_quads0 { uvec4 quads0[]; }"));
    EXPECT_THAT(source, HasSubstr("3) restrict writeonly buffer B_quads1 { uvec4 quads1[]; }"));
    EXPECT_THAT(source, Not(HasSubstr("words1")));
}

TEST(Printer, ReadsParametersAsUniformsAndTablesAsStorage) {
    test::SampleKernel k;
    const uint32_t table =
        k.b.add_memory({.space = ir::Space::Block, .words = 4, .place = 12, .read_only = true});
    const Value index = k.b.op(Op::And, k.parameter(), k.b.i32(3));
    ir::PixelKernel kernel = k.finish(k.b.load(Type::U32, table, index));
    kernel.block_words = 16;
    const std::string source = source_of(kernel);
    EXPECT_THAT(source, HasSubstr("uniform B_uniforms { uvec4 uniforms[3]; }"));
    EXPECT_THAT(source, HasSubstr("block[12 + (int(uniforms[2].x) & 3)]"));
}

TEST(Printer, NestsShortExpressionsWithTheirParentheses) {
    test::SampleKernel k;
    const Value y = k.y();
    const Value product = k.b.mul(k.b.add(y, k.b.i32(-7)), k.b.i32(3));
    EXPECT_THAT(source_of(k.finish(product)),
                testing::ContainsRegex(R"(= uint\(\(v\w+ \+ \(-7\)\) \* 3\);)"));
}

} // namespace
} // namespace pxw::backend::compute
