// Values as both the plain listings and JSON give them.
#pragma once

#include <pixweld/pixweld.h>

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <string>

namespace cli {

/// The fewest digits that give the same number, as a float if it is exactly one.
inline std::string shortest_text(double number) {
    const bool is_float = std::abs(number) <= std::numeric_limits<float>::max() &&
                          static_cast<float>(number) == number;
    return is_float ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
}

inline const char* kind_name(pxw_device_kind kind) {
    return kind == PXW_DEVICE_GPU ? "gpu" : kind == PXW_DEVICE_CPU ? "cpu" : "software gpu";
}

} // namespace cli
