#pragma once

#include "ui/theme.h"

#include <deque>
#include <string>
#include <vector>

struct GLFWwindow;

namespace viewer {

/// Hands a window's events to ImGui. That sees only the state of keys and buttons at each frame, so
/// they are queued: however slow a frame is, no press is lost or put in the wrong place.
class Input {
public:
    explicit Input(GLFWwindow* window);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;

    /// Before each frame.
    void feed();
    /// Whether ImGui needs more frames before it has shown all that happened.
    [[nodiscard]] bool is_pending() const { return !events_.empty() || frames_to_settle_ > 0; }
    [[nodiscard]] uint64_t pause_presses() const { return pause_presses_; }

    std::vector<std::string> dropped_paths;
    bool wants_to_close = false;

private:
    struct Event {
        enum Kind : uint8_t { Move, Leave, Wheel, Character, Button, Key } kind;
        ImVec2 amount = {};
        int code = 0;
        bool is_down = false;
    };

    static Input& of(GLFWwindow* window);
    void apply(const Event& event);

    std::deque<Event> events_;
    int frames_to_settle_ = 3;
    bool must_rest_ = false;
    uint64_t pause_presses_ = 0;
};

} // namespace viewer
