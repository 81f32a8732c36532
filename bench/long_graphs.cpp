// The processor time that long graphs take before any frame runs, as a Markdown table:
// bench_long_graphs BACKEND [NODES...]

#include <pixweld/pixweld.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <random>

namespace {

/// In no order, so that no two of a long graph's kernels are the same.
class PointFilters {
public:
    std::string next() {
        constexpr std::array calls = {"exposure=0.01",   "contrast=1.01", "saturation=1.01",
                                      "brightness=0.01", "gamma=0.99",    "color_invert"};
        return calls[random_() % calls.size()];
    }

private:
    std::mt19937 random_;
};

// Each graph starts with the node whose parameter is changed.

std::string chain_of_points(int nodes) {
    std::string text = "contrast@first";
    PointFilters filters;
    for (int i = 1; i < nodes; ++i) {
        text += ',' + filters.next();
    }
    return text;
}

std::string chain_of_blurs(int nodes) {
    std::string text = "contrast@first";
    for (int i = 1; i < nodes; ++i) {
        text += ",gaussian_blur=" + std::to_string(1 + i % 4);
    }
    return text;
}

/// Half the nodes read the first one, and the others join them in pairs, to one picture.
std::string fan_of_branches(int nodes) {
    const auto label = [](int picture) { return "[p" + std::to_string(picture) + ']'; };
    std::string text = "contrast@first[trunk]";
    PointFilters filters;
    const int branches = nodes / 2;
    for (int i = 0; i < branches; ++i) {
        text += ";[trunk]" + filters.next() + label(i);
    }
    for (int i = 0; i + 1 < branches; ++i) {
        text += ';' + label(2 * i) + label(2 * i + 1) + "screen_blend" + label(branches + i);
    }
    return text;
}

template <typename Work> double milliseconds_of(const Work& work) {
    const std::clock_t start = std::clock();
    work();
    return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

using Times = std::array<double, 5>;

/// In a new context, which has compiled nothing.
Times measure(const char* backend, const std::string& text, uint64_t& kernels) {
    pxw_context_desc desc = PXW_INIT(pxw_context_desc);
    desc.backend = backend;
    desc.flags = PXW_CONTEXT_NO_DISK_CACHE;
    desc.threads = 1;
    const pixweld::Context context(desc);
    const pixweld::Frame frame(1920, 1080, PXW_RGBA8);
    pixweld::Graph graph(context);
    const double parse = milliseconds_of([&] { graph.load(text); });
    const double plan = milliseconds_of([&] { static_cast<void>(graph.explain(frame, 0, frame)); });
    const double compile = milliseconds_of([&] { graph.prepare(frame, frame); });
    kernels = context.stats().kernels_compiled;
    const double save = milliseconds_of([&] { static_cast<void>(graph.save()); });
    const double change = milliseconds_of([&] {
        graph.set("first", "contrast", 1.5);
        graph.prepare(frame, frame);
    });
    if (context.stats().kernels_compiled != kernels) {
        throw std::runtime_error("a change of a parameter compiled a kernel");
    }
    return {parse, plan, compile, save, change};
}

void report(const char* backend, const char* shape, const std::string& text, int nodes) {
    const int rounds = nodes <= 100 ? 3 : 1;
    uint64_t kernels = 0;
    Times least = measure(backend, text, kernels);
    for (int round = 1; round < rounds; ++round) {
        std::ranges::transform(least, measure(backend, text, kernels), least.begin(),
                               [](double a, double b) { return std::min(a, b); });
    }
    std::printf("| %s | %d | %d |", shape, nodes, static_cast<int>(kernels));
    for (const double time : least) {
        std::printf(" %.*f |", time < 10 ? 1 : 0, time);
    }
    std::puts("");
    std::fflush(stdout);
}

} // namespace

int main(int argc, char** argv) try {
    const char* backend = argc > 1 ? argv[1] : "cpu";
    std::vector<int> lengths;
    for (int i = 2; i < argc; ++i) {
        lengths.push_back(std::stoi(argv[i]));
    }
    lengths = lengths.empty() ? std::vector{100, 1000} : lengths;
    std::puts("| Shape | Nodes | Kernels | Parse | Plan | Compile | Save | Change |\n"
              "|---|--:|--:|--:|--:|--:|--:|--:|");
    for (const auto& [shape, make] :
         {std::pair("Point filters", &chain_of_points), std::pair("Blurs", &chain_of_blurs),
          std::pair("Fan", &fan_of_branches)}) {
        uint64_t kernels = 0;
        measure(backend, make(24), kernels); // Reads the filters, and starts the compiler.
        for (const int nodes : lengths) {
            report(backend, shape, make(nodes), nodes);
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
