#pragma once

#include <span>
#include <string_view>

namespace pxw::graph {

/// filters/FOLDER/NAME.glsl
struct EmbeddedFile {
    std::string_view folder;
    std::string_view name;
    std::string_view text;
};

/// Defined in a file that cmake/EmbedFilters.cmake writes.
std::span<const EmbeddedFile> embedded_filter_files();

} // namespace pxw::graph
