#include "locations.h"

#include "../os/ascii.h"
#include "system.h"

namespace pxw::media {
namespace {

bool is_among(const std::string& word, std::string_view spaced_list) {
    return word.find(' ') == std::string::npos &&
           spaced_list.find(" " + word + " ") != std::string_view::npos;
}

bool has_extension_among(const std::string& path, std::string_view spaced_list) {
    return is_among(extension_of(path), spaced_list);
}

} // namespace

LocationKind kind_of_location(const std::string& location) {
    if (location == "-") {
        return LocationKind::Standard;
    }
    const size_t scheme_end = location.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+");
    if (scheme_end != std::string::npos && scheme_end > 1 &&
        location.compare(scheme_end, 3, "://") == 0) {
        return LocationKind::Url;
    }
    const bool is_camera = location.starts_with("camera:") || location.starts_with("/dev/video") ||
                           location.starts_with("/dev/v4l/");
    return is_camera && os::kind_of_file(location) != os::FileKind::Ordinary ? LocationKind::Camera
                                                                             : LocationKind::Path;
}

bool is_local_url(const std::string& url) {
    const std::string scheme = url.substr(0, url.find(':'));
    // The last part counts, as in crypto+file.
    return is_among(scheme.substr(scheme.rfind('+') + 1),
                    " file pipe fd async cache concat concatf crypto md5 subfile tee ");
}

std::string extension_of(const std::string& path) {
    return os::lower_case(os::text_of(os::path_of(path).extension()).erase(0, 1));
}

bool names_raw_frames(const std::string& path) {
    return has_extension_among(path, " yuv raw ") || format_in_name(path) != 0;
}

bool names_container(const std::string& path) {
    return has_extension_among(path,
                               " y4m mp4 m4v mov mkv webm avi flv ts m2ts mts mpg mpeg mxf nut "
                               "ogv 3gp wmv ivf h264 264 h265 265 hevc mjpeg ");
}

pxw_format format_in_name(const std::string& path) {
    return has_extension_among(path,
                               " i420 yv12 nv12 nv21 p010 yuyv yvyu uyvy rgb bgr rgba bgra gray ")
               ? pixweld::parse_format(extension_of(path))
               : 0;
}

} // namespace pxw::media
