#include "graph/registry.h"

#include "core/error.h"
#include "glsl/program_bytes.h"
#include "graph/embedded_filters.h"
#include "graph/loaders.h"
#include "graph/native_filter.h"

#include <algorithm>
#include <atomic>

namespace pxw::graph {
namespace {

const EmbeddedFile* find_embedded(std::string_view name) {
    for (const EmbeddedFile& file : embedded_filter_files()) {
        if (file.name == name && file.folder != include_folder) {
            return &file;
        }
    }
    return nullptr;
}

std::shared_ptr<Filter> make_built_in(const EmbeddedFile& file, BinaryCache* cache) {
    Registry no_files({}, false);
    no_files.cache = cache;
    const std::string file_name = fmt::format("{}.glsl", file.name);
    const std::string key = fmt::format("filter {} {}", file.name, built_in_digest());
    if (const auto bytes = cache != nullptr ? cache->load(key) : std::nullopt) {
        return make_filter(glsl::from_bytes(*bytes), file_name, Scope::of_built_ins(no_files));
    }
    auto filter = compile_file(file_name, file.text, Scope::of_built_ins(no_files));
    if (cache != nullptr) {
        cache->store(key, glsl::to_bytes(filter->program));
    }
    return filter;
}

} // namespace

uint64_t new_filter_id() {
    static std::atomic<uint64_t> last = 0;
    return ++last;
}

FilterPtr find_built_in(std::string_view name, BinaryCache* cache) {
    const EmbeddedFile* file = find_embedded(name);
    if (file == nullptr) {
        return nullptr;
    }
    struct Entry {
        std::mutex mutex;
        FilterPtr filter;
    };
    // Never destroyed, so that frames still running at exit can use them.
    static auto* const entries = new std::vector<Entry>(embedded_filter_files().size());
    Entry& entry = (*entries)[file - embedded_filter_files().data()];
    const std::lock_guard lock(entry.mutex);
    if (!entry.filter) {
        const auto filter = make_built_in(*file, cache);
        filter->name = name;
        filter->family = file->folder;
        entry.filter = filter;
    }
    return entry.filter;
}

FilterPtr Registry::find_added(std::string_view name) const {
    const std::lock_guard lock(mutex_);
    const auto entry = added_.find(name);
    return entry != added_.end() ? entry->second : nullptr;
}

std::vector<std::string> Registry::names() const {
    std::vector<std::string> names;
    for (const EmbeddedFile& file : embedded_filter_files()) {
        if (file.folder != include_folder && file.folder != internal_folder &&
            file.folder != template_folder) {
            names.emplace_back(file.name);
        }
    }
    const std::lock_guard lock(mutex_);
    for (const auto& [name, filter] : added_) {
        if (!filter->program.internal) {
            names.push_back(name);
        }
    }
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

void Registry::add(const std::string& name, std::string_view source) {
    check_name(name);
    add(name, load_shader({name + ".glsl", std::string(source), {}, Scope(*this)}));
}

void Registry::add(const std::string& name, const std::shared_ptr<Filter>& filter) {
    filter->name = name;
    insert(std::array<FilterPtr, 1>{filter});
}

void Registry::add_natives(std::span<const pxw_native_desc> natives) {
    std::vector<FilterPtr> filters;
    for (const pxw_native_desc& desc : natives) {
        filters.push_back(make_native(desc, Scope(*this)));
    }
    insert(filters);
}

void Registry::insert(std::span<const FilterPtr> filters) {
    decltype(added_) by_name;
    // A built-in name may be hidden, so that a later release's new filters break no program.
    const std::lock_guard lock(mutex_);
    for (const FilterPtr& filter : filters) {
        if (is_reserved_name(filter->name) || added_.contains(filter->name) ||
            !by_name.emplace(filter->name, filter).second) {
            fail(PXW_ERROR_FILTER, "the name '{}' is taken", filter->name);
        }
    }
    added_.merge(by_name);
}

} // namespace pxw::graph
