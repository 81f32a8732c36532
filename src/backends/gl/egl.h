#pragma once

#include "backends/gl/features.h"

#include <vector>

namespace pxw::backend::gl {

/// An EGLDisplay. None is ever terminated, since the rest of the process gets the same one.
using Display = void*;

/// Displays that need no window system: one for each EGL device.
/// Throws PXW_ERROR_NO_DEVICE if there is no EGL.
std::vector<Display> device_displays();
/// For when none of those works: Mesa's surfaceless platform, else the default. May be null.
Display fallback_display();

/// An OpenGL ES context with no window, current on the thread that makes and destroys it.
class EglContext {
public:
    /// Of that version or a later one. Throws PXW_ERROR_NO_DEVICE.
    EglContext(Display display, Version version, bool debug);
    ~EglContext() { destroy(); } // NOLINT(bugprone-exception-escape): EGL is loaded by now.
    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;

    static FindFunction find_function();

private:
    void make(Version version, bool debug);
    void destroy();

    Display display_;
    void* context_ = nullptr;
    void* surface_ = nullptr;
};

/// The context that was current on this thread, through EGL or GLX.
struct CurrentContext {
    /// Throws PXW_ERROR_NO_DEVICE if there is none.
    static CurrentContext find();
    [[nodiscard]] bool is_current() const { return current() == handle; }

    void* (*current)() = nullptr;
    void* handle = nullptr;
    FindFunction find_function = nullptr;
};

} // namespace pxw::backend::gl
