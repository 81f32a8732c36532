#include "sequences.h"

#include "../../src/os/parse_number.h"
#include "console.h"
#include "errors.h"
#include "places.h"
#include "replace_all.h"

#include <algorithm>
#include <cmath>

namespace cli {
namespace {

void cut_to_time(Source& source, const VideoOptions& video) {
    const auto [frames, seconds] = video.image_rate();
    const double rate = static_cast<double>(frames) / static_cast<double>(seconds);
    const auto frames_before = [&](double time) {
        return std::clamp(std::ceil(time * rate - 1e-6), 0.0,
                          static_cast<double>(source.files.size()));
    };
    const double skipped = frames_before(video.start);
    if (video.duration > 0) {
        source.files.resize(static_cast<size_t>(frames_before(video.start + video.duration)));
    }
    source.files.erase(source.files.begin(),
                       source.files.begin() + static_cast<ptrdiff_t>(skipped));
    source.first_number += static_cast<size_t>(skipped);
    // A start between two frames needs a finer time base.
    const int64_t fine_ticks = std::min<int64_t>(1000, INT32_MAX / std::max(frames, seconds));
    source.first_tick =
        std::llround((skipped - video.start * rate) * static_cast<double>(fine_ticks));
    source.ticks_per_frame = source.first_tick != 0 ? fine_ticks : 1;
    source.time_base = {seconds, source.ticks_per_frame * frames};
}

} // namespace

std::optional<size_t> Pattern::number_in(const std::string& name) const {
    const auto leading_digits = [](std::string_view text) {
        return std::min(text.find_first_not_of("0123456789"), text.size());
    };
    const size_t start = std::filesystem::path(before).filename().string().size();
    const std::string rest = name.substr(std::min(start, name.size()));
    size_t number = 0;
    return pxw::os::read_number(rest.substr(0, leading_digits(rest) - leading_digits(after)),
                                number)
               ? std::optional(number)
               : std::nullopt;
}

std::set<size_t> Pattern::existing_numbers() const {
    const std::filesystem::path folder = std::filesystem::path(before).parent_path();
    std::set<size_t> numbers;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end;
         entry != end; entry.increment(error)) {
        if (const auto number = number_in(entry->path().filename().string());
            number && file_exists(at(*number))) {
            numbers.insert(*number);
        }
    }
    return numbers;
}

/// Finds %d or %0Nd. So that "50%done.png" and "my%20dog.png" stay names, a bare %d must not be
/// followed by a letter or a digit, and a width must start with 0.
std::optional<Pattern> find_pattern(const std::string& path) {
    if (file_exists(path)) {
        return std::nullopt;
    }
    const auto is_between = [&](size_t at, char first, char last) {
        return at < path.size() && path[at] >= first && path[at] <= last;
    };
    for (size_t at = path.find('%'); at != std::string::npos; at = path.find('%', at + 1)) {
        const bool bare = is_between(at + 1, 'd', 'd') && !is_between(at + 2, 'a', 'z') &&
                          !is_between(at + 2, 'A', 'Z') && !is_between(at + 2, '0', '9');
        const bool padded = is_between(at + 1, '0', '0') && is_between(at + 2, '1', '9') &&
                            is_between(at + 3, 'd', 'd');
        if (bare || padded) {
            return Pattern{replace_all(path.substr(0, at), "%%", "%"),
                           padded ? path[at + 2] - '0' : 1,
                           replace_all(path.substr(at + (padded ? 4 : 2)), "%%", "%")};
        }
        at += is_between(at + 1, '%', '%') ? 1 : 0;
    }
    return std::nullopt;
}

Source find_source(const std::string& path, const VideoOptions& video) {
    const std::optional<Pattern> pattern = find_pattern(path);
    if (!pattern) {
        return {.files = {path}, .is_still = true, .time_base = {1, 1}};
    }
    const std::set<size_t> numbers = pattern->existing_numbers();
    if (numbers.empty()) {
        fail(PXW_ERROR_FILE, "{}: the sequence has no frame, such as {}", path, pattern->at(1));
    }
    Source source = {.files = {}, .first_number = *numbers.begin()};
    for (const size_t number : numbers) {
        if (const size_t next = source.first_number + source.files.size(); number != next) {
            report_warning(fmt::format("the sequence ends where {} is missing, although {} exists",
                                       pattern->at(next), pattern->at(number)));
            break;
        }
        source.files.push_back(pattern->at(number));
    }
    cut_to_time(source, video);
    if (source.files.empty()) {
        fail(PXW_ERROR_FILE, "{}: there is no frame after --start", path);
    }
    return source;
}

void warn_if_out_of_step(const Source& leader, const Source& other) {
    const auto is_sequence = [](const Source& each) {
        return !each.is_still && !each.files.empty();
    };
    if (is_sequence(leader) && is_sequence(other) && leader.first_number != other.first_number) {
        report_warning(
            fmt::format("{} goes with {}, since sequences are paired in order and not by number",
                        other.files[0], leader.files[0]));
    }
}

} // namespace cli
