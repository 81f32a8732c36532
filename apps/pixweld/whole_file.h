#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

namespace cli {

/// It stops early once it has over `most` bytes.
std::string read_whole_file(const std::string& path, size_t most = SIZE_MAX);
/// `name` is for the error.
std::string read_to_end(std::FILE* file, const std::string& name, size_t most = SIZE_MAX);

} // namespace cli
