// Values to try for a parameter, from what the registry says of it, as graph text.
#pragma once

#include <pixweld/pixweld.h>

#include <optional>
#include <string>
#include <vector>

namespace cli {

/// Every value of an enum or a boolean. None for other types.
std::vector<std::string> named_values(const pxw_param_info& param);
/// Whether one number from a useful range makes a value, as it does not for a list or a matrix.
bool has_useful_range(const pxw_param_info& param);
/// Up to `count` different ones, evenly spaced but for rounding to short numbers.
std::vector<std::string> spaced_values(const pxw_param_info& param, double first, double last,
                                       uint32_t count);
/// One that is well away from the default, and yet no extreme.
std::optional<std::string> telling_value(const pxw_param_info& param);

} // namespace cli
