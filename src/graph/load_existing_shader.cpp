#include "core/error.h"
#include "glsl/size_limits.h"
#include "graph/loaders.h"

#include <algorithm>

namespace pxw::graph {
namespace {

/// Its extension may be in capitals.
std::optional<glsl::NamedText> find_companion(const Load& load, std::string_view extension) {
    const Path shader = os::path_of(load.name);
    if (!shader.has_extension() || !load.scope.may_read_files()) {
        return std::nullopt;
    }
    std::string upper(extension);
    for (char& c : upper) {
        c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    }
    for (const std::string_view spelling : {extension, std::string_view(upper)}) {
        const Path file = Path(shader).replace_extension(spelling);
        if (std::error_code missing; file != shader && std::filesystem::exists(file, missing)) {
            load.scope.note_file(file);
            return glsl::NamedText{os::text_of(file),
                                   read_whole_file(file, glsl::limit::source_bytes)};
        }
    }
    return std::nullopt;
}

SharedPicture import_image(const Load& load, const std::string& path) {
    if (!load.scope.may_read_files()) {
        fail(PXW_ERROR_FILE, "{}: this context forbids graphs to read files", path);
    }
    const Path file = load.scope.folder() / os::path_of(path);
    load.scope.note_file(file);
    return std::make_shared<const ConstantPicture>(
        load.scope.registry().images.load(os::text_of(file)));
}

} // namespace

std::shared_ptr<Filter> load_existing_shader(dialects::Dialect dialect, const Load& load) {
    dialects::Adapted adapted = dialects::adapt(
        dialect, {load.name, load.bytes,
                  [&](std::string_view extension) { return find_companion(load, extension); },
                  is_key_of_shader_node});
    std::shared_ptr<Filter> filter = make_filter(std::move(adapted.program), load.name, load.scope);
    for (const std::string& path : adapted.imports) {
        filter->pictures.push_back(about([&] { return load.name + ", in IMPORTED"; },
                                         [&] { return import_image(load, path); }));
    }
    for (dialects::Pass& pass : adapted.passes) {
        const std::shared_ptr<Filter> part =
            make_filter(std::move(pass.program), load.name, load.scope);
        part->name = fmt::format("pass{}", filter->passes.size());
        filter->passes.push_back({part, pass.target});
        filter->is_point = false;
    }
    filter->buffers = std::move(adapted.buffers);
    return filter;
}

} // namespace pxw::graph
