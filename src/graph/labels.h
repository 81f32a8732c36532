#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

/// The labels of graph text that have a meaning of their own.
namespace pxw::graph {

/// [3] is the graph's input 3. FFmpeg's [3:v] is too.
inline std::optional<uint32_t> input_number(std::string_view label) {
    label.remove_suffix(label.ends_with(":v") ? 2 : 0);
    if (label.empty() || label.find_first_not_of("0123456789") != std::string_view::npos) {
        return std::nullopt;
    }
    uint32_t number = UINT32_MAX; // Stays so, past every limit, if it overflows.
    std::from_chars(label.data(), label.data() + label.size(), number);
    return number;
}

/// [out:3] is the graph's output 3.
inline std::optional<uint32_t> output_number(std::string_view label) {
    constexpr std::string_view prefix = "out:";
    return label.starts_with(prefix) ? input_number(label.substr(prefix.size())) : std::nullopt;
}

} // namespace pxw::graph
