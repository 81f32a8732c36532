#include "graph/values.h"

#include "core/error.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <charconv>
#include <cmath>

namespace pxw::graph {
namespace {

using glsl::Parameter;
using glsl::Variable;
using ir::Type;

std::string_view trimmed(std::string_view text) {
    const size_t first = text.find_first_not_of(" \t\r\n");
    return first == std::string_view::npos
               ? std::string_view()
               : text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

[[noreturn]] void refuse_choice(const Parameter& parameter, std::string_view given) {
    fail(PXW_ERROR_PARAMETER, "'{}' is not one of {}{}", given, join(parameter.choices, ", "),
         did_you_mean(given, parameter.choices));
}

double parse_number(const Parameter& parameter, std::string_view text) {
    const bool is_bool = parameter.variable.scalar == Type::Bool;
    if (is_bool && (text == "true" || text == "false")) {
        return text == "true" ? 1 : 0;
    }
    if (const auto choice = std::ranges::find(parameter.choices, text);
        choice != parameter.choices.end()) {
        return static_cast<double>(choice - parameter.choices.begin());
    }
    const std::string_view digits =
        text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error == std::errc() && end == digits.data() + digits.size()) {
        return number;
    }
    if (!parameter.choices.empty()) {
        refuse_choice(parameter, text);
    }
    if (error == std::errc::result_out_of_range) {
        fail(PXW_ERROR_PARAMETER, "{} does not fit a 32-bit float", text);
    }
    fail(PXW_ERROR_PARAMETER, "'{}' is not {}", text, is_bool ? "true or false" : "a number");
}

void check_number(const Parameter& parameter, double number) {
    const Type type = parameter.variable.scalar;
    if (!std::isfinite(number)) {
        fail(PXW_ERROR_PARAMETER, "{} is not a finite number",
             std::isnan(number) ? "NaN" : "infinity");
    }
    if (type == Type::Bool && number != 0 && number != 1) {
        fail(PXW_ERROR_PARAMETER, "{} is not true or false", number);
    }
    if (type != Type::F32 && number != std::floor(number)) {
        fail(PXW_ERROR_PARAMETER, "{} is not a whole number", number);
    }
    if (!parameter.choices.empty() &&
        (number < 0 || number >= static_cast<double>(parameter.choices.size()))) {
        refuse_choice(parameter, fmt::format("{}", number));
    }
    // As the kernel will see it, so that a value that was passed on in a float stays legal.
    const auto as_seen = [&](double x) {
        return type == Type::F32 && std::fabs(x) <= FLT_MAX ? static_cast<float>(x) : x;
    };
    if (as_seen(number) < as_seen(parameter.limits.low)) {
        fail(PXW_ERROR_PARAMETER, "{} is below the least value, {}", number, parameter.limits.low);
    }
    if (as_seen(number) > as_seen(parameter.limits.high)) {
        fail(PXW_ERROR_PARAMETER, "{} is above the greatest value, {}", number,
             parameter.limits.high);
    }
    const bool fits = type == Type::F32   ? std::fabs(number) <= FLT_MAX
                      : type == Type::I32 ? number >= INT32_MIN && number <= INT32_MAX
                                          : number >= 0 && number <= UINT32_MAX;
    if (!fits) {
        fail(PXW_ERROR_PARAMETER, "{} does not fit a 32-bit {}", number,
             type == Type::F32   ? "float"
             : type == Type::I32 ? "int"
                                 : "uint");
    }
}

void check_count(const Parameter& parameter, size_t count) {
    const Variable& variable = parameter.variable;
    if (parameter.count_place) {
        if (count % variable.components() != 0) {
            fail(PXW_ERROR_PARAMETER, "a {} takes numbers in groups of {}, and got {}",
                 type_name(parameter), variable.components(), count);
        }
        if (count > variable.words()) {
            fail(PXW_ERROR_PARAMETER, "the list holds at most {} elements, and got {}",
                 variable.elements(), count / variable.components());
        }
    } else if (count != variable.words() && !(count == 0 && parameter.is_set_place)) {
        fail(PXW_ERROR_PARAMETER, "a {} takes {}{}, and got {}", type_name(parameter),
             count_of(variable.words(), "number"), variable.words() > 1 ? " joined by '|'" : "",
             count);
    }
}

/// Numbers go by rows, and words by columns.
uint32_t place_of(const Variable& variable, size_t number) {
    const auto within = static_cast<uint32_t>(number % variable.components());
    return variable.place + static_cast<uint32_t>(number) - within +
           within % variable.columns * variable.rows + within / variable.columns;
}

std::string element_name(const Variable& variable) {
    if (variable.columns > 1) {
        return variable.columns == variable.rows
                   ? fmt::format("mat{}", variable.rows)
                   : fmt::format("mat{}x{}", variable.columns, variable.rows);
    }
    std::string scalar = variable.scalar == Type::F32   ? "float"
                         : variable.scalar == Type::I32 ? "int"
                         : variable.scalar == Type::U32 ? "uint"
                                                        : "bool";
    if (variable.rows == 1) {
        return scalar;
    }
    return fmt::format("{}vec{}", scalar.substr(0, variable.scalar == Type::F32 ? 0 : 1),
                       variable.rows);
}

} // namespace

std::string type_name(const Parameter& parameter) {
    const Variable& variable = parameter.variable;
    std::string element = parameter.choices.empty() ? element_name(variable) : "enum";
    if (parameter.count_place) {
        return element + "_list";
    }
    if (variable.array_length == 0) {
        return element;
    }
    return fmt::format("{}{}{}", element, variable.components() > 1 ? "_" : "",
                       variable.array_length);
}

Numbers checked(const Parameter& parameter, Numbers numbers) {
    const Variable& variable = parameter.variable;
    if (numbers.size() == 1 && variable.columns == 1 && variable.array_length == 0) {
        numbers.resize(variable.rows, double{numbers[0]});
    }
    check_count(parameter, numbers.size());
    for (const double number : numbers) {
        check_number(parameter, number);
    }
    return numbers;
}

Numbers parse_value(const Parameter& parameter, std::string_view text) {
    text = trimmed(text);
    Numbers numbers;
    const bool is_nothing =
        text.empty() || (text == "null" && (parameter.is_set_place || parameter.count_place));
    for (size_t first = 0; !is_nothing && first <= text.size();) {
        const size_t bar = std::min(text.find('|', first), text.size());
        numbers.push_back(parse_number(parameter, trimmed(text.substr(first, bar - first))));
        first = bar + 1;
    }
    return checked(parameter, std::move(numbers));
}

std::string value_text(const Parameter& parameter, const Numbers& numbers) {
    std::vector<std::string> parts;
    for (const double number : numbers) {
        if (!parameter.choices.empty()) {
            parts.push_back(parameter.choices.at(static_cast<size_t>(number)));
        } else if (parameter.variable.scalar == Type::Bool) {
            parts.emplace_back(number != 0 ? "true" : "false");
        } else {
            parts.push_back(fmt::format("{}", number));
        }
    }
    return parts.empty() && parameter.is_set_place ? "null" : join(parts, "|");
}

void write_value(const Parameter& parameter, const Numbers& numbers, std::span<uint32_t> block) {
    const Variable& variable = parameter.variable;
    for (size_t i = 0; i < numbers.size(); ++i) {
        block[place_of(variable, i)] =
            variable.scalar == Type::F32 ? std::bit_cast<uint32_t>(static_cast<float>(numbers[i]))
                                         : static_cast<uint32_t>(static_cast<int64_t>(numbers[i]));
    }
    if (parameter.count_place) {
        block[*parameter.count_place] =
            static_cast<uint32_t>(numbers.size() / variable.components());
    }
    if (parameter.is_set_place) {
        block[*parameter.is_set_place] = numbers.empty() ? 0 : 1;
    }
}

Numbers read_value(const Parameter& parameter, std::span<const uint32_t> block) {
    const Variable& variable = parameter.variable;
    if (parameter.is_set_place && block[*parameter.is_set_place] == 0) {
        return {};
    }
    const uint32_t elements =
        parameter.count_place ? block[*parameter.count_place] : variable.elements();
    Numbers numbers(size_t{elements} * variable.components());
    for (size_t i = 0; i < numbers.size(); ++i) {
        const uint32_t word = block[place_of(variable, i)];
        numbers[i] = variable.scalar == Type::F32 ? double{std::bit_cast<float>(word)}
                     : variable.scalar == Type::I32
                         ? static_cast<double>(static_cast<int32_t>(word))
                         : static_cast<double>(word);
    }
    return numbers;
}

} // namespace pxw::graph
