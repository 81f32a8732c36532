#pragma once

#include "document/layout.h"
#include "ui/passes.h"

namespace viewer {

/// The drawing of the graph, in which nodes are chosen, moved and linked.
class GraphPanel {
public:
    /// Cuts its room from the bottom of `rest`.
    void draw(Session& session, ImRect& rest);

private:
    [[nodiscard]] ImRect box_of(Cell cell) const;
    [[nodiscard]] ImVec2 outlet(const Session& session, const Port& port) const;
    /// With no node, one of the graph's outputs.
    [[nodiscard]] ImVec2 inlet(const std::string& node, uint32_t index) const;

    void draw_wire(const Session& session, const Layout::Wire& wire, const Passes& passes) const;
    void draw_outlet(Session& session, const Port& port) const;
    void draw_input(Session& session, uint32_t index) const;
    void draw_output(Session& session, uint32_t index) const;
    void draw_node(Session& session, const Node& node, const Passes& passes) const;
    void drag_node(Session& session, const Node& node) const;

    GraphModel graph_; ///< As it was laid out: a click may change the session's halfway through.
    std::optional<size_t> input_count_;
    Layout layout_;
    ImVec2 origin_;
    std::optional<size_t> pointed_pass_;
    std::string scrolled_to_;
};

} // namespace viewer
