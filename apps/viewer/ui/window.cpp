#include "ui/window.h"

#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>

namespace viewer {
namespace {

[[noreturn]] void fail_to_open(const std::string& need) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw std::runtime_error(
        "cannot open a window: " + std::string(cause != nullptr ? cause : "no reason was given") +
        "\nThe viewer needs " + need + "; 'pixweld run' does not.");
}

GLFWwindow* create_window(ImVec2 size, GLFWwindow* sharing_with) {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "pixweld");
    GLFWwindow* window = glfwCreateWindow(static_cast<int>(size.x), static_cast<int>(size.y),
                                          "pixweld", nullptr, sharing_with);
    if (window == nullptr) {
        fail_to_open("OpenGL 3.3");
    }
    return window;
}

ImVec2 size_by(void (*query)(GLFWwindow*, int*, int*), GLFWwindow* window) {
    int width = 0;
    int height = 0;
    query(window, &width, &height);
    return {static_cast<float>(std::max(width, 1)), static_cast<float>(std::max(height, 1))};
}

} // namespace

Window::Library::Library() {
    if (glfwInit() != GLFW_TRUE) {
        fail_to_open("a display");
    }
    ImGui::CreateContext();
}

Window::Library::~Library() {
    ImGui::DestroyContext();
    glfwTerminate();
}

Window::Window(const Options& options) {
    float scale = 1;
    ImVec2 room(FLT_MAX, FLT_MAX);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glfwGetMonitorContentScale(monitor, &scale, nullptr);
        const GLFWvidmode& mode = *glfwGetVideoMode(monitor);
        room = ImVec2(static_cast<float>(mode.width), static_cast<float>(mode.height)) * 0.9F;
    }
    apply_theme(options.scale > 0 ? options.scale : scale);
    const ImVec2 asked(static_cast<float>(options.window_width),
                       static_cast<float>(options.window_height));
    window_ = create_window(asked.x > 0 ? asked : ImMin(px(1440, 900), room), nullptr);
    renderers_window_ = create_window({1, 1}, window_);
    const ImVec2 least = ImMin(px(900, 560), room);
    glfwSetWindowSizeLimits(window_, static_cast<int>(least.x), static_cast<int>(least.y),
                            GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    input_.emplace(window_);
    cursors_ = {{ImGuiMouseCursor_TextInput, glfwCreateStandardCursor(GLFW_IBEAM_CURSOR)},
                {ImGuiMouseCursor_ResizeEW, glfwCreateStandardCursor(GLFW_HRESIZE_CURSOR)},
                {ImGuiMouseCursor_ResizeAll, glfwCreateStandardCursor(GLFW_CROSSHAIR_CURSOR)},
                {ImGuiMouseCursor_Hand, glfwCreateStandardCursor(GLFW_HAND_CURSOR)}};

    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // At rest, nothing is drawn.
    io.GetClipboardTextFn = [](void* /*user*/) { return glfwGetClipboardString(nullptr); };
    io.SetClipboardTextFn = [](void* /*user*/, const char* text) {
        glfwSetClipboardString(nullptr, text);
    };
    if (!ImGui_ImplOpenGL3_Init("#version 330")) {
        fail_to_open("OpenGL 3.3");
    }
}

Window::~Window() { ImGui_ImplOpenGL3_Shutdown(); }

Renderer::Hooks Window::hooks() const {
    return {[window = renderers_window_](bool holds) {
                glfwMakeContextCurrent(holds ? window : nullptr);
            },
            glfwPostEmptyEvent};
}

void Window::wait(double most_seconds) { glfwWaitEventsTimeout(most_seconds); }

void Window::compose(const std::function<void()>& widgets) {
    // A new tip or popup spends its first frame unseen, being measured.
    const auto is_being_measured = [](const ImGuiWindow* window) {
        return window->Active && window->HiddenFramesCannotSkipItems > 0;
    };
    do {
        compose_once(widgets);
    } while (input_->is_pending() || std::ranges::any_of(GImGui->Windows, is_being_measured));
}

void Window::compose_once(const std::function<void()>& widgets) {
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = size_by(glfwGetWindowSize, window_);
    io.DisplayFramebufferScale = size_by(glfwGetFramebufferSize, window_) / io.DisplaySize;
    io.DeltaTime = std::max(
        static_cast<float>(seconds_since(std::exchange(last_frame_, Clock::now()))), 1e-6F);
    input_->feed();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    GImGui->DimBgRatio = 1; // A fade would stop halfway, since frames come only with events.
    widgets();
    ImGui::Render();
}

void Window::paint(const std::string& title) {
    if (title != title_) {
        glfwSetWindowTitle(window_, title.c_str());
    }
    if (std::exchange(title_, title).empty()) {
        glfwShowWindow(window_);
    }
    glfwSetCursor(window_, cursors_[ImGui::GetMouseCursor()]);
    glClearColor(0.04F, 0.04F, 0.04F, 1); // The lines between panels.
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_);
    glFinish(); // The renderer may then write to the textures again.
}

} // namespace viewer
