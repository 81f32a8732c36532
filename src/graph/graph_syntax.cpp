#include "graph/graph_syntax.h"

#include "core/error.h"
#include "core/excerpt.h"
#include "core/limits.h"
#include "core/saved_text.h"
#include "graph/graph.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace pxw::graph::syntax {
namespace {

constexpr std::string_view spaces = " \t\r\n";

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

/// Text that remembers where each byte, and its end, stood in the graph text.
struct Traced {
    std::string text;
    std::vector<size_t> origin;

    [[nodiscard]] Word word() const { return {text, origin.front()}; }
};

class Scanner {
public:
    Scanner(Traced input, std::string_view whole, bool has_comments)
        : input_(std::move(input)), whole_(whole), has_comments_(has_comments) {}

    [[nodiscard]] bool at_end() const { return next_ >= input_.text.size(); }
    [[nodiscard]] char peek() const { return at_end() ? '\0' : input_.text[next_]; }
    [[nodiscard]] size_t place() const { return input_.origin[next_]; }

    [[noreturn]] void refuse(std::string_view problem, size_t at) const {
        fail(PXW_ERROR_GRAPH, "{}{}", problem, point_at(whole_, at));
    }

    bool take(char c) {
        const bool found = !at_end() && peek() == c;
        next_ += found ? 1 : 0;
        return found;
    }

    void skip_spaces_and_comments() {
        for (bool in_comment = false; !at_end(); ++next_) {
            in_comment = peek() == '#' || (in_comment && !is_one_of(peek(), "\r\n"));
            if (!in_comment && !is_one_of(peek(), spaces)) {
                return;
            }
        }
    }

    /// Reads up to one of `ends`, removing one level of quotes and backslashes, comments, and
    /// the spaces round it.
    Traced token(std::string_view ends) {
        while (!at_end() && is_one_of(peek(), spaces)) {
            ++next_;
        }
        Traced token;
        size_t kept = 0;
        while (!at_end() && !is_one_of(peek(), ends)) {
            if (has_comments_ && peek() == '#' && next_ > 0 &&
                is_one_of(input_.text[next_ - 1], spaces)) {
                skip_spaces_and_comments();
                continue;
            }
            const bool is_space = is_one_of(peek(), spaces);
            copy_unit(token);
            kept = is_space ? kept : token.text.size();
        }
        token.text.resize(kept);
        token.origin.resize(kept);
        token.origin.push_back(place());
        return token;
    }

private:
    void copy_unit(Traced& token) {
        const size_t start = place();
        if (take('\'')) {
            while (!take('\'')) {
                if (at_end()) {
                    refuse("this quote is never closed", start);
                }
                copy_byte(token);
            }
            return;
        }
        if (take('\\') && at_end()) {
            refuse("nothing follows this backslash", start);
        }
        copy_byte(token);
    }

    void copy_byte(Traced& token) {
        token.text += peek();
        token.origin.push_back(place());
        ++next_;
    }

