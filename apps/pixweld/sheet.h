// A contact sheet. It is planned, its cells are filled, and then it is laid out and painted.
#pragma once

#include "frame_buffer.h"
#include "options.h"

namespace cli {

struct SheetCell {
    std::string label;
    std::vector<std::string> remarks;
    /// What the cell runs. Once it is filled, with every value that it was given.
    std::string graph_text;
    std::optional<Setting> swept;            ///< In a sweep.
    const pxw_filter_info* filter = nullptr; ///< In a sheet of filters.

    std::optional<FrameBuffer> picture; ///< Straight RGBA8, which fits the box.
    std::string refusal;                ///< Why there is no picture.
    pxw_rect box = {};                  ///< On the sheet. The words go below it.

    /// Centred in the box; 0x0 if there is no picture.
    [[nodiscard]] pxw_rect picture_area() const {
        if (!picture) {
            return {};
        }
        const pixweld::Frame& frame = picture->frame();
        return {box.x + (box.width - frame.width) / 2, box.y + (box.height - frame.height) / 2,
                frame.width, frame.height};
    }
};

struct SheetSection {
    std::string heading; ///< May be empty.
    std::vector<SheetCell> cells;
};

struct Sheet {
    std::string title;
    std::string subtitle;
    std::vector<SheetSection> sections;
};

inline Size size_of(const pxw_frame& frame) { return {frame.width, frame.height}; }

} // namespace cli
