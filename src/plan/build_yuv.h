#pragma once

#include "plan/pipeline_builder.h"

namespace pxw::plan {

/// As YuvPart has it, for a frame with these tags.
bool has_fields(const Format& format, Size size, const Tags& tags);

/// From YUV to the same YUV, adds the stages behind a picture again in a form that keeps its codes.
/// Resampling runs on the planes. Pixels are moved as a lossless picture, which is RGB, so that a
/// filter can add a border. What is drawn last leaves the codes that it does not cover.
class CodeKeeper {
public:
    CodeKeeper(PipelineBuilder& builder, YuvPart output)
        : builder_(builder), output_(std::move(output)) {}

    /// The output's planes, or none if the picture must go through RGB.
    std::vector<EdgeId> add_planes(EdgeId id);

private:
    [[nodiscard]] bool keeps_codes(EdgeId id) const;
    [[nodiscard]] Stage maker_of(EdgeId id) const;
    [[nodiscard]] YuvPart lossless_part(EdgeId id, pxw_format format) const;
    /// The output's or, if that is packed, the same in planes.
    [[nodiscard]] pxw_format resampled_format() const;

    std::vector<EdgeId> planes_of(EdgeId id, pxw_format format, bool is_for_output);
    EdgeId lossless_picture(EdgeId id);
    std::vector<EdgeId> resampled_planes(EdgeId id);
    void weigh_by_alpha(std::vector<EdgeId>& planes, const YuvPart& part);
    void resample(std::vector<EdgeId>& planes, const Stage& original);
    Stage stage_for_plane(const Stage& original, const Edge& plane, std::array<uint32_t, 2> block);
    EdgeId add_copy(Stage stage, const Edge& output);

    PipelineBuilder& builder_;
    YuvPart output_;
    std::map<EdgeId, EdgeId> lossless_pictures_;
};

} // namespace pxw::plan
