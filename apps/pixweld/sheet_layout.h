// Where everything on a contact sheet goes.
#pragma once

#include "sheet.h"
#include "typesetter.h"

namespace cli {

enum class Ink : uint8_t { Strong, Faint };

struct PlacedText {
    uint32_t x;
    uint32_t y;
    Ink ink;
    TextMask mask;
};

struct SheetLayout {
    Size size = {};
    std::vector<PlacedText> texts;
    std::vector<pxw_rect> rules;
};

/// Also sets each cell's box, which holds a picture of `room`. With no typesetter there is no text,
/// nor space for it. `columns` may be 0.
SheetLayout lay_out_sheet(Sheet& sheet, Size room, uint32_t columns, Typesetter* typesetter);

} // namespace cli
