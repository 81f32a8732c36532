#include "core/error.h"
#include "glsl/compile_compute.h"
#include "glsl/size_limits.h"
#include "glsl/source_file.h"
#include "graph/loaders.h"

#include <algorithm>

namespace pxw::graph {
namespace {

struct ShaderDialect {
    std::string_view name; ///< For `dialect=`.
    bool (*recognises)(const Load& load);
    std::shared_ptr<Filter> (*load)(const Load& load);
};

template <ir::Language language> bool holds_kernel(const Load& load) {
    return glsl::is_c_kernel(glsl::normalised(load.name, load.bytes), language);
}

bool holds_compute_shader(const Load& load) {
    return glsl::is_compute_shader(glsl::normalised(load.name, load.bytes));
}

/// A name that the node has taken gains an underscore.
std::shared_ptr<Filter> make_compute_filter(glsl::FilterProgram program, const Load& load) {
    for (glsl::Parameter& parameter : program.parameters) {
        std::string& name = parameter.variable.name;
        if (is_key_of_shader_node(name)) {
            name += '_';
        }
    }
    return make_filter(std::move(program), load.name, load.scope);
}

template <ir::Language language> std::shared_ptr<Filter> load_kernel(const Load& load) {
    return make_compute_filter(
        glsl::wrap_c_kernel(load.name, load.bytes, language, load.option("entry").value_or("")),
        load);
}

std::shared_ptr<Filter> load_compute_shader(const Load& load) {
    return make_compute_filter(
        glsl::compile_compute(load.name, load.bytes, include_finder(load.scope)), load);
}

template <dialects::Dialect dialect> constexpr ShaderDialect existing(std::string_view name) {
    return {name,
            [](const Load& load) { return dialects::recognise(load.name, load.bytes) == dialect; },
            [](const Load& load) { return load_existing_shader(dialect, load); }};
}

/// The first that recognises a shader loads it.
constexpr ShaderDialect shader_dialects[] = {
    existing<dialects::Dialect::Isf>("isf"),
    existing<dialects::Dialect::Shadertoy>("shadertoy"),
    existing<dialects::Dialect::Transition>("transition"),
    existing<dialects::Dialect::GpuImage>("gpuimage"),
    {"cuda", holds_kernel<ir::Language::CudaC>, load_kernel<ir::Language::CudaC>},
    {"opencl", holds_kernel<ir::Language::OpenclC>, load_kernel<ir::Language::OpenclC>},
    {"compute", holds_compute_shader, load_compute_shader},
    {"pixweld", [](const Load& /*load*/) { return true; },
     [](const Load& load) { return compile_file(load.name, load.bytes, load.scope); }},
};

} // namespace

std::shared_ptr<Filter> load_shader(const Load& load) {
    if (load.bytes.size() > glsl::limit::source_bytes) {
        fail(PXW_ERROR_LIMIT, "{}: over the limit of {} bytes of source", load.name,
             glsl::limit::source_bytes);
    }
    const std::optional<std::string> wanted = load.option("dialect");
    std::vector<std::string> names;
    for (const ShaderDialect& dialect : shader_dialects) {
        if (wanted ? dialect.name == *wanted : dialect.recognises(load)) {
            return dialect.load(load);
        }
        names.emplace_back(dialect.name);
    }
    fail(PXW_ERROR_PARAMETER, "'{}' is no dialect; they are {}", wanted.value_or(""),
         join(names, ", "));
}

} // namespace pxw::graph
