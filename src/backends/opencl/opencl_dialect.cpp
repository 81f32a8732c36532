#include "backends/opencl/opencl_dialect.h"

#include "backends/compute/ptx_spellings.h"

namespace pxw::backend::opencl {
namespace {

using compute::Spelling;
using ir::Op;
using ir::Type;

// Without an extension, a half can only be loaded and stored.
constexpr std::string_view from_half = R"(float from_half(uint word) {
    ushort bits = (ushort)word;
    return vload_half(0, (const half*)&bits);
})";
constexpr std::string_view to_half = R"(uint to_half(float value) {
    ushort bits;
    vstore_half(value, 0, (half*)&bits);
    return bits;
})";

// The minimum keeps the product from fusing with a sum, in which white would not be exactly 1.
constexpr std::string_view unpack_by_value = R"(float from_byte(uint word, int index) {
    return fmin((float)(word >> 8 * index & 255u) * (1.0f / 255.0f), 1.0f);
})";
// The floats from 2^23 up are the whole numbers, with the number in their low bits.
constexpr std::string_view pack =
    R"(uint biased(float c) { return as_uint(c * 255.0f + 8388608.0f); }
uint pack_bytes(float r, float g, float b, float a) {
    return (biased(r) & 255u) + (biased(g) << 8) + (biased(b) << 16) + (biased(a) << 24);
})";

constexpr auto own_operations = std::to_array<Spelling>({
    {Op::Abs, "fabs({a})", Type::F32},
    {Op::Min, "fmin({a}, {b})", Type::F32},
    {Op::Max, "fmax({a}, {b})", Type::F32},
    {Op::Floor, "floor({a})"},
    {Op::Ceil, "ceil({a})"},
    {Op::Trunc, "trunc({a})"},
    {Op::RoundEven, "rint({a})"},
    {Op::Sqrt, "sqrt({a})"},
    {Op::InverseSqrt, "rsqrt({a})"},
    {Op::Exp2, "exp2({a})"},
    {Op::Log2, "log2({a})"},
    {Op::Sin, "sin({a})"},
    {Op::Cos, "cos({a})"},
    {Op::Atan2, "atan2({a}, {b})"},
    {Op::Saturate, "fmin(fmax({a}, 0.0f), 1.0f)"},

    {Op::Convert, "convert_int_sat({a})", Type::F32, Type::I32},
    {Op::Convert, "convert_uint_sat({a})", Type::F32, Type::U32},
    {Op::Bitcast, "as_{type}({a})"},
    {Op::HalfToFloat, "from_half({a})", Type::Void, Type::Void, from_half},
    {Op::FloatToHalf, "to_half({a})", Type::Void, Type::Void, to_half},
    {Op::UnpackUnorm8, "from_byte({a}, {imm})", Type::Void, Type::Void, unpack_by_value},
    {Op::PackUnorm8, "pack_bytes({a}, {b}, {c}, {d})", Type::Void, Type::Void, pack},
    {Op::MakeQuad, "(uint4)({a}, {b}, {c}, {d})"},

    {Op::LocalId, "(int)get_local_id({imm})"},
    {Op::GroupId, "(int)get_group_id({imm})"},
    {Op::Fence, "mem_fence(CLK_GLOBAL_MEM_FENCE)"},
    {Op::Barrier, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
});
constexpr auto operations =
    compute::joined(own_operations, compute::c_operations, compute::common_operations);

// The instructions that CUDA's dialect gets, and OpenCL has no name for.
constexpr std::string_view unpack_in_ptx = R"(float from_byte(uint word, uint index) {
    asm("prmt.b32 %0, %1, 0x4B000000, %2;" : "=r"(word) : "r"(word), "r"(0x7650u + index));
    return fma(as_float(word), 1.0f / 255.0f, -8388608.0f / 255.0f);
})";
constexpr std::string_view pack_in_ptx = R"(uint permute(uint a, uint b, uint order) {
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(a) : "r"(a), "r"(b), "r"(order));
    return a;
}
uint biased(float c) { return as_uint(fma(c, 255.0f, 8388608.0f)); }
uint pack_bytes(float r, float g, float b, float a) {
    return permute(permute(biased(r), biased(g), 0x40u), permute(biased(b), biased(a), 0x40u),
                   0x5410u);
})";
constexpr std::string_view saturate_in_ptx = R"(float saturated(float a) {
    asm("cvt.sat.f32.f32 %0, %1;" : "=f"(a) : "f"(a));
    return a;
})";

constexpr auto own_nvidia_operations = std::to_array<Spelling>({
    {Op::Div, "native_divide({a}, {b})", Type::F32},
    {Op::Fma, "fma({a}, {b}, {c})"},
    {Op::InverseSqrt, "native_rsqrt({a})"},
    {Op::Sin, "native_sin({a})"},
    {Op::Cos, "native_cos({a})"},
    {Op::Saturate, "saturated({a})", Type::Void, Type::Void, saturate_in_ptx},
    {Op::UnpackUnorm8, "from_byte({a}, {imm})", Type::Void, Type::Void, unpack_in_ptx},
    {Op::PackUnorm8, "pack_bytes({a}, {b}, {c}, {d})", Type::Void, Type::Void, pack_in_ptx},
});
constexpr auto nvidia_operations = compute::joined(own_nvidia_operations, compute::ptx_operations);

constexpr std::string_view read_buffer =
    "global const {type}* {name} = (global const {type}*)({parameter} + {parameter}_start);";
constexpr std::string_view written_buffer =
    "global {type}* {name} = (global {type}*)({parameter} + {parameter}_start);";

} // namespace

// Sub-buffers would need no start, but drivers align them more coarsely than planes are.
constexpr compute::Dialect opencl_c = {
    .types = {"void", "bool", "int", "uint", "float", "uint4"},
    .float_suffix = "f",
    .operations = operations,
    .atomics = {"atomic_add(&{word}, {value})", "atomic_min(&{word}, {value})",
                "atomic_max(&{word}, {value})", "atomic_and(&{word}, {value})",
                "atomic_or(&{word}, {value})", "atomic_xor(&{word}, {value})",
                "atomic_xchg(&{word}, {value})", "atomic_cmpxchg(&{word}, {comparand}, {value})"},
    .preamble = "// OpenCL C 1.2",
    .entry = "__attribute__((reqd_work_group_size({across}, {down}, 1)))\n"
             "kernel void run({parameters}) {{",
    .read_parameter = "global const uint4* restrict {name}, uint {name}_start",
    .written_parameter = "global uint4* restrict {name}, uint {name}_start",
    .uniforms = read_buffer,
    .read_buffer = read_buffer,
    .written_buffer = written_buffer,
    .updated_buffer = written_buffer,
    .constant_array = "constant {type} {name}[{size}] = {{{values}}};",
    .shared_array = "local {type} {name}[{size}];",
    .private_array = "{type} {name}[{size}];",
};

constexpr compute::Dialect opencl_c_for_nvidia = [] {
    compute::Dialect dialect = opencl_c;
    dialect.preferred = nvidia_operations;
    dialect.preamble = "#pragma OPENCL FP_CONTRACT OFF";
    return dialect;
}();

} // namespace pxw::backend::opencl
