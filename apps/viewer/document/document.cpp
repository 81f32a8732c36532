#include "document/document.h"

#include "document/values.h"

namespace viewer {

Document::Document(GraphModel graph, FilterInfos infos)
    : graph_(std::move(graph)), saved_(graph_), infos_(std::move(infos)) {}

const pxw_filter_info& Document::info(const Node& node) const { return *infos_.at(node.call()); }

void Document::learn(const FilterInfos& infos) {
    fit_inputs(graph_, infos_, infos);
    for (std::vector<GraphModel>* steps : {&past_, &future_}) {
        for (GraphModel& graph : *steps) {
            fit_inputs(graph, infos_, infos);
        }
    }
    for (const auto& [call, info] : infos) {
        infos_[call] = info;
    }
}

void Document::change(const std::function<void(GraphModel&)>& edit) {
    GraphModel changed = graph_;
    edit(changed);
    if (changed == graph_) {
        return;
    }
    if (changed.has_cycle()) {
        throw std::runtime_error("That would make a loop: a node cannot read what it feeds.");
    }
    past_.push_back(std::exchange(graph_, std::move(changed)));
    future_.clear();
    end_gesture();
}

void Document::set(const std::string& node, const pxw_param_info& param, const std::string& text) {
    const std::string gesture = node + "." + param.name;
    const bool continues = gesture == gesture_;
    const size_t steps = past_.size();
    change([&](GraphModel& graph) {
        Settings& values = graph.at(node).values;
        if (text == default_text(param)) {
            values.erase(param.name);
        } else {
            values[param.name] = text;
        }
    });
    if (past_.size() != steps) {
        past_.resize(continues ? steps : steps + 1);
        gesture_ = gesture;
    }
}

void Document::step(std::vector<GraphModel>& from, std::vector<GraphModel>& to) {
    if (!from.empty()) {
        to.push_back(std::exchange(graph_, std::move(from.back())));
        from.pop_back();
    }
    end_gesture();
}

std::string value_text(const Node& node, const pxw_param_info& param) {
    const auto value = node.values.find(param.name);
    return value != node.values.end() ? value->second : default_text(param);
}

} // namespace viewer
