#pragma once

#include "document/graph_forms.h"
#include "engine/player.h"

namespace viewer {

/// What the window wants to show: a graph with one output, and its inputs.
struct Wish {
    uint64_t revision = 0;
    DescribedGraph described;
    std::shared_ptr<Player> player;
};

/// A graph of the library, with the values that it has.
class TrackedGraph {
public:
    TrackedGraph(const pixweld::Context& context, const DescribedGraph& described, uint32_t flags);

    [[nodiscard]] pixweld::Graph& graph() { return graph_; }
    [[nodiscard]] const GraphModel& model() const { return described_.graph; }
    /// Takes the values of the nodes that `other` has too, all or none. It reads no file.
    void take_values(const GraphModel& other);

private:
    DescribedGraph described_;
    pixweld::Graph graph_;
};

/// One structure of nodes and links. Each change of value is compiled on `trial` before `live` gets
/// it, so that frames never wait, not even for a value that changes the kernels or the size.
struct Plan {
    Wish wish; ///< With its filters as they were when it was made.
    TrackedGraph trial;
    TrackedGraph live;
};

/// A plan and values for it, whose kernels are all compiled.
struct Stage {
    std::shared_ptr<Plan> plan;
    GraphModel model;
    uint64_t revision = 0;                        ///< Of the last wish that it fulfils wholly.
    std::vector<std::vector<std::string>> passes; ///< The nodes in each.
};

std::vector<pixweld::Frame> frames_of(const std::vector<Picture>& pictures);

} // namespace viewer
