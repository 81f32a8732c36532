// An input is a shader, and after a form feed the file "part.glsl" that it may include, which
// also stands for its vertex shader.
#include "core/error.h"
#include "dialects/dialects.h"
#include "fuzz/checks.h"
#include "fuzz/fields.h"
#include "fuzz/targets.h"

#include <algorithm>
#include <set>

namespace fuzz {
namespace {

void expect_sound(const pxw_param_info& parameter) {
    const std::string name = parameter.name;
    expect(!name.empty() && parameter.components > 0, "a name and a type for '" + name + "'");
    expect(parameter.range_min <= parameter.range_max && parameter.limit_min <= parameter.limit_max,
           "the ranges of " + name + " to be in order");
    expect(parameter.default_count % parameter.components == 0 &&
               parameter.default_count / parameter.components <= parameter.max_elements,
           "whole elements in the default of " + name);
}

/// Its default must be a value that it takes. Then it gets another, so that it is saved.
void try_setting(pixweld::Graph& graph, const pxw_param_info& parameter) {
    std::vector<double> value(parameter.defaults, parameter.defaults + parameter.default_count);
    const bool is_allowed = accepts([&] { graph.set("mine", parameter.name, value); });
    expect(is_allowed, std::string("the default to be allowed: ") + pxw_last_error());
    std::ranges::fill(value, value.empty() || value[0] == 0 ? 1 : 0);
    accepts([&] { graph.set("mine", parameter.name, value); });
}

/// Called directly, since a context that reads a companion would read any path in the input.
bool takes_vertex_shader(std::string_view source, std::string_view vertex) {
    namespace dialects = pxw::dialects;
    const auto companion = [&](std::string_view /*extension*/) {
        return std::optional(pxw::glsl::NamedText{"mine.vs", std::string(vertex)});
    };
    try {
        const std::optional<dialects::Dialect> dialect = dialects::recognise("mine.fs", source);
        if (dialect) {
            dialects::adapt(*dialect, {"mine.fs", source, companion,
                                       [](std::string_view name) { return name == "amount"; }});
        }
        return dialect.has_value();
    } catch (const pxw::Error& error) {
        expect(error.status() == PXW_ERROR_FILTER || error.status() == PXW_ERROR_LIMIT,
               std::string("a refusal, not: ") + error.what());
        return false;
    }
}

} // namespace

bool shader_header(std::string_view input) {
    const std::string source(take_until(input, '\f'));
    const bool is_a_pair = !input.empty() && takes_vertex_shader(source, input);
    write_file(scratch_folder() / "include/part.glsl", input);
    const pixweld::Context context = closed_context();
    if (!accepts([&] { context.add_filter("mine", source); })) {
        return is_a_pair;
    }
    const pxw_filter_info& filter = pixweld::describe_filter("mine", context.get());
    for (const char* file : std::span(filter.files, filter.file_count)) {
        expect(std::filesystem::canonical(file).parent_path() ==
                   std::filesystem::canonical(scratch_folder() / "include"),
               std::string("no reading of ") + file);
    }
    pixweld::Graph graph(context, "mine");
    try_to_plan(graph);
    std::set<std::string> names;
    for (const pxw_param_info* parameter : std::span(filter.params, filter.param_count)) {
        expect(names.insert(parameter->name).second, "parameters' names to differ");
        expect_sound(*parameter);
        try_setting(graph, *parameter);
    }
    expect_round_trips(context, graph);
    return true;
}

} // namespace fuzz
