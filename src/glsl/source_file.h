#pragma once

#include "core/error.h"

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace pxw::glsl {

constexpr size_t nowhere = std::string_view::npos;

class SourceFile;

struct Location {
    const SourceFile* file = nullptr;
    uint32_t line = 1;
    uint32_t column = 0; ///< From 1, in bytes; 0 if it is not known.

    /// "FILE:LINE:COLUMN", the column in characters.
    [[nodiscard]] std::string text() const;
    /// The line and a caret, to end a message with. Empty without a column.
    [[nodiscard]] std::string excerpt() const;
};

template <typename... Args>
[[noreturn]] void refuse(Location where, fmt::format_string<Args...> format, Args&&... args) {
    fail(PXW_ERROR_FILTER, "{}: {}{}", where.text(),
         fmt::format(format, std::forward<Args>(args)...), where.excerpt());
}

[[noreturn]] void refuse_past_limit(Location where, uint32_t limit, std::string_view of_what);

/// The text after one `///`.
struct DocLine {
    Location where;
    std::string_view text;
};
using DocComment = std::vector<DocLine>;

std::string_view trimmed(std::string_view text);
/// With no byte-order mark and a line feed after every line. A no-break space, as in code from a
/// web page, becomes a space, or it would hide the tags in comments.
std::string normalised(std::string_view name, std::string_view text);

/// A file's text, and what glslang's tree leaves out: doc comments and the lines of declarations.
class SourceFile {
public:
    SourceFile(std::string_view name, std::string_view text);
    SourceFile(const SourceFile&) = delete;
    SourceFile& operator=(const SourceFile&) = delete;

    /// Blanks each `#line`, so that messages number the lines as an editor does.
    void drop_line_directives();

    [[nodiscard]] const std::string& name() const { return name_; }
    /// As `normalised` gives it.
    [[nodiscard]] const std::string& text() const { return text_; }
    /// The same, with comments blanked.
    [[nodiscard]] const std::string& code() const { return code_; }
    [[nodiscard]] size_t line_count() const { return lines_.size(); }
    /// A part of code(), trimmed.
    [[nodiscard]] std::string_view code_of(uint32_t line) const { return lines_.at(line - 1).code; }
    /// The next line that a backslash or a comment does not join to this one.
    [[nodiscard]] uint32_t line_after(uint32_t line) const;
    /// Of a character of code().
    [[nodiscard]] Location place_of(const char* character) const;
    /// In text(); nowhere if the column is unknown or the file has no such place.
    [[nodiscard]] size_t offset_of(Location where) const;

    /// The name, in the first `uniform` statement that holds it.
    [[nodiscard]] std::optional<Location> find_uniform(std::string_view name) const;
    /// The word's first use in the code.
    [[nodiscard]] std::optional<Location> find_word(std::string_view word) const;

    [[nodiscard]] DocComment opening_comment() const;
    /// The comment at the end of that line.
    [[nodiscard]] DocComment line_comment(uint32_t line) const;
    /// The comments on, and indented under, the statement that starts with `first_word` on or
    /// before the line.
    [[nodiscard]] DocComment comment_of(std::string_view first_word, uint32_t line) const;

private:
    struct Line {
        std::string_view code; ///< Comments are blanked.
        std::optional<std::string_view> doc;
        size_t indent = 0;
        size_t start = 0; ///< Its offset.
        size_t end = 0;   ///< Its line feed's.
    };

    void split_lines();
    void index_uniforms();
    void check_statement_lengths() const;
    /// The start of a line's doc comment, or else of its code.
    [[nodiscard]] Location at(size_t index) const;

    std::string name_;
    std::string text_;
    std::string code_;
    std::vector<Line> lines_;
    std::unordered_set<std::string_view> uniform_words_; ///< Each where it first stands.
};

} // namespace pxw::glsl
