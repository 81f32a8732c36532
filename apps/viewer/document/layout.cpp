// A layered drawing, after Sugiyama: a wire that skips a column takes a cell of it.
#include "document/layout.h"

#include "document/values.h"

#include <algorithm>

namespace viewer {
namespace {

void assign_columns(const GraphModel& graph, Layout& layout) {
    for (const Node& node : graph.nodes) {
        layout.nodes[node.name].column = 1;
    }
    int last = graph.nodes.empty() ? 0 : 1;
    for (bool has_moved = true; std::exchange(has_moved, false);) {
        for (const Node& node : graph.nodes) {
            for (const std::string& source : graph.sources_of(node)) {
                if (int& column = layout.nodes[node.name].column;
                    column <= layout.nodes[source].column) {
                    column = layout.nodes[source].column + 1;
                    last = std::max(last, column);
                    has_moved = true;
                }
            }
        }
    }
    layout.outputs.assign(graph.outputs.size(), {last + 1, 0});
    layout.size.column = last + 2;
}

std::vector<Layout::Wire> wires_of(const GraphModel& graph) {
    std::vector<Layout::Wire> wires;
    for (const Node& node : graph.nodes) {
        for (uint32_t i = 0; i < node.inputs.size(); ++i) {
            wires.push_back({node.inputs[i], node.name, i});
        }
        for (const auto& [key, value] : node.values) {
            if (graph.find(driver_of(value)) != nullptr) {
                wires.push_back({{driver_of(value)}, node.name, 0, true});
            }
        }
    }
    for (uint32_t i = 0; i < graph.outputs.size(); ++i) {
        wires.push_back({graph.outputs[i], "", i});
    }
    return wires;
}

Cell& start_of(const Layout::Wire& wire, Layout& layout) {
    return wire.from.node.empty() ? layout.inputs[wire.from.index] : layout.nodes[wire.from.node];
}

Cell& end_of(const Layout::Wire& wire, Layout& layout) {
    return wire.to.empty() ? layout.outputs[wire.to_index] : layout.nodes[wire.to];
}

/// The input that a wire's branch leads to, where it next meets another.
uint32_t input_at_join(const Layout::Wire& wire, const Layout& layout) {
    if (wire.is_result || wire.to.empty() ||
        std::ranges::count(layout.wires, wire.to, &Layout::Wire::to) > 1) {
        return wire.is_result ? UINT32_MAX : wire.to_index;
    }
    const auto next = std::ranges::find(layout.wires, Port{wire.to}, &Layout::Wire::from);
    return next != layout.wires.end() ? input_at_join(*next, layout) : UINT32_MAX;
}

/// Each box and each passing wire keeps the row that it comes from, or takes the next free one.
void assign_rows(int column, Layout& layout) {
    struct Claim {
        int row;
        uint32_t input; ///< What feeds a first input goes above what feeds a second.
        Cell* cell;
    };
    std::vector<Claim> claims;
    const auto claim = [&](Cell& cell, int row, uint32_t input) {
        if (std::ranges::count(claims, &cell, &Claim::cell) == 0) {
            claims.push_back({row, input, &cell});
        }
    };
    std::map<std::pair<Port, bool>, Cell> lanes;
    std::vector<std::pair<Layout::Wire*, const Cell*>> steps;
    for (Layout::Wire& wire : layout.wires) {
        Cell& end = end_of(wire, layout);
        if (start_of(wire, layout).column >= column || end.column < column) {
            continue;
        }
        if (wire.path.empty()) {
            wire.path = {start_of(wire, layout)};
        }
        const bool arrives = end.column == column;
        Cell& cell = arrives ? end : lanes[{wire.from, wire.is_result}];
        const auto onward = std::ranges::find(layout.wires, Port{wire.to}, &Layout::Wire::from);
        const bool goes_on = arrives && !wire.to.empty() && onward != layout.wires.end();
        claim(cell, wire.path.back().row, input_at_join(goes_on ? *onward : wire, layout));
        steps.emplace_back(&wire, &cell);
    }
    for (auto& [name, cell] : layout.nodes) {
        if (cell.column == column) {
            claim(cell, 0, UINT32_MAX); // It has no input.
        }
    }
    std::ranges::stable_sort(claims, {}, [](const Claim& c) { return std::pair(c.row, c.input); });
    int free_row = 0;
    for (const Claim& c : claims) {
        *c.cell = {column, std::max(c.row, free_row)};
        free_row = c.cell->row + 1;
    }
    layout.size.row = std::max(layout.size.row, free_row);
    for (const auto& [wire, cell] : steps) {
        wire->path.push_back(*cell);
    }
}

} // namespace

Layout lay_out(const GraphModel& graph, uint32_t input_count) {
    Layout layout;
    for (; layout.inputs.size() < std::max(input_count, graph.input_count()); ++layout.size.row) {
        layout.inputs.push_back({0, layout.size.row});
    }
    layout.wires = wires_of(graph);
    assign_columns(graph, layout);
    for (int column = 1; column < layout.size.column; ++column) {
        assign_rows(column, layout);
    }
    return layout;
}

} // namespace viewer
