#pragma once

#include "core/frame.h"
#include "graph/registry.h"

namespace pxw::plan {

/// A node's header, parameters and tables, laid out as its glsl::FilterProgram says.
using Block = std::vector<uint32_t>;

void write_input_sizes(Block& block, std::span<const Size> sizes);

/// Runs filters' set-up code, and remembers what it gave for the last two states of a graph, so
/// that moving one slider does not rebuild every other node's tables.
class BlockMaker {
public:
    /// `values` starts with one for each of the filter's parameters.
    Block make(const graph::Filter& filter, std::span<const graph::Numbers> values,
               std::span<const Size> input_sizes, bool gpuimage);
    void start_next_state();

private:
    using Results = std::map<std::pair<const graph::Filter*, Block>, Block>;
    Results current_;
    Results previous_;
};

} // namespace pxw::plan
