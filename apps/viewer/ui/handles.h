#pragma once

#include "engine/session.h"
#include "ui/theme.h"

namespace viewer {

/// The selected node's points, on a picture of `size` pixels that is drawn at `place`.
void drag_handles(Session& session, const ImRect& place, ImVec2 size);

} // namespace viewer
