#pragma once

#include "ir/pixel_kernel.h"
#include "plan/node_block.h"

namespace pxw::plan {

struct Assumptions {
    bool gpuimage = false;
    /// Filtered pictures that meet have one size, so they fuse. Otherwise each is stretched.
    bool joins_agree = true;
    Moment moment = {};
    bool writes_row_pairs = true; ///< As in ir::PlaneUse.
    ir::GroupLimits groups = {};
    const char* backend = "";
};

/// The picture, once it has been rounded to a format that a filter names.
Edge in_format(Edge edge, pxw_format format);

/// The tags of a YUV output that names none.
YuvTags natural_yuv_tags(const Edge& picture, Size size, std::span<const FrameShape> inputs);

/// As unbounded floats with no alpha form or colour space.
Edge as_data(Edge edge);

/// What one filter remembers between frames.
struct StateInfo {
    std::string key; ///< The same in every plan that has this filter in this node.
    uint32_t delay = 1;
    Size size;

    bool operator==(const StateInfo&) const = default;
};

/// A result, and the picture that holds it.
struct Found {
    EdgeId edge = none;
    const glsl::Result* result = nullptr;
    uint32_t node = none;
};

/// One place where a native filter runs.
struct NativeUse {
    StageId stage = none;
    std::string title;       ///< Of its node, which may be inside a composite.
    uint32_t occurrence = 0; ///< Among those of that title in one node of the user's graph.
    std::vector<FrameShape> inputs;
    std::vector<FrameShape> outputs;
};

/// A pipeline, and the values that one state of the graph gives it.
struct Lowered {
    Pipeline pipeline;
    std::vector<uint32_t> values;
    std::vector<EdgeId> outputs; ///< none for one that is not wanted or is disabled.
    std::vector<Tags> tags = {Tags{}};
    std::vector<SharedPicture> pictures; ///< Those that filters carry.
    std::vector<StateInfo> states;
    std::vector<Found> reports;
    std::vector<NativeUse> natives;
    bool has_open_joins = false; ///< Whether Assumptions::joins_agree mattered.
    bool joins_agree = true;     ///< Whether it is true of these values.
    bool uses_time = false;      ///< Whether Assumptions::moment mattered.
};

/// Appends stages, with the conversions that docs/pixels.md implies. An optional input that is
/// absent is the edge `none`.
class PipelineBuilder {
public:
    PipelineBuilder(BlockMaker& blocks, Assumptions assumptions)
        : blocks_(blocks), assumptions_(assumptions) {}

    /// Gives the picture upright, or none if there is no frame.
    EdgeId add_input(const FrameShape& shape, const Tags& tags);
    EdgeId add_constant(const SharedPicture& picture);
    /// A `wanted` with no format takes the picture as it is.
    void add_output(EdgeId edge, const FrameShape& wanted);
    /// `first_stage` is as a Mix stage's detail. A feed replaces the amount.
    std::vector<EdgeId> add_mix(EdgeId original, std::span<const EdgeId> results, float amount,
                                std::vector<Feed> feeds, StageId first_stage);
    EdgeId with_alpha(EdgeId edge, pxw_alpha alpha);

    // In build_filter.cpp.
    /// Runs the filter's set-up: on the host and, as far as the feeds reach, on the device.
    Settings set_up(const graph::Filter& filter, std::span<const graph::Numbers> values,
                    std::vector<Feed> feeds, std::span<const EdgeId> inputs);
    /// Runs the filter's apply() or scatter().
    std::vector<EdgeId> add_filter(const graph::Filter& filter, Settings settings,
                                   std::vector<EdgeId> inputs);

    // In build_native.cpp.
    std::vector<EdgeId> add_native(const graph::Node& node, Settings settings,
                                   std::vector<EdgeId> inputs);

    // In build_passes.cpp.
    /// Sets up and runs each of a filter's passes, and keeps its persistent buffers.
    std::vector<EdgeId> add_passes(const graph::Filter& filter,
                                   std::span<const graph::Numbers> values,
                                   const std::vector<Feed>& feeds,
                                   const std::vector<EdgeId>& inputs);

    // In build_results.cpp.
    /// Refuses a picture that cannot hold the result.
    void check_result(const Found& found) const;
    void add_report(const Found& found);
    /// Gives the feeds that put a result into a parameter.
    std::vector<Feed> add_drive(const Found& found, const glsl::Parameter& parameter);

