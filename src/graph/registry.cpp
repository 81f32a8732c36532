#include "graph/registry.h"

#include "core/error.h"
#include "core/limits.h"
#include "glsl/compile_filter.h"
#include "graph/embedded_filters.h"
#include "graph/graph_text.h"

#include <algorithm>

namespace pxw::graph {
namespace {

constexpr std::string_view include_folder = "include";
constexpr std::string_view internal_folder = "internal";

std::optional<std::string_view> find_include(std::string_view name) {
    for (const EmbeddedFile& file : embedded_filter_files()) {
        if (file.folder == include_folder && fmt::format("{}.glsl", file.name) == name) {
            return file.text;
        }
    }
    return std::nullopt;
}

const EmbeddedFile* find_embedded(std::string_view name) {
    for (const EmbeddedFile& file : embedded_filter_files()) {
        if (file.name == name && file.folder != include_folder) {
            return &file;
        }
    }
    return nullptr;
}

bool applies_at_a_point(const glsl::FilterProgram& program) {
    return !program.sets_size && !program.counts_frames && program.results.empty() &&
           program.writes == glsl::Writes::OwnPixel &&
           std::ranges::none_of(program.apply.code, [&](const ir::Inst& inst) {
               return (inst.op == ir::Op::Fetch || inst.op == ir::Op::Sample) &&
                      !program.apply_inputs[inst.imm].is_table;
           });
}

void load_body(Filter& filter, const Registry& registry) {
    filter.body = parse_graph_text(filter.program.graph, registry, &filter);
    if (filter.body.required_input_count() > filter.program.graph_inputs.size()) {
        fail(PXW_ERROR_FILTER, "it reads {}, and the file has {}",
             count_of(filter.body.input_count(), "input"),
             count_of(filter.program.graph_inputs.size(), "'Input:' line"));
    }
    filter.is_point = filter.program.results.empty();
    for (const Node& node : filter.body.nodes()) {
        filter.depth = std::max(filter.depth, node.is_self ? 1 : node.filter->depth + 1);
        filter.is_point &=
            node.is_self ? applies_at_a_point(filter.program) : node.filter->is_point;
    }
    if (filter.depth > limits::composite_depth) {
        fail(PXW_ERROR_LIMIT, "composites nest deeper than the limit of {}",
             limits::composite_depth);
    }
}

std::unique_ptr<const Filter> make_filter(std::string_view name, std::string_view family,
                                          std::string_view source, const Registry& registry) {
    auto filter = std::make_unique<Filter>();
    filter->name = name;
    filter->family = family;
    const std::string file_name = fmt::format("{}.glsl", name);
    filter->program = glsl::compile_filter(file_name, source, find_include);
    for (const glsl::Parameter& parameter : filter->program.parameters) {
        if (is_common_key(parameter.variable.name)) {
            fail(PXW_ERROR_FILTER,
                 "{}: '{}' is a key of every node, so no parameter can have that name", file_name,
                 parameter.variable.name);
        }
    }
    filter->is_point = applies_at_a_point(filter->program);
    if (filter->is_composite()) {
        about([&] { return file_name + ", in its graph"; }, [&] { load_body(*filter, registry); });
    }
    if (filter->made_count() <= filter->program.results.size()) {
        fail(PXW_ERROR_FILTER, "{}: it needs an output for each result, and a picture before them",
             file_name);
    }
    return filter;
}

const Filter& built_in(const EmbeddedFile& file) {
    struct Entry {
        std::mutex mutex;
        std::unique_ptr<const Filter> filter;
    };
    // Never destroyed, so that frames still running at exit can use them.
    static auto* const entries = new std::vector<Entry>(embedded_filter_files().size());
    Entry& entry = (*entries)[&file - embedded_filter_files().data()];
    const std::lock_guard lock(entry.mutex);
    if (!entry.filter) {
        entry.filter = make_filter(file.name, file.folder, file.text, Registry());
    }
    return *entry.filter;
}

} // namespace

const Filter& Registry::find(std::string_view name) const {
    {
        const std::lock_guard lock(mutex_);
        if (const auto entry = added_.find(name); entry != added_.end()) {
            return *entry->second;
        }
    }
    if (const EmbeddedFile* file = find_embedded(name)) {
        return built_in(*file);
    }
    fail(PXW_ERROR_GRAPH, "no filter is named '{}'{}", name, did_you_mean(name, names()));
}

std::vector<std::string> Registry::names() const {
    std::vector<std::string> names;
    for (const EmbeddedFile& file : embedded_filter_files()) {
        if (file.folder != include_folder && file.folder != internal_folder) {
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
    auto filter = make_filter(name, "user", source, *this);
    // A built-in name may be hidden, so that a later release's new filters break no program.
    const std::lock_guard lock(mutex_);
    if (name == "self" || !added_.emplace(name, std::move(filter)).second) {
        fail(PXW_ERROR_FILTER, "the name '{}' is taken", name);
    }
}

} // namespace pxw::graph
