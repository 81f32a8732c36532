#include "ui/handles.h"

#include "document/values.h"
#include "ui/widgets.h"

#include <fmt/format.h>

namespace viewer {
namespace {

void draw_handle(ImVec2 at, bool is_hot) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddCircle(at, px(8), color::shade, 0, px(4));
    list.AddCircle(at, px(8), is_hot ? color::accent : color::text, 0, px(2));
    list.AddCircleFilled(at, px(2), is_hot ? color::accent : color::text);
}

/// `unit` is the length of 1 on the screen, and (0.5, 0.5) is the middle of `place`.
void drag_points(Session& session, const pxw_param_info& param, const ImRect& place, ImVec2 unit) {
    Numbers numbers =
        parse_numbers(param, value_text(*session.selected_node(), param)).value_or(Numbers());
    const Numbers before = numbers;
    for (size_t i = 0; i + 1 < numbers.size(); i += 2) {
        const ImVec2 point(static_cast<float>(numbers[i] - 0.5),
                           static_cast<float>(numbers[i + 1] - 0.5));
        const ImVec2 at = place.GetCenter() + point * unit;
        hot_spot(fmt::format("handle/{}/{}", param.name, i / 2),
                 {at - px(11, 11), at + px(11, 11)});
        const bool is_hot = ImGui::IsItemHovered() || ImGui::IsItemActive();
        draw_handle(at, is_hot);
        tip(title_of(param.name) + (is_list(param) ? "\nRight-click to remove." : ""));
        if (is_hot) {
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        }
        if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
            const ImVec2 moved =
                (ImClamp(ImGui::GetMousePos(), place.Min, place.Max) - place.GetCenter()) / unit;
            constexpr double step = 1e-4;
            numbers[i] = settle_number(param, moved.x + 0.5, step);
            numbers[i + 1] = settle_number(param, moved.y + 0.5, step);
        } else if (is_list(param) && ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
            const auto first = numbers.begin() + static_cast<ptrdiff_t>(i);
            numbers.erase(first, first + 2);
            break;
        }
    }
    if (numbers != before) {
        session.set(session.selected, param, spell_numbers(param, numbers));
    }
}

} // namespace

void drag_handles(Session& session, const ImRect& place, ImVec2 size) {
    const Node* node = session.selected_node();
    if (node == nullptr) {
        return;
    }
    const pxw_filter_info& info = session.document().info(*node);
    for (const pxw_param_info* param : std::span(info.params, info.param_count)) {
        if (const std::string_view control = param->control; control == "point") {
            drag_points(session, *param, place, place.GetSize());
        } else if (control == "point_in_widths") {
            drag_points(session, *param, place, place.GetSize() * ImVec2(1, size.x / size.y));
        }
    }
}

} // namespace viewer
