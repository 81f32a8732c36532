#pragma once

#include "engine/bell.h"
#include "engine/options.h"
#include "engine/pool.h"

#include <pixweld/media_video.h>

#include <atomic>
#include <deque>
#include <thread>

namespace viewer {

double value_of(pxw_fraction time);

/// A video or a camera, which a thread of its own decodes a few frames ahead.
class Clip {
public:
    /// Waits for the first frame. `bell` rings for each later one.
    Clip(const pixweld::Context& context, std::string location, const Options& options, Bell& bell);
    ~Clip();
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;

    [[nodiscard]] bool is_live() const { return info_.is_live != 0; }
    /// In seconds. 0: unknown.
    [[nodiscard]] bool is_raw() const { return is_raw_; }
    [[nodiscard]] double duration() const { return info_.duration; }
    [[nodiscard]] double frame_seconds() const { return 1 / value_of(info_.frame_rate); }

    /// The next frame is the first that is not earlier than this.
    void seek(double seconds);
    /// Of the frame that take() would give, if it has been decoded.
    [[nodiscard]] std::optional<double> next_time() const;
    Picture take();
    [[nodiscard]] bool has_ended() const;
    /// Why it ended early, if it did.
    [[nodiscard]] std::string error() const;

private:
    void decode();
    void read_from(double start);
    void add(const pxw_frame& frame, double start);
    void stop();

    std::string location_;
    const Options& options_;
    Bell& bell_;
    FramePool pool_;
    Picture filling_;
    bool is_raw_ = false;       ///< Set with info_.
    pxw_source_info info_ = {}; ///< Fixed once the first frame has come.

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Picture> queue_;
    double start_ = 0;
    std::atomic<bool> is_interrupted_ = true; ///< Set under the mutex, to seek or to stop.
    bool is_stopping_ = false;
    bool has_read_all_ = false;
    std::string error_;
    std::thread thread_;
};

} // namespace viewer
