#include "nearest_name.h"

#include "../../src/os/edit_distance.h"

#include <algorithm>
#include <utility>

namespace cli {

std::string suggest_name(std::string_view word, const std::vector<std::string>& names,
                         std::string otherwise) {
    std::string advice = std::move(otherwise);
    size_t least = std::min<size_t>(3, word.size());
    for (const std::string& name : names) {
        if (const size_t distance = pxw::os::edit_distance(word, name); distance < least) {
            least = distance;
            advice = "did you mean '" + name + "'?";
        }
    }
    return advice;
}

} // namespace cli
