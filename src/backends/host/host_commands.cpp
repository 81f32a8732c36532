#include "backends/host/host_commands.h"

#include "backends/host/host_device.h"
#include "core/thread_pool.h"

#include <algorithm>
#include <chrono>
#include <cstring>

namespace pxw::backend {
namespace {

/// Work for one thread at a time: enough to hide the hand-over, little enough to share evenly.
constexpr size_t pixels_in_task = size_t{1} << 16U;

bool is_with_last(const Step& step) {
    const auto* dispatch = std::get_if<Dispatch>(&step);
    return dispatch != nullptr && dispatch->is_with_last;
}

} // namespace

void HostCommands::wait(std::span<double> step_ms) {
    for (size_t i = 0, count = 0; i < steps_.size(); i += count) {
        const auto start = std::chrono::steady_clock::now();
        count = run_first(steps_.subspan(i), step_ms.subspan(i));
        const auto time = std::chrono::steady_clock::now() - start;
        for (double& share : step_ms.subspan(i, count)) {
            share *= std::chrono::duration<double, std::milli>(time).count();
        }
    }
}

size_t HostCommands::run_first(std::span<const Step> steps, std::span<double> shares) {
    if (const size_t joined = run_joined(steps, shares); joined != 0) {
        return joined;
    }
    size_t count = 1;
    for (shares[0] = 1; count < steps.size() && is_with_last(steps[count]); ++count) {
        shares[count] = 0;
    }
    if (const auto* bytes = std::get_if<Copy>(steps.data())) {
        copy(*bytes);
    } else if (const auto* foreign = std::get_if<Foreign>(steps.data())) {
        foreign->work->add_to(nullptr);
    } else if (count == 1) {
        run(std::get<Dispatch>(steps[0]));
    } else {
        // A thread that finds no more pictures helps with the rows of the last ones.
        pool_.for_each(count, [&](size_t i) { run(std::get<Dispatch>(steps[i])); });
    }
    return count;
}

void HostCommands::copy(const Copy& copy) {
    // One long piece for each thread lets memcpy bypass the cache.
    const size_t pieces =
        std::min<size_t>(pool_.threads(), 1 + copy.from.bytes / (4 * pixels_in_task));
    pool_.for_each(pieces, [&](size_t piece) {
        const size_t first = copy.from.bytes / pieces * piece;
        const size_t last =
            piece + 1 == pieces ? copy.from.bytes : first + copy.from.bytes / pieces;
        std::memcpy(copy.to.host + first, copy.from.host + first, last - first);
    });
}

void HostCommands::run(const Dispatch& dispatch) {
    const auto& kernel = static_cast<const HostKernel&>(*dispatch.kernel);
    const size_t most_rows = kernel.has_loops ? dispatch.height / (4 * pool_.threads()) : SIZE_MAX;
    const size_t rows = std::max<size_t>(1, std::min(most_rows, pixels_in_task / dispatch.width));
    pool_.for_each((dispatch.height + rows - 1) / rows, [&](size_t task) {
        const size_t last = std::min<size_t>(dispatch.height, (task + 1) * rows);
        kernel.run_rows(dispatch, static_cast<uint32_t>(task * rows), static_cast<uint32_t>(last));
    });
}

} // namespace pxw::backend
