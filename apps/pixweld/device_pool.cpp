#include "device_pool.h"

#include "console.h"
#include "engine.h"

#include <fmt/core.h>

#include <algorithm>

namespace cli {
namespace {

/// One picture is copied while another is filtered.
constexpr size_t lanes_on_a_gpu = 2;
/// Each has all cores, but a small picture cannot keep them busy.
constexpr size_t lanes_on_the_cpu = 8;

pixweld::Context open_named(Options options, const std::string& device) {
    const size_t colon = device.find(':');
    if (colon != std::string::npos) {
        options.backend = device.substr(0, colon);
    }
    options.device = colon != std::string::npos ? device.substr(colon + 1) : device;
    return open_context(options);
}

/// A GPU that has two drivers is listed by each. Mesa's adds to the name.
bool is_one_gpu(const pixweld::Device& a, const pixweld::Device& b) {
    return a.driver != b.driver && (a.name == b.name || a.name.starts_with(b.name + " (") ||
                                    b.name.starts_with(a.name + " ("));
}

/// Every back end sees the same GPUs, so those of one are each GPU once.
std::vector<uint32_t> devices_beside(const pxw_device_info& first) {
    std::vector<pixweld::Device> taken;
    std::vector<uint32_t> others;
    for (const pixweld::Device& device : pixweld::list_devices()) {
        if (device.backend == first.backend && device.kind == first.kind &&
            std::none_of(taken.begin(), taken.end(),
                         [&](const pixweld::Device& other) { return is_one_gpu(device, other); })) {
            taken.push_back(device);
            if (device.index != first.index) {
                others.push_back(device.index);
            }
        }
    }
    return others;
}

} // namespace

std::vector<pixweld::Context> open_devices(const Options& options) {
    std::vector<pixweld::Context> contexts;
    contexts.reserve(options.batch.devices.size());
    for (const std::string& device : options.batch.devices) {
        contexts.push_back(open_named(options, device));
    }
    if (!contexts.empty()) {
        return contexts;
    }
    const pxw_device_info& first = contexts.emplace_back(open_context(options)).device();
    if (first.kind != PXW_DEVICE_CPU) {
        for (const uint32_t index : devices_beside(first)) {
            const std::string device = fmt::format("{}:{}", first.backend, index);
            try {
                contexts.push_back(open_named(options, device));
            } catch (const pixweld::Error& error) {
                report_warning(fmt::format("going on without {}: {}", device, error.what()));
            }
        }
    }
    return contexts;
}

DevicePool::DevicePool(std::vector<pixweld::Context> contexts, const std::string& graph_text,
                       const Options& options, size_t most_at_once)
    : contexts_(std::move(contexts)) {
    for (size_t round = 0; round < most_at_once; ++round) {
        for (const pixweld::Context& context : contexts_) {
            const pxw_device_info& device = context.device();
            if (round < (device.kind == PXW_DEVICE_CPU ? lanes_on_the_cpu : lanes_on_a_gpu)) {
                lanes_.push_back(
                    {device, make_graph(context, graph_text, options, PXW_GRAPH_NO_SPARE_KERNELS)});
                idle_.push(&lanes_.back());
            }
        }
    }
}

Lane* DevicePool::take() { return idle_.pop().value_or(nullptr); }

void DevicePool::give_back(Lane& lane, bool is_lost) {
    if (!is_lost) {
        idle_.push(&lane);
    } else if (++lost_ == lanes_.size()) {
        idle_.close();
    }
}

} // namespace cli
