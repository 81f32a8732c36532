#include "graph/loaders.h"

#include "glsl/size_limits.h"
#include "graph/load_table.h"
#include "tables/color_table.h"

#include <algorithm>

namespace pxw::graph {

std::span<const Loader> loaders() {
    static const auto* const table = new std::vector<Loader>{
        {"shader",
         load_shader,
         glsl::limit::source_bytes,
         {"dialect", "entry", "folder"},
         /*takes_source=*/true},
        {"lut", load_lut, tables::limit::file_bytes, {"format", "depth"}, /*takes_source=*/true},
        {.name = "tone_curve",
         .load = load_tone_curve,
         .most_bytes = tables::limit::acv_bytes,
         .is_also_a_filter = true},
    };
    return *table;
}

const Loader* find_loader(std::string_view name) {
    const auto found = std::ranges::find(loaders(), name, &Loader::name);
    return found != loaders().end() ? &*found : nullptr;
}

bool is_reserved_name(std::string_view name) {
    // Not every loader's, so that a later release's new one breaks no program.
    return name == "self" || name == "shader" || name == "lut";
}

bool is_key_of_shader_node(std::string_view name) {
    return is_common_key(name) || name == "file" || name == "source" ||
           std::ranges::count(find_loader("shader")->options, name) > 0;
}

std::optional<std::string> Load::option(std::string_view key) const {
    const auto found = std::ranges::find(arguments, key, &Arguments::value_type::first);
    return found != arguments.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace pxw::graph
