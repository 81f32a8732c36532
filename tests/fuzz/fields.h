#pragma once

#include <pixweld/pixweld.hpp>

#include <charconv>
#include <map>
#include <sstream>

namespace fuzz {

/// The fields of a struct, spelt as "width=3 format=nv12" so that people can read inputs.
class Fields {
public:
    explicit Fields(std::string_view text) {
        std::istringstream words{std::string(text)};
        for (std::string word; words >> word;) {
            const size_t equals = word.find('=');
            values_[word.substr(0, equals)] = word.substr(equals + 1);
        }
    }

    [[nodiscard]] std::string text(const std::string& key) const {
        const auto found = values_.find(key);
        return found != values_.end() ? found->second : "";
    }

    /// 0 if it is missing, or no number.
    template <typename T = uint32_t> [[nodiscard]] T number(const std::string& key) const {
        const std::string value = text(key);
        std::conditional_t<std::is_integral_v<T>, int64_t, T> parsed = 0;
        std::from_chars(value.data(), value.data() + value.size(), parsed);
        return static_cast<T>(parsed);
    }

    /// By its name or its number.
    [[nodiscard]] pxw_format format(const std::string& key) const {
        pxw_format named = 0;
        return pxw_format_parse(text(key).c_str(), &named) == PXW_OK ? named : number(key);
    }

    /// From KEY and KEY_per.
    [[nodiscard]] pxw_fraction fraction(const std::string& key) const {
        return {number<int64_t>(key), number<int64_t>(key + "_per")};
    }

private:
    std::map<std::string, std::string> values_;
};

/// What comes before the first `mark`, which it removes from `text` along with the mark.
inline std::string_view take_until(std::string_view& text, char mark) {
    const std::string_view head = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(text.size(), head.size() + 1));
    return head;
}

} // namespace fuzz
