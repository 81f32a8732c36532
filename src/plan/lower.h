#pragma once

#include "plan/pipeline_builder.h"

#include <optional>

namespace pxw::plan {

/// Spells a graph out for frames of these shapes, running its set-up code and checking every size.
/// It builds no code, so it is quick enough to repeat whenever a parameter changes.
/// There is one entry of `outputs` for each of the graph's: nothing if it is not wanted.
Lowered lower(const graph::Graph& graph, std::span<const FrameShape> inputs,
              std::span<const Tags> input_tags, std::span<const std::optional<FrameShape>> outputs,
              Assumptions assumptions, BlockMaker& blocks);

} // namespace pxw::plan
