#include "sheet_inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cli {
namespace {

Size scaled_by(Size size, double factor) {
    const auto scaled = [factor](uint32_t side) {
        return static_cast<uint32_t>(std::max(1.0, std::round(side * factor)));
    };
    return {scaled(size.width), scaled(size.height)};
}

/// Every hue across, from light at the top to dark at the bottom, and clear at the left: all that
/// tells one blend from another.
FrameBuffer draw_stand_in(Size size, pxw_alpha alpha) {
    pixweld::Frame frame(size.width, size.height, PXW_RGBA8);
    frame.alpha = alpha == PXW_ALPHA_RAW ? PXW_ALPHA_RAW : PXW_ALPHA_STRAIGHT;
    FrameBuffer buffer(frame);
    uint8_t* next = buffer.bytes().data();
    const auto put = [&next](double level) {
        *next++ = static_cast<uint8_t>(std::lround(255 * std::clamp(level, 0.0, 1.0)));
    };
    for (uint32_t y = 0; y < size.height; ++y) {
        const double lightness = 1 - (y + 0.5) / size.height;
        const double chroma = 1.6 * lightness * (1 - lightness);
        for (uint32_t x = 0; x < size.width; ++x) {
            const double across = (x + 0.5) / size.width;
            for (const double phase : {0.0, 2.0 / 3, 1.0 / 3}) {
                const double turn = across + phase - std::floor(across + phase);
                put(lightness + chroma * std::clamp(12 * std::abs(turn - 0.5) - 3, -1.0, 1.0));
            }
            put(5 * across - 0.5);
        }
    }
    return buffer;
}

} // namespace

Size upright_size(const pxw_frame& frame) {
    constexpr uint32_t first_sideways_orientation = 5;
    return frame.orientation >= first_sideways_orientation ? Size{frame.height, frame.width}
                                                           : size_of(frame);
}

Size shrunk_to_fit(Size size, Size room) {
    return scaled_by(size, std::min({1.0, static_cast<double>(room.width) / size.width,
                                     static_cast<double>(room.height) / size.height}));
}

FrameBuffer buffer_for_display(const pixweld::Frame& natural, const Options& options) {
    pxw_image_type_info plain = PXW_INIT(pxw_image_type_info);
    plain.deepest_sample = PXW_U8;
    return FrameBuffer(frame_for_file(natural, plain, options));
}

FrameBuffer resized(const pixweld::Context& context, const pixweld::Frame& frame, Size size,
                    const char* method, const Options* for_display) {
    pixweld::Graph graph(context,
                         size == upright_size(frame)
                             ? ""
                             : fmt::format("scale={}:{}:{}", size.width, size.height, method),
                         PXW_GRAPH_NO_SPARE_KERNELS);
    const pixweld::Frame natural = graph.describe_output(frame);
    FrameBuffer buffer =
        for_display != nullptr ? buffer_for_display(natural, *for_display) : FrameBuffer(natural);
    graph.run(frame, buffer.frame());
    return buffer;
}

SheetInputs::SheetInputs(const pixweld::Context& context, std::vector<Image> images, Size size,
                         const pixweld::Graph& graph, const Options& options)
    : images_(std::move(images)) {
    match_profiles(images_, graph, options);
    const Size first = upright_size(input_frame(images_.front(), options));
    const double factor = static_cast<double>(std::max(size.width, size.height)) /
                          std::max(first.width, first.height);
    for (uint32_t i = 0; i < images_.size(); ++i) {
        pixweld::Frame frame = input_frame(images_[i], options);
        const bool shrinks = size != first && (i == 0 || !graph.input_is_table(i));
        if (shrinks || frame.memory == PXW_MEMORY_STRIPS) {
            const Size own = upright_size(frame);
            const Size wanted = i == 0 ? size : shrinks ? scaled_by(own, factor) : own;
            frame = shrunk_.emplace_back(resized(context, frame, wanted, "bicubic")).frame();
            pixweld::check(pxw_image_verify(images_[i].get()));
        }
        frames_.push_back(frame);
    }
}

const pixweld::Frame& SheetInputs::stand_in() {
    const std::lock_guard lock(stand_in_mutex_);
    if (!stand_in_) {
        stand_in_ = draw_stand_in(upright_size(frames_.front()), frames_.front().alpha);
    }
    return stand_in_->frame();
}

} // namespace cli
