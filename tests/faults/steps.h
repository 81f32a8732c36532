// What the stories have in common.
#pragma once

#include "faults/fault.h"
#include "faults/stories.h"

#define STORY(name)                                                                                \
    Story { #name, name }

namespace test {

using pixweld::Context;
using pixweld::Graph;
using pixweld::Ticket;

/// Gives what `call` does, the second time if need be. `watched` must not change by a failure.
template <typename Call> auto surely(const Call& call, const Graph* watched = nullptr) {
    const auto state = [&] {
        const Fault::Pause pause;
        return watched != nullptr ? watched->save() : "";
    };
    const std::string before = state();
    try {
        return call();
    } catch (const pixweld::Error& error) {
        if (error.status() != PXW_ERROR_MEMORY || !Fault::has_struck()) {
            throw;
        }
        EXPECT_STRNE(error.what(), "");
    }
    Fault::mend();
    EXPECT_EQ(state(), before);
    return call();
}

inline Graph make_graph(const Context& context, const std::string& text, uint32_t tile_side = 0) {
    return surely([&] { return graph_in_tiles(context, text, tile_side); });
}

inline Picture red(int level, uint32_t width = 9) {
    const Fault::Pause pause;
    return Picture::flat(width, 5, {level, 0, 0, 255});
}

inline void expect_red(const Picture& picture, int level) {
    const Fault::Pause pause;
    for (uint32_t y = 0; y < picture.height; ++y) {
        for (uint32_t x = 0; x < picture.width; ++x) {
            ASSERT_EQ(picture.levels(x, y)[0], level) << x << ", " << y;
        }
    }
}

/// Of a flat picture whose red is 100.
inline Ticket expect_run(Graph& graph, int level, uint32_t width = 9) {
    const Picture input = red(100, width);
    const Picture output = red(0, width);
    Ticket ticket = surely([&] { return graph.run(input, output); }, &graph);
    expect_red(output, level);
    return ticket;
}

} // namespace test