    Traced input_;
    std::string_view whole_;
    bool has_comments_;
    size_t next_ = 0;
};

std::vector<Word> parse_labels(Scanner& scanner) {
    std::vector<Word> labels;
    scanner.skip_spaces_and_comments();
    for (size_t start = scanner.place(); scanner.take('['); start = scanner.place()) {
        labels.push_back(scanner.token("[],;").word());
        if (!scanner.take(']')) {
            scanner.refuse("this '[' is never closed", start);
        }
        if (labels.back().text.empty()) {
            scanner.refuse("this label is empty", start);
        }
        scanner.skip_spaces_and_comments();
    }
    return labels;
}

/// As in FFmpeg, the arguments are unquoted once as a whole and once more one by one.
std::vector<Argument> parse_arguments(Scanner scanner, size_t& values_so_far) {
    std::vector<Argument> arguments;
    while (!scanner.at_end()) {
        if (++values_so_far > limits::text_values) {
            fail(PXW_ERROR_LIMIT, "the graph's text is over the limit of {} values",
                 limits::text_values);
        }
        Argument argument = {.key = {}, .value = scanner.token(":=").word()};
        if (scanner.take('=')) {
            argument.key = std::move(argument.value);
            argument.value = scanner.token(":").word();
            if (argument.key.text.empty()) {
                scanner.refuse("a parameter's name is missing before '='", argument.key.at);
            }
        }
        arguments.push_back(std::move(argument));
        scanner.take(':');
    }
    return arguments;
}

Call parse_call(Scanner& scanner, std::string_view text, size_t& values_so_far) {
    Call call;
    call.inputs = parse_labels(scanner);
    if (scanner.peek() == '{') {
        scanner.refuse("this is graph text, since JSON starts with '{' or a '//' comment",
                       scanner.place());
    }
    call.filter = scanner.token("@=[],; \t\r\n").word();
    if (call.filter.text.empty()) {
        scanner.refuse("a filter's name is missing", call.filter.at);
    }
    if (scanner.take('@')) {
        call.name = scanner.token("=[],; \t\r\n").word();
        if (call.name.text.empty()) {
            scanner.refuse("a node's name is missing after '@'", call.name.at);
        }
    }
    scanner.skip_spaces_and_comments();
    if (scanner.take('=')) {
        call.arguments =
            parse_arguments(Scanner(scanner.token("[],;"), text, false), values_so_far);
        if (call.arguments.empty()) {
            scanner.refuse("a value is missing after '='", scanner.place());
        }
    }
    call.outputs = parse_labels(scanner);
    return call;
}

} // namespace

std::vector<Call> parse(std::string_view text) {
    Traced all = {std::string(text), std::vector<size_t>(text.size() + 1)};
    std::iota(all.origin.begin(), all.origin.end(), size_t{0});
    Scanner scanner(std::move(all), text, true);
    std::vector<Call> calls;
    size_t values_so_far = 0;
    scanner.skip_spaces_and_comments();
    for (bool follows_comma = false; follows_comma || !scanner.at_end();) {
        check_node_count(calls.size() + 1);
        calls.push_back(parse_call(scanner, text, values_so_far));
        calls.back().follows_comma = follows_comma;
        follows_comma = scanner.take(',');
        if (!follows_comma && !scanner.take(';') && !scanner.at_end()) {
            scanner.refuse("',' or ';' must come between filters", scanner.place());
        }
        scanner.skip_spaces_and_comments();
    }
    return calls;
}

std::string quoted_value(std::string_view value) {
    std::string inner;
    for (size_t i = 0; i < value.size(); ++i) {
        const bool is_outer_space =
            (i == 0 || i + 1 == value.size()) && is_one_of(value[i], spaces);
        inner += is_outer_space || is_one_of(value[i], "\\':") ? "\\" : "";
        inner += value[i];
    }
    if (inner.find_first_of("\\'[],;# \t\r\n") == std::string::npos) {
        return inner;
    }
    std::string outer = "'";
    for (const char c : inner) {
        outer += c == '\'' ? std::string("'\\''") : std::string(1, c);
    }
    return outer + '\'';
}

std::string call_text(std::string_view filter, std::string_view name,
                      const std::vector<std::pair<std::string, std::string>>& arguments) {
    std::string text = fmt::format("{}{}{}", filter, name.empty() ? "" : "@", name);
    char separator = '=';
    for (const auto& [key, value] : arguments) {
        text += fmt::format("{}{}={}", std::exchange(separator, ':'), key, quoted_value(value));
    }
    return text;
}

std::string point_at(std::string_view text, size_t at) {
    const std::string excerpt = excerpt_at(text, at);
    return fmt::format("\n  at line {}, column {}:{}{}",
                       1 + std::ranges::count(text.substr(0, at), '\n'), column_at(text, at),
                       excerpt, look_alike_note(excerpt));
}

} // namespace pxw::graph::syntax
