#include "backends/compute/spellings.h"

namespace pxw::backend::compute {
namespace {

using ir::Op;
using ir::Type;

// GLSL defines neither % of a negative number nor the angle of the origin.
constexpr std::string_view signed_remainder = "int rem(int a, int b) { return a - a / b * b; }";
constexpr std::string_view angle =
    "float atan2(float y, float x) { return x == 0.0 && y == 0.0 ? 0.0 : atan(y, x); }";

constexpr auto glsl_operations = std::to_array<Spelling>({
    {Op::Abs, "abs({a})", Type::I32},
    {Op::Abs, "abs({a})", Type::F32},
    {Op::Rem, "rem({a}, {b})", Type::I32, Type::I32, signed_remainder},

    {Op::Floor, "floor({a})"},
    {Op::Ceil, "ceil({a})"},
    {Op::Trunc, "trunc({a})"},
    {Op::RoundEven, "roundEven({a})"},
    {Op::Sqrt, "sqrt({a})"},
    {Op::InverseSqrt, "inversesqrt({a})"},
    {Op::Exp2, "exp2({a})"},
    {Op::Log2, "log2({a})"},
    {Op::Sin, "sin({a})"},
    {Op::Cos, "cos({a})"},
    {Op::Atan2, "atan2({a}, {b})", Type::F32, Type::F32, angle},
    {Op::Saturate, "clamp({a}, 0.0, 1.0)"},

    {Op::Convert, "{type}({a})"},
    {Op::Bitcast, "floatBitsToInt({a})", Type::F32, Type::I32},
    {Op::Bitcast, "floatBitsToUint({a})", Type::F32, Type::U32},
    {Op::Bitcast, "intBitsToFloat({a})", Type::I32, Type::F32},
    {Op::Bitcast, "uintBitsToFloat({a})", Type::U32, Type::F32},
    {Op::Bitcast, "{type}({a})"},
    {Op::HalfToFloat, "unpackHalf2x16({a}).x"},
    {Op::FloatToHalf, "packHalf2x16(vec2({a}, 0.0))"},
    {Op::UnpackUnorm8, "unpackUnorm4x8({a}).{part}"},
    {Op::PackUnorm8, "packUnorm4x8(vec4({a}, {b}, {c}, {d}))"},
    {Op::MakeQuad, "uvec4({a}, {b}, {c}, {d})"},

    {Op::LocalId, "int(gl_LocalInvocationID.{part})"},
    {Op::GroupId, "int(gl_WorkGroupID.{part})"},
    {Op::Fence, "memoryBarrierBuffer()"},
    {Op::Barrier, "barrier()"},
});
constexpr auto all_glsl_operations = joined(glsl_operations, common_operations);

// The floats from 2^23 up are the whole numbers, with the number in their low bits.
constexpr std::string_view unpack_by_bits = R"(float from_byte(uint word, int shift) {
    float biased = uintBitsToFloat(bitfieldInsert(0x4B000000u, word >> shift, 0, 8));
    precise float value = fma(biased, 1.0 / 255.0, -8388608.0 / 255.0);
    return value;
}
vec4 unpack_bytes(uint w) {
    return vec4(from_byte(w, 0), from_byte(w, 8), from_byte(w, 16), from_byte(w, 24));
})";
constexpr std::string_view pack_by_bits = R"(uint pack_bytes(vec4 c) {
    uvec4 biased = floatBitsToUint(c * 255.0 + 8388608.0);
    uint word = bitfieldInsert(bitfieldInsert(biased.x, biased.y, 8, 8), biased.z, 16, 8);
    return bitfieldInsert(word, biased.w, 24, 8);
})";

constexpr auto packing_by_bits = std::to_array<Spelling>({
    {Op::PackUnorm8, "pack_bytes(vec4({a}, {b}, {c}, {d}))", Type::Void, Type::Void, pack_by_bits},
});
constexpr auto unpacking_by_bits = std::to_array<Spelling>({
    {Op::UnpackUnorm8, "unpack_bytes({a}).{part}", Type::Void, Type::Void, unpack_by_bits},
});
constexpr auto fused_sums = std::to_array<Spelling>({{Op::Fma, "fma({a}, {b}, {c})"}});
constexpr auto for_nvidia_vulkan = joined(fused_sums, packing_by_bits, unpacking_by_bits);

