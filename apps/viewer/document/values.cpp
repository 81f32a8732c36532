#include "document/values.h"

#include "../../../src/os/parse_number.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace viewer {
namespace {

std::optional<double> parse_number(const pxw_param_info& param, std::string_view word) {
    for (uint32_t i = 0; i < param.choice_count; ++i) {
        if (word == param.choices[i]) {
            return i;
        }
    }
    if (word == "true" || word == "false") {
        return word == "true" ? 1 : 0;
    }
    double number = 0;
    if (!pxw::os::read_number(word, number) || !std::isfinite(number) ||
        (param.choice_count != 0 && (number < 0 || number >= param.choice_count))) {
        return std::nullopt;
    }
    return number;
}

std::string spell_number(const pxw_param_info& param, double number) {
    if (param.choice_count != 0) {
        return param.choices[static_cast<size_t>(number)];
    }
    if (is_boolean(param)) {
        return number != 0 ? "true" : "false";
    }
    return is_whole(param) ? fmt::format("{}", std::llround(number))
                           : fmt::format("{}", static_cast<float>(number));
}

pxw_param_info common_key(const char* name, const char* type, const char* description) {
    static constexpr double one = 1;
    pxw_param_info key = PXW_INIT(pxw_param_info);
    key.name = name;
    key.type = type;
    key.description = description;
    key.control = "";
    key.components = key.max_elements = key.default_count = 1;
    key.defaults = &one;
    key.range_max = key.limit_max = 1;
    return key;
}

} // namespace

std::optional<Numbers> parse_numbers(const pxw_param_info& param, std::string_view text) {
    Numbers numbers;
    if (text.empty() || text == "null") {
        return param.is_optional != 0 || is_list(param) ? std::optional(numbers) : std::nullopt;
    }
    for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find('|');
        const std::optional<double> number = parse_number(param, text.substr(0, end));
        if (!number) {
            return std::nullopt;
        }
        numbers.push_back(*number);
    }
    const size_t most = size_t{param.components} * param.max_elements;
    if (numbers.size() == 1 && param.max_elements == 1 && param.columns == 0) {
        return Numbers(most, numbers[0]);
    }
    const bool fits = is_list(param)
                          ? numbers.size() <= most && numbers.size() % param.components == 0
                          : numbers.size() == most;
    return fits ? std::optional(numbers) : std::nullopt;
}

std::string spell_numbers(const pxw_param_info& param, const Numbers& numbers) {
    std::string text;
    for (const double number : numbers) {
        text += (text.empty() ? "" : "|") + spell_number(param, number);
    }
    return text.empty() ? "null" : text;
}

std::string default_text(const pxw_param_info& param) {
    return spell_numbers(param, {param.defaults, param.defaults + param.default_count});
}

double settle_number(const pxw_param_info& param, double number, double step) {
    // Adding 0 turns -0 into 0.
    return std::clamp(std::round(number / step) * step, param.limit_min, param.limit_max) + 0.0;
}

std::string driver_of(std::string_view text) {
    return std::string(text.starts_with('@') ? text.substr(1, text.find('.') - 1) : "");
}

bool is_boolean(const pxw_param_info& param) { return param.type[0] == 'b'; }
bool is_whole(const pxw_param_info& param) { return param.type[0] == 'i' || param.type[0] == 'u'; }
bool is_list(const pxw_param_info& param) {
    return std::string_view(param.type).ends_with("_list");
}

const pxw_param_info& enable_key() {
    static const pxw_param_info key =
        common_key("enable", "bool", "Off, the node is bypassed: it passes on its first input.");
    return key;
}

const pxw_param_info& enable_branch_key() {
    static const pxw_param_info key = common_key(
        "enable_branch", "bool", "Off, the node is dropped, with the nodes that follow from it.");
    return key;
}

const pxw_param_info& amount_key() {
    static const pxw_param_info key =
        common_key("amount", "float", "Mixes the node's result with its first input.");
    return key;
}

const pxw_param_info* find_param(const pxw_filter_info& filter, std::string_view key) {
    for (const pxw_param_info* param : std::span(filter.params, filter.param_count)) {
        if (key == param->name) {
            return param;
        }
    }
    for (const pxw_param_info* param : {&enable_key(), &enable_branch_key(), &amount_key()}) {
        if (key == param->name) {
            return param;
        }
    }
    return nullptr;
}

} // namespace viewer
