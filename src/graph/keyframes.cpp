#include "graph/keyframes.h"

#include "core/error.h"
#include "os/parse_number.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace pxw::graph {
namespace {

constexpr std::array<std::string_view, 3> curve_names = {"hold", "linear", "ease"};
constexpr std::string_view blanks = " \t\r\n";

void skip_blanks(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
}

/// Removes the first word, and the blanks round it.
std::string_view take_word(std::string_view& text) {
    skip_blanks(text);
    const std::string_view word = text.substr(0, text.find_first_of(blanks));
    text.remove_prefix(word.size());
    skip_blanks(text);
    return word;
}

double parse_seconds(std::string_view word) {
    double seconds = 0;
    if (!word.ends_with('s') || !os::read_number(word.substr(0, word.size() - 1), seconds) ||
        !std::isfinite(seconds)) {
        fail(PXW_ERROR_PARAMETER, "'{}' is not a time in seconds, such as 2.5s", word);
    }
    return seconds;
}

} // namespace

Curve parse_curve(std::string_view name) {
    const auto* const found = std::find(curve_names.begin(), curve_names.end(), name);
    if (found == curve_names.end()) {
        fail(PXW_ERROR_PARAMETER, "hold, linear or ease must lead to the next keyframe, not '{}'",
             name);
    }
    return static_cast<Curve>(found - curve_names.begin());
}

std::string_view curve_name(Curve curve) { return curve_names.at(static_cast<size_t>(curve)); }

bool can_glide(const glsl::Parameter& parameter) {
    return parameter.choices.empty() && parameter.variable.scalar != ir::Type::Bool;
}

void check_keyframes(const glsl::Parameter& parameter, const Keyframes& keyframes) {
    if (keyframes.empty()) {
        fail(PXW_ERROR_PARAMETER, "the list of keyframes is empty");
    }
    for (size_t i = 1; i < keyframes.size(); ++i) {
        const Keyframe& from = keyframes[i - 1];
        const Keyframe& to = keyframes[i];
        if (to.seconds < from.seconds) {
            fail(PXW_ERROR_PARAMETER, "keyframes go in the order of time, and {}s follows {}s",
                 to.seconds, from.seconds);
        }
        if (from.curve != Curve::Hold && !can_glide(parameter)) {
            fail(PXW_ERROR_PARAMETER, "nothing lies between its values, so use hold, not {}",
                 curve_name(from.curve));
        }
        if (from.curve != Curve::Hold && from.value.size() != to.value.size()) {
            fail(PXW_ERROR_PARAMETER, "it has {} at {}s and {} at {}s, so use hold, not {}",
                 count_of(from.value.size(), "number"), from.seconds, to.value.size(), to.seconds,
                 curve_name(from.curve));
        }
    }
}

bool is_keyframe_text(std::string_view text) {
    skip_blanks(text);
    return !text.starts_with('@') && text.find('@') != std::string_view::npos;
}

Keyframes parse_keyframes(const glsl::Parameter& parameter, std::string_view text) {
    Keyframes keyframes;
    for (bool goes_on = true; goes_on;) {
        Keyframe& keyframe = keyframes.emplace_back();
        about([&] { return fmt::format("keyframe {}", keyframes.size()); },
              [&] {
                  const size_t at = text.find('@');
                  if (at == std::string_view::npos) {
                      fail(PXW_ERROR_PARAMETER, "'{}' must have the form VALUE@TIME, as in 1@2.5s",
                           text);
                  }
                  keyframe.value = parse_value(parameter, text.substr(0, at));
                  text.remove_prefix(at + 1);
                  keyframe.seconds = parse_seconds(take_word(text));
                  goes_on = !text.empty();
                  keyframe.curve = goes_on ? parse_curve(take_word(text)) : Curve::Hold;
              });
    }
    return keyframes;
}

std::string keyframes_text(const glsl::Parameter& parameter, const Keyframes& keyframes) {
    std::string text;
    for (const Keyframe& keyframe : keyframes) {
        const std::string value = value_text(parameter, keyframe.value);
        text += fmt::format("{}@{}s", value.empty() ? "null" : value, keyframe.seconds);
        if (&keyframe != &keyframes.back()) {
            text += fmt::format(" {} ", curve_name(keyframe.curve));
        }
    }
    return text;
}

Numbers value_at(const glsl::Parameter& parameter, const Keyframes& keyframes, double seconds) {
    const auto to = std::ranges::upper_bound(keyframes, seconds, {}, &Keyframe::seconds);
    if (to == keyframes.begin()) {
        return to->value;
    }
    const Keyframe& from = *(to - 1);
    Numbers value = from.value;
    if (to == keyframes.end() || from.curve == Curve::Hold) {
        return value;
    }
    const double elapsed = (seconds - from.seconds) / (to->seconds - from.seconds);
    const double share =
        from.curve == Curve::Ease ? std::min(elapsed * elapsed * (3 - 2 * elapsed), 1.0) : elapsed;
    for (size_t i = 0; i < value.size(); ++i) {
        value[i] = std::lerp(value[i], to->value[i], share);
        value[i] = parameter.variable.scalar == ir::Type::F32 ? value[i] : std::round(value[i]);
    }
    return value;
}

} // namespace pxw::graph
