#pragma once

#include "ir/ir.h"

#include <functional>

namespace pxw::ir {

/// One If or Loop.
struct Region {
    Value begin = no_value;
    Value middle = no_value; ///< The Else or the While.
    Value end = no_value;
    std::vector<Value> results = {}; ///< Its Phi or Carried instructions.
};

/// How a function's control flow nests.
class Structure {
public:
    explicit Structure(const Function& function);

    /// The region that an If, Else, EndIf, Phi, Loop, Carried, While or EndLoop belongs to.
    [[nodiscard]] const Region& region(Value marker) const { return regions_[region_of_[marker]]; }
    /// The If or Loop that most closely holds an instruction, or no_value. A region's own markers
    /// and results count as outside it.
    [[nodiscard]] Value parent(Value value) const { return parent_[value]; }

private:
    std::vector<Region> regions_;
    std::vector<uint32_t> region_of_;
    std::vector<Value> parent_;
};

/// Marks the values that may differ among invocations that run together, given which instructions
/// are sources of difference; loads from writable memory always are. An If or Loop is marked when
/// its condition is, and then so are its results.
std::vector<bool> find_varying(const Function& function, const Structure& structure,
                               const std::function<bool(const Inst&)>& is_source);

constexpr bool differs_by_pixel(const Inst& inst) {
    return inst.op >= Op::PixelX && inst.op <= Op::Fetch;
}

/// The sources of what cannot be computed once for a whole picture.
constexpr bool differs_by_pixel_or_round(const Inst& inst) {
    return differs_by_pixel(inst) || inst.op == Op::Carried || inst.op == Op::LocalId;
}

/// Throws an internal error unless types agree, regions nest and every use can see its value.
void verify(const Function& function);

} // namespace pxw::ir
