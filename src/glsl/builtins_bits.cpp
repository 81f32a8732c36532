#include "glsl/builtins.h"

namespace pxw::glsl {
namespace {

using namespace glslang;
using ir::Op;
using ir::Type;

Scalar as_unsigned(Scalar x) { return x.bits_as(Type::U32); }

/// Adds neighbouring fields, each twice as wide as the last.
Scalar bit_count(Scalar x) {
    x = as_unsigned(x);
    x = x - ((x >> 1) & 0x55555555);
    x = (x & 0x33333333) + ((x >> 2) & 0x33333333);
    x = (x + (x >> 4)) & 0x0F0F0F0F;
    return ((x * 0x01010101) >> 24).bits_as(Type::I32);
}

Scalar highest_bit(Scalar x) {
    x = as_unsigned(x.type() == Type::I32 ? select(x < 0, ~x, x) : x);
    for (const int shift : {1, 2, 4, 8, 16}) {
        x = x | (x >> shift);
    }
    return bit_count(x) - 1;
}

Scalar reversed(Scalar x) {
    Scalar bits = as_unsigned(x);
    int shift = 1;
    for (const int mask : {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF}) {
        bits = ((bits >> shift) & mask) | ((bits & mask) << shift);
        shift *= 2;
    }
    return bits.bits_as(x.type());
}

Scalar extracted(Scalar x, Scalar offset, Scalar count) {
    return select(equal(count, 0), 0, (x << (32 - offset - count)) >> (32 - count));
}

Scalar inserted(Scalar base, Scalar field, Scalar offset, Scalar count) {
    const Scalar ones = base.constant(Type::U32, UINT32_MAX);
    const Scalar mask = ((ones >> (32 - count)) << offset).bits_as(base.type());
    return select(equal(count, 0), base, (base & ~mask) | ((field << offset) & mask));
}

/// In two factors, since the exponent may span more than a float's own.
Scalar ldexp(Scalar x, Scalar exponent) {
    const auto power = [](Scalar n) { return ((n + 127) << 23).bits_as(Type::F32); };
    const Scalar whole = clamp(exponent, -252, 254);
    const Scalar half = whole >> 1;
    return x * power(half) * power(whole - half);
}

/// A denormal counts as zero, as it may on a GPU.
std::array<Scalar, 2> frexp(Scalar x) {
    const Scalar bits = x.bits_as(Type::I32);
    const Scalar field = (bits >> 23) & 255;
    const Scalar fraction = ((bits & 0x807FFFFF) | 0x3F000000).bits_as(Type::F32);
    const Scalar is_zero = equal(field, 0);
    return {select(is_zero, 0, fraction), select(is_zero, 0, field - 126)};
}

/// Long multiplication in halves of 16 bits.
Scalar high_product(Scalar x, Scalar y) {
    const Scalar a = as_unsigned(x);
    const Scalar b = as_unsigned(y);
    const Scalar first = (a >> 16) * (b & 0xFFFF) + (((a & 0xFFFF) * (b & 0xFFFF)) >> 16);
    const Scalar second = (a & 0xFFFF) * (b >> 16) + (first & 0xFFFF);
    const Scalar high = ((a >> 16) * (b >> 16) + (first >> 16) + (second >> 16)).bits_as(x.type());
    return x.type() == Type::U32 ? high : high - ((x >> 31) & y) - ((y >> 31) & x);
}

/// Shares a word among the fields, the first lowest.
Scalar packed(const Vector& fields, bool is_signed) {
    const auto width = static_cast<uint32_t>(32 / fields.size());
    const uint32_t mask = (1U << width) - 1;
    Scalar word = 0;
    for (uint32_t i = 0; i < fields.size(); ++i) {
        const Scalar scaled =
            clamp(fields[i], is_signed ? -1 : 0, 1) * (is_signed ? mask / 2 : mask);
        const Scalar level = as_unsigned(apply(Op::RoundEven, scaled).converted(Type::I32));
        word = word | ((level & mask) << (i * width));
    }
    return word;
}

Vector unpacked(Scalar word, uint32_t count, bool is_signed) {
    const uint32_t width = 32 / count;
    const uint32_t largest = (1U << (is_signed ? width - 1 : width)) - 1;
    word = word.bits_as(is_signed ? Type::I32 : Type::U32);
    Vector fields;
    for (uint32_t i = 0; i < count; ++i) {
        const Scalar level = (word << (32 - (i + 1) * width)) >> (32 - width);
        const Scalar field = level.converted(Type::F32) / largest;
        fields.push_back(is_signed ? apply(Op::Max, field, -1) : field);
    }
    return fields;
}

Scalar packed_bytes(const Vector& fields) {
    ir::Inst pack = {.op = Op::PackUnorm8, .type = Type::U32};
    for (size_t i = 0; i < pack.args.size(); ++i) {
        pack.args[i] = apply(Op::Saturate, fields[i]).value();
    }
    return {fields[0].builder(), fields[0].builder().emit(pack)};
}

Vector unpacked_bytes(Scalar word) {
    ir::Builder& b = word.builder();
    Vector fields;
    for (uint32_t i = 0; i < 4; ++i) {
        fields.emplace_back(b, b.emit(Op::UnpackUnorm8, Type::F32, i, word.value()));
    }
    return fields;
}

} // namespace

std::optional<Scalar> expand_bit_function(TOperator op, const Vector& args) {
    const Scalar x = args[0];
    switch (op) {
    case EOpFloatBitsToInt: return x.bits_as(Type::I32);
    case EOpFloatBitsToUint: return as_unsigned(x);
    case EOpIntBitsToFloat:
    case EOpUintBitsToFloat: return x.bits_as(Type::F32);
    case EOpLdexp: return ldexp(x, args[1]);
    case EOpBitfieldExtract: return extracted(x, args[1], args[2]);
    case EOpBitfieldInsert: return inserted(x, args[1], args[2], args[3]);
    case EOpBitFieldReverse: return reversed(x);
    case EOpBitCount: return bit_count(x);
    case EOpFindLSB: return select(equal(x, 0), -1, bit_count(~x & (x - 1)));
    case EOpFindMSB: return highest_bit(x);
    default: return std::nullopt;
    }
}

std::optional<std::array<Scalar, 2>> expand_with_two_results(TOperator op, const Vector& args) {
    const Scalar x = args[0];
    const Scalar y = args.back();
    switch (op) {
    case EOpModf: return std::array{x - apply(Op::Trunc, x), apply(Op::Trunc, x)};
    case EOpFrexp: return frexp(x);
    case EOpAddCarry: return std::array{x + y, (x + y < x).converted(Type::U32)};
    case EOpSubBorrow: return std::array{x - y, (x < y).converted(Type::U32)};
    case EOpUMulExtended:
    case EOpIMulExtended: return std::array{high_product(x, y), x * y};
    default: return std::nullopt;
    }
}

std::optional<Vector> expand_packing(TOperator op, const Vector& operand) {
    const Scalar x = operand[0];
    switch (op) {
    case EOpPackUnorm4x8: return Vector{packed_bytes(operand)};
    case EOpPackUnorm2x16: return Vector{packed(operand, false)};
    case EOpPackSnorm2x16:
    case EOpPackSnorm4x8: return Vector{packed(operand, true)};
    case EOpPackHalf2x16:
        return Vector{apply(Op::FloatToHalf, x) | (apply(Op::FloatToHalf, operand[1]) << 16)};
    case EOpUnpackUnorm4x8: return unpacked_bytes(x);
    case EOpUnpackUnorm2x16: return unpacked(x, 2, false);
    case EOpUnpackSnorm2x16: return unpacked(x, 2, true);
    case EOpUnpackSnorm4x8: return unpacked(x, 4, true);
    case EOpUnpackHalf2x16:
        return Vector{apply(Op::HalfToFloat, x), apply(Op::HalfToFloat, x >> 16)};
    default: return std::nullopt;
    }
}

} // namespace pxw::glsl
