// Times frames of `grade` that are so small that the host's work is all that is left:
// bench_host_work BACKEND

#include <pixweld/pixweld.hpp>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <deque>

namespace {

constexpr const char* grade = "exposure=0.2,contrast=1.1,saturation=1.2,gamma=0.9,"
                              "white_balance=temperature=5600,hue=20,sepia=intensity=0.3,vignette";
constexpr uint32_t side = 8;
constexpr uint32_t in_flight = 4;
constexpr int frames = 500;

/// Without the first round, which warms up.
void print(const char* name, const char* clock, std::vector<double> times) {
    times.erase(times.begin());
    std::ranges::sort(times);
    std::printf("%-24s %-12s %8.1f us (%.1f to %.1f)\n", name, clock, times[10], times[2],
                times[18]);
}

void report(const char* name, const std::function<void(int)>& frame) {
    std::vector<double> wall;
    std::vector<double> busy;
    for (int round = 0; round < 1 + 21; ++round) {
        const auto start = std::chrono::steady_clock::now();
        const std::clock_t ticks = std::clock();
        for (int i = 0; i < frames; ++i) {
            frame(i);
        }
        const auto time = std::chrono::steady_clock::now() - start;
        wall.push_back(std::chrono::duration<double, std::micro>(time).count() / frames);
        busy.push_back(1e6 * static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC / frames);
    }
    print(name, "wall clock", wall);
    print(name, "processor", busy);
}

void measure(const char* backend) {
    const pixweld::Context context(backend);
    pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
    desc.text = grade;
    desc.frames_in_flight = in_flight;
    pixweld::Graph graph(context, desc);

    std::vector<uint32_t> pixels(size_t{side} * side, 0xFF4080C0);
    const pixweld::Frame on_host(side, side, PXW_RGBA8, pixels.data());
    const pixweld::OwnedFrame input = context.allocate(on_host, PXW_MEMORY_DEVICE);
    const pixweld::OwnedFrame output = context.allocate(on_host, PXW_MEMORY_DEVICE);
    context.copy(on_host, input);
    graph.run(on_host, on_host);
    const std::vector<uint32_t> expected = pixels;

    std::printf("%s: %s\n", backend, context.device().name);
    report("one frame, and a wait", [&](int /*frame*/) { graph.run(input, output); });
    std::deque<pixweld::Ticket> tickets;
    report("four in flight, each", [&](int frame) {
        tickets.push_back(graph.submit(input, output));
        while (tickets.size() > (frame + 1 < frames ? in_flight : 0)) {
            tickets.front().wait();
            tickets.pop_front();
        }
    });
    std::ranges::fill(pixels, 0);
    context.copy(output, on_host);
    if (pixels != expected) {
        throw std::runtime_error("the timed frames have wrong pixels");
    }
}

} // namespace

int main(int argc, char** argv) try {
    measure(argc > 1 ? argv[1] : "auto");
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
