#include "sheet_painting.h"

#include <algorithm>

namespace cli {
namespace {

constexpr uint8_t page_gray = 32;
constexpr uint8_t box_gray = 46;
constexpr uint8_t rule_gray = 72;
constexpr uint8_t faint_ink_gray = 168;
constexpr uint8_t strong_ink_gray = 240;
constexpr uint8_t dark_check_gray = 153;
constexpr uint8_t light_check_gray = 204;
constexpr uint32_t check_side = 8;

uint8_t mixed(uint8_t under, uint8_t over, uint8_t cover) {
    return static_cast<uint8_t>((over * cover + under * (255 - cover) + 127) / 255);
}

uint8_t* pixel_at(const FrameBuffer& page, size_t x, size_t y) {
    return page.bytes().data() + 3 * (y * page.frame().width + x);
}

void paint_rect(const FrameBuffer& page, pxw_rect rect, uint8_t gray) {
    for (uint32_t y = 0; y < rect.height; ++y) {
        std::fill_n(pixel_at(page, rect.x, rect.y + y), size_t{3} * rect.width, gray);
    }
}

void paint_picture(const FrameBuffer& page, pxw_rect area, const FrameBuffer& picture) {
    const uint8_t* from = picture.bytes().data();
    for (uint32_t y = 0; y < area.height; ++y) {
        uint8_t* to = pixel_at(page, area.x, area.y + y);
        for (uint32_t x = 0; x < area.width; ++x, from += 4) {
            const bool is_light = (x / check_side + y / check_side) % 2 == 0;
            for (int channel = 0; channel < 3; ++channel) {
                *to++ =
                    mixed(is_light ? light_check_gray : dark_check_gray, from[channel], from[3]);
            }
        }
    }
}

void paint_text(const FrameBuffer& page, const PlacedText& text) {
    const uint8_t gray = text.ink == Ink::Strong ? strong_ink_gray : faint_ink_gray;
    const TextMask& mask = text.mask;
    const size_t width = std::min(mask.width, page.frame().width - text.x);
    const size_t height = std::min(mask.height, page.frame().height - text.y);
    for (size_t y = 0; y < height; ++y) {
        uint8_t* row = pixel_at(page, text.x, text.y + y);
        for (size_t i = 0; i < 3 * width; ++i) {
            row[i] = mixed(row[i], gray, mask.coverage[y * mask.width + i / 3]);
        }
    }
}

} // namespace

FrameBuffer paint_sheet(const Sheet& sheet, const SheetLayout& layout) {
    FrameBuffer page(pixweld::Frame(layout.size.width, layout.size.height, PXW_RGB8));
    std::ranges::fill(page.bytes(), page_gray);
    for (const pxw_rect& rule : layout.rules) {
        paint_rect(page, rule, rule_gray);
    }
    for (const SheetSection& section : sheet.sections) {
        for (const SheetCell& cell : section.cells) {
            paint_rect(page, cell.box, box_gray);
            if (cell.picture) {
                paint_picture(page, cell.picture_area(), *cell.picture);
            }
        }
    }
    for (const PlacedText& text : layout.texts) {
        paint_text(page, text);
    }
    return page;
}

} // namespace cli
