#pragma once

#include "core/binary_cache.h"
#include "core/constant_picture.h"
#include "dialects/dialects.h"
#include "graph/files.h"
#include "graph/graph.h"

#include <mutex>

struct pxw_native_desc;

namespace pxw::graph {

/// Keys and values, as text.
using Arguments = std::vector<std::pair<std::string, std::string>>;

uint64_t new_filter_id();

/// As dialects::Pass.
struct Pass {
    FilterPtr filter;
    std::optional<uint32_t> target;
};

/// Always owned by a shared_ptr.
struct Filter : std::enable_shared_from_this<Filter> {
    uint64_t id = new_filter_id(); ///< Unlike its address, never another filter's.
    std::string name;
    std::string family;
    glsl::FilterProgram program;
    Graph body;             ///< Of a composite.
    uint32_t depth = 0;     ///< Of the composites inside it, itself included.
    bool is_point = false;  ///< Keeps the size and reads pictures only at the pixel being made.
    bool is_loaded = false; ///< No registry has it: it lives only as long as what uses it.
    std::string file;       ///< That it was read from, if any.
    std::string folder;     ///< Where a loaded one's paths started.
    Arguments loaded_with;  ///< The arguments of the loader `name` that give it again.
    std::vector<std::string> files_read; ///< `file`, and all that loading it read.
    /// They fill its last inputs, which its nodes then lack. Null leaves an optional one out.
    std::vector<SharedPicture> pictures;
    std::shared_ptr<const pxw_native_desc> native; ///< Its hooks, if they do its work.
    std::vector<Pass> passes;                      ///< They run in place of its program's code.
    std::vector<dialects::Buffer> buffers;

    [[nodiscard]] std::span<const glsl::Input> open_inputs() const {
        return std::span(program.inputs()).first(program.inputs().size() - pictures.size());
    }
    [[nodiscard]] bool is_users() const { return family == "user"; }
    [[nodiscard]] bool is_composite() const { return !program.graph.empty(); }
    /// Its pictures, and then its results.
    [[nodiscard]] size_t made_count() const {
        return is_composite() ? body.outputs().size() : program.output_count;
    }
    [[nodiscard]] uint32_t output_count() const {
        return static_cast<uint32_t>(made_count() - program.results.size());
    }
};

/// Null if there is none. Each is compiled once in a process, unless the cache has it.
FilterPtr find_built_in(std::string_view name, BinaryCache* cache = nullptr);

/// Filters by name: the built-in ones, compiled when first used, and those that were added.
/// Thread-safe. A filter lives as long as the registry that it was added to. A Scope adds the
/// filters that are read from files.
class Registry {
public:
    ImageLoader images;           ///< Set before the registry is shared.
    BinaryCache* cache = nullptr; ///< Likewise; for built-in filters.

    Registry() = default;
    Registry(std::vector<Path> folders, bool may_read_files)
        : folders_(std::move(folders)), may_read_files_(may_read_files) {}

    /// The search path.
    [[nodiscard]] const std::vector<Path>& folders() const { return folders_; }
    /// Whether a graph may name files.
    [[nodiscard]] bool may_read_files() const { return may_read_files_; }
    /// Null if there is none.
    [[nodiscard]] FilterPtr find_added(std::string_view name) const;
    /// Sorted, and without internal filters.
    [[nodiscard]] std::vector<std::string> names() const;
    void add(const std::string& name, std::string_view source);
    /// All or none.
    void add_natives(std::span<const pxw_native_desc> natives);
    void add(const std::string& name, const std::shared_ptr<Filter>& filter);

private:
    void insert(std::span<const FilterPtr> filters);

    std::vector<Path> folders_;
    bool may_read_files_ = true;
    mutable std::mutex mutex_;
    std::map<std::string, FilterPtr, std::less<>> added_;
};

} // namespace pxw::graph
