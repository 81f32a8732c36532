#include "gauges.h"
#include "ramp.h"
#include "soak.h"

namespace soak {
namespace {

void check_frame(pixweld::Graph& graph, uint64_t number, const Ramp::Effect& effect) {
    const Ramp ramp(number, number);
    Canvas input;
    Canvas output;
    ramp.paint(input.fit(ramp));
    graph.submit(input.frame(), output.fit(ramp)).wait();
    if (!ramp.is_shown(output.frame(), effect)) {
        require(false, "a frame has wrong pixels for " + graph.save());
    }
}

/// Loads so many texts into one graph, and runs each once.
template <typename Choose>
void load_in_turn(const std::string& backend, uint64_t count, const Choose& choose) {
    const pixweld::Context context = open(backend);
    Gauges gauges(count);
    {
        pixweld::Graph graph(context);
        for (uint64_t n = 1; n <= count; ++n) {
            const auto [text, effect] = choose(n);
            graph.load(text);
            check_frame(graph, n, effect);
            gauges.note(n, context.stats().buffer_bytes_live);
        }
    }
    gauges.require_level();
    require(context.stats().buffer_bytes_live == 0, "buffers outlive their graph");
}

} // namespace

void switch_filters(const std::string& backend) {
    constexpr uint64_t count = 10'000;
    load_in_turn(backend, count, [](uint64_t n) {
        // No radius comes twice, and none reaches past a ramp's edge.
        const double share = static_cast<double>(n * 7919 % count) / count;
        return std::pair(n % 2 == 0 ? "gaussian_blur=" + std::to_string(0.5 + 2 * share)
                                    : "box_blur=" + std::to_string(Ramp::edge * share),
                         Ramp::Effect{.blurs = true});
    });
}

void compile_new_kernels(const std::string& backend) {
    // Each has two kernels, and a context keeps 256.
    load_in_turn(backend, 400, [](uint64_t n) {
        const auto lift = static_cast<int>(n % 20);
        const std::string source = "vec4 apply(vec4 c) { return c + vec4(vec3(" +
                                   std::to_string(lift + static_cast<double>(n) / 2000) +
                                   " / 255.0), 0); }";
        return std::pair("shader=source=" + pixweld::quote(source), Ramp::Effect{.lift = lift});
    });
}

void open_contexts(const std::string& backend) {
    constexpr uint64_t count = 100;
    std::optional<uint64_t> after_first;
    Gauges gauges(count);
    for (uint64_t n = 1; n <= count; ++n) {
        uint64_t device_bytes = 0;
        {
            const pixweld::Context context = open(backend);
            {
                pixweld::Graph graph(context, "color_invert");
                check_frame(graph, n, {.inverts = true});
            }
            device_bytes = context.stats().buffer_bytes_live;
        }
        require(device_bytes == 0, "buffers outlived their graph");
        gauges.note(n, device_bytes);
        // A driver may keep threads and files of its own, from the first context on.
        after_first = after_first.value_or(threads_and_descriptors());
    }
    require(threads_and_descriptors() <= after_first,
            "threads or descriptors outlived their context");
    gauges.require_level();
}

} // namespace soak
