#pragma once

#include "engine/renderer.h"
#include "ui/input.h"

struct GLFWcursor;

namespace viewer {

/// The window, its OpenGL contexts and ImGui's. There is one, on the main thread.
class Window {
public:
    /// It is hidden until it is first painted.
    explicit Window(const Options& options);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    [[nodiscard]] Renderer::Hooks hooks() const;
    [[nodiscard]] Input& input() { return *input_; }

    /// Until there is an event or news.
    static void wait(double most_seconds);
    /// Makes frames of ImGui, which draw nothing yet, until it has taken in every event.
    void compose(const std::function<void()>& widgets);
    /// Shows the last one.
    void paint(const std::string& title);

private:
    void compose_once(const std::function<void()>& widgets);

    struct Library {
        Library();
        ~Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
    } library_;

    GLFWwindow* window_ = nullptr;
    GLFWwindow* renderers_window_ = nullptr; ///< Never shown: GLFW has no context without a window.
    std::optional<Input> input_;
    std::map<ImGuiMouseCursor, GLFWcursor*> cursors_;
    std::string title_;
    Clock::time_point last_frame_ = Clock::now();
};

} // namespace viewer
