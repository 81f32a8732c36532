#pragma once

#include "graph/values.h"

namespace pxw::graph {

/// How a value goes from one keyframe to the next.
enum class Curve : uint8_t { Hold, Linear, Ease };

struct Keyframe {
    double seconds = 0;
    Numbers value;
    Curve curve = Curve::Hold; ///< Towards the next one.
};

/// Never empty, and in the order of time.
using Keyframes = std::vector<Keyframe>;

Curve parse_curve(std::string_view name);
std::string_view curve_name(Curve curve);
/// Whether there are values between two of the parameter's.
bool can_glide(const glsl::Parameter& parameter);

/// Throws unless the keyframes, whose values are each checked, make sense together.
void check_keyframes(const glsl::Parameter& parameter, const Keyframes& keyframes);

/// The text form is "0@0s linear 1@2.5s hold 0@4s".
bool is_keyframe_text(std::string_view text);
/// The result still needs check_keyframes().
Keyframes parse_keyframes(const glsl::Parameter& parameter, std::string_view text);
std::string keyframes_text(const glsl::Parameter& parameter, const Keyframes& keyframes);

Numbers value_at(const glsl::Parameter& parameter, const Keyframes& keyframes, double seconds);

} // namespace pxw::graph
