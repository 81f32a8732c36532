#include "ui/panels.h"
#include "ui/report.h"
#include "ui/widgets.h"

#include <fmt/format.h>

#include <cmath>

namespace viewer {
namespace {

std::string clock_text(double seconds) {
    const int64_t hundredths = std::llround(std::max(seconds, 0.0) * 100);
    return fmt::format("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60,
                       hundredths % 100);
}

} // namespace

void draw_transport(Player& player, ImRect& rest) {
    const Player::Status status = player.status();
    if (!status.has_video) {
        return;
    }
    const Panel panel("transport", cut_bottom(rest, px(40)), color::panel, px(10, 7));
    if (icon_button("step_back", Icon::StepBack, "One frame back (Left)",
                    status.is_live ? Look::Disabled : Look::Flat)) {
        player.step(false);
    }
    ImGui::SameLine(0, px(2));
    if (icon_button("play", status.is_playing ? Icon::Pause : Icon::Play,
                    status.is_playing ? "Pause (Space)" : "Play (Space)", Look::Raised)) {
        player.play(!status.is_playing);
    }
    ImGui::SameLine(0, px(2));
    if (icon_button("step_on", Icon::StepOn, "One frame on (Right)")) {
        player.step(true);
    }
    ImGui::SameLine();
    const bool can_seek = !status.is_live && status.duration > 0;
    const std::string total = status.is_live ? "  Live"
                              : can_seek     ? " / " + clock_text(status.duration)
                                             : "";
    if (can_seek) {
        const float line = ImGui::GetCursorPosY();
        ImGui::SetCursorPosY(line + px(4));
        const float width = ImGui::GetContentRegionAvail().x -
                            text_width(clock_text(status.duration) + total, Font::Code) - px(8);
        if (const auto share = slider("seek", status.time / status.duration, 0, width)) {
            player.seek(*share * status.duration);
        }
        ImGui::SameLine();
        ImGui::SetCursorPosY(line);
    }
    label(clock_text(status.time) + total, color::dim, Font::Code);
    report_item("time", clock_text(status.time) + total);
}

} // namespace viewer
