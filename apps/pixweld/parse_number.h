#pragma once

#include <charconv>
#include <string_view>

namespace cli {

template <typename T> bool parse_number(std::string_view text, T& number) {
    const char* end = text.data() + text.size();
    const std::from_chars_result result = std::from_chars(text.data(), end, number);
    return result.ec == std::errc() && result.ptr == end;
}

} // namespace cli
