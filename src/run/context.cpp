#include "run/context.h"

#include "core/error.h"
#include "core/exit_gate.h"
#include "os/stopwatch.h"
#include "os/utf8.h"
#include "run/disk_cache.h"

#include <algorithm>
#include <sstream>

namespace pxw::run {
namespace {

/// Beyond these, only the kernels that a graph is using stay in memory.
constexpr size_t most_cached_kernels = 256;

std::string_view or_empty(const char* text) { return text != nullptr ? text : ""; }

std::filesystem::path cache_folder(const pxw_context_desc& desc) {
    if ((desc.flags & PXW_CONTEXT_NO_DISK_CACHE) != 0) {
        return {};
    }
    return desc.cache_dir != nullptr ? os::path_of(desc.cache_dir) : DiskCache::default_folder();
}

std::vector<graph::Path> filter_folders(const pxw_context_desc& desc) {
    std::vector<graph::Path> folders;
    for (const char* folder : std::span(desc.filter_folders, desc.filter_folder_count)) {
        std::error_code error;
        if (!std::filesystem::is_directory(os::path_of(or_empty(folder)), error)) {
            fail(PXW_ERROR_FILE, "{}: not a folder of filters: {}", or_empty(folder),
                 error ? error.message() : "it is a file");
        }
        folders.push_back(os::path_of(folder));
    }
    constexpr char separator = graph::Path::preferred_separator == '/' ? ':' : ';';
    std::istringstream list(os::environment("PIXWELD_FILTER_PATH"));
    for (std::string folder; std::getline(list, folder, separator);) {
        if (!folder.empty()) {
            folders.push_back(os::path_of(folder));
        }
    }
    return folders;
}

backend::Compiled compile(backend::Device& device, const ir::PixelKernel& kernel,
                          backend::BinaryCache& cache) {
    try {
        return device.compile(kernel, cache);
    } catch (const Error& error) {
        if (error.status() == PXW_ERROR_INTERNAL && !kernel.group.source.empty()) {
            throw Error(PXW_ERROR_FILTER, error.what()); // The text is the user's.
        }
        throw;
    }
}

} // namespace

Context::Context(const pxw_context_desc& desc)
    : log(desc.log, desc.log_user,
          desc.log_level != 0 ? desc.log_level : pxw_log_level{PXW_LOG_WARNING}),
      pool(desc.threads), filters(filter_folders(desc), (desc.flags & PXW_CONTEXT_NO_FILES) == 0),
      disk_(std::make_unique<DiskCache>(cache_folder(desc), log)),
      open_(open_device(
          or_empty(desc.backend), or_empty(desc.device), (desc.flags & PXW_CONTEXT_CURRENT_GL) != 0,
          desc.adopt,
          {.validate = (desc.flags & PXW_CONTEXT_VALIDATE) != 0, .log = &log, .pool = &pool})) {
    filters.images = {desc.load_image, desc.load_image_user};
    filters.cache = disk_.get();
    log.write(PXW_LOG_INFO, fmt::format("using {} on {} ({})", entry().backend, entry().info.name,
                                        entry().info.driver));
}

plan::Options Context::plan_options(bool fuse) const {
    return {.fusion = entry().backend == "reference" ? plan::Fusion::None
                      : fuse                         ? plan::Fusion::Full
                                                     : plan::Fusion::WithinNodes,
            .max_planes = traits().max_planes,
            .max_fused_planes = std::min(traits().max_planes, traits().max_fused_planes),
            .operations_per_byte = traits().operations_per_byte};
}

std::shared_ptr<Context::CachedKernel> Context::cache_entry(std::string text) {
    std::shared_ptr<CachedKernel> evicted; // Destroyed once the lock is free.
    const std::lock_guard lock(kernels_mutex_);
    std::shared_ptr<CachedKernel>& entry = kernels_[std::move(text)];
    if (!entry) {
        entry = std::make_shared<CachedKernel>();
    }
    entry->last_used = ++kernel_requests_;
    if (kernels_.size() > most_cached_kernels) {
        const auto age = [](const auto& item) { return item.second ? item.second->last_used : 0; };
        evicted = kernels_.extract(std::ranges::min_element(kernels_, {}, age)).mapped();
    }
    return entry;
}

std::shared_ptr<const backend::Kernel> Context::kernel_for(const ir::PixelKernel& kernel) {
    const std::shared_ptr<CachedKernel> entry = cache_entry(ir::to_text(kernel));
    const std::lock_guard lock(entry->compiling);
    if (!entry->kernel) {
        const os::Stopwatch clock;
        backend::Compiled compiled = [&] {
            const ExitGate gate; // Not over the log: at Java's exit, a callback never returns.
            return compile(device(), kernel, *disk_);
        }();
        entry->kernel = std::move(compiled.kernel);
        ++(compiled.from_cache ? counters.kernels_from_disk : counters.kernels_compiled);
        log.write(PXW_LOG_DEBUG, fmt::format("{} a kernel of {} instructions in {:.1f} ms",
                                             compiled.from_cache ? "loaded" : "compiled",
                                             kernel.body.size(), clock.milliseconds()));
    }
    return {entry, entry->kernel.get()};
}

} // namespace pxw::run
