#pragma once

#include <cstdint>

namespace pxw::backend {

/// Devices need not run over 65535 groups along an axis, so a tall frame is cut into layers: a
/// group's row of tiles is GroupId y + tile_rows_in_layer * GroupId z.
constexpr uint32_t tile_rows_in_layer = 32768;

} // namespace pxw::backend
