#include "nearest_name.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace cli {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t changed = std::exchange(diagonal, row[j]) + (letter == b[j - 1] ? 0 : 1);
            row[j] = std::min({changed, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string suggest_name(std::string_view word, const std::vector<std::string>& names,
                         std::string otherwise) {
    std::string advice = std::move(otherwise);
    size_t least = std::min<size_t>(3, word.size());
    for (const std::string& name : names) {
        if (const size_t distance = edit_distance(word, name); distance < least) {
            least = distance;
            advice = "did you mean '" + name + "'?";
        }
    }
    return advice;
}

} // namespace cli
