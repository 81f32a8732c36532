#pragma once

#include "picture.h"

#include <string>

struct pxw_file {
    std::string path;
    pxw::media::Bytes bytes;
};

namespace pxw::media {

/// See pxw_file_check and pxw_file_write. Their errors name the path.
void check_writable(const std::string& path);
void write_atomically(std::span<const pxw_file* const> files);

} // namespace pxw::media
