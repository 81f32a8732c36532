#pragma once

#include <string>
#include <vector>

namespace viewer {

/// A line from which a POSIX shell makes exactly these words.
std::string shell_line(const std::vector<std::string>& words);

} // namespace viewer
