#include "ui/curve_editor.h"

#include "document/spline.h"
#include "document/values.h"
#include "ui/report.h"
#include "ui/widgets.h"

namespace viewer {
namespace {

ImU32 curve_ink(std::string_view name) {
    return name.starts_with("red")     ? color::red
           : name.starts_with("green") ? color::green
           : name.starts_with("blue")  ? color::blue
                                       : color::text;
}

/// The first word of its name, if that tells it from the others.
std::string tab_title(const pxw_param_info& curve,
                      const std::vector<const pxw_param_info*>& curves) {
    const auto first_word = [](const pxw_param_info* param) {
        const std::string name = param->name;
        return name.substr(0, name.find('_'));
    };
    const std::string word = first_word(&curve);
    return std::ranges::count(curves, word, first_word) > 1 ? title_of(curve.name)
           : word == "rgb"                                  ? "RGB"
                                                            : title_of(word);
}

const pxw_param_info& choose_curve(const std::vector<const pxw_param_info*>& curves) {
    const auto common = std::ranges::find(
        curves, color::text, [](const pxw_param_info* curve) { return curve_ink(curve->name); });
    int& chosen = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("curve"),
                                                       static_cast<int>(common - curves.begin()));
    const int count = static_cast<int>(curves.size());
    chosen %= count;
    const float width =
        (ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight()) / static_cast<float>(count) -
        px(4);
    for (int i = 0; i < count; ++i) {
        if (button(std::string("curve_tab/") + curves[i]->name, tab_title(*curves[i], curves),
                   i == chosen ? Look::Lit : Look::Raised, width)) {
            chosen = i;
        }
        tip(curves[i]->description);
        ImGui::SameLine(0, px(4));
    }
    return *curves[chosen];
}

/// A square that runs from 0 to 1, rightwards and upwards.
struct CurvePlot {
    ImRect box;

    [[nodiscard]] ImVec2 place(double x, double y) const {
        return ImLerp(box.GetBL(), box.GetTR(),
                      ImVec2(ImSaturate(static_cast<float>(x)), ImSaturate(static_cast<float>(y))));
    }
    [[nodiscard]] ImVec2 pointer() const {
        return ImClamp((ImGui::GetMousePos() - box.GetBL()) / (box.GetTR() - box.GetBL()), {0, 0},
                       {1, 1});
    }
    /// The index of a point's first number, or -1.
    [[nodiscard]] int point_under_pointer(const Numbers& points) const {
        int nearest = -1;
        float least = px(10) * px(10);
        for (size_t i = 0; i < points.size(); i += 2) {
            if (const float distance =
                    ImLengthSqr(place(points[i], points[i + 1]) - ImGui::GetMousePos());
                distance < least) {
                least = distance;
                nearest = static_cast<int>(i);
            }
        }
        return nearest;
    }
    void draw_grid() const {
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddRectFilled(box.Min - px(6, 6), box.Max + px(6, 6), color::well, px(5));
        for (const double at : {0.0, 0.25, 0.5, 0.75, 1.0}) {
            list.AddLine(ImFloor(place(at, 0)), ImFloor(place(at, 1)), color::raised);
            list.AddLine(ImFloor(place(0, at)), ImFloor(place(1, at)), color::raised);
        }
    }
    void draw_curve(const Numbers& points, ImU32 ink) const {
        const Spline spline(points);
        constexpr int steps = 128;
        for (int i = 0; i <= steps; ++i) {
            const double x = static_cast<double>(i) / steps;
            ImGui::GetWindowDrawList()->PathLineTo(place(x, spline.at(x)));
        }
        ImGui::GetWindowDrawList()->PathStroke(ink, 0, px(2));
    }
};

bool is_input_taken(const Numbers& points, double x, int except) {
    constexpr double least_gap = 0.015; // Nearer points make a spline swing wildly.
    for (size_t i = 0; i < points.size(); i += 2) {
        if (static_cast<int>(i) != except && std::abs(points[i] - x) < least_gap) {
            return true;
        }
    }
    return false;
}

/// Acts on the last widget, and gives the point that is held or pointed at.
int edit_points(const CurvePlot& plot, const pxw_param_info& curve, Numbers& points) {
    int& held = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("held"), -1);
    const int pointed = ImGui::IsItemHovered() ? plot.point_under_pointer(points) : -1;
    const double x = settle_number(curve, plot.pointer().x, 1e-3);
    const double y = settle_number(curve, plot.pointer().y, 1e-3);
    if (ImGui::IsItemActivated()) {
        held = pointed;
        if (held < 0 && points.size() < size_t{2} * curve.max_elements &&
            !is_input_taken(points, x, -1)) {
            for (held = 0; held < std::ssize(points) && points[held] < x;) {
                held += 2;
            }
            points.insert(points.begin() + held, {x, y});
        }
    } else if (ImGui::IsItemActive() && held >= 0 && held < std::ssize(points) &&
               ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
        points[held] = is_input_taken(points, x, held) ? points[held] : x;
        points[held + 1] = y;
    } else if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && pointed >= 0 && points.size() > 4) {
        points.erase(points.begin() + pointed, points.begin() + pointed + 2);
    }
    return ImGui::IsItemActive() ? held : pointed;
}

} // namespace

void draw_curves(Session& session, const std::vector<const pxw_param_info*>& curves) {
    const auto points_of = [&](const pxw_param_info& curve) {
        return parse_numbers(curve, value_text(*session.selected_node(), curve))
            .value_or(Numbers());
    };
    const pxw_param_info& curve = choose_curve(curves);
    const bool is_changed = session.selected_node()->values.contains(curve.name);
    if (icon_button("reset_curve", Icon::Undo, "Reset this curve",
                    is_changed ? Look::Flat : Look::Disabled)) {
        session.set(session.selected, curve, default_text(curve));
    }
    const float side = std::max(ImGui::GetContentRegionAvail().x, px(32));
    ImGui::InvisibleButton("plot", {side, side});
    const CurvePlot plot = {{item_box().Min + px(6, 6), item_box().Max - px(6, 6)}};
    report("curve", plot.box, value_text(*session.selected_node(), curve));
    Numbers points = points_of(curve);
    const int hot = edit_points(plot, curve, points);
    if (points != points_of(curve)) {
        session.set(session.selected, curve, spell_numbers(curve, points));
    }

    plot.draw_grid();
    for (const pxw_param_info* other : curves) {
        if (other != &curve && session.selected_node()->values.contains(other->name)) {
            plot.draw_curve(points_of(*other), color::with_alpha(curve_ink(other->name), 110));
        }
    }
    plot.draw_curve(points, curve_ink(curve.name));
    for (size_t i = 0; i < points.size(); i += 2) {
        ImGui::GetWindowDrawList()->AddCircleFilled(
            plot.place(points[i], points[i + 1]), px(5),
            static_cast<int>(i) == hot ? color::accent : curve_ink(curve.name));
    }
    paragraph("Click to add a point; right-click to remove it.");
}

} // namespace viewer
