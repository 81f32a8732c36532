#include "ui/graph_panel.h"

#include "document/values.h"
#include "ui/node_actions.h"
#include "ui/report.h"
#include "ui/widgets.h"

#include <fmt/format.h>

namespace viewer {
namespace {

constexpr float node_width = 136;
constexpr float node_height = 54;
constexpr float end_width = 96;
constexpr float column_gap = 30;
constexpr float row_gap = 14;

void path_curve_to(ImVec2 from, ImVec2 to) {
    const ImVec2 pull((to.x - from.x) / 2, 0);
    ImGui::GetWindowDrawList()->PathBezierCubicCurveTo(from + pull, to - pull, to);
}

void draw_box(const ImRect& box, ImU32 fill, ImU32 outline) {
    ImGui::GetWindowDrawList()->AddRectFilled(box.Min, box.Max, fill, px(7));
    ImGui::GetWindowDrawList()->AddRect(box.Min, box.Max, outline, px(7), 0,
                                        outline == color::hovered ? 1 : px(2));
}

void draw_end(const ImRect& box, const std::string& title, const std::string& note, bool is_shown) {
    draw_box(box, ImGui::IsItemHovered() ? color::raised : color::panel, color::hovered);
    const ImRect inside(box.Min + px(8, 8), box.Max - px(8, 8));
    draw_text({inside.Min, {inside.Max.x, inside.GetCenter().y}}, title, color::text, Font::Plain,
              0.5);
    draw_text({{inside.Min.x, inside.GetCenter().y}, inside.Max}, note,
              is_shown ? color::accent : color::dim, Font::Small, 0.5);
}

bool small_icon(const std::string& name, Icon icon, ImVec2 middle, ImU32 ink,
                const std::string& hint) {
    const bool is_pressed = hot_spot(name, {middle - px(11, 11), middle + px(11, 11)});
    draw_icon(icon, middle, ImGui::IsItemHovered() ? color::text : ink);
    tip(hint);
    return is_pressed;
}

/// Whether the last widget is being dragged, or has just been let go of.
bool is_carried() {
    return (ImGui::IsItemActive() || ImGui::IsItemDeactivated()) &&
           ImGui::IsMouseDragPastThreshold(ImGuiMouseButton_Left);
}

} // namespace

ImRect GraphPanel::box_of(Cell cell) const {
    const auto column = static_cast<float>(cell.column);
    const bool is_end = cell.column == 0 || cell.column + 1 == layout_.size.column;
    const ImVec2 corner =
        origin_ +
        px(cell.column == 0 ? 0 : column * (node_width + column_gap) - (node_width - end_width),
           static_cast<float>(cell.row) * (node_height + row_gap));
    return {corner, corner + px(is_end ? end_width : node_width, node_height)};
}

ImVec2 GraphPanel::outlet(const Session& session, const Port& port) const {
    const Node* node = graph_.find(port.node);
    const ImRect box =
        box_of(node != nullptr ? layout_.nodes.at(port.node) : layout_.inputs[port.index]);
    const float share =
        node == nullptr ? 0.5F
                        : static_cast<float>(port.index + 1) /
                              static_cast<float>(session.document().info(*node).output_count + 1);
    return {box.Max.x, ImFloor(ImLerp(box.Min.y, box.Max.y, share))};
}

ImVec2 GraphPanel::inlet(const std::string& node, uint32_t index) const {
    const ImRect box = box_of(node.empty() ? layout_.outputs[index] : layout_.nodes.at(node));
    const float share = node.empty() ? 0.5F
                                     : static_cast<float>(index + 1) /
                                           static_cast<float>(graph_.find(node)->inputs.size() + 1);
    return {box.Min.x, ImFloor(ImLerp(box.Min.y, box.Max.y, share))};
}

void GraphPanel::draw(Session& session, ImRect& rest) {
    if (const size_t inputs = session.player().locations().size();
        inputs != input_count_ || session.graph() != graph_) {
        graph_ = session.graph();
        input_count_ = inputs;
        layout_ = lay_out(graph_, static_cast<uint32_t>(inputs));
    }
    origin_ = {};
    const ImVec2 size = box_of({layout_.size.column - 1, layout_.size.row - 1}).Max;
    const ImRect box =
        cut_bottom(rest, ImFloor(std::min(size.y + px(36), rest.GetHeight() * 0.35F)));
    const Passes passes(session.shown());
    pointed_pass_ = passes.draw_legend(cut_bottom(rest, px(32)));

    ImGui::SetNextWindowContentSize(size);
    const Panel panel("graph", box, color::well, px(12, 12), ImGuiWindowFlags_HorizontalScrollbar);
    const ImVec2 centring = ImMax(ImFloor((box.GetSize() - size) / 2 - px(12, 12)), {0, 0});
    origin_ = ImGui::GetCursorScreenPos() + centring;
    if (ImGui::IsWindowHovered() && ImGui::GetScrollMaxY() == 0) {
        ImGui::SetScrollX(ImGui::GetScrollX() - ImGui::GetIO().MouseWheel * px(60));
    }
    if (std::exchange(scrolled_to_, session.selected) != session.selected &&
        layout_.nodes.contains(session.selected)) {
        ImGui::ScrollToRect(ImGui::GetCurrentWindow(), box_of(layout_.nodes.at(session.selected)),
                            ImGuiScrollFlags_KeepVisibleEdgeX | ImGuiScrollFlags_KeepVisibleEdgeY);
    }
    for (const Layout::Wire& wire : layout_.wires) {
        draw_wire(session, wire, passes);
    }
    for (uint32_t i = 0; i < layout_.inputs.size(); ++i) {
        draw_input(session, i);
    }
    for (const Node& node : graph_.nodes) {
        draw_node(session, node, passes);
    }
    for (uint32_t i = 0; i < layout_.outputs.size(); ++i) {
        draw_output(session, i);
    }
}

void GraphPanel::draw_wire(const Session& session, const Layout::Wire& wire,
                           const Passes& passes) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ImVec2 at = outlet(session, wire.from);
    list.PathLineTo(at);
    for (size_t i = 1; i + 1 < wire.path.size(); ++i) {
        const ImRect lane = box_of(wire.path[i]);
        path_curve_to(at, {lane.Min.x, lane.GetCenter().y});
        at = {lane.Max.x, lane.GetCenter().y};
        list.PathLineTo(at);
    }
    const ImVec2 end = wire.is_result ? box_of(layout_.nodes.at(wire.to)).GetBL() - px(0, 8)
                                      : inlet(wire.to, wire.to_index);
    path_curve_to(at, end);
    const std::optional<size_t> pass =
        wire.is_result ? std::nullopt : passes.shared_by(wire.from.node, wire.to);
    list.PathStroke(pass             ? Passes::ink(*pass)
                    : wire.is_result ? color::accent
                                     : color::faint,
                    0,
                    px(pass             ? 5
                       : wire.is_result ? 1
                                        : 2));
}

