#include "glsl/parse_errors.h"

#include "glsl/size_limits.h"
#include "glsl/tokens.h"

#include <algorithm>
#include <charconv>

namespace pxw::glsl {
namespace {

std::string_view take_field(std::string_view& text, std::string_view separator) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), taken.size() + separator.size()));
    return taken;
}

/// The line may not be broken, so this looks for the token that the message names.
Location in_directive(const ParseError& error, const SourceFile& file, std::string_view code) {
    const size_t quote = code.find('"');
    const size_t at = error.token == "#include" ? quote : code.find(error.token);
    return file.place_of(code.data() + (at == nowhere ? 0 : at));
}

Location by_spreading(const ParseError& error, const SourceFile& file, std::string_view code,
                      const Reparse& reparse) {
    std::vector<const char*> starts;
    std::string text;
    size_t copied = 0;
    while (!code.empty()) {
        starts.push_back(next_token(code).data());
        const size_t offset = starts.back() - file.code().data();
        text.append(file.text(), copied, offset - copied).append("\n");
        copied = offset;
    }
    const ParseError again(reparse(text.append(file.text(), copied)));
    const auto index = static_cast<size_t>(again.line - error.line - 1);
    if (again.file_tag != error.file_tag || again.cause != error.cause || index >= starts.size()) {
        return {&file, static_cast<uint32_t>(error.line)};
    }
    return file.place_of(starts[index]);
}

} // namespace

/// The log's lines read "ERROR: FILE:LINE: 'TOKEN' : CAUSE".
ParseError::ParseError(std::string_view log) {
    take_field(log, "ERROR: ");
    std::string_view rest = take_field(log, "\n");
    if (const size_t quote = rest.find(": '"); quote != nowhere && rest.find(':') < quote) {
        file_tag = take_field(rest, ":");
        const std::string_view number = take_field(rest, ": '");
        std::from_chars(number.data(), number.data() + number.size(), line);
        token = take_field(rest, "' : ");
    }
    cause = trimmed(rest);
}

void report_parse_error(const ParseError& error, const SourceFile& file, const Reparse& reparse) {
    if (error.line > static_cast<int>(file.line_count())) {
        const size_t last = file.code().find_last_not_of(" \t\v\f\n");
        const Location end = file.place_of(file.code().data() + (last == nowhere ? 0 : last + 1));
        refuse(end, "{}",
               error.cause.starts_with("syntax error")
                   ? "syntax error: the file ends too soon; is a ';', ')' or '}' missing?"
                   : error.cause);
    }
    const auto line = static_cast<uint32_t>(std::max(error.line, 1));
    if (error.cause == "memory exhausted") { // The parser's stack is full.
        refuse_past_limit({&file, line}, limit::nesting, "levels of nesting");
    }
    const std::string_view code = file.code_of(line);
    const bool is_directive = code.starts_with('#') || code.ends_with('\\') ||
                              (line > 1 && file.code_of(line - 1).ends_with('\\'));
    const auto* const foreign =
        std::ranges::find_if(code, [](char c) { return static_cast<unsigned char>(c) >= 0x80; });
    if (foreign != code.end() && !is_directive) {
        refuse(file.place_of(foreign), "only comments may have characters outside ASCII, such as "
                                       "curly quotes and long dashes");
    }
    const Location where = error.line < 1 ? Location{&file}
                           : is_directive ? in_directive(error, file, code)
                                          : by_spreading(error, file, code, reparse);
    if (error.token == "#include" && error.cause.starts_with("Could not process")) {
        refuse(where, "found no file to include as '{}'",
               error.cause.substr(error.cause.find(": ") + 2));
    }
    if (error.token.empty()) {
        refuse(where, "{}", error.cause);
    }
    refuse(where, "'{}': {}", error.token, error.cause);
}

} // namespace pxw::glsl
