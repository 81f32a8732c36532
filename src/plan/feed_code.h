#pragma once

#include "plan/stage_code.h"

/// Code that carries one node's results into another's parameters, and to the caller.
namespace pxw::plan {

/// Loads from a read-only variable of a stage's block: a constant, a feed or one of the values.
ir::Value load_setting(ir::Builder& b, const Stage& stage, StagePictures& pictures,
                       ir::Memory memory, ir::Type type, ir::Value index);

Pixel emit_drive(ir::Builder& b, const Pipeline& pipeline, const Stage& stage,
                 StagePictures& pictures);
/// If set-up would refuse the fed values, the tables are those that the host made of the defaults.
void emit_set_up(ir::Builder& b, const Stage& stage, StagePictures& pictures);
void emit_report(ir::Builder& b, const Stage& stage, StagePictures& pictures);

} // namespace pxw::plan
