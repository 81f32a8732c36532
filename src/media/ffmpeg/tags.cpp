#include "tags.h"

#include <array>
#include <cstring>

namespace pxw::media::av {
namespace {

/// Where a value is listed twice, its first line is the one that is written.
template <typename Code> struct Match {
    Code code;
    uint32_t tag;
};

constexpr pxw_format joined(pxw_format channels, pxw_format sample) { return channels | sample; }

constexpr Match<AVPixelFormat> format_matches[] = {
    {AV_PIX_FMT_YUV420P, PXW_I420},
    {AV_PIX_FMT_YUV422P, joined(PXW_YUV422, PXW_U8)},
    {AV_PIX_FMT_YUV444P, joined(PXW_YUV444, PXW_U8)},
    {AV_PIX_FMT_YUVJ420P, PXW_I420},
    {AV_PIX_FMT_YUVJ422P, joined(PXW_YUV422, PXW_U8)},
    {AV_PIX_FMT_YUVJ444P, joined(PXW_YUV444, PXW_U8)},
    {AV_PIX_FMT_YUV420P10, joined(PXW_YUV420, PXW_U10)},
    {AV_PIX_FMT_YUV422P10, joined(PXW_YUV422, PXW_U10)},
    {AV_PIX_FMT_YUV444P10, joined(PXW_YUV444, PXW_U10)},
    {AV_PIX_FMT_YUV420P12, joined(PXW_YUV420, PXW_U12)},
    {AV_PIX_FMT_YUV422P12, joined(PXW_YUV422, PXW_U12)},
    {AV_PIX_FMT_YUV444P12, joined(PXW_YUV444, PXW_U12)},
    {AV_PIX_FMT_YUV420P16, joined(PXW_YUV420, PXW_U16)},
    {AV_PIX_FMT_YUV422P16, joined(PXW_YUV422, PXW_U16)},
    {AV_PIX_FMT_YUV444P16, joined(PXW_YUV444, PXW_U16)},
    {AV_PIX_FMT_YUVA420P, joined(PXW_YUVA420, PXW_U8)},
    {AV_PIX_FMT_YUVA422P, joined(PXW_YUVA422, PXW_U8)},
    {AV_PIX_FMT_YUVA444P, joined(PXW_YUVA444, PXW_U8)},
    {AV_PIX_FMT_YUVA420P10, joined(PXW_YUVA420, PXW_U10)},
    {AV_PIX_FMT_YUVA422P10, joined(PXW_YUVA422, PXW_U10)},
    {AV_PIX_FMT_YUVA444P10, joined(PXW_YUVA444, PXW_U10)},
    {AV_PIX_FMT_YUVA422P12, joined(PXW_YUVA422, PXW_U12)},
    {AV_PIX_FMT_YUVA444P12, joined(PXW_YUVA444, PXW_U12)},
    {AV_PIX_FMT_YUVA420P16, joined(PXW_YUVA420, PXW_U16)},
    {AV_PIX_FMT_YUVA422P16, joined(PXW_YUVA422, PXW_U16)},
    {AV_PIX_FMT_YUVA444P16, joined(PXW_YUVA444, PXW_U16)},
    {AV_PIX_FMT_NV12, PXW_NV12},
    {AV_PIX_FMT_NV21, PXW_NV21},
    {AV_PIX_FMT_P010, PXW_P010},
    {AV_PIX_FMT_P016, PXW_P016},
    {AV_PIX_FMT_YUYV422, PXW_YUYV},
    {AV_PIX_FMT_YVYU422, PXW_YVYU},
    {AV_PIX_FMT_UYVY422, PXW_UYVY},
    {AV_PIX_FMT_RGBA, PXW_RGBA8},
    {AV_PIX_FMT_BGRA, PXW_BGRA8},
    {AV_PIX_FMT_ARGB, PXW_ARGB | PXW_U8},
    {AV_PIX_FMT_ABGR, PXW_ABGR | PXW_U8},
    {AV_PIX_FMT_RGB24, PXW_RGB8},
    {AV_PIX_FMT_BGR24, PXW_BGR8},
    {AV_PIX_FMT_RGB48, PXW_RGB | PXW_U16},
    {AV_PIX_FMT_RGBA64, PXW_RGBA16},
    {AV_PIX_FMT_GRAY8, PXW_GRAY8},
    {AV_PIX_FMT_GRAY16, PXW_GRAY | PXW_U16},
};
constexpr Match<AVColorSpace> matrix_matches[] = {
    {AVCOL_SPC_SMPTE170M, PXW_MATRIX_BT601},
    {AVCOL_SPC_BT470BG, PXW_MATRIX_BT601},
    {AVCOL_SPC_BT709, PXW_MATRIX_BT709},
    {AVCOL_SPC_BT2020_NCL, PXW_MATRIX_BT2020},
};
constexpr Match<AVColorTransferCharacteristic> transfer_matches[] = {
    {AVCOL_TRC_BT709, PXW_TRANSFER_BT709},       {AVCOL_TRC_SMPTE170M, PXW_TRANSFER_BT709},
    {AVCOL_TRC_BT2020_10, PXW_TRANSFER_BT709},   {AVCOL_TRC_BT2020_12, PXW_TRANSFER_BT709},
    {AVCOL_TRC_IEC61966_2_1, PXW_TRANSFER_SRGB}, {AVCOL_TRC_LINEAR, PXW_TRANSFER_LINEAR},
    {AVCOL_TRC_SMPTE2084, PXW_TRANSFER_PQ},      {AVCOL_TRC_ARIB_STD_B67, PXW_TRANSFER_HLG},
};
constexpr Match<AVColorPrimaries> primaries_matches[] = {
    {AVCOL_PRI_BT709, PXW_PRIMARIES_BT709},
    {AVCOL_PRI_SMPTE432, PXW_PRIMARIES_DISPLAY_P3},
    {AVCOL_PRI_BT2020, PXW_PRIMARIES_BT2020},
};
constexpr Match<AVColorRange> range_matches[] = {
    {AVCOL_RANGE_MPEG, PXW_RANGE_LIMITED},
    {AVCOL_RANGE_JPEG, PXW_RANGE_FULL},
};
constexpr Match<AVChromaLocation> siting_matches[] = {
    {AVCHROMA_LOC_LEFT, PXW_SITING_LEFT},
    {AVCHROMA_LOC_CENTER, PXW_SITING_CENTER},
    {AVCHROMA_LOC_TOPLEFT, PXW_SITING_TOP_LEFT},
};

template <typename Code, size_t count>
uint32_t tag_for(const Match<Code> (&matches)[count], Code code) {
    for (const Match<Code>& match : matches) {
        if (match.code == code) {
            return match.tag;
        }
    }
    return 0;
}

template <typename Code, size_t count>
Code code_for(const Match<Code> (&matches)[count], uint32_t tag, Code original) {
    for (const Match<Code>& match : matches) {
        if (match.tag == tag && tag_for(matches, original) != tag) {
            return match.code;
        }
    }
    return original;
}

template <typename T> std::optional<T> read_as(std::span<const uint8_t> data) {
    if (data.size() < sizeof(T)) {
        return std::nullopt;
    }
    T value;
    std::memcpy(&value, data.data(), sizeof(T));
    return value;
}

} // namespace

pxw_format format_from_av(AVPixelFormat format) { return tag_for(format_matches, format); }

AVPixelFormat format_to_av(pxw_format format) {
    return code_for(format_matches, format, AV_PIX_FMT_NONE);
}

bool is_jpeg_format(AVPixelFormat format) {
    return std::string_view(av_get_pix_fmt_name(format)).starts_with("yuvj");
}

void read_colors(const AVFrame& from, pxw_frame& to) {
    to.matrix = tag_for(matrix_matches, from.colorspace);
    to.transfer = tag_for(transfer_matches, from.color_trc);
    to.primaries = tag_for(primaries_matches, from.color_primaries);
    to.chroma_siting = tag_for(siting_matches, from.chroma_location);
    to.range = is_jpeg_format(static_cast<AVPixelFormat>(from.format))
                   ? uint32_t{PXW_RANGE_FULL}
                   : tag_for(range_matches, from.color_range);
}

ColorCodes color_codes(const pxw_frame& frame, const ColorCodes& original) {
    const pxw_format_info info = pixweld::describe_format(frame.format);
    ColorCodes codes;
    codes.transfer = code_for(transfer_matches, frame.transfer, original.transfer);
    codes.primaries = code_for(primaries_matches, frame.primaries, original.primaries);
    if (info.is_yuv == 0) {
        codes.matrix = info.channel_count == 1 ? AVCOL_SPC_UNSPECIFIED : AVCOL_SPC_RGB;
        codes.range = AVCOL_RANGE_JPEG;
        return codes;
    }
    codes.matrix = code_for(matrix_matches, frame.matrix, original.matrix);
    codes.range = code_for(range_matches, frame.range, codes.range);
    codes.siting = code_for(siting_matches, frame.chroma_siting, codes.siting);
    // Players guess these from the size, which the graph may have changed.
    if (frame.matrix == PXW_MATRIX_BT709 && codes.transfer == AVCOL_TRC_UNSPECIFIED &&
        codes.primaries == AVCOL_PRI_UNSPECIFIED) {
        codes.transfer = AVCOL_TRC_BT709;
        codes.primaries = AVCOL_PRI_BT709;
    }
    return codes;
}

uint32_t orientation_of(std::span<const uint8_t> display_matrix) {
    const auto matrix = read_as<std::array<int32_t, 9>>(display_matrix);
    if (!matrix) {
        return 1;
    }
    // The stored point (x, y) is shown at (ax + cy, bx + dy).
    const int32_t a = (*matrix)[0];
    const int32_t b = (*matrix)[1];
    const int32_t c = (*matrix)[3];
    const int32_t d = (*matrix)[4];
    if (b == 0 && c == 0) {
        return d >= 0 ? (a >= 0 ? 1 : 2) : (a < 0 ? 3 : 4);
    }
    if (a == 0 && d == 0) {
        return b > 0 ? (c > 0 ? 5 : 6) : (c < 0 ? 7 : 8);
    }
    return 0;
}

void read_mastering_display(std::span<const uint8_t> data, pxw_hdr_metadata& hdr) {
    const auto display = read_as<AVMasteringDisplayMetadata>(data);
    const auto number = [](AVRational value) {
        return value.den != 0 ? static_cast<float>(av_q2d(value)) : 0.0F;
    };
    for (size_t axis = 0; display && display->has_primaries != 0 && axis < 2; ++axis) {
        hdr.red_xy[axis] = number(display->display_primaries[0][axis]);
        hdr.green_xy[axis] = number(display->display_primaries[1][axis]);
        hdr.blue_xy[axis] = number(display->display_primaries[2][axis]);
        hdr.white_xy[axis] = number(display->white_point[axis]);
    }
    if (display && display->has_luminance != 0) {
        hdr.min_nits = number(display->min_luminance);
        hdr.max_nits = number(display->max_luminance);
    }
}

void read_light_levels(std::span<const uint8_t> data, pxw_hdr_metadata& hdr) {
    if (const auto levels = read_as<AVContentLightMetadata>(data)) {
        hdr.max_content_nits = static_cast<float>(levels->MaxCLL);
        hdr.max_frame_average_nits = static_cast<float>(levels->MaxFALL);
    }
}

std::optional<AVMasteringDisplayMetadata> mastering_display(const pxw_hdr_metadata* hdr) {
    if (hdr == nullptr || (hdr->max_nits == 0 && hdr->white_xy[0] == 0)) {
        return std::nullopt;
    }
    // The units are those of H.264 and HEVC, so a numerator is what the stream holds.
    const auto in_units = [](double value, int units) {
        return AVRational{static_cast<int>(std::lround(value * units)), units};
    };
    AVMasteringDisplayMetadata display = {};
    for (size_t axis = 0; axis < 2; ++axis) {
        display.display_primaries[0][axis] = in_units(hdr->red_xy[axis], 50000);
        display.display_primaries[1][axis] = in_units(hdr->green_xy[axis], 50000);
        display.display_primaries[2][axis] = in_units(hdr->blue_xy[axis], 50000);
        display.white_point[axis] = in_units(hdr->white_xy[axis], 50000);
    }
    display.min_luminance = in_units(hdr->min_nits, 10000);
    display.max_luminance = in_units(hdr->max_nits, 10000);
    display.has_primaries = hdr->white_xy[0] != 0 ? 1 : 0;
    display.has_luminance = hdr->max_nits != 0 ? 1 : 0;
    return display;
}

std::optional<AVContentLightMetadata> light_levels(const pxw_hdr_metadata* hdr) {
    if (hdr == nullptr || (hdr->max_content_nits == 0 && hdr->max_frame_average_nits == 0)) {
        return std::nullopt;
    }
    return AVContentLightMetadata{static_cast<unsigned>(std::lround(hdr->max_content_nits)),
                                  static_cast<unsigned>(std::lround(hdr->max_frame_average_nits))};
}

} // namespace pxw::media::av
