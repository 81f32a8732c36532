#pragma once

#include "document/filter_infos.h"

#include <functional>

namespace viewer {

/// The graph that is being edited, and its history.
class Document {
public:
    Document() = default;
    Document(GraphModel graph, FilterInfos infos);

    [[nodiscard]] const GraphModel& graph() const { return graph_; }
    [[nodiscard]] const FilterInfos& infos() const { return infos_; }
    [[nodiscard]] const pxw_filter_info& info(const Node& node) const;
    /// Takes descriptions of new filters, and newer ones of those that were read again.
    void learn(const FilterInfos& infos);

    /// One step of undo. If `edit` throws or makes a loop, this throws and nothing changes.
    void change(const std::function<void(GraphModel&)>& edit);
    /// Until end_gesture(), further values for this key join the same step.
    void set(const std::string& node, const pxw_param_info& param, const std::string& text);
    void end_gesture() { gesture_.clear(); }

    [[nodiscard]] bool can_undo() const { return !past_.empty(); }
    [[nodiscard]] bool can_redo() const { return !future_.empty(); }
    void undo() { step(past_, future_); }
    void redo() { step(future_, past_); }

    [[nodiscard]] bool has_unsaved_changes() const { return graph_ != saved_; }
    void mark_saved(GraphModel graph) { saved_ = std::move(graph); }

private:
    void step(std::vector<GraphModel>& from, std::vector<GraphModel>& to);

    GraphModel graph_;
    GraphModel saved_;
    std::vector<GraphModel> past_;
    std::vector<GraphModel> future_;
    FilterInfos infos_; ///< Of every filter in the history.
    std::string gesture_;
};

/// The node's value, or else the default.
std::string value_text(const Node& node, const pxw_param_info& param);

} // namespace viewer
