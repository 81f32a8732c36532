#pragma once

#include "os/utf8.h"

#include <filesystem>
#include <map>
#include <span>
#include <string>

/// The files that graphs and filters name.
namespace pxw::graph {

using Path = std::filesystem::path;

/// Takes only a regular file, so that it never waits. Throws PXW_ERROR_FILE or PXW_ERROR_LIMIT.
std::string read_whole_file(const Path& path, size_t most_bytes);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// The shaders and kernels in these folders, by stem. The first folder that has a name wins.
std::map<std::string, Path, std::less<>> filter_files_in(std::span<const Path> folders);

} // namespace pxw::graph
