#include "document/values.h"
#include "ui/controls.h"
#include "ui/curve_editor.h"
#include "ui/node_actions.h"
#include "ui/panels.h"
#include "ui/report.h"
#include "ui/widgets.h"

namespace viewer {
namespace {

void draw_heading(Session& session) {
    const Node node = *session.selected_node();
    label(title_of(node.name), color::text, Font::Strong,
          ImGui::GetContentRegionAvail().x - px(40));
    report_item("selected", node.name);
    align_right(px(32));
    if (toggle("enable", !node.is_off("enable"))) {
        flip_key(session, node.name, enable_key());
    }
    tip("Off, the node is bypassed (B)");
    if (const auto file = node.loading.find("file"); file != node.loading.end()) {
        paragraph(Path(file->second).filename().string() + " is read again whenever it is saved.");
    }
    if (const std::string description = session.document().info(node).description;
        !description.empty()) {
        // The rest is for those who write graphs.
        const size_t end = description.find(". ");
        paragraph(description.substr(0, end == std::string::npos ? end : end + 1));
    }
}

void draw_node_buttons(Session& session) {
    const std::string name = session.selected;
    for (const bool is_later : {false, true}) {
        const std::optional<Port> place = place_beside(session.graph(), name, is_later);
        if (icon_button(is_later ? "later" : "earlier", is_later ? Icon::Right : Icon::Left,
                        is_later ? "Move later in the chain" : "Move earlier in the chain",
                        place ? Look::Raised : Look::Disabled)) {
            session.change([&](GraphModel& graph) { graph.move_after(name, *place); });
        }
        ImGui::SameLine(0, px(4));
    }
    if (icon_button("preview", Icon::Eye, "Show this node's output (V)",
                    session.previewed == Port{name} ? Look::Lit : Look::Raised)) {
        flip_preview(session, {name});
    }
    ImGui::SameLine(0, px(4));
    const bool is_cut = session.selected_node()->is_off("enable_branch");
    if (button("branch", is_cut ? "Branch is off" : "Switch off branch",
               is_cut ? Look::Lit : Look::Raised)) {
        flip_key(session, name, enable_branch_key());
    }
    tip(enable_branch_key().description);
    align_right(ImGui::GetFrameHeight());
    if (icon_button("remove", Icon::Bin, "Remove the node (Delete)", Look::Raised)) {
        remove_node(session, name);
    }
}

/// Every picture that the selected node might read.
std::vector<Port> offered_sources(Session& session) {
    std::vector<Port> ports;
    for (uint32_t i = 0;
         i < std::max<size_t>(session.player().locations().size(), session.graph().input_count());
         ++i) {
        ports.push_back({"", i});
    }
    for (const Node& node : session.graph().nodes) {
        for (uint32_t i = 0;
             node.name != session.selected && i < session.document().info(node).output_count; ++i) {
            ports.push_back({node.name, i});
        }
    }
    return ports;
}

void draw_inputs(Session& session, const pxw_filter_info& info) {
    const std::vector<Port> ports = offered_sources(session);
    const std::vector<Port> inputs = session.selected_node()->inputs;
    for (uint32_t i = 0; i < info.input_count && i <= inputs.size(); ++i) {
        std::vector<std::string> names(ports.size());
        std::ranges::transform(ports, names.begin(), port_title);
        if (i >= info.required_input_count) {
            names.emplace_back("None");
        }
        const size_t current =
            i < inputs.size() ? std::ranges::find(ports, inputs[i]) - ports.begin() : ports.size();
        label(title_of(info.input_names[i]), color::dim, Font::Plain,
              ImGui::GetContentRegionAvail().x - px(144));
        align_right(px(136));
        if (const auto chosen = chooser("source/" + std::to_string(i), names, current, px(136))) {
            session.change([&](GraphModel& graph) {
                if (*chosen < ports.size()) {
                    graph.connect(ports[*chosen], session.selected, i);
                } else {
                    graph.at(session.selected).inputs.resize(i);
                }
            });
        }
    }
}

void draw_rule() {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
}

void draw_parameters(Session& session, const pxw_filter_info& info) {
    std::vector<const pxw_param_info*> curves;
    for (const pxw_param_info* param : std::span(info.params, info.param_count)) {
        if (param->control == std::string_view("curve")) {
            curves.push_back(param);
        } else {
            draw_control(session, *param);
        }
    }
    if (!curves.empty()) {
        draw_curves(session, curves);
    }
    if (!session.selected_node()->inputs.empty() && find_param(info, "amount") == &amount_key()) {
        if (info.param_count != 0) {
            draw_rule();
        }
        draw_control(session, amount_key());
    }
}

} // namespace

void draw_inspector(Session& session, const ImRect& box) {
    const Panel panel("inspector", box, color::panel, px(12, 10), 0);
    if (session.selected_node() == nullptr) {
        label(session.graph().nodes.empty() ? "No filters yet" : "No node is selected", color::text,
              Font::Strong);
        paragraph(session.graph().nodes.empty() ? "Click a filter in the list to add it."
                                                : "Click one in the graph to see its controls.");
        return;
    }
    ImGui::PushID(session.selected.c_str());
    draw_heading(session);
    ImGui::Spacing();
    draw_node_buttons(session);
    if (const Node* node = session.selected_node()) {
        const pxw_filter_info& info = session.document().info(*node);
        draw_rule();
        if (info.input_count > 1) {
            draw_inputs(session, info);
            draw_rule();
        }
        draw_parameters(session, info);
    }
    ImGui::PopID();
}

} // namespace viewer
