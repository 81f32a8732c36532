#pragma once

#include "engine/session.h"

namespace viewer {

/// One editor, with a tab for each of these curves of the selected node.
void draw_curves(Session& session, const std::vector<const pxw_param_info*>& curves);

} // namespace viewer
