#pragma once

#include "picture.h"

#include <array>
#include <string_view>

namespace pxw::media {

struct EncodeOptions {
    int quality; ///< 1 to 100.
    int effort;  ///< 1 to 9, or 0 for the fast default.
    bool lossless;
};

/// One type of file. `encode` is only given pictures that the type holds.
struct Codec {
    const char* name;
    std::array<std::string_view, 2> extensions; ///< Lower case, with the dot.
    pxw_format deepest_sample;
    bool holds_gray;
    bool holds_alpha;
    bool holds_premultiplied;
    bool can_be_lossless;
    uint32_t max_side;

    /// Is given the file's first `signature_size` bytes, or all that it has.
    bool (*recognises)(std::string_view start);
    Picture (*decode)(ByteView file, uint64_t max_pixels);
    Bytes (*encode)(const Picture& picture, const EncodeOptions& options);
};

constexpr size_t signature_size = 12;

extern const Codec png_codec;
extern const Codec jpeg_codec;
extern const Codec webp_codec;
extern const Codec tiff_codec;

/// 1 to 8. `exif` is a TIFF structure, with or without JPEG's "Exif\0\0" in front.
uint32_t exif_orientation(ByteView exif);

/// For a codec's callbacks, which must not throw. False if there is no memory.
inline bool try_resize(Bytes& bytes, size_t size) noexcept {
    try {
        bytes.resize(size);
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

} // namespace pxw::media
