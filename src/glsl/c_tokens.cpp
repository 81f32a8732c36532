#include "glsl/c_tokens.h"

#include "glsl/tokens.h"

#include <algorithm>

namespace pxw::glsl {
namespace {

/// Up to and with `end`, which a backslash before it undoes.
size_t length_to(std::string_view text, char end) {
    size_t length = 1;
    while (length < text.size() && text[length] != end && text[length] != '\n') {
        length += text[length] != '\\' ? 1 : text.substr(length).starts_with("\\\r\n") ? 3 : 2;
    }
    return std::min(length + 1, text.size());
}

} // namespace

std::vector<CToken> c_tokens(std::string_view source, bool with_directives) {
    std::vector<CToken> tokens;
    for (uint32_t line = 1; !source.empty();) {
        const char first = source.front();
        size_t length = 1;
        if (source.starts_with("/*")) {
            length = std::min(source.find("*/", 2), source.size() - 2) + 2;
        } else if (source.starts_with("//") || (first == '#' && !with_directives)) {
            length = length_to(source, '\n');
        } else if (first == '"' || first == '\'') {
            length = length_to(source, first);
        } else if (first > ' ') {
            length = std::max<size_t>(1, std::ranges::find_if_not(source, is_word_character) -
                                             source.begin());
            tokens.push_back({source.substr(0, length), line});
        }
        line += static_cast<uint32_t>(std::ranges::count(source.substr(0, length), '\n'));
        source.remove_prefix(length);
    }
    return tokens;
}

} // namespace pxw::glsl
