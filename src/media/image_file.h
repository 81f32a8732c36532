#pragma once

#include "codec.h"

#include <pixweld/media.h>

#include <string>

namespace pxw::media {

/// Grey, RGB or RGBA, which are the layouts that a frame can describe.
struct Image {
    Picture picture;
    bool is_gray = false;
    bool has_more = false;
};

Image read_image(const std::string& path, uint64_t max_pixels);
/// By the content or the name of an ordinary file.
bool looks_like_image(const std::string& path);

const Codec& codec_for_extension(std::string_view path);
Bytes encode_image(const std::string& path, const pxw_frame& frame,
                   const pxw_image_write_desc& desc);

} // namespace pxw::media
