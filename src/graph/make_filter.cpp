#include "core/error.h"
#include "core/limits.h"
#include "glsl/size_limits.h"
#include "glsl/source_file.h"
#include "graph/embedded_filters.h"
#include "graph/graph_text.h"
#include "graph/loaders.h"

#include <algorithm>

namespace pxw::graph {
namespace {

constexpr std::string_view built_in_prefix = "<built-in>/";

std::optional<glsl::NamedText> find_built_in_include(std::string_view name) {
    for (const EmbeddedFile& file : embedded_filter_files()) {
        if (file.folder == include_folder && fmt::format("{}.glsl", file.name) == name) {
            return glsl::NamedText{fmt::format("{}{}", built_in_prefix, name),
                                   std::string(file.text)};
        }
    }
    return std::nullopt;
}

/// In the order in which they are tried.
std::vector<Path> places_for_include(const Path& name, std::string_view includer,
                                     const Scope& scope) {
    std::vector<Path> places;
    if (scope.may_read_files()) {
        places.push_back((includer.empty() ? scope.folder() : os::path_of(includer).parent_path()) /
                         name);
    }
    if (!name.has_root_path() && std::count(name.begin(), name.end(), "..") == 0) {
        for (const Path& folder : scope.registry().folders()) {
            places.push_back(folder / include_folder / name);
        }
    }
    return places;
}

bool applies_at_a_point(const glsl::FilterProgram& program) {
    return !program.sets_size && !program.counts_frames && program.results.empty() &&
           program.writes == glsl::Writes::OwnPixel &&
           std::ranges::none_of(program.apply.code, [&](const ir::Inst& inst) {
               return (inst.op == ir::Op::Fetch || inst.op == ir::Op::Sample) &&
                      !program.apply_inputs[inst.imm].is_table;
           });
}

void refuse_common_keys(const glsl::FilterProgram& program, std::string_view file_name,
                        std::string_view source) {
    for (const glsl::Parameter& parameter : program.parameters) {
        if (const std::string& name = parameter.variable.name; is_common_key(name)) {
            const glsl::SourceFile file(file_name, source);
            const std::optional<glsl::Location> where = file.find_uniform(name);
            fail(PXW_ERROR_FILTER,
                 "{}: '{}' is a key of every node, so no parameter can have that name{}",
                 where ? where->text() : file.name(), name, where ? where->excerpt() : "");
        }
    }
}

/// However a file spells it, a default must be a value that could be set.
void check_defaults(const glsl::FilterProgram& program, const std::string& file_name) {
    for (const glsl::Parameter& parameter : program.parameters) {
        try {
            checked(parameter, parameter.defaults);
        } catch (const Error& error) {
            fail(PXW_ERROR_FILTER, "{}: the default of '{}': {}", file_name,
                 parameter.variable.name, error.what());
        }
    }
}

void load_body(Filter& filter, const Scope& scope) {
    filter.body = parse_graph_text(filter.program.graph, scope, &filter);
    if (filter.body.required_input_count() > filter.program.graph_inputs.size()) {
        fail(PXW_ERROR_FILTER, "it reads {}, and the file has {}",
             count_of(filter.body.input_count(), "input"),
             count_of(filter.program.graph_inputs.size(), "'Input:' line"));
    }
    if (!filter.program.apply.code.empty() &&
        std::ranges::none_of(filter.body.nodes(), &Node::is_self)) {
        fail(PXW_ERROR_FILTER, "no node is 'self', so the file's apply() would never run");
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

} // namespace

glsl::IncludeFinder include_finder(const Scope& scope) {
    return [scope](std::string_view name,
                   std::string_view includer) -> std::optional<glsl::NamedText> {
        for (const Path& place : places_for_include(os::path_of(name), includer, scope)) {
            std::error_code missing;
            if (const Path file = std::filesystem::canonical(place, missing); !missing) {
                scope.note_file(file);
                // Each file has one name, so that it is read once however it is reached.
                const Path nearby =
                    file.lexically_proximate(std::filesystem::current_path(missing));
                return glsl::NamedText{os::text_of(*nearby.begin() == ".." ? file : nearby),
                                       read_whole_file(file, glsl::limit::source_bytes)};
            }
        }
        return scope.is_of_built_ins() ? find_built_in_include(name) : std::nullopt;
    };
}

std::shared_ptr<Filter> make_filter(glsl::FilterProgram program, const std::string& file_name,
                                    const Scope& scope) {
    auto filter = std::make_shared<Filter>();
    filter->name = "self"; // Until its maker names it.
    filter->family = "user";
    filter->program = std::move(program);
    refuse_common_keys(filter->program, file_name, "");
    check_defaults(filter->program, file_name);
    filter->is_point = applies_at_a_point(filter->program);
    if (filter->is_composite()) {
        about([&] { return file_name + ", in its graph"; }, [&] { load_body(*filter, scope); });
    }
    if (filter->made_count() <= filter->program.results.size()) {
        fail(PXW_ERROR_FILTER, "{}: it needs an output for each result, and a picture before them",
             file_name);
    }
    return filter;
}

std::shared_ptr<Filter> compile_file(const std::string& file_name, std::string_view source,
                                     const Scope& scope) {
    glsl::FilterProgram program = glsl::compile_filter(file_name, source, include_finder(scope));
    refuse_common_keys(program, file_name, source); // With the source, it can point at the place.
    return make_filter(std::move(program), file_name, scope);
}

std::shared_ptr<Filter> with_defaults(const Filter& filter,
                                      const std::map<std::string, Numbers>& defaults) {
    auto copy = std::make_shared<Filter>(filter);
    copy->id = new_filter_id();
    for (uint32_t i = 0; i < copy->body.nodes().size(); ++i) {
        if (Node& node = copy->body.node(i); node.is_self) {
            node.filter = FilterPtr(FilterPtr(), copy.get());
        }
    }
    size_t used = 0;
    for (glsl::Parameter& parameter : copy->program.parameters) {
        if (const auto given = defaults.find(parameter.variable.name); given != defaults.end()) {
            parameter.defaults = about([&] { return given->first; },
                                       [&] { return checked(parameter, given->second); });
            ++used;
        }
    }
    ensure(used == defaults.size(), "a loader sets only parameters that its filter has");
    return copy;
}

} // namespace pxw::graph
