// Times 3840x2160 frames from the host and back, with more and more of them in flight:
// bench_overlap BACKEND [GRAPH]

#include <pixweld/pixweld.hpp>

#include <algorithm>
#include <cstdio>

namespace {

constexpr uint32_t width = 3840;
constexpr uint32_t height = 2160;
constexpr uint32_t frames = 48;

struct Lane {
    pixweld::OwnedFrame input;
    pixweld::OwnedFrame output;
    pixweld::Ticket ticket = {};
};

std::vector<uint32_t> pixels_of(const pixweld::Context& context, const pxw_frame& frame) {
    std::vector<uint32_t> pixels(size_t{width} * height);
    context.copy(frame, pixweld::Frame(width, height, PXW_RGBA8, pixels.data()));
    return pixels;
}

Lane make_lane(const pixweld::Context& context, uint32_t seed) {
    std::vector<uint32_t> pixels(size_t{width} * height);
    std::ranges::generate(pixels,
                          [&] { return (seed = seed * 1664525 + 1013904223) >> 8U | 0xFF000000; });
    const pixweld::Frame picture(width, height, PXW_RGBA8, pixels.data());
    Lane lane = {context.allocate(picture), context.allocate(picture)};
    context.copy(picture, lane.input);
    return lane;
}

double milliseconds_for_each(pixweld::Graph& graph, std::vector<Lane>& lanes) {
    const auto start = std::chrono::steady_clock::now();
    for (size_t i = 0; i < frames + lanes.size(); ++i) {
        Lane& lane = lanes[i % lanes.size()];
        if (i >= lanes.size()) {
            lane.ticket.wait();
        }
        if (i < frames) {
            lane.ticket = graph.submit(lane.input, lane.output);
        }
    }
    const auto time = std::chrono::steady_clock::now() - start;
    return std::chrono::duration<double, std::milli>(time).count() / frames;
}

void measure(const pixweld::Context& context, const char* text, uint32_t in_flight) {
    pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
    desc.text = text;
    desc.frames_in_flight = in_flight;
    pixweld::Graph graph(context, desc);
    std::vector<Lane> lanes;
    lanes.reserve(in_flight);
    for (uint32_t i = 0; i < in_flight; ++i) {
        lanes.push_back(make_lane(context, i));
    }
    milliseconds_for_each(graph, lanes);
    std::vector<double> times(21);
    std::ranges::generate(times, [&] { return milliseconds_for_each(graph, lanes); });
    std::ranges::sort(times);
    for (const Lane& lane : lanes) {
        const std::vector<uint32_t> timed = pixels_of(context, lane.output);
        graph.run(lane.input, lane.output);
        if (timed != pixels_of(context, lane.output)) {
            throw std::runtime_error("the timed frames have wrong pixels");
        }
    }
    std::printf("%u in flight: %.2f ms (%.2f to %.2f)\n", in_flight, times[10], times[2],
                times[18]);
}

} // namespace

int main(int argc, char** argv) try {
    const pixweld::Context context(argc > 1 ? argv[1] : "auto");
    std::printf("%s: %s\n", context.device().backend, context.device().name);
    for (const uint32_t in_flight : {1, 2, 4}) {
        measure(context, argc > 2 ? argv[2] : "gaussian_blur=8", in_flight);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
