#pragma once

#include "ir/ir.h"

#include <span>

namespace pxw::backend::compute {

/// Where printed source expects its resources. The block is bound twice: its first words as
/// uniforms, and all of it as storage.
namespace binding {
constexpr uint32_t uniforms = 0;
constexpr uint32_t block = 1;
constexpr uint32_t buffer(uint32_t place) { return 2 + place; }
} // namespace binding

/// How to write one operation. The pattern may use the operands {a} to {d}, the result's {type},
/// the instruction's {imm}, and {part}, which is x, y, z or w by that. One that starts with a name
/// is a call; any other is an operator, and gets parentheses where it needs them.
struct Spelling {
    ir::Op op;
    std::string_view pattern;
    ir::Type from = ir::Type::Void; ///< The first operand's type, or Void for any.
    ir::Type to = ir::Type::Void;   ///< The result's type, likewise.
    std::string_view helper = {};   ///< A definition that the pattern needs.
};

/// All that differs among C-like languages, as fmt patterns.
struct Dialect {
    std::array<std::string_view, 6> types; ///< By ir::Type.
    std::string_view float_suffix;
    /// The first that fits is used. Lane, memory and control flow are not here.
    std::span<const Spelling> operations;
    std::span<const Spelling> preferred = {}; ///< Tried before those.
    /// By ir::AtomicKind, with {word}, {value} and {comparand}.
    std::array<std::string_view, 8> atomics;

    std::string_view preamble; ///< {across} and {down}: the threads in a group.
    std::string_view entry;    ///< Opens the kernel's body. Has those too, and {parameters}.

    // Where buffers are arguments, with {name}. The parameters are the block and then every buffer
    // in order, used or not, and all arrays but the constant ones are declared in the body.
    std::string_view read_parameter = {};
    std::string_view written_parameter = {};

    // Declarations of arrays, with {type}, {name}, {size}, {values}, and {binding} or the name of
    // the {parameter}.
    std::string_view uniforms;
    std::string_view read_buffer;
    std::string_view written_buffer;
    std::string_view updated_buffer; ///< Read and written.
    std::string_view constant_array;
    std::string_view shared_array;
    std::string_view private_array;
    /// Lower only for kernels that read nothing of the block but its uniforms.
    uint32_t first_buffer_binding = binding::buffer(0);
};

/// For NVRTC, with --use_fast_math, --ftz=false and --device-as-default-execution-space.
extern const Dialect cuda_c;

/// For Vulkan. To be compiled so that min, max and clamp ignore a NaN (SPIR-V's NClamp).
extern const Dialect vulkan_glsl;
/// The same, converting bytes without the slow unit that NVIDIA's GPUs have for that. It is exact
/// only where fma() rounds once, as it does there.
extern const Dialect vulkan_glsl_for_nvidia;
/// For OpenGL ES 3.1 or OpenGL 4.3, with buffer i at binding i.
Dialect opengl_glsl(bool is_es, bool for_nvidia);

} // namespace pxw::backend::compute
