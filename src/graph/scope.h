#pragma once

#include "graph/graph_syntax.h"
#include "graph/registry.h"

namespace pxw::graph {

struct Loader;

/// What the names and paths in one graph's or one filter's text mean. It serves one load, on one
/// thread: within that each file is compiled once, and the next load reads it again.
class Scope {
public:
    explicit Scope(const Registry& registry, Path folder = {});
    /// The only one that has the internal filters and includes, which no release need keep.
    static Scope of_built_ins(const Registry& registry);

    /// Takes from `arguments` those that say what to load, and leaves the parameters.
    [[nodiscard]] FilterPtr find(const std::string& name,
                                 std::vector<syntax::Argument>& arguments) const;
    /// Those that are listed, sorted.
    [[nodiscard]] std::vector<std::string> names() const;

    [[nodiscard]] const Registry& registry() const { return registry_; }
    /// Where relative paths start.
    [[nodiscard]] const Path& folder() const { return folder_; }
    [[nodiscard]] bool may_read_files() const { return may_read_files_; }
    [[nodiscard]] bool is_of_built_ins() const { return is_of_built_ins_; }
    /// Counts a file among those of the filter that is being loaded.
    void note_file(const Path& file) const;

private:
    struct Shared;

    [[nodiscard]] FilterPtr find_on_path(const std::string& name) const;
    [[nodiscard]] FilterPtr load(const Loader& loader, const Arguments& arguments) const;
    template <typename Make>
    FilterPtr load_once(const std::string& key, const Path& file, const Make& make) const;
    [[nodiscard]] Scope beside(const Path& file) const;

    const Registry& registry_;
    Path folder_;
    bool may_read_files_;
    bool is_of_built_ins_ = false;
    std::shared_ptr<Shared> shared_;
};

} // namespace pxw::graph
