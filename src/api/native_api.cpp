#include "api/boundary.h"
#include "api/handles.h"
#include "core/shared_library.h"

#include <pixweld/native.h>

using namespace pxw;
using namespace pxw::api;

namespace {

pxw_native_desc read_native(const pxw_native_desc* desc) {
    required(read_struct(desc, "desc").name, "name");
    return *desc;
}

std::vector<pxw_native_desc> read_plugin(std::string_view path) {
    // The loader would look for a bare name in the system's folders.
    const std::string file =
        fmt::format("{}{}", os::path_of(path).has_parent_path() ? "" : "./", path);
    const SharedLibrary library(file);
    if (!library.loaded()) {
        const std::string_view problem = library.problem();
        fail(PXW_ERROR_FILE, "{}",
             problem.substr(problem.starts_with(file + ": ") ? file.size() + 2 : 0));
    }
    const auto entry = reinterpret_cast<decltype(&pxw_plugin_v1)>(library.symbol("pxw_plugin_v1"));
    if (entry == nullptr) {
        fail(PXW_ERROR_UNSUPPORTED,
             "it exports no pxw_plugin_v1, so it is no plug-in, or none for pixweld {}",
             pxw_version());
    }
    std::vector<pxw_native_desc> filters;
    for (const pxw_native_desc* const* desc = entry(); desc != nullptr && *desc != nullptr;
         ++desc) {
        filters.push_back(read_native(*desc));
    }
    if (filters.empty()) {
        fail(PXW_ERROR_FILTER, "it offers no filter");
    }
    return filters;
}

} // namespace

pxw_status pxw_filter_add_native(pxw_context* context, const pxw_native_desc* desc) {
    return guarded([&] {
        required(context, "context")->engine->filters.add_natives(std::array{read_native(desc)});
    });
}

pxw_status pxw_plugin_load(pxw_context* context, const char* path) {
    return guarded([&] {
        graph::Registry& filters = required(context, "context")->engine->filters;
        required(path, "path");
        about([&] { return fmt::format("the plug-in '{}'", path); },
              [&] { filters.add_natives(read_plugin(path)); });
    });
}
