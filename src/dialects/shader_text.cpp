#include "dialects/shader_text.h"

#include "glsl/tokens.h"

#include <algorithm>
#include <array>

namespace pxw::dialects {
namespace {

using Kind = Token::Kind;

bool is_storage(std::string_view word) {
    return word == "uniform" || word == "varying" || word == "attribute" || word == "in" ||
           word == "out";
}

int bracket_step(const Token& token) {
    if (token.kind != Kind::Other || token.is_in_directive) {
        return 0;
    }
    return static_cast<int>(token.text == "(" || token.text == "[") -
           static_cast<int>(token.text == ")" || token.text == "]");
}

} // namespace

ShaderText::ShaderText(std::string_view name, std::string_view text) : file_(name, text) {
    split();
    for (const Token& token : tokens_) {
        if (token.kind != Kind::Comment) {
            code_.push_back(&token);
        }
        if (token.kind == Kind::Word) {
            words_.insert(token.text);
        }
    }
    find_declarations();
}

void ShaderText::split() {
    uint32_t line = 1;
    bool in_directive = false;
    for (std::string_view rest = file_.text(); !rest.empty();) {
        size_t length = 1;
        in_directive = (in_directive && rest[0] != '\n') || rest[0] == '#';
        if (rest.starts_with("//") || rest.starts_with("/*")) {
            const bool is_block = rest[1] == '*';
            const size_t end = std::min(rest.find(is_block ? "*/" : "\n", 2), rest.size());
            tokens_.push_back({Kind::Comment, rest.substr(2, end - 2), line, in_directive});
            length = std::min(end + (is_block ? 2 : 0), rest.size());
        } else if (rest.starts_with("\\\n")) {
            length = 2;
        } else if (glsl::is_word_character(rest[0])) {
            length = std::ranges::find_if_not(rest, glsl::is_word_character) - rest.begin();
            tokens_.push_back({Kind::Word, rest.substr(0, length), line, in_directive});
        } else if (std::string_view(" \t\n\v\f").find(rest[0]) == glsl::nowhere) {
            tokens_.push_back({Kind::Other, rest.substr(0, 1), line, in_directive});
        }
        line += static_cast<uint32_t>(std::ranges::count(rest.substr(0, length), '\n'));
        rest.remove_prefix(length);
    }
}

void ShaderText::find_declarations() {
    int depth = 0;
    for (size_t i = 0; i < tokens_.size(); ++i) {
        const Token& token = tokens_[i];
        depth = std::max(0, depth + bracket_step(token));
        if (depth == 0 && token.kind == Kind::Word && !token.is_in_directive &&
            is_storage(token.text)) {
            qualifiers_.push_back(&token);
            i = read_declaration(i);
        }
    }
}

/// Gives the place of its semicolon.
size_t ShaderText::read_declaration(size_t first) {
    std::vector<std::pair<const Token*, std::string_view>> named = {{nullptr, ""}};
    bool in_initialiser = false;
    int depth = 0;
    size_t end = first + 1;
    for (; end < tokens_.size(); ++end) {
        const Token& token = tokens_[end];
        depth += bracket_step(token);
        if (token.kind == Kind::Comment) {
            named.back().second = token.text;
        } else if (token.text == ";") {
            break;
        } else if (depth == 0 && (token.text == "," || token.text == "=")) {
            in_initialiser = token.text == "=";
            named.resize(named.size() + (in_initialiser ? 0 : 1));
        } else if (depth == 0 && token.kind == Kind::Word && !in_initialiser) {
            named.back().first = &token;
        }
    }

    const auto is_comment_on = [&](size_t index, uint32_t line) {
        return index < tokens_.size() && tokens_[index].kind == Kind::Comment &&
               tokens_[index].line == line;
    };
    const uint32_t above = tokens_[first].line - 1;
    std::string_view shared;
    if (end < tokens_.size() && is_comment_on(end + 1, tokens_[end].line)) {
        shared = tokens_[end + 1].text;
    } else if (is_comment_on(first - 1, above) && (first == 1 || tokens_[first - 2].line < above) &&
               !glsl::trimmed(tokens_[first - 1].text).starts_with('=')) {
        shared = tokens_[first - 1].text;
    }
    for (const auto& [name, comment] : named) {
        if (name != nullptr) {
            declarations_.try_emplace(
                name->text, Declaration{tokens_[first].text, name->line,
                                        glsl::trimmed(comment.empty() ? shared : comment)});
        }
    }
    return end;
}

bool ShaderText::has_function(std::string_view result, std::string_view name) const {
    const std::array<std::string_view, 3> wanted = {result, name, "("};
    return std::search(code_.begin(), code_.end(), wanted.begin(), wanted.end(),
                       [](const Token* token, std::string_view text) {
                           return token->text == text;
                       }) != code_.end();
}

bool ShaderText::uses_as_name(std::string_view word) const {
    if (!mentions(word)) {
        return false;
    }
    for (size_t i = 1; i < code_.size(); ++i) {
        const Token& left = *code_[i - 1];
        const Token& right = *code_[i];
        if ((left.text == word && right.kind == Kind::Word && right.line == left.line) ||
            (left.text == "define" && right.text == word)) {
            return false;
        }
    }
    return true;
}

const Token* ShaderText::json_header() const {
    for (size_t i = 0; i < tokens_.size() && tokens_[i].kind == Kind::Comment; ++i) {
        const std::string_view text = tokens_[i].text;
        const size_t start = text.find_first_not_of(" \t\n");
        if (*(text.data() - 1) == '*' && start != glsl::nowhere && text[start] == '{') {
            return &tokens_[i];
        }
    }
    return nullptr;
}

std::string ShaderText::for_glslang(bool is_vertex) const {
    std::string text = file_.text();
    const auto blank = [&](const Token& token) {
        std::fill_n(text.begin() + (token.text.data() - file_.text().data()), token.text.size(),
                    ' ');
    };
    for (size_t i = 1; i < code_.size(); ++i) {
        if (code_[i - 1]->text == "#" &&
            (code_[i]->text == "version" || code_[i]->text == "extension")) {
            for (size_t k = i - 1; k < code_.size() && code_[k]->line == code_[i]->line; ++k) {
                blank(*code_[k]);
            }
        }
    }
    // glslang reads it as a fragment shader, whose outputs could be no matrices.
    for (const Token* qualifier : qualifiers_) {
        if (is_vertex && qualifier->text == "out") {
            blank(*qualifier);
        }
    }
    return text;
}

} // namespace pxw::dialects
