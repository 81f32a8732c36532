#pragma once

#include "ir/ir.h"

#include <map>

namespace pxw::ir {

/// An I32 as a sum of multiples, which wraps as the value does.
struct Linear {
    std::array<uint32_t, 2> pixel = {}; ///< How many times it holds PixelX, and PixelY.
    std::map<Value, uint32_t> others;   ///< Likewise the values that are no sums. None is 0.
    uint32_t constant = 0;

    [[nodiscard]] uint32_t times(Value other) const {
        const auto found = others.find(other);
        return found == others.end() ? 0 : found->second;
    }
};

/// For each value. That of one which is no I32 is empty.
std::vector<Linear> linear_forms(const Function& function);

/// Whether it is a Carried that goes up by one in each round.
bool counts_up(const Function& function, Value value);

} // namespace pxw::ir
