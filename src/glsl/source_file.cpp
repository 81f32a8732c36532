#include "glsl/source_file.h"

#include "core/excerpt.h"
#include "core/saved_text.h"
#include "glsl/size_limits.h"
#include "glsl/tokens.h"

#include <algorithm>

namespace pxw::glsl {
namespace {

constexpr std::string_view blanks = " \t\v\f";

/// Null if it is not there.
const char* first_use(std::string_view code, std::string_view word) {
    while (!code.empty()) {
        if (const std::string_view token = next_token(code); token == word) {
            return token.data();
        }
    }
    return nullptr;
}

bool holds_word(std::string_view code, std::string_view word) {
    return first_use(code, word) != nullptr;
}

} // namespace

std::string normalised(std::string_view name, std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        fail(PXW_ERROR_FILTER, "{}: the file is in UTF-16: save it as UTF-8", name);
    }
    if (text.find('\0') != nowhere) {
        fail(PXW_ERROR_FILTER, "{}: not a shader in UTF-8 text, since it holds a zero byte", name);
    }
    if (text.starts_with("\xEF\xBB\xBF")) {
        text.remove_prefix(3);
    }
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with(no_break_space)) {
            result += ' ';
            i += no_break_space.size() - 1;
        } else if (!text.substr(i).starts_with("\r\n")) {
            result += text[i] == '\r' ? '\n' : text[i];
        }
    }
    return result.ends_with('\n') ? result : result + '\n';
}

std::string Location::text() const {
    const size_t at = file->offset_of(*this);
    return at == nowhere ? fmt::format("{}:{}", file->name(), line)
                         : fmt::format("{}:{}:{}", file->name(), line, column_at(file->text(), at));
}

std::string Location::excerpt() const {
    const size_t at = file->offset_of(*this);
    return at == nowhere ? "" : excerpt_at(file->text(), at);
}

