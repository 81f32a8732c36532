#include "sequences.h"

#include "console.h"
#include "errors.h"
#include "places.h"
#include "replace_all.h"

namespace cli {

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

Source find_source(const std::string& path) {
    const std::optional<Pattern> pattern = find_pattern(path);
    if (!pattern) {
        return {{path}, true};
    }
    Source source;
    source.first_number = file_exists(pattern->at(0)) ? 0 : 1;
    for (size_t number = source.first_number; file_exists(pattern->at(number)); ++number) {
        source.files.push_back(pattern->at(number));
    }
    if (source.files.empty()) {
        fail(PXW_ERROR_FILE, "{}: the sequence has no first frame: neither {} nor {} exists", path,
             pattern->at(0), pattern->at(1));
    }
    constexpr size_t widest_noticed_gap = 100;
    const size_t gap = source.first_number + source.files.size();
    for (size_t number = gap + 1; number <= gap + widest_noticed_gap; ++number) {
        if (file_exists(pattern->at(number))) {
            report_warning(fmt::format("the sequence ends where {} is missing, although {} exists",
                                       pattern->at(gap), pattern->at(number)));
            break;
        }
    }
    return source;
}

} // namespace cli
