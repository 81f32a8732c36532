#include "ui/panels.h"
#include "ui/report.h"
#include "ui/widgets.h"

#include <fmt/format.h>

namespace viewer {
namespace {

bool tool(const std::string& name, const std::string& text, const std::string& hint,
          Look look = Look::Flat, float width = 0) {
    const bool is_pressed = button(name, text, look, width);
    tip(hint);
    ImGui::SameLine(0, px(4));
    return is_pressed;
}

void draw_history_tools(Document& document) {
    if (icon_button("undo", Icon::Undo, "Undo (Ctrl+Z)",
                    document.can_undo() ? Look::Flat : Look::Disabled)) {
        document.undo();
    }
    ImGui::SameLine(0, px(4));
    if (icon_button("redo", Icon::Redo, "Redo (Ctrl+Shift+Z)",
                    document.can_redo() ? Look::Flat : Look::Disabled)) {
        document.redo();
    }
}

void draw_view_tools(Session& session, Canvas& canvas) {
    if (tool("compare", "Compare", "Before and after, with a divider (C)",
             session.is_comparing ? Look::Lit : Look::Flat)) {
        session.is_comparing = !session.is_comparing;
    }
    ImGui::SameLine(0, px(16));
    if (icon_button("zoom_out", Icon::Minus, "Zoom out (-)")) {
        canvas.step_zoom(false);
    }
    ImGui::SameLine(0, 0);
    if (tool("zoom", fmt::format("{:.0f}%", canvas.zoom() * 100), "Go to 100% (1)", Look::Flat,
             px(54))) {
        canvas.zoom_to(1);
    }
    ImGui::SameLine(0, 0);
    if (icon_button("zoom_in", Icon::Plus, "Zoom in (+)")) {
        canvas.step_zoom(true);
    }
    ImGui::SameLine(0, px(4));
    if (tool("fit", "Fit", "Fit the picture to the window (0)",
             canvas.is_fitted() ? Look::Raised : Look::Flat)) {
        canvas.fit();
    }
}

} // namespace

void draw_toolbar(Session& session, Dialogs& dialogs, Canvas& canvas, const ImRect& box) {
    const Panel panel("toolbar", box, color::panel, px(12, 9));
    if (tool("open", "Open…", "A picture, a video, a graph, a shader or a colour table (Ctrl+O)")) {
        dialogs.open(false);
    }
    if (tool("add_input", "Add input…", "A further picture or video, for blends and the like")) {
        dialogs.open(true);
    }
    ImGui::SameLine(0, px(16));
    draw_history_tools(session.document());

    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ImFloor(box.GetWidth() / 2 - px(150))));
    draw_view_tools(session, canvas);

    align_right(text_width("Copy commandSave graphExport…") + px(3 * 20 + 4 + 8));
    if (tool("copy", "Copy command",
             "The pixweld run command that gives this result (Ctrl+Shift+C)")) {
        dialogs.copy_command();
    }
    if (tool("save", "Save graph", "Save the graph (Ctrl+S), or under a new name (Ctrl+Shift+S)")) {
        dialogs.save();
    }
    ImGui::SameLine(0, px(8));
    if (tool("export", "Export…", "Write the result at full size (Ctrl+E)", Look::Lit)) {
        dialogs.export_result();
    }
}

} // namespace viewer
