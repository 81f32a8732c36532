#pragma once

#include <optional>
#include <string>

namespace viewer {

/// The text of a .cube from the colours of an RGB or grey ICC profile to linear light with sRGB's
/// primaries. Nothing if the profile is as good as sRGB, or cannot be used.
std::optional<std::string> table_to_linear_srgb(std::string_view profile);

} // namespace viewer
