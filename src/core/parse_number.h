#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace pxw {

/// Nothing unless the whole text is one, in any locale. A real one may be infinite or NaN.
template <typename Number> std::optional<Number> parse_number(std::string_view text) {
    Number number = 0;
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, number);
    return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

} // namespace pxw
