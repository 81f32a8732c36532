#pragma once

#include "ir/builder.h"

namespace pxw::ir {

/// A simpler value that equals an arithmetic instruction, if there is one. As GPU compilers do, it
/// takes x * 0 for 0 and ignores the sign of a zero.
std::optional<Value> fold(Builder& builder, const Inst& inst);

} // namespace pxw::ir
