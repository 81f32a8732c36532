#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace pxw::os {

/// Nothing unless the whole text is one, in any locale. A real one may be infinite or NaN.
template <typename Number> std::optional<Number> parse_number(std::string_view text) {
    Number number = 0;
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, number);
    return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

/// The same, into a number that is left alone on failure.
template <typename Number> bool read_number(std::string_view text, Number& number) {
    const std::optional<Number> parsed = parse_number<Number>(text);
    number = parsed.value_or(number);
    return parsed.has_value();
}

} // namespace pxw::os