void refuse_past_limit(Location where, uint32_t limit, std::string_view of_what) {
    fail(PXW_ERROR_LIMIT, "{}: over the limit of {} {}{}", where.text(), limit, of_what,
         where.excerpt());
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

SourceFile::SourceFile(std::string_view name, std::string_view text)
    : name_(name), text_(normalised(name, text)), code_(text_) {
    split_lines();
    index_uniforms();
    check_statement_lengths();
}

void SourceFile::split_lines() {
    bool in_block_comment = false;
    for (size_t start = 0; start < text_.size();) {
        const size_t length = text_.find('\n', start) - start;
        const std::string_view text = std::string_view(text_).substr(start, length);
        std::optional<std::string_view> doc;
        for (size_t i = 0; i < length;) {
            const std::string_view rest = text.substr(i);
            size_t blanked = in_block_comment ? 1 : 0;
            if (rest.starts_with(in_block_comment ? "*/" : "/*")) {
                in_block_comment = !in_block_comment;
                blanked = 2;
            } else if (!in_block_comment && rest.starts_with("//")) {
                if (rest.starts_with("///") && !rest.starts_with("////")) {
                    doc = trimmed(rest.substr(3));
                }
                blanked = rest.size();
            }
            std::fill_n(&code_[start + i], blanked, ' ');
            i += std::max<size_t>(blanked, 1);
        }
        lines_.push_back({trimmed(std::string_view(code_).substr(start, length)), doc,
                          text.find_first_not_of(blanks), start, start + length});
        code_[start + length] = in_block_comment ? ' ' : '\n';
        start += length + 1;
    }
}

void SourceFile::drop_line_directives() {
    for (Line& line : lines_) {
        std::string_view code = line.code;
        if (next_token(code) == "#" && next_token(code) == "line") {
            const size_t start = line.code.data() - code_.data();
            std::fill_n(&text_[start], line.code.size(), ' ');
            std::fill_n(&code_[start], line.code.size(), ' ');
            line.code = line.code.substr(0, 0);
        }
    }
}

void SourceFile::index_uniforms() {
    bool is_open = false;
    for (std::string_view code = code_; !code.empty();) {
        const std::string_view token = next_token(code);
        is_open = token == "uniform" || (is_open && token != ";");
        if (is_open) {
            uniform_words_.insert(token);
        }
    }
}

void SourceFile::check_statement_lengths() const {
    uint32_t operators = 0;
    uint32_t commas = 0;
    for (size_t index = 0; index < lines_.size(); ++index) {
        for (const char& c : lines_[index].code) {
            if (c == ';' || c == '{' || c == ',') {
                operators = 0;
                commas = c == ';' ? 0 : commas + (c == ',' ? 1 : 0);
            } else if (std::string_view("+-*/%<>=&|^!~?([.").find(c) != nowhere) {
                ++operators;
            }
            if (operators > limit::operators_in_expression) {
                refuse_past_limit(place_of(&c), limit::operators_in_expression,
                                  "operators in an expression");
            }
            if (commas > limit::commas_in_statement) {
                refuse_past_limit(place_of(&c), limit::commas_in_statement,
                                  "commas in a statement");
            }
        }
        if (lines_[index].code.starts_with('#') && !lines_[index].code.ends_with('\\')) {
            operators = 0;
        }
    }
}

Location SourceFile::at(size_t index) const {
    const Line& line = lines_[index];
    return place_of(line.doc ? code_.data() + (line.doc->data() - text_.data()) : line.code.data());
}

uint32_t SourceFile::line_after(uint32_t line) const {
    const auto goes_on = [&](const Line& each) {
        return code_[each.end] != '\n' || (each.end > each.start && code_[each.end - 1] == '\\');
    };
    while (line < lines_.size() && goes_on(lines_[line - 1])) {
        ++line;
    }
    return line + 1;
}

Location SourceFile::place_of(const char* character) const {
    const auto offset = static_cast<size_t>(character - code_.data());
    const auto line = std::ranges::upper_bound(lines_, offset, {}, &Line::start) - 1;
    return {this, static_cast<uint32_t>(line - lines_.begin() + 1),
            static_cast<uint32_t>(offset - line->start + 1)};
}

size_t SourceFile::offset_of(Location where) const {
    if (where.column == 0 || where.line > lines_.size()) {
        return nowhere;
    }
    const Line& line = lines_[where.line - 1];
    return line.start + where.column - 1 <= line.end ? line.start + where.column - 1 : nowhere;
}

std::optional<Location> SourceFile::find_uniform(std::string_view name) const {
    const auto found = uniform_words_.find(name);
    return found == uniform_words_.end() ? std::nullopt : std::optional(place_of(found->data()));
}

std::optional<Location> SourceFile::find_word(std::string_view word) const {
    const char* const found = first_use(code_, word);
    return found == nullptr ? std::nullopt : std::optional(place_of(found));
}

DocComment SourceFile::opening_comment() const {
    DocComment comment;
    for (size_t index = 0; index < lines_.size() && lines_[index].code.empty(); ++index) {
        if (const auto doc = lines_[index].doc) {
            comment.push_back({at(index), *doc});
        }
    }
    return comment;
}

DocComment SourceFile::line_comment(uint32_t line) const {
    const std::optional<std::string_view> doc = lines_.at(line - 1).doc;
    return doc ? DocComment{{at(line - 1), *doc}} : DocComment();
}

DocComment SourceFile::comment_of(std::string_view first_word, uint32_t line) const {
    size_t index = std::clamp<size_t>(line, 1, lines_.size()) - 1;
    while (index > 0 && !holds_word(lines_[index].code, first_word) &&
           !holds_word(lines_[index - 1].code, ";")) {
        --index;
    }
    const size_t first = index;
    const size_t indent = lines_[index].indent;
    DocComment comment;
    for (bool ended = false; index < lines_.size(); ++index) {
        const Line& next = lines_[index];
        if (ended && !(next.doc && next.code.empty() && next.indent > indent)) {
            break;
        }
        if (next.doc) {
            comment.push_back({at(index), *next.doc});
        }
        ended = ended || holds_word(next.code, ";");
    }
    size_t above = first;
    while (comment.empty() && above > 0 && lines_[above - 1].doc &&
           lines_[above - 1].code.empty() && lines_[above - 1].indent <= indent) {
        --above;
    }
    // Those before any code describe the file.
    if (above != first && std::any_of(lines_.data(), &lines_[above],
                                      [](const Line& other) { return !other.code.empty(); })) {
        for (; above < first; ++above) {
            comment.push_back({at(above), *lines_[above].doc});
        }
    }
    return comment;
}

} // namespace pxw::glsl
