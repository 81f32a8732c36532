// Numbered files, such as frame_%03d.png.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <vector>

namespace cli {

/// A path with a place for a frame's number.
struct Pattern {
    std::string before;
    int digits;
    std::string after;

    [[nodiscard]] std::string at(size_t number) const {
        return fmt::format("{}{:0{}}{}", before, number, digits, after);
    }
};

std::optional<Pattern> find_pattern(const std::string& path);

/// The files of one input of the graph.
struct Source {
    std::vector<std::string> files;
    bool is_still = false;
    size_t first_number = 0;
};

Source find_source(const std::string& path);

} // namespace cli
