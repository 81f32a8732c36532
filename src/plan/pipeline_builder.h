#pragma once

#include "plan/node_block.h"
#include "plan/pipeline.h"

namespace pxw::plan {

struct Assumptions {
    bool gpuimage = false;
    /// Filtered pictures that meet have one size, so they fuse. Otherwise each is stretched.
    bool joins_agree = true;
};

/// A pipeline, and the values that one state of the graph gives it.
struct Lowered {
    Pipeline pipeline;
    std::vector<uint32_t> values;
    std::vector<EdgeId> outputs; ///< none for one that is not wanted or is disabled.
    bool has_open_joins = false; ///< Whether Assumptions::joins_agree mattered.
    bool joins_agree = true;     ///< Whether it is true of these values.
};

/// Appends stages, with the conversions that docs/pixels.md implies.
class PipelineBuilder {
public:
    PipelineBuilder(BlockMaker& blocks, Assumptions assumptions)
        : blocks_(blocks), assumptions_(assumptions) {}

    /// Gives the picture upright, or none if there is no frame.
    EdgeId add_input(const FrameShape& shape);
    /// A `wanted` with no format takes the picture as it is.
    void add_output(EdgeId edge, const FrameShape& wanted);

    Block make_block(const graph::Filter& filter, std::span<const graph::Numbers> values,
                     std::span<const EdgeId> inputs);
    /// Runs the filter's apply().
    std::vector<EdgeId> add_filter(const graph::Filter& filter, Block block,
                                   std::vector<EdgeId> inputs);
    /// `first_stage` is as a Mix stage's detail.
    std::vector<EdgeId> add_mix(EdgeId original, std::span<const EdgeId> results, float amount,
                                StageId first_stage);
    EdgeId with_alpha(EdgeId edge, pxw_alpha alpha);

    /// Later stages serve this node of the user's graph.
    void serve_node(uint32_t node) { node_ = node; }
    [[nodiscard]] StageId next_stage() const {
        return static_cast<StageId>(pipeline().stages.size());
    }
    [[nodiscard]] Edge edge(EdgeId edge) const { return pipeline().edges[edge]; }
    [[nodiscard]] Size size_of(EdgeId id) const { return size_in(result_.values, edge(id).size); }
    Lowered finish();

private:
    [[nodiscard]] const Pipeline& pipeline() const { return result_.pipeline; }
    [[nodiscard]] std::vector<Size> sizes_of(std::span<const EdgeId> edges) const;
    uint32_t add_values(std::span<const uint32_t> words);
    SizeId add_size(Size size);
    std::vector<EdgeId> add_stage(Stage stage, std::span<const Edge> outputs);
    EdgeId add_step(StageKind kind, EdgeId input, const Edge& output, uint32_t detail = none);
    EdgeId with_size(EdgeId edge, SizeId size);
    EdgeId with_color(EdgeId edge, pxw_transfer transfer, pxw_primaries primaries);
    Edge result_of(const glsl::FilterProgram& program, const Block& block,
                   std::span<const EdgeId> inputs);
    EdgeId rounded(EdgeId edge, pxw_format format);

    BlockMaker& blocks_;
    Assumptions assumptions_;
    uint32_t node_ = none;
    Lowered result_;
};

} // namespace pxw::plan
