#pragma once

#include "glsl/source_file.h"

#include <map>
#include <set>

namespace pxw::dialects {

struct Token {
    enum class Kind : uint8_t { Word, Comment, Other };

    Kind kind = Kind::Other;
    std::string_view text; ///< A comment's lacks its delimiters. A number counts as words.
    uint32_t line = 1;
    bool is_in_directive = false;
};

/// A global that is `uniform`, `in`, `out`, `varying` or `attribute`.
struct Declaration {
    std::string_view qualifier;
    uint32_t line = 1;
    std::string_view comment; ///< After it on its line, or else alone on the line above.
};

/// What must be known of a shader before glslang sees it, and what glslang drops. The preprocessor
/// has not run, so this sees both arms of an #if.
class ShaderText {
public:
    ShaderText(std::string_view name, std::string_view text);

    [[nodiscard]] const glsl::SourceFile& file() const { return file_; }
    [[nodiscard]] glsl::Location at(uint32_t line) const { return {&file_, line}; }
    [[nodiscard]] bool mentions(std::string_view word) const { return words_.contains(word); }
    /// Whether `RESULT NAME(` stands anywhere.
    [[nodiscard]] bool has_function(std::string_view result, std::string_view name) const;
    /// Whether the word is there, and never as a qualifier or as a macro's name.
    [[nodiscard]] bool uses_as_name(std::string_view word) const;
    [[nodiscard]] const std::map<std::string_view, Declaration>& declarations() const {
        return declarations_;
    }
    /// The comment before any code that opens with a brace, or null.
    [[nodiscard]] const Token* json_header() const;

    /// The text with #version and #extension blanked, and so is a vertex shader's global `out`.
    /// Lines and columns stay.
    [[nodiscard]] std::string for_glslang(bool is_vertex) const;

private:
    void split();
    void find_declarations();
    size_t read_declaration(size_t first);

    glsl::SourceFile file_;
    std::vector<Token> tokens_;
    std::vector<const Token*> code_;       ///< Those that are no comments.
    std::vector<const Token*> qualifiers_; ///< Of the declarations.
    std::set<std::string_view> words_;
    std::map<std::string_view, Declaration> declarations_;
};

} // namespace pxw::dialects
