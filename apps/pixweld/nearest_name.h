#pragma once

#include <string>
#include <vector>

namespace cli {

/// "did you mean 'NAME'?" if `word` is a typing slip away from one of `names`, and else
/// `otherwise`.
std::string suggest_name(std::string_view word, const std::vector<std::string>& names,
                         std::string otherwise);

} // namespace cli
