#pragma once

#include "ir/builder.h"

#include <functional>

namespace pxw::ir {

/// Sees each instruction but control flow and constants, its arguments already translated and its
/// imm not. Gives the value that replaces it (no_value to drop one that has none), or nothing to
/// have it copied. It also sees each While, and may give another condition for it.
using Replacer = std::function<std::optional<Value>(const Inst& inst)>;

/// Copies a function into a builder, folding again. Branches on constants vanish and small ones
/// become Selects. Its Block memories move up by `block_offset`.
void inline_function(const Function& source, Builder& into, const Replacer& replace = {},
                     uint32_t block_offset = 0);

/// Drops the instructions, regions and memories that no effect depends on.
Function without_dead_code(const Function& function);

/// Joins products with their sums. Left to a compiler, which product is fused depends on the code
/// around it, and a tile would round otherwise than the whole picture.
Function with_fused_sums(Function function);

/// Copies through a builder until nothing more folds.
Function simplified(Function function);

} // namespace pxw::ir
