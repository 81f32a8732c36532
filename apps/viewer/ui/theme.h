#pragma once

#include <imgui.h>

#include <imgui_internal.h>

namespace viewer {

/// The greys are neutral, so that they do not tint the eye's judgement of the picture.
namespace color {
constexpr ImU32 canvas = IM_COL32(18, 18, 18, 255);
constexpr ImU32 well = IM_COL32(24, 24, 24, 255);
constexpr ImU32 panel = IM_COL32(32, 32, 32, 255);
constexpr ImU32 raised = IM_COL32(46, 46, 46, 255);
constexpr ImU32 hovered = IM_COL32(62, 62, 62, 255);
constexpr ImU32 faint = IM_COL32(96, 96, 96, 255);
constexpr ImU32 dim = IM_COL32(158, 158, 158, 255);
constexpr ImU32 text = IM_COL32(232, 232, 232, 255);
constexpr ImU32 accent = IM_COL32(92, 162, 255, 255);
constexpr ImU32 accent_fill = IM_COL32(38, 104, 204, 255);
constexpr ImU32 error = IM_COL32(255, 132, 120, 255);
constexpr ImU32 error_fill = IM_COL32(48, 26, 25, 255);
constexpr ImU32 shade = IM_COL32(0, 0, 0, 176);
constexpr ImU32 red = IM_COL32(240, 96, 90, 255);
constexpr ImU32 green = IM_COL32(96, 204, 116, 255);
constexpr ImU32 blue = IM_COL32(92, 148, 255, 255);

constexpr ImU32 with_alpha(ImU32 color, ImU32 alpha) {
    return (color & ~IM_COL32_A_MASK) | (alpha << IM_COL32_A_SHIFT);
}
} // namespace color

enum class Font : uint8_t { Plain, Small, Strong, Code };

/// Once, after ImGui has a context.
void apply_theme(float scale);
ImFont* font_of(Font font);
/// Whole pixels on this screen.
float px(float length);
inline ImVec2 px(float x, float y) { return {px(x), px(y)}; }

} // namespace viewer
