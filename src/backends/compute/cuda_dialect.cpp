#include "backends/compute/ptx_spellings.h"

namespace pxw::backend::compute {
namespace {

using ir::Op;
using ir::Type;

// The floats from 2^23 up are the whole numbers, with the number in their low bits. That spares
// the conversion unit, which is slower than memory.
constexpr std::string_view unpack = R"(float from_byte(uint word, uint byte) {
    float biased = __uint_as_float(__byte_perm(word, 0x4B000000u, 0x7650u + byte));
    return fmaf(biased, 1.0f / 255.0f, -8388608.0f / 255.0f);
}
float4 unpack_bytes(uint w) {
    return make_float4(from_byte(w, 0), from_byte(w, 1), from_byte(w, 2), from_byte(w, 3));
})";
constexpr std::string_view pack =
    R"(uint to_byte(float c) { return __float_as_uint(fmaf(c, 255.0f, 8388608.0f)); }
uint pack_bytes(float r, float g, float b, float a) {
    return __byte_perm(__byte_perm(to_byte(r), to_byte(g), 0x40u),
                       __byte_perm(to_byte(b), to_byte(a), 0x40u), 0x5410u);
})";

// In PTX, since cuda_fp16.h does not come with NVRTC.
constexpr std::string_view from_half = R"(float from_half(uint word) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((unsigned short)word));
    return value;
})";
constexpr std::string_view to_half = R"(uint to_half(float value) {
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
})";

constexpr auto cuda_operations = std::to_array<Spelling>({
    {Op::Abs, "fabsf({a})", Type::F32},
    {Op::Min, "fminf({a}, {b})", Type::F32},
    {Op::Max, "fmaxf({a}, {b})", Type::F32},
    // The compiler may assume that a count is below 32.
    {Op::Shl, "({type})((uint){a} << ({b} & 31))"},
    {Op::Shr, "{a} >> ({b} & 31)"},

    {Op::Floor, "floorf({a})"},
    {Op::Ceil, "ceilf({a})"},
    {Op::Trunc, "truncf({a})"},
    {Op::RoundEven, "rintf({a})"},
    {Op::InverseSqrt, "rsqrtf({a})"},
    {Op::Sin, "sinf({a})"},
    {Op::Cos, "cosf({a})"},
    {Op::Atan2, "atan2f({a}, {b})"},
    {Op::Fma, "fmaf({a}, {b}, {c})"},
    {Op::Saturate, "__saturatef({a})"},

    {Op::Convert, "__float2int_rz({a})", Type::F32, Type::I32},
    {Op::Convert, "__float2uint_rz({a})", Type::F32, Type::U32},
    {Op::Bitcast, "__float_as_int({a})", Type::F32, Type::I32},
    {Op::Bitcast, "__float_as_uint({a})", Type::F32, Type::U32},
    {Op::Bitcast, "__int_as_float({a})", Type::I32, Type::F32},
    {Op::Bitcast, "__uint_as_float({a})", Type::U32, Type::F32},
    {Op::Bitcast, "{type}({a})"},
    {Op::HalfToFloat, "from_half({a})", Type::Void, Type::Void, from_half},
    {Op::FloatToHalf, "to_half({a})", Type::Void, Type::Void, to_half},
    {Op::UnpackUnorm8, "unpack_bytes({a}).{part}", Type::Void, Type::Void, unpack},
    {Op::PackUnorm8, "pack_bytes({a}, {b}, {c}, {d})", Type::Void, Type::Void, pack},
    {Op::MakeQuad, "make_uint4({a}, {b}, {c}, {d})"},

    {Op::LocalId, "int(threadIdx.{part})"},
    {Op::GroupId, "int(blockIdx.{part})"},
    {Op::Fence, "__threadfence()"},
    {Op::Barrier, "__syncthreads()"},
});
constexpr auto all_cuda_operations =
    joined(cuda_operations, ptx_operations, c_operations, common_operations);

// Told of the alignment, the compiler moves a pixel of two words in one access.
constexpr std::string_view read_buffer =
    "const {type}* {name} = (const {type}*)__builtin_assume_aligned({parameter}, 16);";
constexpr std::string_view written_buffer =
    "{type}* {name} = ({type}*)__builtin_assume_aligned({parameter}, 16);";

} // namespace

constexpr Dialect cuda_c = {
    .types = {"void", "bool", "int", "uint", "float", "uint4"},
    .float_suffix = "f",
    .operations = all_cuda_operations,
    .atomics = {"atomicAdd(&{word}, {value})", "atomicMin(&{word}, {value})",
                "atomicMax(&{word}, {value})", "atomicAnd(&{word}, {value})",
                "atomicOr(&{word}, {value})", "atomicXor(&{word}, {value})",
                "atomicExch(&{word}, {value})", "atomicCAS(&{word}, {comparand}, {value})"},
    .preamble = "typedef unsigned int uint;",
    .entry = "extern \"C\" __global__ void __launch_bounds__({across} * {down}) "
             "pixweld({parameters}) {{",
    .read_parameter = "const void* __restrict__ {name}",
    .written_parameter = "void* __restrict__ {name}",
    .uniforms = read_buffer,
    .read_buffer = read_buffer,
    .written_buffer = written_buffer,
    .updated_buffer = written_buffer,
    .constant_array = "__device__ const {type} {name}[{size}] = {{{values}}};",
    .shared_array = "__shared__ {type} {name}[{size}];",
    .private_array = "{type} {name}[{size}];",
};

} // namespace pxw::backend::compute
