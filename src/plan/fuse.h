#pragma once

#include "plan/plan.h"

namespace pxw::plan {

/// Welds a group's stages into one function, which still reads the graph's values as its block.
/// It writes an intermediate only if `is_read` says that a later pass reads that edge.
Pass fuse(const Pipeline& pipeline, const Partition& partition, const Group& group,
          const std::vector<bool>& is_read, Fusion fusion);

} // namespace pxw::plan
