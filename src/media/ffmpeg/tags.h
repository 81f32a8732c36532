// Pixel formats and tags, between FFmpeg's terms and pixweld's.
#pragma once

#include "av.h"

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

namespace pxw::media::av {

/// 0 if pixweld has no such format.
pxw_format format_from_av(AVPixelFormat format);
/// AV_PIX_FMT_NONE if FFmpeg has none.
AVPixelFormat format_to_av(pxw_format format);
/// The formats that say "full range" in their names.
bool is_jpeg_format(AVPixelFormat format);

struct ColorCodes {
    AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
    AVColorTransferCharacteristic transfer = AVCOL_TRC_UNSPECIFIED;
    AVColorPrimaries primaries = AVCOL_PRI_UNSPECIFIED;
    AVColorRange range = AVCOL_RANGE_UNSPECIFIED;
    AVChromaLocation siting = AVCHROMA_LOC_UNSPECIFIED;
};

/// A code that pixweld has no tag for gives 0.
void read_colors(const AVFrame& from, pxw_frame& to);
/// Keeps each code of `original` that still fits the frame, since FFmpeg's are the finer.
ColorCodes color_codes(const pxw_frame& frame, const ColorCodes& original);

/// As in EXIF, from a display matrix, which may be empty. 0 if it is no quarter turn or mirror.
uint32_t orientation_of(std::span<const uint8_t> display_matrix);

/// Each changes its part of `hdr`, unless `data` is empty.
void read_mastering_display(std::span<const uint8_t> data, pxw_hdr_metadata& hdr);
void read_light_levels(std::span<const uint8_t> data, pxw_hdr_metadata& hdr);
std::optional<AVMasteringDisplayMetadata> mastering_display(const pxw_hdr_metadata* hdr);
std::optional<AVContentLightMetadata> light_levels(const pxw_hdr_metadata* hdr);

} // namespace pxw::media::av
