// A layered drawing, after Sugiyama: a wire that skips a column takes a cell of it.
#include "document/layout.h"

#include "document/values.h"

#include <algorithm>
#include <set>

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

/// For each wire, the input that its branch leads to, where it next meets another.
class Joins {
public:
    explicit Joins(const std::vector<Layout::Wire>& wires) {
        for (const Layout::Wire& wire : wires) {
            ++arrivals_[wire.to];
            first_from_.emplace(wire.from, &wire);
        }
    }

    /// The first wire out of the node that this one enters, or null.
    [[nodiscard]] const Layout::Wire* onward(const Layout::Wire& wire) const {
        const auto found = first_from_.find(Port{wire.to});
        return wire.to.empty() || found == first_from_.end() ? nullptr : found->second;
    }

    uint32_t input_of(const Layout::Wire& first) {
        std::vector<const Layout::Wire*> branch;
        const Layout::Wire* wire = &first;
        for (; wire != nullptr && !inputs_.contains(wire) && !ends_branch(*wire);
             wire = onward(*wire)) {
            branch.push_back(wire);
        }
        uint32_t input = UINT32_MAX;
        if (wire != nullptr && !wire->is_result) {
            input = inputs_.emplace(wire, wire->to_index).first->second;
        }
        for (const Layout::Wire* passed : branch) {
            inputs_[passed] = input;
        }
        return input;
    }

private:
    [[nodiscard]] bool ends_branch(const Layout::Wire& wire) const {
        return wire.is_result || wire.to.empty() || arrivals_.at(wire.to) > 1;
    }

    std::map<std::string, size_t> arrivals_;
    std::map<Port, const Layout::Wire*> first_from_;
    std::map<const Layout::Wire*, uint32_t> inputs_;
};

/// What lies in one column.
struct Column {
    std::vector<Layout::Wire*> wires; ///< Those that pass it or end in it.
    std::vector<Cell*> nodes;
};

/// Each box and each passing wire keeps the row that it comes from, or takes the next free one.
void assign_rows(int column, const Column& content, Joins& joins, Layout& layout) {
    struct Claim {
        int row;
        uint32_t input; ///< What feeds a first input goes above what feeds a second.
        Cell* cell;
    };
    std::vector<Claim> claims;
    std::set<const Cell*> claimed;
    const auto claim = [&](Cell& cell, int row, uint32_t input) {
        if (claimed.insert(&cell).second) {
            claims.push_back({row, input, &cell});
        }
    };
    std::map<std::pair<Port, bool>, Cell> lanes;
    std::vector<std::pair<Layout::Wire*, const Cell*>> steps;
    for (Layout::Wire* passing : content.wires) {
        Layout::Wire& wire = *passing;
        Cell& end = end_of(wire, layout);
        if (wire.path.empty()) {
            wire.path = {start_of(wire, layout)};
        }
        const bool arrives = end.column == column;
        Cell& cell = arrives ? end : lanes[{wire.from, wire.is_result}];
        const Layout::Wire* onward = arrives ? joins.onward(wire) : nullptr;
        claim(cell, wire.path.back().row, joins.input_of(onward != nullptr ? *onward : wire));
        steps.emplace_back(&wire, &cell);
    }
    for (Cell* cell : content.nodes) {
        claim(*cell, 0, UINT32_MAX); // It has no input.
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
    std::vector<Column> columns(layout.size.column);
    for (Layout::Wire& wire : layout.wires) {
        const int last = end_of(wire, layout).column;
        for (int column = start_of(wire, layout).column + 1; column <= last; ++column) {
            columns[column].wires.push_back(&wire);
        }
    }
    for (auto& [name, cell] : layout.nodes) {
        columns[cell.column].nodes.push_back(&cell);
    }
    Joins joins(layout.wires);
    for (int column = 1; column < layout.size.column; ++column) {
        assign_rows(column, columns[column], joins, layout);
    }
    return layout;
}

} // namespace viewer
