#include "glsl/tokens.h"

#include <algorithm>

namespace pxw::glsl {
namespace {

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_identifier(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/// An identifier, or a number with its point, exponent and suffix.
size_t word_length(std::string_view code) {
    const bool is_number = !starts_identifier(code[0]);
    const bool is_hex = code.starts_with("0x") || code.starts_with("0X");
    size_t length = 1;
    for (; length < code.size(); ++length) {
        const char c = code[length];
        const bool signs_exponent = (c == '+' || c == '-') && !is_hex &&
                                    (code[length - 1] == 'e' || code[length - 1] == 'E');
        if (!is_word_character(c) && !(is_number && (c == '.' || signs_exponent))) {
            break;
        }
    }
    return length;
}

size_t token_length(std::string_view code) {
    if (starts_identifier(code[0]) || is_decimal_digit(code[0]) ||
        (code[0] == '.' && code.size() > 1 && is_decimal_digit(code[1]))) {
        return word_length(code);
    }
    if (code.starts_with("<<=") || code.starts_with(">>=")) {
        return 3;
    }
    const auto is_among = [&](std::string_view set) {
        return set.find(code[0]) != std::string_view::npos;
    };
    const bool is_pair = code.size() > 1 && ((code[1] == '=' && is_among("+-*/%<>=!&|^")) ||
                                             (code[1] == code[0] && is_among("+-<>&|^#")));
    return is_pair ? 2 : 1;
}

} // namespace

std::string_view next_token(std::string_view& code) {
    code.remove_prefix(std::min(code.find_first_not_of(" \t\v\f"), code.size()));
    const std::string_view token = code.substr(0, code.empty() ? 0 : token_length(code));
    code.remove_prefix(token.size());
    return token;
}

bool is_word_character(char c) { return starts_identifier(c) || is_decimal_digit(c); }

bool is_identifier(std::string_view token) { return !token.empty() && starts_identifier(token[0]); }

} // namespace pxw::glsl
