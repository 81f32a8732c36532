#include "places.h"

#include "../../src/os/ascii.h"

#include <fmt/core.h>

namespace cli {
namespace {

namespace fs = std::filesystem;

#if defined(_WIN32) || defined(__APPLE__)
constexpr bool names_ignore_case = true;
#else
constexpr bool names_ignore_case = false;
#endif

fs::path from_the_top(const fs::path& path) { return fs::absolute(path.empty() ? "." : path); }

fs::path without_links(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(from_the_top(path), error);
    return error ? from_the_top(path).lexically_normal() : real;
}

std::string with_last_slash(const std::string& place) {
    return place.ends_with('/') ? place : place + '/';
}

} // namespace

std::string spelled_place(const fs::path& path) {
    fs::path place;
    for (const fs::path& part : from_the_top(path)) {
        // After a link, .. does not lead back.
        place = part == ".." ? without_links(place / part) : place / part;
    }
    return place.lexically_normal().generic_string();
}

std::string spelled_folder(const fs::path& path) { return with_last_slash(spelled_place(path)); }

bool file_exists(const std::string& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

bool is_same_file(const std::string& a, const std::string& b) {
    RealPlaces real;
    return real.of_file(a) == real.of_file(b);
}

std::string stamp_of(const std::string& path) {
    std::error_code missing;
    return fmt::format(
        "{} {}", fs::file_size(path, missing),
        static_cast<int64_t>(fs::last_write_time(path, missing).time_since_epoch().count()));
}

const std::string& RealPlaces::of_folder(const fs::path& path) {
    std::string& place = folders_[path.string()];
    if (place.empty()) {
        place = with_last_slash(without_links(path).generic_string());
    }
    return place;
}

std::string RealPlaces::of_file(const fs::path& path) {
    std::error_code missing;
    const std::string place = fs::is_symlink(path, missing)
                                  ? without_links(path).generic_string()
                                  : of_folder(path.parent_path()) + path.filename().string();
    return names_ignore_case ? pxw::os::lower_case(place) : place;
}

} // namespace cli
