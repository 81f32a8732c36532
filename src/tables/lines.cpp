#include "tables/lines.h"

#include "core/saved_text.h"
#include "os/parse_number.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

namespace pxw::tables {
namespace {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
constexpr bool ends_line(char c) { return c == '\n' || c == '\r'; }
constexpr char in_capitals(char c) {
    return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

/// Nothing unless the whole word is one. It may be infinite or NaN.
std::optional<double> as_number(std::string_view word) {
    word.remove_prefix(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
    return os::parse_number<double>(word);
}

} // namespace

Lines::Lines(const std::string& name, std::string_view text) : name_(name), rest_(text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        fail(PXW_ERROR_FILE, "{}: the text is UTF-16; save it as UTF-8", name);
    }
    if (text.substr(0, 256).find('\0') != std::string_view::npos) {
        fail(PXW_ERROR_FILE, "{}: not UTF-8 text, since it holds a zero byte", name);
    }
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    rest_.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

bool Lines::next() {
    words_.clear();
    while (words_.empty() && !rest_.empty()) {
        ++line_;
        const auto length = static_cast<size_t>(
            std::find_if(rest_.begin(), rest_.end(), ends_line) - rest_.begin());
        std::string_view line = rest_.substr(0, length);
        rest_.remove_prefix(length);
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(1, rest_.size()));
        line = line.substr(0, line.find('#'));
        for (const auto* end = line.begin(); words_.size() <= limit::curve_entries;) {
            const auto* start = std::find_if_not(end, line.end(), is_blank);
            end = std::find_if(start, line.end(), is_blank);
            if (start == end) {
                break;
            }
            words_.emplace_back(start, end);
        }
    }
    return !words_.empty();
}

std::string Lines::keyword() const {
    const std::string_view word = words_[0];
    const auto is_letter = [](char c) { return in_capitals(c) >= 'A' && in_capitals(c) <= 'Z'; };
    // 3DMESH starts with a digit, and nan with a letter.
    if (!(is_letter(word[0]) || word.starts_with("3D") || word.starts_with("3d")) ||
        as_number(word)) {
        return {};
    }
    std::string capitals(word.substr(0, 64));
    std::transform(capitals.begin(), capitals.end(), capitals.begin(), in_capitals);
    return capitals;
}

void Lines::expect_numbers(size_t count, size_t first) const {
    if (words_.size() == first + count) {
        return;
    }
    for (size_t word = first; word < words_.size(); ++word) {
        std::ignore = number(word); // A wrong separator explains a wrong count.
    }
    refuse(fmt::format("{} needs {}, and has {}", first == 0 ? "a row" : shown(0),
                       count_of(count, "number"), words_.size() - first));
}

float Lines::number(size_t word) const {
    const std::optional<double> number = as_number(words_[word]);
    if (!number) {
        refuse(fmt::format("'{}' is not a number{}", shown(word),
                           words_[word].find_first_of(",;") == std::string_view::npos
                               ? ""
                               : "; use a decimal point, and spaces between numbers"));
    }
    if (!(std::abs(*number) <= limit::number)) {
        refuse(fmt::format("'{}' is not a number from -1e37 to 1e37", shown(word)));
    }
    return static_cast<float>(*number);
}

double Lines::whole_number(size_t word) const {
    const float value = number(word);
    if (value != std::floor(value)) {
        refuse(fmt::format("'{}' is not a whole number", shown(word)));
    }
    return value;
}

Rgb Lines::color(size_t first) const {
    expect_numbers(3, first);
    return {number(first), number(first + 1), number(first + 2)};
}

std::string Lines::shown(size_t word) const {
    constexpr size_t most_bytes = 40;
    std::string text;
    for (const unsigned char c : words_[word].substr(0, most_bytes)) {
        text += c >= ' ' && c <= '~' ? std::string(1, static_cast<char>(c))
                                     : fmt::format("\\x{:02X}", c);
    }
    return words_[word].size() > most_bytes ? text + "..." : text;
}

void Lines::refuse(const std::string& cause, pxw_status status) const {
    const std::string_view line =
        words_.empty() ? "" : std::string_view(words_.front().begin(), words_.back().end());
    fail(status, "{}:{}: {}{}", name_, std::max<size_t>(line_, 1), cause, look_alike_note(line));
}

} // namespace pxw::tables
