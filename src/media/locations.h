// What the name of a source or a sink says about it.
#pragma once

#include "video.h"

namespace pxw::media {

LocationKind kind_of_location(const std::string& location);
/// Whether FFmpeg would take what follows the scheme for a path or a descriptor.
bool is_local_url(const std::string& url);
/// In lower case, with no dot.
std::string extension_of(const std::string& path);
bool names_raw_frames(const std::string& path);
/// By a list of common extensions, so that the question needs no FFmpeg.
bool names_container(const std::string& path);
/// That of "frames.nv12", or 0.
pxw_format format_in_name(const std::string& path);

} // namespace pxw::media
