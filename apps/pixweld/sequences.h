// Numbered files, such as frame_%03d.png.
#pragma once

#include "options.h"

#include <fmt/core.h>

#include <optional>
#include <set>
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
    /// The number that would give a file or a folder this name, if any could.
    [[nodiscard]] std::optional<size_t> number_in(const std::string& name) const;
    [[nodiscard]] std::set<size_t> existing_numbers() const;
};

std::optional<Pattern> find_pattern(const std::string& path);

/// The files of one input of the graph.
struct Source {
    std::vector<std::string> files;
    bool is_still = false;
    size_t first_number = 0;
    pxw_fraction time_base = {}; ///< Of a sequence or a still.
    int64_t first_tick = 0;
    int64_t ticks_per_frame = 1;

    /// In seconds, from --start.
    [[nodiscard]] pxw_fraction time_of(size_t index) const {
        const int64_t ticks = first_tick + static_cast<int64_t>(index) * ticks_per_frame;
        return {ticks * time_base.numerator, time_base.denominator};
    }
};

/// A still, or the part of a sequence that --start and --duration leave, which is never empty.
Source find_source(const std::string& path, const VideoOptions& video);
/// Sequences are paired in order, so one that lacks its first frames would be out of step unseen.
void warn_if_out_of_step(const Source& leader, const Source& other);

} // namespace cli
