#pragma once

#include <span>
#include <string_view>

namespace pxw::graph {

constexpr std::string_view include_folder = "include";
constexpr std::string_view internal_folder = "internal";
constexpr std::string_view template_folder = "templates";

/// filters/FOLDER/NAME.glsl
struct EmbeddedFile {
    std::string_view folder;
    std::string_view name;
    std::string_view text;
};

/// Defined in a file that cmake/EmbedFilters.cmake writes.
std::span<const EmbeddedFile> embedded_filter_files();
/// Likewise. It covers those files and all that compiles them.
std::string_view built_in_digest();

} // namespace pxw::graph
