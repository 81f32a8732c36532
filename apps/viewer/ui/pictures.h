#pragma once

#include "engine/texture.h"
#include "ui/theme.h"

namespace viewer {

ImVec2 size_of(const Texture& texture);
/// Its size in square pixels.
ImVec2 shape_of(const Texture& texture, pxw_fraction pixel_aspect);
/// The largest box of this shape, in the middle of `room` and on whole pixels.
ImRect fit_within(const ImRect& room, ImVec2 shape);
/// Draws what lies within `clip`, over a checkerboard whose squares have this side.
void draw_picture(const Texture& texture, const ImRect& place, ImRect clip, float square);

} // namespace viewer
