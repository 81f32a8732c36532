#pragma once

#include <string>
#include <string_view>

/// The system's own tolower follows the locale, which a host program may have set.
namespace pxw::os {

constexpr char lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        c = lower_case(c);
    }
    return lower;
}

} // namespace pxw::os
