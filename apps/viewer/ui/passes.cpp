#include "ui/passes.h"

#include "ui/report.h"
#include "ui/widgets.h"

#include <fmt/format.h>

#include <numeric>

namespace viewer {
namespace {

std::string time_text(double milliseconds) {
    return fmt::format("{:.{}f} ms", milliseconds,
                       milliseconds < 0.1  ? 3
                       : milliseconds < 10 ? 2
                                           : 1);
}

void draw_pass_mark(ImVec2 middle, const std::string& text, ImU32 fill) {
    const ImRect box(middle - px(9, 8), middle + px(9, 8));
    ImGui::GetWindowDrawList()->AddRectFilled(box.Min, box.Max, fill, px(4));
    draw_text(box, text, color::canvas, Font::Small, 0.5);
}

} // namespace

Passes::Passes(const Shown* shown) {
    if (shown != nullptr) {
        nodes_ = shown->stage->passes;
        milliseconds_ = shown->pass_ms;
        milliseconds_.resize(nodes_.size());
    }
}

ImU32 Passes::ink(size_t pass) {
    constexpr std::array<ImU32, 5> inks = {
        IM_COL32(240, 178, 84, 255), IM_COL32(86, 204, 178, 255), IM_COL32(196, 156, 255, 255),
        IM_COL32(244, 142, 176, 255), IM_COL32(176, 208, 96, 255)};
    return inks[pass % inks.size()];
}

std::vector<size_t> Passes::of(const std::string& node) const {
    std::vector<size_t> passes;
    for (size_t pass = 0; pass < nodes_.size(); ++pass) {
        if (std::ranges::count(nodes_[pass], node) != 0) {
            passes.push_back(pass);
        }
    }
    return passes;
}

std::optional<size_t> Passes::shared_by(const std::string& first, const std::string& second) const {
    for (const size_t pass : of(first)) {
        if (std::ranges::count(nodes_[pass], second) != 0) {
            return pass;
        }
    }
    return std::nullopt;
}

std::string Passes::summary(size_t pass) const {
    const std::vector<std::string>& nodes = nodes_[pass];
    return fmt::format("Pass {}, {}: {}", pass + 1, time_text(milliseconds_[pass]),
                       nodes.empty() ? "a copy or a conversion"
                                     : fmt::format("{}", fmt::join(nodes, " + ")));
}

std::string Passes::describe(const std::string& node) const {
    std::string lines;
    for (const size_t pass : of(node)) {
        lines += "\n" + summary(pass);
    }
    return lines;
}

void Passes::draw_marks(const std::string& node, ImRect box) const {
    const std::vector<size_t> passes = of(node);
    constexpr size_t room = 3;
    std::string numbers;
    for (size_t i = 0; i < passes.size(); ++i) {
        const std::string number = std::to_string(passes[i] + 1);
        numbers += (i == 0 ? "" : " ") + number;
        if (i < room) {
            const bool stands_for_more = i + 1 == room && passes.size() > room;
            draw_pass_mark(cut_left(box, px(19)).GetCenter(), stands_for_more ? "…" : number,
                           stands_for_more ? color::dim : ink(passes[i]));
        }
    }
    report("passes_of/" + node, box, numbers);
}

std::optional<size_t> Passes::draw_legend(const ImRect& box) const {
    const Panel panel("legend", box, color::panel, px(12, 3), Panel::fixed);
    ImGui::SetScrollX(ImGui::GetScrollX() -
                      (ImGui::IsWindowHovered() ? ImGui::GetIO().MouseWheel * px(60) : 0));
    label("Graph", color::text, Font::Strong);
    if (nodes_.empty()) {
        return std::nullopt;
    }
    ImGui::SameLine(0, px(12));
    const std::string total =
        fmt::format("{} {}, {}", nodes_.size(), nodes_.size() == 1 ? "pass" : "passes",
                    time_text(std::accumulate(milliseconds_.begin(), milliseconds_.end(), 0.0)));
    // Fixed widths, so that nothing shifts as the times of a video change.
    ImGui::Dummy({px(132), ImGui::GetFrameHeight()});
    draw_text(item_box(), total, color::dim, Font::Small);
    report_item("total_time", total);
    std::optional<size_t> pointed;
    for (size_t pass = 0; pass < nodes_.size(); ++pass) {
        const std::string fused =
            nodes_[pass].size() > 1 ? fmt::format("{} fused, ", nodes_[pass].size()) : "";
        ImGui::SameLine();
        hot_spot(fmt::format("pass/{}", pass + 1),
                 {ImGui::GetCursorScreenPos(),
                  ImGui::GetCursorScreenPos() +
                      ImVec2(px(84) + text_width(fused, Font::Small), ImGui::GetFrameHeight())},
                 summary(pass));
        ImRect rest = item_box();
        draw_pass_mark(cut_left(rest, px(18)).GetCenter(), std::to_string(pass + 1), ink(pass));
        draw_text({rest.Min + px(5, 0), rest.Max}, fused + time_text(milliseconds_[pass]),
                  color::text, Font::Small);
        tip(summary(pass));
        pointed = ImGui::IsItemHovered() ? pass : pointed;
    }
    return pointed;
}

} // namespace viewer
