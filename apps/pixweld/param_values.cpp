#include "param_values.h"

#include "value_text.h"

#include <fmt/core.h>

#include <cmath>

namespace cli {
namespace {

bool is_whole(const pxw_param_info& param) { return param.type[0] == 'i' || param.type[0] == 'u'; }

/// Rounded to as many decimals as give `step` this many digits.
std::string rounded_value(const pxw_param_info& param, double number, double step, int digits) {
    const double decimals = is_whole(param) ? 0 : digits - 1 - std::floor(std::log10(step));
    const double scale = std::pow(10.0, decimals);
    const double rounded = std::round(number * scale) / scale;
    return fmt::format("{:.12g}", (std::isfinite(rounded) ? rounded : number) + 0.0); // Never -0.
}

} // namespace

std::vector<std::string> named_values(const pxw_param_info& param) {
    if (param.type[0] == 'b') {
        return {"false", "true"};
    }
    return {param.choices, param.choices + param.choice_count};
}

bool has_useful_range(const pxw_param_info& param) {
    return named_values(param).empty() && param.max_elements == 1 && param.columns == 0 &&
           std::isfinite(param.range_max - param.range_min) && param.range_max > param.range_min;
}

std::vector<std::string> spaced_values(const pxw_param_info& param, double first, double last,
                                       uint32_t count) {
    std::vector<std::string> values;
    const double step = count > 1 ? (last - first) / (count - 1) : 0;
    for (uint32_t i = 0; i < count; ++i) {
        // An end may be a limit, which rounding would pass.
        const bool is_end = i == 0 || i + 1 == count || step == 0;
        const double number = i != 0 && is_end ? last : first + step * i;
        std::string value = is_end && !is_whole(param)
                                ? shortest_text(number)
                                : rounded_value(param, number, std::abs(step), 3);
        if (values.empty() || value != values.back()) {
            values.push_back(std::move(value));
        }
    }
    return values;
}

std::optional<std::string> telling_value(const pxw_param_info& param) {
    const double usual = param.default_count != 0 ? param.defaults[0] : param.range_min;
    if (const std::vector<std::string> names = named_values(param); !names.empty()) {
        return names[param.default_count != 0 ? (static_cast<size_t>(usual) + 1) % names.size()
                                              : names.size() - 1];
    }
    if (!has_useful_range(param)) {
        return std::nullopt;
    }
    const double far_end =
        param.range_max - usual >= usual - param.range_min ? param.range_max : param.range_min;
    const double step = (far_end - usual) / 3;
    const double at_least = is_whole(param) ? 1 : 0;
    return rounded_value(param, usual + std::copysign(std::max(std::abs(step), at_least), step),
                         std::abs(step), 1);
}

} // namespace cli
