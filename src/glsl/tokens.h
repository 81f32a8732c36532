#pragma once

#include <string_view>

namespace pxw::glsl {

/// Takes the next token off the front of code that has no comments, with the blanks before it. A
/// line feed is a token. Empty at the end.
std::string_view next_token(std::string_view& code);

bool is_identifier(std::string_view token);

/// A letter, a digit or an underscore, whatever the locale.
bool is_word_character(char c);

} // namespace pxw::glsl
