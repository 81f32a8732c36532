#pragma once

#include "glsl/compile_filter.h"
#include "graph/scope.h"

/// Nodes whose filter comes from a file or from text: `NAME=file=PATH:PARAMETERS`.
namespace pxw::graph {

/// What a loader is given.
struct Load {
    std::string name; ///< For messages: the file's path, or "source".
    std::string bytes;
    Arguments arguments; ///< `file` or `source`, and then the options that were given.
    Scope scope;         ///< Its paths start beside the file.

    [[nodiscard]] std::optional<std::string> option(std::string_view key) const;
    [[nodiscard]] std::string extension() const { return extension_of(os::path_of(name)); }
};

struct Loader {
    std::string_view name;
    /// The filter's name, and what it was loaded with, are filled in afterwards.
    std::shared_ptr<Filter> (*load)(const Load& load);
    size_t most_bytes;
    std::vector<std::string_view> options = {}; ///< Further keys that are no parameters.
    bool takes_source = false;
    bool is_also_a_filter = false; ///< Without `file=`, the name means the built-in filter.
};

std::span<const Loader> loaders();
/// Null if there is none.
const Loader* find_loader(std::string_view name);

/// Whether no filter can hide the name.
bool is_reserved_name(std::string_view name);
/// Whether a `shader` node has this key already, so that a uniform needs another name.
bool is_key_of_shader_node(std::string_view name);

/// The loader `shader`, which chooses a dialect.
std::shared_ptr<Filter> load_shader(const Load& load);
std::shared_ptr<Filter> load_existing_shader(dialects::Dialect dialect, const Load& load);

// For loaders, in make_filter.cpp.

/// Looks beside the including file, then in the search path, then among the built-in files.
glsl::IncludeFinder include_finder(const Scope& scope);
/// Checks a program and, if it is a composite, reads its graph.
std::shared_ptr<Filter> make_filter(glsl::FilterProgram program, const std::string& file_name,
                                    const Scope& scope);
std::shared_ptr<Filter> compile_file(const std::string& file_name, std::string_view source,
                                     const Scope& scope);
/// A copy in which these parameters have other defaults.
std::shared_ptr<Filter> with_defaults(const Filter& filter,
                                      const std::map<std::string, Numbers>& defaults);

} // namespace pxw::graph
