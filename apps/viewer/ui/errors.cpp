#include "ui/panels.h"
#include "ui/report.h"
#include "ui/widgets.h"

namespace viewer {
namespace {

/// Gives true if it was dismissed.
bool draw_error(const char* name, const std::string& heading, const std::string& text,
                bool can_dismiss, ImRect& rest) {
    const ImFont& face = *font_of(Font::Code);
    const float height =
        face.CalcTextSizeA(face.FontSize, FLT_MAX, rest.GetWidth() - px(36), text.c_str()).y +
        px(52);
    const ImRect box = cut_bottom(rest, ImFloor(std::min(height, rest.GetHeight() * 0.4F)));
    const Panel panel(name, box, color::error_fill, px(12, 8), 0);
    report(name, box, text);
    label(heading, color::error, Font::Plain, ImGui::GetContentRegionAvail().x - px(34));
    bool is_dismissed = false;
    if (can_dismiss) {
        align_right(ImGui::GetFrameHeight());
        is_dismissed = icon_button("dismiss", Icon::Cross, "Dismiss (Esc)");
    }
    paragraph(text, color::text, Font::Code);
    return is_dismissed;
}

} // namespace

void draw_errors(Session& session, ImRect& rest) {
    if (session.notice.is_error &&
        draw_error("failure", "That did not work.", session.notice.text, true, rest)) {
        session.notice = {};
    }
    if (!session.notice.warning.empty() &&
        draw_error("warning", session.notice.text + ", with a warning.", session.notice.warning,
                   true, rest)) {
        session.notice = {};
    }
    if (!session.error().empty()) {
        draw_error("error",
                   session.shown() != nullptr ? "There is an error. This is the last good picture."
                                              : "There is an error.",
                   session.error(), false, rest);
    }
}

} // namespace viewer
