#include "small_job.h"

#include "engine.h"
#include "threads.h"

#include <cstdlib>

namespace cli {
namespace {

/// A GPU takes about half a second to open. In that time one core blurs forty million pixels, which
/// leaves room for a graph that is ten times as dear.
constexpr uint64_t pixels_for_a_thread = 4'000'000;
/// A longer wait for the pictures would be better spent on opening the GPU.
constexpr std::chrono::milliseconds longest_wait(100);

/// Such a filter may take any time, or need a GPU.
bool may_have_a_users_filter(const std::string& graph_text, const Options& options) {
    return graph_text.find("shader") != std::string::npos || !options.plugins.empty() ||
           !options.filter_folders.empty() || std::getenv("PIXWELD_FILTER_PATH") != nullptr;
}

bool may_choose_the_cpu(const std::string& graph_text, const Options& options) {
    return options.backend == "auto" && options.device.empty() && !options.validate &&
           !may_have_a_users_filter(graph_text, options);
}

/// 0 if they are not all decoded in time.
uint64_t count_pixels(const Stills& stills, const Options& options) {
    const auto deadline = std::chrono::steady_clock::now() + longest_wait;
    uint64_t pixels = 0;
    for (const std::shared_future<Decoded>& still : stills) {
        if (!still.valid() || still.wait_until(deadline) != std::future_status::ready) {
            return 0;
        }
        const pixweld::Frame frame = input_frame(still.get().image, options);
        pixels += uint64_t{frame.width} * frame.height;
    }
    return pixels;
}

} // namespace

pixweld::Context open_context_for(const std::vector<Job>& jobs, const Stills& stills,
                                  const std::string& graph_text, const Options& options) {
    return jobs.size() == 1 && may_choose_the_cpu(graph_text, options)
               ? open_context_for(count_pixels(stills, options), graph_text, options)
               : open_context(options);
}

pixweld::Context open_context_for(uint64_t pixels, const std::string& graph_text,
                                  const Options& options) {
    if (may_choose_the_cpu(graph_text, options) && pixels > 0 &&
        pixels <= pixels_for_a_thread * thread_count(options)) {
        Options on_cpu = options;
        on_cpu.backend = "cpu";
        try {
            return open_context(on_cpu);
        } catch (const pixweld::Error& error) {
            if (error.status() != PXW_ERROR_NO_DEVICE) {
                throw;
            }
        }
    }
    return open_context(options);
}

} // namespace cli
