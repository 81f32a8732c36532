#pragma once

#include "plan/pipeline.h"
#include "plan/pixel_code.h"

namespace pxw::plan {

/// How a stage's code reaches its inputs. What it gives may be used only inside the region of
/// control flow that asked for it.
class StageInputs {
public:
    virtual ~StageInputs() = default;
    /// Of the pixel being made, inside the stage's size.
    virtual ir::Value coordinate(uint32_t axis) = 0;
    virtual Pixel own(EdgeId edge) = 0;

    /// Clamps to the edge.
    virtual Pixel fetch(EdgeId edge, ir::Value x, ir::Value y) = 0;
};

/// Appends the code of one pixel of a stage, and gives its outputs (for an Output, its input).
/// They hold no NaN, and are in [0, 1] if their edge is bounded.
std::vector<Pixel> emit_stage(ir::Builder& b, const Pipeline& pipeline, const Stage& stage,
                              StageInputs& inputs);

} // namespace pxw::plan
