#include "ui/shortcuts.h"

#include "document/values.h"
#include "ui/node_actions.h"

#include <GLFW/glfw3.h>

namespace viewer {
namespace {

bool is_key(int key, ImGuiKeyModFlags modifiers = 0, bool repeats = false) {
    return ImGui::GetIO().KeyMods == modifiers && ImGui::IsKeyPressed(key, repeats);
}

void obey_file_keys(Dialogs& dialogs) {
    constexpr ImGuiKeyModFlags control = ImGuiKeyModFlags_Ctrl;
    if (is_key(GLFW_KEY_O, control)) {
        dialogs.open(false);
    } else if (is_key(GLFW_KEY_S, control)) {
        dialogs.save();
    } else if (is_key(GLFW_KEY_S, control | ImGuiKeyModFlags_Shift)) {
        dialogs.save_as();
    } else if (is_key(GLFW_KEY_E, control)) {
        dialogs.export_result();
    } else if (is_key(GLFW_KEY_C, control | ImGuiKeyModFlags_Shift)) {
        dialogs.copy_command();
    } else if (is_key(GLFW_KEY_Q, control)) {
        dialogs.close();
    }
}

void obey_editing_keys(Session& session) {
    constexpr ImGuiKeyModFlags control = ImGuiKeyModFlags_Ctrl;
    const std::string node = session.selected;
    if (is_key(GLFW_KEY_Z, control, true)) {
        session.document().undo();
    } else if (is_key(GLFW_KEY_Z, control | ImGuiKeyModFlags_Shift, true) ||
               is_key(GLFW_KEY_Y, control, true)) {
        session.document().redo();
    } else if (session.selected_node() == nullptr) {
        return;
    } else if (is_key(GLFW_KEY_B)) {
        flip_key(session, node, enable_key());
    } else if (is_key(GLFW_KEY_V)) {
        flip_preview(session, {node});
    } else if (is_key(GLFW_KEY_DELETE)) {
        remove_node(session, node);
    }
}

void obey_viewing_keys(Session& session, Canvas& canvas) {
    if (is_key(GLFW_KEY_C)) {
        session.is_comparing = !session.is_comparing;
    } else if (is_key(GLFW_KEY_SPACE)) {
        session.player().play(!session.player().status().is_playing);
    } else if (is_key(GLFW_KEY_LEFT, 0, true) || is_key(GLFW_KEY_RIGHT, 0, true)) {
        session.player().step(ImGui::IsKeyDown(GLFW_KEY_RIGHT));
    } else if (is_key(GLFW_KEY_HOME)) {
        session.player().seek(0);
    } else if (is_key(GLFW_KEY_ESCAPE)) {
        session.notice = {};
        session.picked_key.empty() ? session.previewed.reset() : session.picked_key.clear();
    }
    for (const ImWchar character : ImGui::GetIO().InputQueueCharacters) {
        switch (character) {
        case '0': canvas.fit(); break;
        case '1': canvas.zoom_to(1); break;
        case '+':
        case '=': canvas.step_zoom(true); break;
        case '-': canvas.step_zoom(false); break;
        }
    }
}

} // namespace

void obey_keys(Session& session, Dialogs& dialogs, Canvas& canvas, Browser& browser) {
    if (dialogs.is_asking()) {
        return;
    }
    obey_file_keys(dialogs);
    if (is_key(GLFW_KEY_F, ImGuiKeyModFlags_Ctrl)) {
        browser.focus_search();
    }
    if (ImGui::IsAnyItemActive()) {
        return;
    }
    if (!GImGui->OpenPopupStack.empty() && is_key(GLFW_KEY_ESCAPE)) {
        ImGui::ClosePopupToLevel(0, true);
        return;
    }
    obey_editing_keys(session);
    obey_viewing_keys(session, canvas);
}

} // namespace viewer
