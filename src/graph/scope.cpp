#include "graph/scope.h"

#include "core/error.h"
#include "core/limits.h"
#include "graph/embedded_filters.h"
#include "graph/loaders.h"

#include <algorithm>
#include <set>

namespace pxw::graph {
namespace {

/// The first of the keys `file` and `source` that is given, or a first value with no key; and
/// then the loader's options.
Arguments take_loading(const Loader& loader, std::vector<syntax::Argument>& arguments) {
    Arguments taken;
    const auto take = [&](std::string_view key) {
        const auto found = std::ranges::find_if(
            arguments, [&](const syntax::Argument& argument) { return argument.key.text == key; });
        if (found != arguments.end()) {
            taken.emplace_back(key, std::move(found->value.text));
            arguments.erase(found);
        }
    };
    take("file");
    if (taken.empty() && !loader.is_also_a_filter && !arguments.empty() &&
        arguments[0].key.text.empty()) {
        arguments[0].key.text = "file";
        take("file");
    }
    if (taken.empty() && loader.takes_source) {
        take("source");
    }
    if (!taken.empty()) {
        std::ranges::for_each(loader.options, take);
    }
    return taken;
}

/// Such a parameter could be neither set nor saved.
void check_keys_are_free(const Loader& loader, const Load& load, const Filter& filter) {
    for (const glsl::Parameter& parameter : filter.program.parameters) {
        const std::string& name = parameter.variable.name;
        if (name == "file" || name == load.arguments[0].first ||
            std::ranges::count(loader.options, name) > 0) {
            fail(PXW_ERROR_FILTER, "{}: '{}' is a key of '{}', so no parameter can have that name",
                 load.name, name, loader.name);
        }
    }
}

std::string advice_on_file(const std::string& name) {
    const std::string type = extension_of(os::path_of(name));
    if (type == ".txt" || type == ".json" || type == ".graph") {
        return "; this takes a graph's text, and not the name of its file";
    }
    const bool is_table = type == ".cube" || type == ".3dl" || type == ".png";
    return fmt::format("; to load a file, write {}=file={}", is_table ? "lut" : "shader", name);
}

bool is_same_file(const Path& a, const Path& b) {
    std::error_code missing;
    return std::filesystem::equivalent(a, b, missing);
}

} // namespace

struct Scope::Shared {
    std::map<std::string, Path, std::less<>> on_path;
    std::map<std::string, FilterPtr> loaded = {};
    std::vector<Path> under_way = {}; ///< The outermost first. Empty for a `source`.
    std::vector<std::string> files_read = {};
};

Scope::Scope(const Registry& registry, Path folder)
    : registry_(registry), folder_(std::move(folder)), may_read_files_(registry.may_read_files()),
      shared_(std::make_shared<Shared>(Shared{filter_files_in(registry.folders())})) {}

Scope Scope::of_built_ins(const Registry& registry) {
    Scope scope(registry);
    scope.is_of_built_ins_ = true;
    return scope;
}

Scope Scope::beside(const Path& file) const {
    Scope inner = *this;
    inner.folder_ = file.empty() ? folder_ : file.parent_path();
    return inner;
}

void Scope::note_file(const Path& file) const { shared_->files_read.push_back(os::text_of(file)); }

FilterPtr Scope::find(const std::string& name, std::vector<syntax::Argument>& arguments) const {
    if (FilterPtr added = registry_.find_added(name)) {
        return added;
    }
    if (FilterPtr found = is_reserved_name(name) ? nullptr : find_on_path(name)) {
        return found;
    }
    if (const Loader* loader = find_loader(name)) {
        if (const Arguments loading = take_loading(*loader, arguments); !loading.empty()) {
            return load(*loader, loading);
        }
        if (!loader->is_also_a_filter) {
            fail(PXW_ERROR_PARAMETER, "'{0}' loads its filter: write {0}=file=PATH{1}", name,
                 loader->takes_source ? " or " + name + "=source=TEXT" : "");
        }
    }
    if (FilterPtr filter = find_built_in(name, registry_.cache)) {
        if (filter->family == internal_folder && !is_of_built_ins_) {
            fail(PXW_ERROR_GRAPH,
                 "'{0}' is a part of pixweld's own filters; to use it, copy "
                 "filters/internal/{0}.glsl into a filter folder",
                 name);
        }
        return filter;
    }
    std::vector<std::string> known = registry_.names();
    for (const auto& entry : shared_->on_path) {
        known.push_back(entry.first);
    }
    for (const Loader& loader : loaders()) {
        known.emplace_back(loader.name);
    }
    fail(PXW_ERROR_GRAPH, "no filter is named '{}'{}", name,
         os::path_of(name).has_extension() ? advice_on_file(name) : did_you_mean(name, known));
}

std::vector<std::string> Scope::names() const {
    const std::vector<std::string> fixed = registry_.names();
    std::set<std::string> names(fixed.begin(), fixed.end());
    for (const auto& [name, file] : shared_->on_path) {
        try {
            if (!is_reserved_name(name) && !Scope(registry_).find_on_path(name)->program.internal) {
                names.insert(name);
            }
        } catch (const Error&) {
            names.insert(name); // Describing it says what is wrong.
        }
    }
    return {names.begin(), names.end()};
}

template <typename Make>
FilterPtr Scope::load_once(const std::string& key, const Path& file, const Make& make) const {
    std::vector<std::string>& files_read = shared_->files_read;
    if (const auto known = shared_->loaded.find(key); known != shared_->loaded.end()) {
        const std::vector<std::string>& files = known->second->files_read;
        files_read.insert(files_read.end(), files.begin(), files.end());
        return known->second;
    }
    std::vector<Path>& under_way = shared_->under_way;
    std::vector<std::string> cycle;
    for (const Path& outer : under_way) {
        if (!outer.empty() && (!cycle.empty() || is_same_file(outer, file))) {
            cycle.push_back(os::text_of(outer));
        }
    }
    if (!cycle.empty()) {
        fail(PXW_ERROR_GRAPH, "a filter cannot contain itself: {} -> {}", join(cycle, " -> "),
             os::text_of(file));
    }
    if (under_way.size() > limits::composite_depth) {
        fail(PXW_ERROR_LIMIT, "composites nest deeper than the limit of {}",
             limits::composite_depth);
    }
    if (shared_->loaded.size() >= limits::loaded_filters) {
        fail(PXW_ERROR_LIMIT, "the graph is over the limit of {} loaded filters",
             limits::loaded_filters);
    }
    under_way.push_back(file); // A failure ends the whole load, and so this scope.
    const ptrdiff_t read_before = std::ssize(files_read);
    if (!file.empty()) {
        note_file(file);
    }
    const std::shared_ptr<Filter> filter = make();
    const std::set<std::string> files(files_read.begin() + read_before, files_read.end());
    filter->files_read.assign(files.begin(), files.end());
    under_way.pop_back();
    filter->file = os::text_of(file);
    filter->is_loaded = true;
    return shared_->loaded[key] = filter;
}

FilterPtr Scope::find_on_path(const std::string& name) const {
    const auto found = shared_->on_path.find(name);
    if (found == shared_->on_path.end()) {
        return nullptr;
    }
    const Path& file = found->second;
    // A file that hides a built-in filter can still build on it.
    if (!shared_->under_way.empty() && shared_->under_way.back() == file && find_built_in(name)) {
        return nullptr;
    }
    return load_once(name, file, [&] {
        Scope inner = beside(file);
        inner.may_read_files_ = true; // The program chose these folders.
        std::shared_ptr<Filter> filter =
            load_shader({os::text_of(file),
                         read_whole_file(file, find_loader("shader")->most_bytes),
                         {},
                         inner});
        filter->name = name;
        return filter;
    });
}

FilterPtr Scope::load(const Loader& loader, const Arguments& arguments) const {
    const std::string& given = arguments[0].second;
    const bool is_file = arguments[0].first == "file";
    if (is_file && !may_read_files_) {
        fail(PXW_ERROR_FILE, "{}: this context forbids graphs to read files", given);
    }
    if (is_file && given.empty()) {
        fail(PXW_ERROR_PARAMETER, "the path for '{}' is empty", loader.name);
    }
    for (const auto& [option, value] : arguments) {
        if (value.find('\0') != std::string::npos) { // JSON can say one, and saved text cannot.
            fail(PXW_ERROR_PARAMETER, "the '{}' of '{}' holds a zero byte", option, loader.name);
        }
    }
    const Path file = is_file ? folder_ / os::path_of(given) : Path();
    const std::string key = fmt::format("{}/{} {}", syntax::call_text(loader.name, "", arguments),
                                        may_read_files_, os::text_of(folder_));
    return load_once(key, file, [&] {
        Load load = {is_file ? os::text_of(file) : "source",
                     is_file ? read_whole_file(file, loader.most_bytes) : given, arguments,
                     beside(file)};
        if (const std::optional<std::string> folder = load.option("folder")) {
            if (is_file) {
                fail(PXW_ERROR_PARAMETER,
                     "'folder' goes with 'source': a file's paths start beside it");
            }
            load.scope.folder_ /= os::path_of(*folder);
        }
        std::shared_ptr<Filter> filter = loader.load(load);
        check_keys_are_free(loader, load, *filter);
        filter->name = loader.name;
        filter->loaded_with = arguments;
        filter->folder = os::text_of(load.scope.folder_);
        return filter;
    });
}

} // namespace pxw::graph
