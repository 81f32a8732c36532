#pragma once

#include "document/graph_model.h"

namespace viewer {

struct Cell {
    int column = 0;
    int row = 0;

    auto operator<=>(const Cell&) const = default;
};

/// Places for a drawing of the graph, which flows from left to right.
struct Layout {
    struct Wire {
        Port from;
        std::string to; ///< A node, or nothing for one of the graph's outputs.
        uint32_t to_index = 0;
        bool is_result = false;      ///< It drives a parameter.
        std::vector<Cell> path = {}; ///< A cell in each column, the ends included.
    };

    std::vector<Cell> inputs;
    std::map<std::string, Cell> nodes;
    std::vector<Cell> outputs;
    std::vector<Wire> wires;
    Cell size;
};

/// No wire passes through a box. The graph must have no cycle.
Layout lay_out(const GraphModel& graph, uint32_t input_count);

} // namespace viewer
