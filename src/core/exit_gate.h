#pragma once

namespace pxw {

/// Holds off the end of the process. A compiler's static objects are destroyed at exit, and a
/// program may well exit while one of pixweld's threads is still inside it.
class ExitGate {
public:
    /// Throws PXW_ERROR_CANCELLED once the process is ending.
    ExitGate();
    ~ExitGate();
    ExitGate(const ExitGate&) = delete;
    ExitGate& operator=(const ExitGate&) = delete;

    /// Call on the caller's thread before handing work to another.
    static void watch_this_thread();
};

} // namespace pxw