void GraphPanel::draw_outlet(Session& session, const Port& port) const {
    const ImVec2 at = outlet(session, port);
    hot_spot(fmt::format("outlet/{}/{}", port.node, port.index), {at - px(0, 9), at + px(14, 9)});
    const bool is_hot = ImGui::IsItemHovered() || ImGui::IsItemActive();
    ImGui::GetWindowDrawList()->AddCircleFilled(at, px(is_hot ? 6 : 4),
                                                is_hot ? color::accent : color::dim);
    tip("Drag to a node or an output, to make it read this.");
    if (!is_carried()) {
        return;
    }
    const ImVec2 pointer = ImGui::GetMousePos();
    const Layout::Wire* nearest = nullptr;
    const auto distance = [&](const Layout::Wire& wire) {
        return ImLengthSqr(inlet(wire.to, wire.to_index) - pointer);
    };
    for (const Layout::Wire& wire : layout_.wires) {
        ImRect target = box_of(wire.path.back());
        target.Min.x -= px(12);
        if (!wire.is_result && target.Contains(pointer) &&
            (nearest == nullptr || distance(wire) < distance(*nearest))) {
            nearest = &wire;
        }
    }
    const ImVec2 end = nearest != nullptr ? inlet(nearest->to, nearest->to_index) : pointer;
    ImGui::GetForegroundDrawList()->AddBezierCubic(at, at + px(40, 0), end - px(40, 0), end,
                                                   color::accent, px(2));
    ImGui::GetForegroundDrawList()->AddCircleFilled(end, px(5), color::accent);
    if (nearest != nullptr && ImGui::IsItemDeactivated()) {
        session.change(
            [&](GraphModel& graph) { graph.connect(port, nearest->to, nearest->to_index); });
    }
}

