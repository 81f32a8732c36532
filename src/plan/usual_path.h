#pragma once

#include "plan/plan.h"

#include <optional>

namespace pxw::plan {

/// A fused pass branches for every node's bypass and amount, and for inputs of another size. On a
/// GPU those branches, and the registers that their other arms hold, add up to half to the time.
/// This gives a twin without them, for the frames in which they would all go their usual way.
/// Both are compiled at once, so changing between them compiles nothing.
std::optional<Pass> usual_twin(const Pass& pass);

} // namespace pxw::plan
