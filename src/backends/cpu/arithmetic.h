#pragma once

#include "backends/cpu/writer.h"
#include "ir/ir.h"

#include <span>

namespace pxw::backend::cpu {

std::string llvm_type(ir::Type type);

/// Writes an arithmetic instruction other than MakeQuad and Lane. `regs` holds the function's
/// earlier values. The result is never poison, and nothing traps.
Reg write_arithmetic(Writer& writer, const ir::Function& function, const ir::Inst& inst,
                     std::span<const Reg> regs);

} // namespace pxw::backend::cpu