void GraphPanel::draw_input(Session& session, uint32_t index) const {
    const std::vector<std::string>& locations = session.player().locations();
    const std::string file =
        index < locations.size() ? Path(locations[index]).filename().string() : "not given";
    const ImRect box = box_of(layout_.inputs[index]);
    if (hot_spot(fmt::format("input/{}", index), box, file)) {
        flip_preview(session, {"", index});
    }
    draw_end(box, layout_.inputs.size() > 1 ? port_title({"", index}) : "Input", file,
             session.previewed == Port{"", index});
    tip(file + "\nClick to show it.");
    draw_outlet(session, {"", index});
}

void GraphPanel::draw_output(Session& session, uint32_t index) const {
    const ImRect box = box_of(layout_.outputs[index]);
    if (hot_spot(fmt::format("output/{}", index), box)) {
        session.output = index;
        session.previewed.reset();
    }
    const bool is_shown =
        session.output == index && !session.previewed && session.picked_key.empty();
    draw_end(box, layout_.outputs.size() > 1 ? fmt::format("Output {}", index) : "Output",
             is_shown ? "shown" : "click to show", is_shown);
}

void GraphPanel::draw_node(Session& session, const Node& node, const Passes& passes) const {
    const ImRect box = box_of(layout_.nodes.at(node.name));
    const std::vector<size_t> its_passes = passes.of(node.name);
    const bool is_in_pointed_pass =
        pointed_pass_ && std::ranges::count(its_passes, *pointed_pass_) != 0;
    const char* state = node.is_off("enable_branch") ? "branch off"
                        : node.is_off("enable")      ? "bypassed"
                                                     : "";
    const bool is_on = *state == 0;
    draw_box(box, is_on ? color::raised : color::panel,
             is_in_pointed_pass              ? Passes::ink(*pointed_pass_)
             : node.name == session.selected ? color::accent
                                             : color::hovered);
    ImRect foot(box.Min + px(9, 4), box.Max - px(6, 4));
    draw_text(cut_top(foot, px(23)), title_of(node.name),
              is_on && !its_passes.empty() ? color::text : color::dim);

    if (small_icon("bypass/" + node.name, Icon::Power, cut_right(foot, px(22)).GetCenter(),
                   node.is_off("enable") ? color::error : color::dim, "Bypass")) {
        flip_key(session, node.name, enable_key());
    }
    const bool is_shown = session.previewed == Port{node.name};
    if (small_icon("show/" + node.name, Icon::Eye, cut_right(foot, px(22)).GetCenter(),
                   is_shown ? color::accent : color::dim, "Show this node's output")) {
        flip_preview(session, {node.name});
    }
    is_on ? passes.draw_marks(node.name, foot) : draw_text(foot, state, color::dim, Font::Small);

    hot_spot("node/" + node.name, box, state);
    if (ImGui::IsItemActivated() && session.selected != node.name) {
        session.selected = node.name;
        session.picked_key.clear();
    }
    tip(node.filter + "@" + node.name + passes.describe(node.name));
    if (is_carried()) {
        drag_node(session, node);
    }
    for (uint32_t i = 0; i < session.document().info(node).output_count; ++i) {
        draw_outlet(session, {node.name, i});
    }
}

/// It goes into the gap that is nearest to the pointer.
void GraphPanel::drag_node(Session& session, const Node& node) const {
    const ImVec2 pointer = ImGui::GetMousePos();
    std::optional<Port> nearest;
    ImVec2 gap;
    float least = px(node_width) * px(node_width);
    for (const Layout::Wire& wire : layout_.wires) {
        const ImVec2 at = outlet(session, wire.from) + px(column_gap / 2, 0);
        if (const float distance = ImLengthSqr(at - pointer); distance < least) {
            least = distance;
            nearest = wire.from;
            gap = at;
        }
    }
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    const ImRect box = box_of(layout_.nodes.at(node.name));
    const ImVec2 moved = pointer - ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left];
    list.AddRectFilled(box.Min + moved, box.Max + moved, color::with_alpha(color::accent, 60),
                       px(7));
    if (nearest) {
        list.AddRectFilled(gap - px(2, node_height / 2), gap + px(2, node_height / 2),
                           color::accent, px(2));
        if (ImGui::IsItemDeactivated()) {
            session.change([&](GraphModel& graph) { graph.move_after(node.name, *nearest); });
        }
    }
}

} // namespace viewer
