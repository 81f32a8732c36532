#pragma once

#include "core/frame.h"

#include <span>
#include <vector>

namespace pxw::graph {
struct Filter;
}

/// A graph with everything spelt out: no composite, no disabled node and no implied conversion.
namespace pxw::plan {

constexpr uint32_t none = UINT32_MAX;

using EdgeId = uint32_t;
using StageId = uint32_t;
/// Where a width and a height stand among the values. Equal ids mean equal sizes in every frame.
using SizeId = uint32_t;

/// A picture of RGBA floats.
struct Edge {
    StageId stage = none;   ///< What makes it; none for an input of the graph.
    uint32_t origin = none; ///< The input that it is, or else that gave it its tags.
    SizeId size = 0;
    pxw_format sample = PXW_U8; ///< The depth that an output would naturally have.
    bool exact = false;         ///< Storing it at that depth loses nothing.
    bool bounded = true;
    pxw_alpha alpha = PXW_ALPHA_STRAIGHT;
    pxw_transfer transfer = 0;
    pxw_primaries primaries = 0;

    bool operator==(const Edge&) const = default;
};

enum class StageKind : uint8_t {
    Filter,
    Orient,  ///< `detail` is the EXIF orientation.
    Stretch, ///< To its output's size. An input of the graph may turn out to have that size.
    Premultiply,
    Unpremultiply,
    Round, ///< To its output's sample type.
    /// Mixes input 0, a node's first input, into each of the others, its results. The amount is at
    /// `place`. If the node can be skipped, `detail` is its first stage; otherwise none.
    Mix,
    Output, ///< `detail` is the graph's output.
};

struct Stage {
    StageKind kind = StageKind::Filter;
    std::vector<EdgeId> inputs = {};
    std::vector<EdgeId> outputs = {};
    SizeId size = 0;
    uint32_t detail = none;
    uint32_t place = 0; ///< Of its block among the values.
    const graph::Filter* filter = nullptr;
    /// The words of its block that are compiled in, as (place in the block, bits).
    std::vector<std::pair<uint32_t, uint32_t>> constants = {};
    uint32_t node = none; ///< The node of the user's graph that it serves.

    bool operator==(const Stage&) const = default;
};

/// All that shapes the kernels, and nothing else: equal pipelines share a plan.
struct Pipeline {
    std::vector<pxw_format> input_formats;
    std::vector<pxw_format> output_formats;
    std::vector<Edge> edges;
    std::vector<Stage> stages; ///< Each after those that it reads.
    uint32_t value_words = 0;

    bool operator==(const Pipeline&) const = default;
};

inline Size size_in(std::span<const uint32_t> values, SizeId size) {
    return {values[size], values[size + 1]};
}

} // namespace pxw::plan
