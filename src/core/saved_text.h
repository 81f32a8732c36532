#pragma once

#include <string>
#include <string_view>

/// What editors, web pages and word processors do to text.
namespace pxw {

constexpr std::string_view no_break_space = "\xC2\xA0";

/// A further line for a message, if `line` has a character that only looks like one of ASCII.
std::string look_alike_note(std::string_view line);

/// The cause in a JSON parser's message, without its place or the text that it quotes, which may
/// end in half a character.
std::string json_fault(std::string_view message);

} // namespace pxw
