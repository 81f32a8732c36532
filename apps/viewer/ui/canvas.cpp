#include "ui/canvas.h"

#include "document/values.h"
#include "ui/handles.h"
#include "ui/pictures.h"
#include "ui/report.h"
#include "ui/widgets.h"

#include <cmath>

namespace viewer {
namespace {

/// `corner` is its top left, or with an `across` of 1 its top right.
void draw_badge(const std::string& name, const std::string& text, ImVec2 corner, float across,
                ImU32 fill = color::shade) {
    const ImVec2 size(text_width(text, Font::Small) + px(16), px(22));
    corner.x = ImFloor(corner.x - size.x * across);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, fill, px(11));
    draw_text({corner, corner + size}, text, color::text, Font::Small, 0.5);
    report(name, {corner, corner + size}, text);
}

void explain_empty_canvas(const Session& session, const ImRect& box) {
    const auto [heading, advice] =
        session.shown() != nullptr ? std::pair("This branch is switched off",
                                               "Switch it on again, or look at another node.")
        : session.is_compiling()   ? std::pair("Preparing the picture…", "")
        : !session.error().empty()
            ? std::pair("The graph cannot run", "")
            : std::pair("Drop a picture or a video here",
                        "Or press Ctrl+O. Graphs, shaders and colour tables open too.");
    draw_text({box.Min, box.Max - px(0, 28)}, heading, color::text, Font::Strong, 0.5);
    draw_text({box.Min + px(0, 24), box.Max}, advice, color::dim, Font::Small, 0.5);
    report("empty", box, heading);
}

void draw_mode_badges(const Session& session, const ImRect& box) {
    const ImVec2 top(box.GetCenter().x, box.Min.y + px(8));
    if (!session.picked_key.empty()) {
        draw_badge("mode", "Click a colour in the node's input. Esc cancels.", top, 0.5,
                   color::accent_fill);
    } else if (const std::optional<Port>& port = session.previewed) {
        const std::string name =
            port->node.empty() ? "input " + std::to_string(port->index) : port->node;
        draw_badge("mode", "Showing " + name + ". Esc returns to the result.", top, 0.5,
                   color::accent_fill);
    }
}

std::optional<Probe> probe_under_pointer(const Presented& picture, const ImRect& place) {
    if (!place.Contains(ImGui::GetMousePos())) {
        return std::nullopt;
    }
    const Texture& texture = *picture.texture;
    const ImVec2 size = size_of(texture);
    const ImVec2 at =
        ImMin((ImGui::GetMousePos() + ImVec2(0.5, 0.5) - place.Min) * size / place.GetSize(),
              size - ImVec2(1, 1));
    const auto x = static_cast<int>(at.x);
    const auto y = static_cast<int>(at.y);
    return Probe{x, y, texture.read_pixel(x, y), picture.for_screen->read_pixel(x, y),
                 texture.format};
}

void take_picked_color(Session& session, const Probe& probe) {
    const Node& node = *session.selected_node();
    const std::string key = std::exchange(session.picked_key, "");
    if (const pxw_param_info* param = find_param(session.document().info(node), key)) {
        // A colour's alpha is as a rule a strength, which is not to be found in the picture.
        Numbers numbers = parse_numbers(*param, value_text(node, *param)).value_or(Numbers());
        numbers.resize(std::max(param->components, 3U), 1);
        std::copy_n(probe.value.begin(), 3, numbers.begin());
        session.set(session.selected, *param, spell_numbers(*param, numbers));
    }
}

} // namespace

void Canvas::zoom_to(float zoom) {
    constexpr float most = 64;
    zoom_ = std::clamp(zoom, 1 / most, most);
    is_fitted_ = false;
}

void Canvas::step_zoom(bool is_in) {
    const float power = std::log2(zoom_);
    zoom_to(std::exp2(is_in ? std::floor(power + 0.01F) + 1 : std::ceil(power - 0.01F) - 1));
}

void Canvas::draw(Session& session, const ImRect& box) {
    const Panel panel("canvas", box, color::canvas, {0, 0});
    probe_.reset();
    if (const Shown* shown = session.shown(); shown != nullptr && shown->result.texture) {
        draw_result(session, *shown, box);
    } else {
        explain_empty_canvas(session, box);
    }
    draw_mode_badges(session, box);
}

