#pragma once

#include "plan/stage_cost.h"

namespace pxw::plan {

enum class Fusion : uint8_t {
    Full,
    WithinNodes, ///< Each node's result goes to memory.
    None,        ///< Each stage is a pass, with nothing hoisted and 32-bit floats between them.
};

struct Options {
    Fusion fusion = Fusion::Full;
    uint32_t max_planes = 64;
    uint32_t max_fused_planes = 64;
    float operations_per_byte = 8;
};

/// Stages that one kernel writes to memory. It computes whatever else they need as it goes.
/// A stage that scatters is alone in its group.
struct Group {
    uint32_t level = 0; ///< It reads only what lower levels wrote.
    SizeId size = 0;
    std::vector<StageId> roots;
};

struct Partition {
    std::vector<Group> groups; ///< By level.
    std::vector<StageCost> costs;
    std::vector<uint32_t> stored_at; ///< For each stage, the level that stores it, or none.

    [[nodiscard]] bool is_in_memory(const Edge& edge, uint32_t level) const {
        return edge.stage == none || stored_at[edge.stage] < level;
    }
};

/// Decides what is fused and what goes through memory.
Partition partition(const Pipeline& pipeline, const Options& options);

} // namespace pxw::plan
