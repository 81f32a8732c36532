#pragma once

#include "engine/session.h"

namespace viewer {

/// The control that suits a parameter of the selected node.
void draw_control(Session& session, const pxw_param_info& param);

} // namespace viewer
