#pragma once

#include "ui/theme.h"

namespace viewer {

enum class Icon : uint8_t {
    Undo,
    Redo,
    Eye,
    Power,
    Bin,
    Left,
    Right,
    Up,
    Down,
    Play,
    Pause,
    StepBack,
    StepOn,
    Pipette,
    Cross,
    Plus,
    Minus,
    Folder
};

void draw_icon(Icon icon, ImVec2 middle, ImU32 ink);

} // namespace viewer
