#include "ui/panels.h"
#include "ui/report.h"
#include "ui/widgets.h"

#include <fmt/format.h>

namespace viewer {
namespace {

constexpr size_t levels = 256;

/// Clipped blacks and whites would dwarf the rest, so they run off the top.
double tallest_count(const Histogram& counts) {
    double tallest = 1;
    for (size_t i = 4; i < 4 * (levels - 1); ++i) {
        tallest = std::max(tallest, i % 4 != 3 ? counts[i] : 0);
    }
    return tallest;
}

/// Where channels overlap, their colours add.
void draw_level(const ImRect& column, std::array<double, 3> shares) {
    constexpr std::array<ImU32, 8> inks = {0,
                                           color::red,
                                           color::green,
                                           IM_COL32(214, 196, 92, 255),
                                           color::blue,
                                           IM_COL32(196, 112, 208, 255),
                                           IM_COL32(88, 196, 208, 255),
                                           IM_COL32(150, 150, 150, 255)};
    std::array<size_t, 3> order = {0, 1, 2};
    std::ranges::sort(order, {}, [&](size_t channel) { return shares[channel]; });
    size_t present = inks.size() - 1;
    float bottom = column.Max.y;
    for (const size_t channel : order) {
        const float top = column.Max.y - ImCeil(ImSaturate(static_cast<float>(shares[channel])) *
                                                column.GetHeight());
        ImGui::GetWindowDrawList()->AddRectFilled({column.Min.x, top}, {column.Max.x, bottom},
                                                  color::with_alpha(inks[present], 200));
        bottom = top;
        present &= ~(size_t{1} << channel);
    }
}

} // namespace

void draw_histogram(const Session& session, const ImRect& box) {
    const Panel panel("histogram_panel", box, color::panel, {0, 0});
    const ImRect well(box.Min + px(12, 12), box.Max - px(12, 12));
    ImGui::GetWindowDrawList()->AddRectFilled(well.Min, well.Max, color::well, px(5));
    if (session.shown() == nullptr || session.shown()->result.histogram.size() != 4 * levels) {
        draw_text(well, "Histogram", color::faint, Font::Small, 0.5);
        return;
    }
    const Histogram& counts = session.shown()->result.histogram;
    const float step = px(levels) / levels;
    const float left = ImFloor(well.GetCenter().x - px(levels) / 2);
    const ImRect plot(left, well.Min.y + px(8), left + px(levels), well.Max.y - px(8));
    const double tallest = tallest_count(counts);
    for (size_t level = 0; level < levels; ++level) {
        const float x = left + step * static_cast<float>(level);
        const double* count = &counts[4 * level];
        draw_level({x, plot.Min.y, x + step, plot.Max.y},
                   {count[0] / tallest, count[1] / tallest, count[2] / tallest});
    }
    hot_spot("histogram", plot);
    if (ImGui::IsItemHovered()) {
        const size_t level =
            std::min(static_cast<size_t>((ImGui::GetMousePos().x - left) / step), levels - 1);
        const double* count = &counts[4 * level];
        const std::string text =
            fmt::format("{}:  R {:.0f}  G {:.0f}  B {:.0f}", level, count[0], count[1], count[2]);
        const ImRect line(well.Min, {well.Max.x, well.Min.y + px(22)});
        ImGui::GetWindowDrawList()->AddRectFilled(line.Min, line.Max, color::shade, px(5));
        draw_text(line, text, color::text, Font::Small, 0.5);
        report("histogram_counts", line, text);
    }
}

} // namespace viewer
