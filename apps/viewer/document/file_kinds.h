#pragma once

#include <filesystem>

namespace viewer {

enum class FileKind : uint8_t { Media, Graph, Filter };

/// By the name alone. All that is unknown is tried as a picture or a video.
FileKind kind_of(const std::filesystem::path& path);
/// For a FileKind::Filter: "shader", "lut" or "tone_curve".
std::string loader_of(const std::filesystem::path& path);

/// `base` with "-filtered" and this extension, numbered so that no file has the name.
std::filesystem::path unused_name(const std::filesystem::path& base, const std::string& extension);

} // namespace viewer