// NVIDIA's clamp() may take the minimum first, which turns a NaN into 1.
constexpr auto for_opengl = std::to_array<Spelling>({{Op::Saturate, "min(max({a}, 0.0), 1.0)"}});

// ES gives these functions 16-bit floats, and would compute at that precision with their results.
// The clamp keeps the product from fusing with a sum, in which white would not be exactly 1.
constexpr auto in_full_precision = std::to_array<Spelling>({
    {Op::UnpackUnorm8, "from_byte({a}, {imm})", Type::Void, Type::Void,
     R"(float from_byte(uint w, int i) {
    return clamp(float((w >> (8 * i)) & 255u) * (1.0 / 255.0), 0.0, 1.0);
})"},
    {Op::PackUnorm8, "pack_bytes({a}, {b}, {c}, {d})", Type::Void, Type::Void,
     R"(uint pack_bytes(float r, float g, float b, float a) {
    uvec4 bytes = uvec4(roundEven(vec4(r, g, b, a) * 255.0));
    return bytes.x | (bytes.y << 8) | (bytes.z << 16) | (bytes.w << 24);
})"},
    {Op::HalfToFloat, "from_half({a})", Type::Void, Type::Void,
     "float from_half(uint w) { return unpackHalf2x16(w).x; }"},
});

constexpr auto for_any_opengl = joined(for_opengl, in_full_precision);
// Unpacking by bits needs `precise`, and NVIDIA's OpenGL compiler reorders sums in spite of that.
constexpr auto for_nvidia_opengl = joined(fused_sums, packing_by_bits, for_any_opengl);

} // namespace

constexpr Dialect vulkan_glsl = {
    .types = {"void", "bool", "int", "uint", "float", "uvec4"},
    .float_suffix = "",
    .operations = all_glsl_operations,
    .atomics = {"atomicAdd({word}, {value})", "atomicMin({word}, {value})",
                "atomicMax({word}, {value})", "atomicAnd({word}, {value})",
                "atomicOr({word}, {value})", "atomicXor({word}, {value})",
                "atomicExchange({word}, {value})", "atomicCompSwap({word}, {comparand}, {value})"},
    // Not 450, whose built-in functions take glslang twice as long to set up.
    .preamble = "#version 430\n"
                "layout(local_size_x = {across}, local_size_y = {down}) in;",
    .entry = "void main() {{",
    .uniforms = "layout(std140, binding = {binding}) uniform "
                "B_{name} {{ {type} {name}[{size}]; }};",
    .read_buffer = "layout(std430, binding = {binding}) restrict readonly buffer "
                   "B_{name} {{ {type} {name}[]; }};",
    .written_buffer = "layout(std430, binding = {binding}) restrict writeonly buffer "
                      "B_{name} {{ {type} {name}[]; }};",
    .updated_buffer = "layout(std430, binding = {binding}) restrict coherent buffer "
                      "B_{name} {{ {type} {name}[]; }};",
    .constant_array = "const {type} {name}[{size}] = {type}[]({values});",
    .shared_array = "shared {type} {name}[{size}];",
    .private_array = "{type} {name}[{size}];",
};

constexpr Dialect vulkan_glsl_for_nvidia = [] {
    Dialect dialect = vulkan_glsl;
    dialect.preferred = for_nvidia_vulkan;
    return dialect;
}();

Dialect opengl_glsl(bool is_es, bool for_nvidia) {
    Dialect dialect = vulkan_glsl;
    dialect.first_buffer_binding = 0;
    dialect.preferred = for_any_opengl;
    if (for_nvidia) {
        dialect.preferred = for_nvidia_opengl;
    }
    // A compute shader's precision is high unless it says otherwise.
    if (is_es) {
        dialect.preamble = "#version 310 es\n"
                           "layout(local_size_x = {across}, local_size_y = {down}) in;";
    }
    if (for_nvidia) { // Otherwise it reorders sums, and not alike in every kernel.
        dialect.preamble = is_es ? "#version 310 es\n#extension GL_EXT_gpu_shader5 : require\n"
                                   "#pragma optionNV(fastmath off)\n"
                                   "layout(local_size_x = {across}, local_size_y = {down}) in;"
                                 : "#version 430\n#pragma optionNV(fastmath off)\n"
                                   "layout(local_size_x = {across}, local_size_y = {down}) in;";
    }
    return dialect;
}

} // namespace pxw::backend::compute
