#include "sheet_layout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cli {
namespace {

constexpr uint32_t screen_width = 2100;
/// Words need this much, however small the pictures are.
constexpr Size least_labelled_box = {112, 48};

uint32_t divided_up(size_t count, size_t part) {
    return static_cast<uint32_t>((count + part - 1) / part);
}

/// Never more than can be filled. Unasked, the fewest that need no more rows than a screen would.
uint32_t choose_columns(const Sheet& sheet, uint32_t asked, uint32_t pitch) {
    size_t most_cells = 1;
    for (const SheetSection& section : sheet.sections) {
        most_cells = std::max(most_cells, section.cells.size());
    }
    if (asked != 0) {
        return static_cast<uint32_t>(std::min<size_t>(asked, most_cells));
    }
    return divided_up(most_cells, divided_up(most_cells, std::max(2U, screen_width / pitch)));
}

/// Works from the top down. Every distance is a multiple of the labels' size.
class Arranger {
public:
    Arranger(const Sheet& sheet, Size room, uint32_t columns, Typesetter* typesetter)
        : typesetter_(typesetter),
          em_(std::clamp(std::max(room.width, room.height) / 24, 13U, 64U)),
          box_(typesetter == nullptr ? room
                                     : Size{std::max(room.width, least_labelled_box.width),
                                            std::max(room.height, least_labelled_box.height)}),
          margin_(2 * em_), pitch_(box_.width + em_),
          columns_(choose_columns(sheet, columns, pitch_)), inner_width_(columns_ * pitch_ - em_),
          y_(margin_) {}

    SheetLayout arrange(Sheet& sheet) {
        y_ += add_line(sheet.title, {em_ * 2, true}, Ink::Strong, em_ / 4);
        y_ += add_line(sheet.subtitle, {em_ * 8 / 7}, Ink::Faint, em_);
        for (SheetSection& section : sheet.sections) {
            add_heading(section.heading);
            const std::span cells(section.cells);
            for (size_t first = 0; first < cells.size(); first += columns_) {
                add_row(cells.subspan(first, std::min<size_t>(columns_, cells.size() - first)));
            }
        }
        layout_.size = {inner_width_ + 2 * margin_, y_ - em_ + margin_};
        return std::move(layout_);
    }

private:
    /// Gives its height. `room` may be as wide as the sheet, which is more than text can be.
    uint32_t add_text(const std::string& text, const TextStyle& style, Ink ink, pxw_rect room) {
        if (typesetter_ == nullptr || text.empty()) {
            return 0;
        }
        const uint32_t width = std::min(room.width, 160 * em_);
        layout_.texts.push_back(
            {room.x, room.y, ink, typesetter_->set(text, style, width, room.height)});
        return layout_.texts.back().mask.height;
    }

    /// Across the sheet. Gives its height with the space below it.
    uint32_t add_line(const std::string& text, const TextStyle& style, Ink ink, uint32_t below) {
        const uint32_t height =
            add_text(text, style, ink, {margin_, y_, inner_width_, 4 * style.size});
        return height != 0 ? height + below : 0;
    }

    void add_heading(const std::string& heading) {
        if (heading.empty() || typesetter_ == nullptr) {
            return;
        }
        y_ += em_;
        y_ += add_line(heading, {em_ * 3 / 2, true}, Ink::Strong, em_ / 3);
        layout_.rules.push_back({margin_, y_, inner_width_, 1});
        y_ += em_;
    }

    void add_row(std::span<SheetCell> cells) {
        uint32_t x = margin_;
        uint32_t tallest_words = 0;
        for (SheetCell& cell : cells) {
            cell.box = {x, y_, box_.width, box_.height};
            add_refusal(cell);
            tallest_words = std::max(tallest_words, add_words(cell));
            x += pitch_;
        }
        y_ += box_.height + tallest_words + em_;
    }

    void add_refusal(const SheetCell& cell) {
        const uint32_t inset = em_ / 2;
        const pxw_rect room = {cell.box.x + inset, cell.box.y, box_.width - 2 * inset,
                               box_.height - 2 * inset};
        if (const uint32_t height = add_text(cell.refusal, {em_, false, true}, Ink::Faint, room)) {
            layout_.texts.back().y += (box_.height - std::min(height, box_.height)) / 2;
        }
    }

    /// Gives their height.
    uint32_t add_words(const SheetCell& cell) {
        const uint32_t above = em_ / 3;
        pxw_rect room = {cell.box.x, cell.box.y + box_.height + above, box_.width, 6 * em_};
        const uint32_t label = add_text(cell.label, {em_}, Ink::Strong, room);
        room.y += label;
        const uint32_t remarks = add_text(fmt::to_string(fmt::join(cell.remarks, "\n")),
                                          {em_ * 6 / 7}, Ink::Faint, room);
        return label != 0 ? above + label + remarks : 0;
    }

    Typesetter* typesetter_;
    uint32_t em_;
    Size box_;
    uint32_t margin_;
    uint32_t pitch_;
    uint32_t columns_;
    uint32_t inner_width_;
    uint32_t y_;
    SheetLayout layout_;
};

} // namespace

SheetLayout lay_out_sheet(Sheet& sheet, Size room, uint32_t columns, Typesetter* typesetter) {
    return Arranger(sheet, room, columns, typesetter).arrange(sheet);
}

} // namespace cli
