#include "ir/ir.h"

#include "ir/pixel_kernel.h"

#include <fmt/core.h>

#include <bit>

namespace pxw::ir {
namespace {

constexpr std::array op_names = {"const",
                                 "add",
                                 "sub",
                                 "mul",
                                 "div",
                                 "neg",
                                 "abs",
                                 "min",
                                 "max",
                                 "rem",
                                 "floor",
                                 "ceil",
                                 "trunc",
                                 "round_even",
                                 "sqrt",
                                 "inverse_sqrt",
                                 "exp2",
                                 "log2",
                                 "sin",
                                 "cos",
                                 "atan2",
                                 "saturate",
                                 "fma",
                                 "and",
                                 "or",
                                 "xor",
                                 "not",
                                 "shl",
                                 "shr",
                                 "eq",
                                 "ne",
                                 "lt",
                                 "le",
                                 "select",
                                 "convert",
                                 "bitcast",
                                 "half_to_float",
                                 "float_to_half",
                                 "unpack_unorm8",
                                 "pack_unorm8",
                                 "min_of_samples",
                                 "max_of_samples",
                                 "make_quad",
                                 "lane",
                                 "load",
                                 "store",
                                 "atomic",
                                 "if",
                                 "else",
                                 "end_if",
                                 "phi",
                                 "loop",
                                 "carried",
                                 "while",
                                 "end_loop",
                                 "pixel_x",
                                 "pixel_y",
                                 "own",
                                 "fetch",
                                 "emit",
                                 "put",
                                 "count",
                                 "sample",
                                 "require",
                                 "local_id",
                                 "group_id",
                                 "fence",
                                 "argument",
                                 "call",
                                 "barrier"};
static_assert(op_names.size() == static_cast<size_t>(Op::Barrier) + 1);

constexpr std::array type_names = {"void", "bool", "i32", "u32", "f32", "quad"};
constexpr std::array space_names = {"private", "constant", "block", "shared", "buffer"};

std::string operand_text(const Function& function, Value value) {
    const Inst& inst = function[value];
    if (inst.op != Op::Const) {
        return fmt::format("%{}", value);
    }
    switch (inst.type) {
    case Type::Bool: return inst.imm != 0 ? "true" : "false";
    case Type::I32: return fmt::format("{}", static_cast<int32_t>(inst.imm));
    case Type::F32: return fmt::format("{}f", std::bit_cast<float>(inst.imm));
    default: return fmt::format("{:#x}", inst.imm);
    }
}

} // namespace

std::string_view name_of(Op op) { return op_names.at(static_cast<size_t>(op)); }

std::string to_text(const Function& function) {
    std::string text;
    for (size_t i = 0; i < function.memories.size(); ++i) {
        const Memory& memory = function.memories[i];
        text += fmt::format("memory #{}: {} words of {} at {}{}", i, memory.words,
                            space_names.at(static_cast<size_t>(memory.space)), memory.place,
                            memory.read_only ? ", read-only" : "");
        for (const uint32_t word : memory.data) {
            text += fmt::format(" {:x}", word);
        }
        text += '\n';
    }
    size_t depth = 0;
    for (Value value = 0; value < function.size(); ++value) {
        const Inst& inst = function[value];
        if (inst.op == Op::Const) {
            continue;
        }
        if (inst.op == Op::Else || inst.op == Op::EndIf || inst.op == Op::EndLoop) {
            --depth;
        }
        text.append(2 * depth, ' ');
        if (inst.type != Type::Void) {
            text += fmt::format("%{}: {} = ", value, type_names.at(static_cast<size_t>(inst.type)));
        }
        text += name_of(inst.op);
        if (inst.imm != 0) {
            text += fmt::format(" #{}", inst.imm);
        }
        for (const Value arg : inst.args) {
            if (arg != no_value) {
                text += ' ' + operand_text(function, arg);
            }
        }
        text += '\n';
        if (inst.op == Op::If || inst.op == Op::Else || inst.op == Op::Loop) {
            ++depth;
        }
    }
    return text;
}

std::string to_text(const PixelKernel& kernel) {
    std::string text = fmt::format("block: {} words, {} of them uniform\n", kernel.block_words,
                                   kernel.uniform_words);
    for (size_t i = 0; i < kernel.planes.size(); ++i) {
        text += fmt::format("plane #{}: {} bytes a pixel, {}\n", i, kernel.planes[i].pixel_bytes,
                            kernel.planes[i].in_row_pairs ? "written in pairs of rows"
                            : kernel.planes[i].written    ? "written"
                                                          : "read");
    }
    if (const AuthorsGroup& group = kernel.group; group.threads[0] != 0) {
        text += fmt::format("groups of {}x{} threads\n{}{}", group.threads[0], group.threads[1],
                            group.source, group.call);
    }
    return text + (kernel.is_layered ? "in layers\n" : "") + to_text(kernel.body);
}

} // namespace pxw::ir
