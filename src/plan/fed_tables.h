#pragma once

#include "plan/pipeline.h"

namespace pxw::plan {

/// The variables that a filter's set-up computes from fed ones, laid out in one row that has no
/// edge yet. Refuses a set-up that computes a size or the like from them.
std::vector<Feed> fed_tables(const glsl::FilterProgram& program, std::span<const Feed> feeds,
                             std::span<const std::pair<uint32_t, uint32_t>> constants);

} // namespace pxw::plan
