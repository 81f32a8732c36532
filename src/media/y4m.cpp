#include "y4m.h"

#include "../os/parse_number.h"

#include <algorithm>

namespace pxw::media {
namespace {

struct Y4mColors {
    std::string_view name;
    pxw_format format;
    pxw_siting siting = 0;
};

constexpr Y4mColors y4m_colors[] = {
    {"420jpeg", PXW_I420, PXW_SITING_CENTER},
    {"420mpeg2", PXW_I420, PXW_SITING_LEFT},
    {"420paldv", PXW_I420, PXW_SITING_TOP_LEFT},
    {"420", PXW_I420, PXW_SITING_CENTER},
    {"422", PXW_YUV422 | pxw_format{PXW_U8}},
    {"444", PXW_YUV444 | pxw_format{PXW_U8}},
    {"444alpha", PXW_YUVA444 | pxw_format{PXW_U8}},
    {"420p10", PXW_YUV420 | pxw_format{PXW_U10}},
    {"422p10", PXW_YUV422 | pxw_format{PXW_U10}},
    {"444p10", PXW_YUV444 | pxw_format{PXW_U10}},
    {"420p12", PXW_YUV420 | pxw_format{PXW_U12}},
    {"422p12", PXW_YUV422 | pxw_format{PXW_U12}},
    {"444p12", PXW_YUV444 | pxw_format{PXW_U12}},
    {"420p16", PXW_YUV420 | pxw_format{PXW_U16}},
    {"422p16", PXW_YUV422 | pxw_format{PXW_U16}},
    {"444p16", PXW_YUV444 | pxw_format{PXW_U16}},
    {"mono", PXW_GRAY8},
    {"mono16", PXW_GRAY | PXW_U16},
};

template <typename Test> const Y4mColors* find_y4m_colors(const Test& test) {
    const Y4mColors* found = std::find_if(std::begin(y4m_colors), std::end(y4m_colors), test);
    return found != std::end(y4m_colors) ? found : nullptr;
}

uint32_t y4m_number(std::string_view text, std::string_view word) {
    int32_t number = 0;
    if (!os::read_number(text, number) || number < 0) {
        fail(PXW_ERROR_FILE, "the Y4M header is damaged at '{}'", word);
    }
    return number;
}

pxw_fraction y4m_ratio(std::string_view word) {
    const size_t colon = word.find(':');
    const pxw_fraction ratio = {y4m_number(word.substr(1, colon - 1), word),
                                y4m_number(word.substr(colon + 1), word)};
    return ratio.numerator != 0 && ratio.denominator != 0 ? ratio : pxw_fraction{};
}

void read_y4m_word(std::string_view word, Y4mHeader& header) {
    pxw_frame& frame = header.frame;
    if (word.starts_with('W') || word.starts_with('H')) {
        (word[0] == 'W' ? frame.width : frame.height) = y4m_number(word.substr(1), word);
    } else if (word.starts_with('F') || word.starts_with('A')) {
        (word[0] == 'F' ? header.frame_rate : frame.pixel_aspect) = y4m_ratio(word);
    } else if (word == "It" || word == "Ib") {
        frame.field_order = word == "It" ? PXW_FIELDS_TOP_FIRST : PXW_FIELDS_BOTTOM_FIRST;
    } else if (word == "Im") {
        fail(PXW_ERROR_UNSUPPORTED, "Y4M with mixed interlacing is not supported");
    } else if (word == "XCOLORRANGE=FULL" || word == "XCOLORRANGE=LIMITED") {
        frame.range = word.ends_with("FULL") ? PXW_RANGE_FULL : PXW_RANGE_LIMITED;
    } else if (word.starts_with('C')) {
        const Y4mColors* colors =
            find_y4m_colors([&](const Y4mColors& known) { return known.name == word.substr(1); });
        if (colors == nullptr) {
            fail(PXW_ERROR_UNSUPPORTED, "Y4M's pixel format '{}' is not supported", word.substr(1));
        }
        frame.format = colors->format;
        frame.chroma_siting = colors->siting;
    }
}

} // namespace

Y4mHeader parse_y4m_header(std::string_view line) {
    if (!line.starts_with(y4m_signature)) {
        fail(PXW_ERROR_FILE, "not Y4M, which starts with {}and its size", y4m_signature);
    }
    Y4mHeader header = {};
    read_y4m_word("C420jpeg", header);
    for (size_t space = line.find(' '); space != std::string_view::npos; space = line.find(' ')) {
        line.remove_prefix(space + 1);
        read_y4m_word(line.substr(0, line.find(' ')), header);
    }
    return header;
}

std::string print_y4m_header(const Y4mHeader& header) {
    const pxw_frame& frame = header.frame;
    const Y4mColors* colors = find_y4m_colors([&](const Y4mColors& known) {
        return known.format == frame.format &&
               (known.siting == 0 || known.siting == frame.chroma_siting);
    });
    if (colors == nullptr) {
        fail(PXW_ERROR_FRAME, "Y4M has no chroma siting {}", frame.chroma_siting);
    }
    const char fields = frame.field_order == PXW_FIELDS_TOP_FIRST      ? 't'
                        : frame.field_order == PXW_FIELDS_BOTTOM_FIRST ? 'b'
                                                                       : 'p';
    return fmt::format("{}W{} H{} F{}:{} I{} A{}:{} C{} XCOLORRANGE={}\n", y4m_signature,
                       frame.width, frame.height, header.frame_rate.numerator,
                       header.frame_rate.denominator, fields, frame.pixel_aspect.numerator,
                       frame.pixel_aspect.denominator, colors->name,
                       frame.range == PXW_RANGE_LIMITED ? "LIMITED" : "FULL");
}

pxw_format nearest_y4m_format(pxw_format format) {
    if (find_y4m_colors([&](const Y4mColors& known) { return known.format == format; }) !=
        nullptr) {
        return format;
    }
    const pxw_format_info info = pixweld::describe_format(format);
    const uint32_t chroma = std::min(1U, info.plane_count - 1);
    const pxw_format channels = info.block_height[chroma] == 2  ? PXW_YUV420
                                : info.block_width[chroma] == 2 ? PXW_YUV422
                                                                : PXW_YUV444;
    const pxw_format sample = info.sample_bits == 8    ? PXW_U8
                              : info.sample_bits == 10 ? PXW_U10
                              : info.sample_bits == 12 ? PXW_U12
                                                       : PXW_U16;
    return channels | sample;
}

} // namespace pxw::media
