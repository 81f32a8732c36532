#include "wildcards.h"

#include "../../src/os/ascii.h"

namespace cli {
namespace {

/// A number for each character, in their order. A byte that is not UTF-8 stands for itself.
std::u32string characters_of(std::string_view text) {
    std::u32string characters;
    int bytes_to_come = 0;
    for (const char c : text) {
        const auto byte = static_cast<uint8_t>(c);
        if (bytes_to_come > 0 && (byte & 0xC0U) == 0x80) {
            characters.back() = characters.back() << 8U | byte;
            --bytes_to_come;
        } else {
            characters += byte;
            bytes_to_come = byte >= 0xF0 ? 3 : byte >= 0xE0 ? 2 : byte >= 0xC0 ? 1 : 0;
        }
    }
    return characters;
}

/// How much of the pattern's start matches this one character: 0 if it does not.
size_t match_character(std::u32string_view pattern, char32_t character) {
    const bool is_negated = pattern.starts_with(U"[!") || pattern.starts_with(U"[^");
    const size_t first = is_negated ? 2 : 1;
    const size_t end = pattern.find(U']', first + 1);
    if (pattern[0] != U'[' || end == std::u32string_view::npos) {
        return pattern[0] == U'?' || pattern[0] == character ? 1 : 0;
    }
    bool is_listed = false;
    for (size_t i = first; i < end; ++i) {
        const char32_t low = pattern[i];
        i += i + 2 < end && pattern[i + 1] == U'-' ? 2 : 0;
        is_listed = is_listed || (character >= low && character <= pattern[i]);
    }
    return is_listed != is_negated ? end + 1 : 0;
}

bool match_name(std::u32string_view pattern, std::u32string_view name) {
    size_t after_star = 0; // 0: no star was met.
    size_t star_took_to = 0;
    size_t at = 0;
    for (size_t i = 0; i < name.size();) {
        if (at < pattern.size() && pattern[at] == U'*') {
            after_star = ++at;
            star_took_to = i;
        } else if (const size_t length =
                       at < pattern.size() ? match_character(pattern.substr(at), name[i]) : 0) {
            at += length;
            ++i;
        } else if (after_star != 0) {
            at = after_star;
            i = ++star_took_to;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of(U'*', at) == std::u32string_view::npos;
}

/// Cameras write IMG.JPG, and *.jpg is meant to find it.
std::string with_lower_case_extension(std::string name) {
    for (size_t i = name.rfind('.'); i < name.size(); ++i) {
        name[i] = pxw::os::lower_case(name[i]);
    }
    return name;
}

bool matches(const std::string& part, const std::string& name) {
    if (name.starts_with('.') && !part.starts_with('.')) {
        return false;
    }
    const std::u32string pattern = characters_of(part);
    return part == name || match_name(pattern, characters_of(name)) ||
           match_name(pattern, characters_of(with_lower_case_extension(name)));
}

} // namespace

bool has_wildcards(std::string_view text) {
    return text.find_first_of("*?[") != std::string_view::npos;
}

Wildcards::Wildcards(std::vector<std::string> parts) : parts_(std::move(parts)) {
    parts_.emplace_back("**");
}

Wildcards::State Wildcards::start() const {
    State state;
    add(state, 0);
    return state;
}

Wildcards::State Wildcards::after(const State& state, const std::string& name) const {
    State next;
    for (const size_t part : state) {
        if (part < parts_.size() && matches(parts_[part], name)) {
            add(next, parts_[part] == "**" ? part : part + 1);
        }
    }
    return next;
}

void Wildcards::add(State& state, size_t part) const {
    state.insert(part);
    if (part < parts_.size() && parts_[part] == "**") {
        add(state, part + 1);
    }
}

} // namespace cli
