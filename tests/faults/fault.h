#pragma once

#include <atomic>
#include <cstdint>

namespace test {

/// The one failure that is planned. Whatever stands in for an allocator or a driver asks it.
class Fault {
public:
    enum Kind : uint8_t { None, HostMemory, DeviceMemory, DeviceLoss };

    struct Plan {
        Kind kind = None;
        int64_t after = 0;  ///< So many chances pass first.
        bool lasts = false; ///< All later ones fail too, until it is mended.
    };

    /// Spares this thread, for a test's own work.
    struct Pause {
        Pause() { ++pauses_; }
        ~Pause() { --pauses_; }
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;
    };

    static void arm(const Plan& plan) {
        after_ = plan.after;
        lasts_ = plan.lasts;
        chances_ = 0;
        has_struck_ = false;
        kind_ = plan.kind;
    }
    static void mend() { kind_ = None; }

    static bool is_armed(Kind kind) { return kind_ == kind && pauses_ == 0; }
    /// Counts a chance, and says whether the plan is for it to fail.
    static bool is_due() { return chances_++ == after_ || (lasts_ && has_struck_); }
    static void note_struck() { has_struck_ = true; }
    static bool strikes(Kind kind) { return is_armed(kind) && is_due() && (has_struck_ = true); }

    static bool has_struck() { return has_struck_; }
    static int64_t chances() { return chances_; }

private:
    static inline std::atomic<Kind> kind_ = None;
    static inline std::atomic<int64_t> after_ = 0;
    static inline std::atomic<bool> lasts_ = false;
    static inline std::atomic<int64_t> chances_ = 0;
    static inline std::atomic<bool> has_struck_ = false;
    static inline thread_local int pauses_ = 0;
};

} // namespace test
