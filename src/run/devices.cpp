#include "run/devices.h"

#include "core/error.h"
#include "os/ascii.h"

#include <pixweld/external.h>

#include <algorithm>

namespace pxw::run {
namespace {

struct Backend {
    std::string_view name;
    std::unique_ptr<backend::Driver> (*load)();
};

/// Fastest first.
constexpr std::array<Backend, 7> backends = {{{"vulkan", backend::load_vulkan},
                                              {"cuda", backend::load_cuda},
                                              {"opencl", backend::load_opencl},
                                              {"gles", backend::load_gles},
                                              {"gles30", backend::load_gles30},
                                              {"cpu", backend::load_cpu},
                                              {"reference", backend::load_reference}}};

constexpr std::array<Backend, 2> backends_in_current_context = {
    {{"gles", backend::load_current_gles}, {"gles30", backend::load_current_gles30}}};

bool is_named(const backend::DeviceInfo& info, uint32_t index, std::string_view wanted) {
    if (wanted.find_first_not_of("0123456789") == std::string_view::npos) {
        return wanted == std::to_string(index);
    }
    return os::lower_case(info.name).find(os::lower_case(wanted)) != std::string::npos;
}

OpenDevice open_on(const Backend& backend, std::string_view device, bool allow_software,
                   backend::OpenOptions options) {
    const std::unique_ptr<backend::Driver> driver = backend.load();
    const std::vector<backend::DeviceInfo> infos = driver->list();
    std::vector<std::string> names;
    for (uint32_t i = 0; i < infos.size(); ++i) {
        const bool is_software = infos[i].kind == PXW_DEVICE_SOFTWARE_GPU;
        if (device.empty() ? allow_software || !is_software : is_named(infos[i], i, device)) {
            options.index = i;
            auto opened = driver->open(options);
            return {{std::string(backend.name), i, opened->info()}, std::move(opened)};
        }
        names.push_back(fmt::format("{} ({})", i, infos[i].name));
    }
    fail(PXW_ERROR_NO_DEVICE, "{}; it has {}",
         device.empty() ? "a software GPU is used only when asked for"
                        : fmt::format("no device matches '{}'", device),
         join(names, ", "));
}

OpenDevice open_best(std::span<const Backend> candidates, std::string_view device,
                     const backend::OpenOptions& options) {
    const bool is_given = candidates.data() == backends_in_current_context.data();
    std::vector<std::string> problems;
    for (const Backend& backend : candidates) {
        try {
            OpenDevice opened = open_on(backend, device, is_given, options);
            if (&backend == &backends.back() && device.empty()) {
                options.log->write(PXW_LOG_WARNING,
                                   "only the slow 'reference' back end can run here. " +
                                       join(problems, ". "));
            }
            return opened;
        } catch (const Error& error) {
            problems.push_back(fmt::format("{}: {}", backend.name, error.what()));
            options.log->write(PXW_LOG_INFO, "not using " + problems.back());
        }
    }
    fail(PXW_ERROR_NO_DEVICE, "{}", join(problems, "\n"));
}

OpenDevice open_adopted(std::string_view backend, std::string_view device, bool in_current_context,
                        const pxw_adopted_device& adopted, const backend::OpenOptions& options) {
    const bool is_vulkan = adopted.opencl_queue == nullptr;
    const std::string name = is_vulkan ? "vulkan" : "opencl";
    const bool runs_elsewhere =
        in_current_context || !(backend.empty() || backend == "auto" || backend == name);
    if (!is_vulkan && runs_elsewhere) {
        fail(PXW_ERROR_ARGUMENT, "only the back end 'opencl' can adopt an OpenCL queue");
    }
    if (!runs_elsewhere && !device.empty()) {
        fail(PXW_ERROR_ARGUMENT, "a context that adopts its device cannot also name one");
    }
    auto theirs = about([] { return std::string("cannot adopt the device"); },
                        [&] {
                            return (is_vulkan ? backend::load_adopted_vulkan
                                              : backend::load_adopted_opencl)(adopted)
                                ->open(options);
                        });
    if (!runs_elsewhere) {
        return {{name, 0, theirs->info()}, std::move(theirs)};
    }
    OpenDevice opened = open_device(backend, device, in_current_context, nullptr, options);
    opened.adopted_vulkan = std::move(theirs);
    return opened;
}

} // namespace

pxw_device_info DeviceEntry::to_public() const {
    return {.struct_size = sizeof(pxw_device_info),
            .kind = problem.empty() ? info.kind : 0,
            .index = index,
            .backend = backend.c_str(),
            .name = info.name.c_str(),
            .driver = info.driver.c_str(),
            .problem = problem.empty() ? nullptr : problem.c_str(),
            .limits = info.limits.c_str()};
}

std::vector<DeviceEntry> list_devices() {
    std::vector<DeviceEntry> entries;
    for (const Backend& backend : backends) {
        try {
            uint32_t index = 0;
            for (const backend::DeviceInfo& info : backend.load()->list()) {
                entries.push_back({std::string(backend.name), index++, info});
            }
        } catch (const Error& error) {
            entries.push_back({.backend = std::string(backend.name), .problem = error.what()});
        }
    }
    std::ranges::stable_sort(entries, {}, [](const DeviceEntry& entry) {
        return std::pair(!entry.problem.empty(), entry.info.kind == PXW_DEVICE_SOFTWARE_GPU);
    });
    return entries;
}

OpenDevice open_device(std::string_view backend, std::string_view device, bool in_current_context,
                       const pxw_adopted_device* adopted, backend::OpenOptions options) {
    if (adopted != nullptr) {
        return open_adopted(backend, device, in_current_context, *adopted, options);
    }
    const auto candidates = in_current_context
                                ? std::span<const Backend>(backends_in_current_context)
                                : std::span<const Backend>(backends);
    if (backend.empty() || backend == "auto") {
        return open_best(candidates, device, options);
    }
    std::vector<std::string> names;
    for (const Backend& candidate : candidates) {
        if (candidate.name == backend) {
            return about([&] { return fmt::format("cannot use the back end '{}'", backend); },
                         [&] { return open_on(candidate, device, true, options); });
        }
        names.emplace_back(candidate.name);
    }
    fail(PXW_ERROR_NO_DEVICE, "'{}' is not one of the back ends {}{}", backend, join(names, ", "),
         did_you_mean(backend, names));
}

} // namespace pxw::run
