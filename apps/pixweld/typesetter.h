// Text in the system's fonts, through a library that is loaded only when text is wanted.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace cli {

struct TextStyle {
    uint32_t size; ///< In pixels.
    bool is_bold = false;
    bool is_centered = false;
};

struct TextMask {
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<uint8_t> coverage; ///< Row after row, with no padding.
};

class Typesetter {
public:
    Typesetter() = default;
    Typesetter(const Typesetter&) = delete;
    Typesetter& operator=(const Typesetter&) = delete;
    virtual ~Typesetter() = default;

    /// Wraps UTF-8 text, which is never read as markup, at `width`. What would pass `most_height`
    /// is cut, but one line is always set.
    virtual TextMask set(const std::string& text, const TextStyle& style, uint32_t width,
                         uint32_t most_height) = 0;
};

/// For one thread. Throws if the library or every font is missing.
std::unique_ptr<Typesetter> open_typesetter();

} // namespace cli
