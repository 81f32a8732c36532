#pragma once

#include "backends/gl/context.h"

namespace pxw::backend::gl {

/// What tells one OpenGL back end from another.
struct Flavour {
    Version least_es;
    bool runs_on_desktop = false; ///< In a caller's context of OpenGL 4.3 or later.
    /// DeviceInfo::limits. Called inside Context::run().
    std::string (*describe_limits)(const Features& features) = nullptr;
    std::unique_ptr<Device> (*open)(std::unique_ptr<Context> context, DeviceInfo info,
                                    const OpenOptions& options) = nullptr;
};

/// The devices that EGL reaches with no window system.
std::unique_ptr<Driver> load_headless(const Flavour& flavour);
/// The context that is current on this thread.
std::unique_ptr<Driver> load_current(const Flavour& flavour);

} // namespace pxw::backend::gl