ImRect Canvas::place_picture(ImVec2 shape, const ImRect& box) {
    if (is_fitted_) {
        const ImRect place = fit_within(
            {box.Min + px(16, 16), ImMax(box.Max - px(16, 16), box.Min + px(32, 32))}, shape);
        zoom_ = std::max(place.GetWidth(), place.GetHeight()) / std::max(shape.x, shape.y);
        focus_ = {0.5, 0.5};
        return place;
    }
    const ImVec2 size = ImMax(ImFloor(shape * zoom_), {1, 1});
    const ImVec2 exact = box.GetCenter() - size * focus_;
    const ImVec2 corner(std::round(exact.x), std::round(exact.y));
    return {corner, corner + size};
}

void Canvas::draw_result(Session& session, const Shown& shown, const ImRect& box) {
    const Texture& result = *shown.result.texture;
    const ImRect place = place_picture(shape_of(result, shown.picture.frame.pixel_aspect), box);
    report("picture", place);
    ImRect visible = place;
    visible.ClipWithFull(box);

    const bool is_picking = !session.picked_key.empty();
    const Texture* original =
        session.is_comparing && !is_picking ? shown.original.texture.get() : nullptr;
    const float split =
        ImFloor(ImLerp(visible.Min.x, visible.Max.x, original != nullptr ? divider_ : 0));
    draw_picture(*shown.result.for_screen, place, {{split, box.Min.y}, box.Max}, px(10));
    ImRect original_place;
    if (original != nullptr) {
        original_place = fit_within(place, shape_of(*original, shown.inputs[0].frame.pixel_aspect));
        draw_picture(*shown.original.for_screen, original_place, {box.Min, {split, box.Max.y}},
                     px(10));
    }
    // Of widgets that overlap, the first takes the pointer.
    if (!is_picking) {
        drag_handles(session, place, size_of(result));
    }
    if (original != nullptr) {
        drag_divider(visible);
    }
    ImGui::SetCursorScreenPos(box.Min);
    const bool is_clicked = ImGui::InvisibleButton("surface", ImMax(box.GetSize(), {1, 1}),
                                                   ImGuiButtonFlags_MouseButtonLeft |
                                                       ImGuiButtonFlags_MouseButtonMiddle) &&
                            !ImGui::IsMouseDragPastThreshold(ImGuiMouseButton_Left) &&
                            ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    if (ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)) {
        const bool is_before = original != nullptr && ImGui::GetMousePos().x < split;
        probe_ = is_before ? probe_under_pointer(shown.original, original_place)
                           : probe_under_pointer(shown.result, place);
    }
    if (is_picking && probe_ && session.is_up_to_date()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
        if (is_clicked) {
            take_picked_color(session, *probe_);
        }
    }
    navigate(place, box);
}

void Canvas::navigate(const ImRect& place, const ImRect& box) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemActive() && (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1) ||
                                  ImGui::IsMouseDragging(ImGuiMouseButton_Middle, 1))) {
        is_fitted_ = false;
        focus_ -= io.MouseDelta / place.GetSize();
    }
    if (ImGui::IsWindowHovered() && io.MouseWheel != 0) {
        const float before = zoom_;
        const ImVec2 held = (io.MousePos - place.Min) / place.GetSize();
        zoom_to(zoom_ * std::exp2(io.MouseWheel / 4));
        focus_ = held - (io.MousePos - box.GetCenter()) / (place.GetSize() * (zoom_ / before));
    }
    focus_ = ImClamp(focus_, {0, 0}, {1, 1});
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        is_fitted_ ? zoom_to(1) : fit();
    }
}

void Canvas::drag_divider(const ImRect& visible) {
    const float x = ImFloor(ImLerp(visible.Min.x, visible.Max.x, divider_));
    hot_spot("divider", {x - px(10), visible.Min.y, x + px(10), visible.Max.y});
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    }
    if (ImGui::IsItemActive()) {
        divider_ = ImSaturate((ImGui::GetMousePos().x - visible.Min.x) / visible.GetWidth());
    }
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({x - 1, visible.Min.y}, {x + 1, visible.Max.y}, color::text);
    // Away from the middle, where points lie by default.
    const ImVec2 grip(x, visible.Max.y - px(22));
    list.AddCircleFilled(grip, px(11), color::text);
    list.AddTriangleFilled(grip + px(-2, -4), grip + px(-2, 4), grip + px(-7, 0), color::panel);
    list.AddTriangleFilled(grip + px(2, 4), grip + px(2, -4), grip + px(7, 0), color::panel);
    draw_badge("before", "Before", grip + px(-18, -11), 1);
    draw_badge("after", "After", grip + px(18, -11), 0);
}

} // namespace viewer
