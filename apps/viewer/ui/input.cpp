#include "ui/input.h"

#include <GLFW/glfw3.h>

#include <utility>

namespace viewer {
namespace {

/// Ctrl+Z goes by the letter on the key, wherever the layout puts it.
int key_by_layout(int key, int scancode) {
    const char* name = glfwGetKeyName(key, scancode);
    return name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + name[0] - 'a' : key;
}

void name_keys(ImGuiIO& io) {
    const std::pair<ImGuiKey, int> keys[] = {{ImGuiKey_Tab, GLFW_KEY_TAB},
                                             {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
                                             {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                                             {ImGuiKey_UpArrow, GLFW_KEY_UP},
                                             {ImGuiKey_DownArrow, GLFW_KEY_DOWN},
                                             {ImGuiKey_Home, GLFW_KEY_HOME},
                                             {ImGuiKey_End, GLFW_KEY_END},
                                             {ImGuiKey_Insert, GLFW_KEY_INSERT},
                                             {ImGuiKey_Delete, GLFW_KEY_DELETE},
                                             {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                                             {ImGuiKey_Enter, GLFW_KEY_ENTER},
                                             {ImGuiKey_KeyPadEnter, GLFW_KEY_KP_ENTER},
                                             {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                                             {ImGuiKey_A, GLFW_KEY_A},
                                             {ImGuiKey_C, GLFW_KEY_C},
                                             {ImGuiKey_V, GLFW_KEY_V},
                                             {ImGuiKey_X, GLFW_KEY_X},
                                             {ImGuiKey_Y, GLFW_KEY_Y},
                                             {ImGuiKey_Z, GLFW_KEY_Z}};
    for (const auto& [meaning, key] : keys) {
        io.KeyMap[meaning] = key;
    }
}

} // namespace

Input& Input::of(GLFWwindow* window) {
    return *static_cast<Input*>(glfwGetWindowUserPointer(window));
}

Input::Input(GLFWwindow* window) {
    name_keys(ImGui::GetIO());
    glfwSetWindowUserPointer(window, this);
    glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) {
        of(from).events_.push_back({Event::Move, {static_cast<float>(x), static_cast<float>(y)}});
    });
    glfwSetCursorEnterCallback(window, [](GLFWwindow* from, int has_entered) {
        if (has_entered == GLFW_FALSE) {
            of(from).events_.push_back({Event::Leave});
        }
    });
    glfwSetScrollCallback(window, [](GLFWwindow* from, double x, double y) {
        of(from).events_.push_back({Event::Wheel, {static_cast<float>(x), static_cast<float>(y)}});
    });
    glfwSetCharCallback(window, [](GLFWwindow* from, unsigned character) {
        of(from).events_.push_back({Event::Character, {}, static_cast<int>(character)});
    });
    glfwSetMouseButtonCallback(
        window, [](GLFWwindow* from, int button, int action, int /*modifiers*/) {
            if (button < ImGuiMouseButton_COUNT) {
                of(from).events_.push_back({Event::Button, {}, button, action == GLFW_PRESS});
            }
        });
    glfwSetKeyCallback(
        window, [](GLFWwindow* from, int key, int scancode, int action, int /*modifiers*/) {
            if (key != GLFW_KEY_UNKNOWN) {
                of(from).events_.push_back(
                    {Event::Key, {}, key_by_layout(key, scancode), action != GLFW_RELEASE});
            }
        });
    glfwSetDropCallback(window, [](GLFWwindow* from, int count, const char** paths) {
        of(from).dropped_paths.assign(paths, paths + count);
        of(from).frames_to_settle_ = 3;
    });
    glfwSetWindowCloseCallback(window, [](GLFWwindow* from) {
        of(from).wants_to_close = true;
        of(from).frames_to_settle_ = 3;
    });
}

void Input::feed() {
    frames_to_settle_ = events_.empty() ? std::max(frames_to_settle_ - 1, 0) : 3;
    // What a press opens or focuses is there only a frame later.
    if (std::exchange(must_rest_, false) || events_.empty()) {
        return;
    }
    const Event::Kind kind = events_.front().kind;
    must_rest_ = kind == Event::Button || kind == Event::Key;
    do {
        apply(events_.front());
        events_.pop_front();
    } while (!must_rest_ && !events_.empty() && events_.front().kind == kind);
}

void Input::apply(const Event& event) {
    ImGuiIO& io = ImGui::GetIO();
    switch (event.kind) {
    case Event::Move: io.MousePos = event.amount; break;
    case Event::Leave:
        io.MousePos = ImGui::IsAnyMouseDown() ? io.MousePos : ImVec2(-FLT_MAX, -FLT_MAX);
        break;
    case Event::Wheel:
        io.MouseWheelH += event.amount.x;
        io.MouseWheel += event.amount.y;
        break;
    case Event::Character: io.AddInputCharacter(event.code); break;
    case Event::Button: io.MouseDown[event.code] = event.is_down; break;
    case Event::Key:
        io.KeysDown[event.code] = event.is_down;
        io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
        io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
        io.KeyAlt = io.KeysDown[GLFW_KEY_LEFT_ALT];
        pause_presses_ += event.code == GLFW_KEY_PAUSE && !event.is_down ? 1 : 0;
        break;
    }
}

} // namespace viewer
