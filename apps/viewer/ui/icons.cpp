#include "ui/icons.h"

#include <numbers>

namespace viewer {
namespace {

/// Draws on a grid from -8 to 8.
class Pen {
public:
    Pen(ImVec2 middle, ImU32 ink, bool is_mirrored)
        : middle_(middle), unit_(is_mirrored ? -px(16) / 16 : px(16) / 16, px(16) / 16), ink_(ink) {
    }

    Pen& through(std::initializer_list<ImVec2> points) {
        for (const ImVec2& point : points) {
            list_.PathLineTo(middle_ + point * unit_);
        }
        return *this;
    }
    /// Angles are in turns, clockwise from the right.
    Pen& arc(ImVec2 centre, float radius, float from, float to) {
        constexpr int steps = 16;
        for (int i = 0; i <= steps; ++i) {
            const float angle =
                2 * std::numbers::pi_v<float> * ImLerp(from, to, static_cast<float>(i) / steps);
            through({centre + ImVec2(ImCos(angle), ImSin(angle)) * radius});
        }
        return *this;
    }
    Pen& stroke(float width = 1.5F) {
        list_.PathStroke(ink_, 0, width * unit_.y);
        return *this;
    }
    Pen& line(std::initializer_list<ImVec2> points) { return through(points).stroke(); }
    Pen& fill(std::initializer_list<ImVec2> points) {
        through(points).list_.PathFillConvex(ink_);
        return *this;
    }

private:
    ImDrawList& list_ = *ImGui::GetWindowDrawList();
    ImVec2 middle_;
    ImVec2 unit_;
    ImU32 ink_;
};

} // namespace

void draw_icon(Icon icon, ImVec2 middle, ImU32 ink) {
    Pen pen(middle, ink, icon == Icon::Redo || icon == Icon::Right);
    switch (icon) {
    case Icon::Undo:
    case Icon::Redo:
        pen.through({{-6, -2}}).arc({2, 2}, 4, -0.25F, 0.25F).line({{-2, 6}});
        pen.line({{-2.5, -5.5}, {-6, -2}, {-2.5, 1.5}});
        break;
    case Icon::Eye:
        pen.arc({0, 3.6F}, 8, 0.575F, 0.925F)
            .stroke(1.3F)
            .arc({0, -3.6F}, 8, 0.075F, 0.425F)
            .stroke(1.3F);
        pen.arc({0, 0}, 1.2F, 0, 1).stroke(2);
        break;
    case Icon::Power: pen.arc({0, 0.5}, 5, -0.14F, 0.64F).stroke().line({{0, -6}, {0, 0}}); break;
    case Icon::Bin:
        pen.line({{-6, -4}, {6, -4}}).line({{-2, -4}, {-2, -6.5}, {2, -6.5}, {2, -4}});
        pen.line({{-4.5, -4}, {-3.5, 6}, {3.5, 6}, {4.5, -4}});
        break;
    case Icon::Left:
    case Icon::Right: pen.line({{6, 0}, {-5, 0}}).line({{-1, -4.5}, {-5.5, 0}, {-1, 4.5}}); break;
    case Icon::Up: pen.line({{0, 6}, {0, -5}}).line({{-4.5, -1}, {0, -5.5}, {4.5, -1}}); break;
    case Icon::Down: pen.line({{-4, -2}, {0, 2}, {4, -2}}); break;
    case Icon::Play: pen.fill({{-4, -6}, {6, 0}, {-4, 6}}); break;
    case Icon::Pause:
        pen.through({{-3, -6}, {-3, 6}}).stroke(3).through({{3, -6}, {3, 6}}).stroke(3);
        break;
    case Icon::StepBack: pen.fill({{4, -5}, {4, 5}, {-3, 0}}).line({{-4, -5}, {-4, 5}}); break;
    case Icon::StepOn: pen.fill({{-4, -5}, {3, 0}, {-4, 5}}).line({{4, -5}, {4, 5}}); break;
    case Icon::Pipette:
        pen.line({{0, -3}, {-5.5, 2.5}, {-6, 6}, {-2.5, 5.5}, {3, 0}})
            .line({{-1.5, -4.5}, {4.5, 1.5}});
        pen.through({{1.5, -1.5}, {5.5, -5.5}}).stroke(4);
        break;
    case Icon::Cross: pen.line({{-4, -4}, {4, 4}}).line({{4, -4}, {-4, 4}}); break;
    case Icon::Plus: pen.line({{0, -5}, {0, 5}}).line({{-5, 0}, {5, 0}}); break;
    case Icon::Minus: pen.line({{-5, 0}, {5, 0}}); break;
    case Icon::Folder:
        pen.line({{-6, -5}, {-2, -5}, {0, -3}, {6, -3}, {6, 5}, {-6, 5}, {-6, -5.5}});
        break;
    }
}

} // namespace viewer
