// Finding and starting other programs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cli {

/// Where it would lie: in the folder of this program's own file, whatever link led to that.
std::filesystem::path program_beside_this_one(const std::string& name);

/// Becomes `program`, with no shell between. Windows cannot, so there it waits for the program and
/// gives its exit status.
int hand_over_to(const std::filesystem::path& program, const std::vector<std::string>& arguments);

} // namespace cli
