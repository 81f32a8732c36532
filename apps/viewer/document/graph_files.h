#pragma once

#include "document/graph_forms.h"

namespace viewer {

/// As `pixweld run -g` reads it. An error names the file.
pixweld::Graph read_graph(const pixweld::Context& context, const Path& path);
/// Where the paths in that file start.
Path folder_of(const Path& path);

/// Writes the whole file or nothing: JSON if its name ends in .json, and else graph text. JSON is
/// written even while the graph has an error, which is then returned.
std::string save_graph(const pixweld::Context& context, const DescribedGraph& described,
                       const Path& path);

/// Throws if writing `path` would replace one of `inputs`, or a file that a filter is read from.
void refuse_to_replace(const Path& path, const std::vector<std::string>& inputs,
                       const FilterInfos& infos);

void write_text(const Path& path, const std::string& text);
/// In lower case, with its dot.
std::string extension_of(const Path& path);

} // namespace viewer
