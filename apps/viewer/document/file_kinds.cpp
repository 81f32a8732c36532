#include "document/file_kinds.h"

#include "document/graph_files.h"

#include <fmt/format.h>

namespace viewer {

FileKind kind_of(const Path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".json" || extension == ".txt" || extension == ".graph") {
        return FileKind::Graph;
    }
    return loader_of(path).empty() ? FileKind::Media : FileKind::Filter;
}

std::string loader_of(const Path& path) {
    static const std::map<std::string, std::string> loaders = {
        {".glsl", "shader"}, {".fs", "shader"},     {".fsh", "shader"}, {".frag", "shader"},
        {".comp", "shader"}, {".cl", "shader"},     {".cu", "shader"},  {".cube", "lut"},
        {".3dl", "lut"},     {".acv", "tone_curve"}};
    const auto found = loaders.find(extension_of(path));
    return found != loaders.end() ? found->second : "";
}

Path unused_name(const Path& base, const std::string& extension) {
    const std::string stem = (base.parent_path() / base.stem()).string() + "-filtered";
    Path path = stem + extension;
    std::error_code ignored;
    for (int number = 2; exists(path, ignored); ++number) {
        path = fmt::format("{}-{}{}", stem, number, extension);
    }
    return path;
}

} // namespace viewer
