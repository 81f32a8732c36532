#pragma once

#include "sheet_layout.h"

namespace cli {

/// As RGB8. All but the pictures is grey, and so stays neutral under any profile.
FrameBuffer paint_sheet(const Sheet& sheet, const SheetLayout& layout);

} // namespace cli