    // In pipeline_builder.cpp, as are those that name no file.
    /// Gives the graph's keyframes their values of the moment.
    void freeze(graph::Graph& graph);
    /// Bounds the work on nodes that add no stage.
    void count_spelt_out(size_t nodes);
    /// Later stages serve this node of the user's graph.
    void serve_node(uint32_t node, std::string_view name);
    [[nodiscard]] StageId next_stage() const {
        return static_cast<StageId>(pipeline().stages.size());
    }
    [[nodiscard]] Edge edge(EdgeId id) const { return id == none ? Edge{} : pipeline().edges[id]; }
    [[nodiscard]] Size size_of(EdgeId id) const {
        return id == none ? Size{} : size_in(result_.values, edge(id).size);
    }
    Lowered finish();

private:
    [[nodiscard]] const Pipeline& pipeline() const { return result_.pipeline; }
    uint32_t add_values(std::span<const uint32_t> words);
    SizeId add_size(Size size);
    uint32_t add_tags(const Tags& tags);
    EdgeId add_edge(const Edge& edge);
    std::vector<EdgeId> add_stage(Stage stage, std::span<const Edge> outputs);
    EdgeId add_step(StageKind kind, EdgeId input, const Edge& output, uint32_t detail = none);
    EdgeId with_size(EdgeId edge, SizeId size);
    /// A picture with no transfer tag is taken to have `assumed`, unless it is data.
    EdgeId with_color(EdgeId edge, pxw_transfer transfer, pxw_primaries primaries,
                      pxw_transfer assumed);

    // In build_compute.cpp.
    std::vector<EdgeId> add_compute(const graph::Filter& filter, Settings settings,
                                    std::vector<EdgeId> inputs);
    /// Gives the picture in the format in which a compute kernel reads it.
    EdgeId as_words(EdgeId id, const glsl::Resource& resource);
    /// The same pixels in reading order, in rows of another length.
    EdgeId reshaped(EdgeId id, SizeId size);
    /// A size with as many pixels or more, whose rows have no padding.
    SizeId unpadded(SizeId size, pxw_format format);

    // In build_yuv.cpp.
    EdgeId add_yuv_input(const FrameShape& shape, const Tags& tags, Edge picture);
    void add_yuv_output(EdgeId edge, const FrameShape& wanted);
    SizeId add_chroma_size(const Format& format, SizeId size);
    /// These give a frame's planes. For an output, luma may come a block at a time.
    std::vector<EdgeId> add_encoder(const std::vector<EdgeId>& inputs, YuvPart part,
                                    bool is_for_output);
    /// None unless the picture is an input's planes, perhaps in another order.
    std::vector<EdgeId> add_repacked(EdgeId edge, YuvPart wanted);
    std::vector<EdgeId> add_repack(std::vector<EdgeId> planes, const YuvPart& part);
    friend class CodeKeeper;

    // In build_filter.cpp.

    [[nodiscard]] InputFacts facts_of(const glsl::FilterProgram& program,
                                      std::span<const EdgeId> inputs) const;
    /// An untagged picture matches `first` as it arrived, before any filter made it linear.
    [[nodiscard]] pxw_transfer untagged_transfer(const Edge& first) const;
    /// In the first input's colours and the filter's alpha form, unless it is a table.
    EdgeId matched(const glsl::FilterProgram& program, uint32_t input, EdgeId id,
                   const Edge& first);
    /// Lacks its inputs and its size.
    Stage stage_of(const graph::Filter& filter, Settings settings);
    SizeId add_size_from(const Block& block, uint32_t place);
    Edge result_of(const glsl::FilterProgram& program, const Block& block,
                   std::span<const EdgeId> inputs);
    EdgeId rounded(EdgeId edge, pxw_format format);
    /// Gives an edge for each of the filter's pasts, and then one for their age.
    std::vector<EdgeId> add_state(const graph::Filter& filter, uint32_t delay,
                                  std::span<const EdgeId> inputs, const Edge& result);
    /// What the next two add belongs to this state, until another begins.
    void begin_state(const graph::Filter& filter, uint32_t delay, SizeId size);
    EdgeId add_kept(Edge picture, pxw_format format);
    EdgeId add_age();
    void add_keep(EdgeId present, EdgeId past);

    // In build_results.cpp.
    Edge row_of_words(uint32_t words);

    // In build_native.cpp.
    EdgeId stored_as(EdgeId edge, pxw_format format, SizeId size);

    BlockMaker& blocks_;
    Assumptions assumptions_;
    std::vector<FrameShape> inputs_;
    uint32_t node_ = none;
    std::string_view node_name_;
    size_t states_before_node_ = 0;
    size_t spelt_out_ = 0;
    Lowered result_;
};

} // namespace pxw::plan
