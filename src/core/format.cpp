#include "core/format.h"

#include "core/error.h"

#include <vector>

namespace pxw {
namespace {

struct Order {
    pxw_format code;
    std::string_view name;
    uint32_t channel_count;
    std::array<uint32_t, 4> channels;
};

constexpr std::array<Order, 7> orders = {{{PXW_RGBA, "rgba", 4, {0, 1, 2, 3}},
                                          {PXW_BGRA, "bgra", 4, {2, 1, 0, 3}},
                                          {PXW_ARGB, "argb", 4, {3, 0, 1, 2}},
                                          {PXW_ABGR, "abgr", 4, {3, 2, 1, 0}},
                                          {PXW_RGB, "rgb", 3, {0, 1, 2}},
                                          {PXW_BGR, "bgr", 3, {2, 1, 0}},
                                          {PXW_GRAY, "gray", 1, {0}}}};

struct Sample {
    pxw_format code;
    std::string_view name;
    uint32_t bytes;
};

constexpr std::array<Sample, 4> samples = {
    {{PXW_U8, "8", 1}, {PXW_U16, "16", 2}, {PXW_F16, "16f", 2}, {PXW_F32, "32f", 4}}};

Format make_format(const Order& order, const Sample& sample, bool planar) {
    const uint32_t planes = planar ? order.channel_count : 1;
    return {.code = order.code | sample.code | (planar ? pxw_format{PXW_PLANAR} : 0),
            .name = fmt::format("{}{}{}", order.name, sample.name, planar ? "_planar" : ""),
            .sample = sample.code,
            .sample_bytes = sample.bytes,
            .channel_count = order.channel_count,
            .channels = order.channels,
            .plane_count = planes,
            .pixel_bytes = sample.bytes * order.channel_count / planes};
}

const std::vector<Format>& all_formats() {
    // Never destroyed, so that frames still running at exit can use it.
    static const auto* const formats = [] {
        auto* list = new std::vector<Format>;
        for (const bool planar : {false, true}) {
            for (const Sample& sample : samples) {
                for (const Order& order : orders) {
                    list->push_back(make_format(order, sample, planar));
                }
            }
        }
        return list;
    }();
    return *formats;
}

} // namespace

const Format* find_format(pxw_format code) {
    for (const Format& format : all_formats()) {
        if (format.code == code) {
            return &format;
        }
    }
    return nullptr;
}

const Format& format_of(pxw_format code) {
    const Format* format = find_format(code);
    if (format == nullptr) {
        fail(PXW_ERROR_FRAME, "{:#x} is not a pixel format", code);
    }
    return *format;
}

const Format& format_named(std::string_view name) {
    for (const Order& order : orders) {
        if (name == order.name) {
            return format_of(order.code | PXW_U8);
        }
    }
    std::vector<std::string> names;
    for (const Format& format : all_formats()) {
        if (format.name == name) {
            return format;
        }
        names.push_back(format.name);
    }
    fail(PXW_ERROR_FRAME, "no pixel format is named '{}'{}", name, did_you_mean(name, names));
}

} // namespace pxw
