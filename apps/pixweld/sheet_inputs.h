// The pictures that a contact sheet's graphs read.
#pragma once

#include "image_files.h"
#include "sheet.h"

#include <mutex>

namespace cli {

Size upright_size(const pxw_frame& frame);
/// With the same shape, and no larger than it was.
Size shrunk_to_fit(Size size, Size room);
/// What a file of 8 bits would get of `natural`.
FrameBuffer buffer_for_display(const pixweld::Frame& natural, const Options& options);
/// Upright, as `buffer_for_display` has it or else at its own depth.
FrameBuffer resized(const pixweld::Context& context, const pixweld::Frame& frame, Size size,
                    const char* method, const Options* for_display = nullptr);

class SheetInputs {
public:
    /// The first image is filtered at `size`, and the others shrink with it. `graph` says which of
    /// them are tables, which are left alone.
    SheetInputs(const pixweld::Context& context, std::vector<Image> images, Size size,
                const pixweld::Graph& graph, const Options& options);

    [[nodiscard]] const std::vector<pixweld::Frame>& given() const { return frames_; }
    /// For an input that was not given. From any thread.
    const pixweld::Frame& stand_in();
    [[nodiscard]] bool has_used_stand_in() const { return stand_in_.has_value(); }

private:
    std::vector<Image> images_;
    FrameBuffers shrunk_;
    std::vector<pixweld::Frame> frames_;
    std::mutex stand_in_mutex_;
    std::optional<FrameBuffer> stand_in_;
};

} // namespace cli
