// The first line of a YUV4MPEG2 stream.
#pragma once

#include "video.h"

namespace pxw::media {

constexpr std::string_view y4m_signature = "YUV4MPEG2 ";

struct Y4mHeader {
    pixweld::Frame frame;
    pxw_fraction frame_rate;
};

Y4mHeader parse_y4m_header(std::string_view line);
/// With the end of the line.
std::string print_y4m_header(const Y4mHeader& header);
/// `format` itself, if Y4M holds it.
pxw_format nearest_y4m_format(pxw_format format);

} // namespace pxw::media
