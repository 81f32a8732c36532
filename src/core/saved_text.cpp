#include "core/saved_text.h"

#include <fmt/core.h>

#include <utility>

namespace pxw {

std::string look_alike_note(std::string_view line) {
    constexpr std::pair<std::string_view, std::string_view> look_alikes[] = {
        {no_break_space, "no-break space"}, {"\xE2\x80\x8B", "zero-width space"},
        {"\xE2\x80\x98", "curly quote"},    {"\xE2\x80\x99", "curly quote"},
        {"\xE2\x80\x9C", "curly quote"},    {"\xE2\x80\x9D", "curly quote"},
        {"\xE2\x80\x93", "long dash"},      {"\xE2\x88\x92", "long dash"},
        {"\xEF\xBB\xBF", "byte-order mark"}};
    for (const auto& [character, name] : look_alikes) {
        if (line.find(character) != std::string_view::npos) {
            return fmt::format("\nThis line has a {}: retype it in plain ASCII.", name);
        }
    }
    return {};
}

std::string json_fault(std::string_view message) {
    constexpr size_t missing = std::string_view::npos;
    const size_t place_ends = message.find(": ");
    message.remove_prefix(place_ends != missing ? place_ends + 2 : message.find(' ') + 1);
    const bool splits_a_number = message.find("key - unexpected number") != missing;
    return fmt::format("{}{}", message.substr(0, message.find("; last read")),
                       splits_a_number ? "; write decimals with '.'" : "");
}

} // namespace pxw
