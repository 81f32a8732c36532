#include "api/boundary.h"
#include "api/handles.h"
#include "core/limits.h"
#include "graph/graph_text.h"

using namespace pxw;
using namespace pxw::api;

namespace {

const graph::Registry& registry_of(const pxw_context* context) {
    static const graph::Registry built_in_alone;
    return context != nullptr ? context->engine->filters : built_in_alone;
}

FilterInfoCache& infos_of(const pxw_context* context) {
    static FilterInfoCache without_context;
    return context != nullptr ? context->filter_infos : without_context;
}

void check_adopted(const pxw_adopted_device& adopted) {
    if ((adopted.vulkan_device != nullptr) == (adopted.opencl_queue != nullptr)) {
        fail(PXW_ERROR_ARGUMENT, "'adopt' must have either a vulkan_device or an opencl_queue");
    }
    if (adopted.vulkan_device != nullptr) {
        required(adopted.vulkan_instance, "vulkan_instance");
        required(adopted.vulkan_physical_device, "vulkan_physical_device");
        required(adopted.vulkan_queue, "vulkan_queue");
    }
    if ((adopted.lock_queue == nullptr) != (adopted.unlock_queue == nullptr)) {
        fail(PXW_ERROR_ARGUMENT, "'adopt' must have both lock_queue and unlock_queue, or neither");
    }
    for (const char* name : required_array(adopted.vulkan_extensions,
                                           adopted.vulkan_extension_count, "vulkan_extensions")) {
        required(name, "vulkan_extensions");
    }
}

} // namespace

pxw_status pxw_device_list(void (*visit)(const pxw_device_info*, void*), void* user) {
    return guarded([&] {
        required(visit, "visit");
        for (const run::DeviceEntry& entry : run::list_devices()) {
            const pxw_device_info info = entry.to_public();
            visit(&info, user);
        }
    });
}

pxw_status pxw_context_create(const pxw_context_desc* desc, pxw_context** context) {
    return guarded([&] {
        *required(context, "context") = nullptr;
        const pxw_context_desc options =
            desc != nullptr ? read_struct(desc, "desc") : PXW_INIT(pxw_context_desc);
        check_flags(options.flags, PXW_CONTEXT_NO_DISK_CACHE | PXW_CONTEXT_VALIDATE |
                                       PXW_CONTEXT_CURRENT_GL | PXW_CONTEXT_NO_FILES);
        if (options.log_level > PXW_LOG_DEBUG) {
            fail(PXW_ERROR_ARGUMENT, "the log_level {} is unknown", options.log_level);
        }
        required_array(options.filter_folders, options.filter_folder_count, "filter_folders");
        if (options.adopt != nullptr) {
            check_adopted(read_struct(options.adopt, "adopt"));
        }
        if (options.threads > limits::threads) {
            fail(PXW_ERROR_LIMIT, "{} threads are over the limit of {}", options.threads,
                 limits::threads);
        }
        const auto engine = std::make_shared<run::Context>(options);
        *context = new pxw_context{engine, engine->entry().to_public(), {}};
    });
}

void pxw_context_destroy(pxw_context* context) { delete context; }

const pxw_device_info* pxw_context_device(const pxw_context* context) {
    return context != nullptr ? &context->device : nullptr;
}

pxw_status pxw_context_get_stats(const pxw_context* context, pxw_context_stats* stats) {
    return guarded([&] {
        const run::Counters& counters = required(context, "context")->engine->counters;
        write_struct(stats,
                     {0, counters.kernels_compiled, counters.kernels_from_disk,
                      counters.buffers_allocated, counters.buffer_bytes_live,
                      counters.bytes_uploaded, counters.bytes_downloaded, counters.bytes_staged},
                     "stats");
    });
}

pxw_status pxw_filter_list(const pxw_context* context, void (*visit)(const char*, void*),
                           void* user) {
    return guarded([&] {
        required(visit, "visit");
        for (const std::string& name : graph::Scope(registry_of(context)).names()) {
            visit(name.c_str(), user);
        }
    });
}

pxw_status pxw_filter_describe(const pxw_context* context, const char* filter,
                               const pxw_filter_info** info) {
    return guarded([&] {
        *required(info, "info") = nullptr;
        graph::Graph scratch;
        graph::add_node_from_text(scratch, "", required(filter, "filter"),
                                  graph::Scope(registry_of(context)));
        *info = &infos_of(context).info_of(*scratch.nodes()[0].filter);
    });
}

void pxw_filter_info_free(const pxw_context* context, const pxw_filter_info* info) {
    infos_of(context).forget_if_loaded(info);
}

pxw_status pxw_filter_add(pxw_context* context, const char* name, const char* glsl) {
    return guarded([&] {
        required(context, "context")
            ->engine->filters.add(required(name, "name"), required(glsl, "glsl"));
    });
}
