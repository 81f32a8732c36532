#pragma once

#include "backends/compute/spellings.h"

/// Inline PTX, which NVIDIA's compilers take in CUDA and in OpenCL.
namespace pxw::backend::compute {

// One instruction each, where the usual functions take three more to care for denormals. To flush
// those everywhere would cost more: the compiler then joins no clamp with the operation before it.
inline constexpr std::string_view fast_sqrt = R"(float fast_sqrt(float a) {
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(a) : "f"(a));
    return a;
})";
inline constexpr std::string_view fast_exp2 = R"(float fast_exp2(float a) {
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(a) : "f"(a));
    return a;
})";
inline constexpr std::string_view fast_log2 = R"(float fast_log2(float a) {
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(a) : "f"(a));
    return a;
})";

inline constexpr auto ptx_operations = std::to_array<Spelling>({
    {ir::Op::Sqrt, "fast_sqrt({a})", ir::Type::F32, ir::Type::F32, fast_sqrt},
    {ir::Op::Exp2, "fast_exp2({a})", ir::Type::F32, ir::Type::F32, fast_exp2},
    {ir::Op::Log2, "fast_log2({a})", ir::Type::F32, ir::Type::F32, fast_log2},
});

} // namespace pxw::backend::compute
