#pragma once

#include "../../src/os/stopwatch.h"

#include <pixweld/pixweld.h>

#include <exception>
#include <string>

namespace cli {

/// A command's answer, on standard output. It ends in a newline.
void print(std::string_view text);

/// These go to standard error, from any thread, above the progress bar if there is one.
void report(std::string_view message) noexcept;
void report_warning(const std::string& message) noexcept;
void report_error(const std::exception& error) noexcept;
void report_log(pxw_log_level level, const char* message, void* unused) noexcept;

using pxw::os::Stopwatch;

/// Shows on a terminal, a few times a second.
class VideoProgress {
public:
    /// In seconds of video, or 0 if that is unknown.
    explicit VideoProgress(double duration);
    VideoProgress(const VideoProgress&) = delete;
    VideoProgress& operator=(const VideoProgress&) = delete;
    ~VideoProgress();

    void show(size_t frames, double seconds, size_t dropped);

private:
    double duration_;
    bool visible_;
    Stopwatch clock_;
    double next_draw_ = 0;
};

/// Shows on a terminal: for more than one step, or for one that takes long.
class ProgressBar {
public:
    explicit ProgressBar(size_t total);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// From any thread.
    void advance();
    /// Of the only step; otherwise it does nothing.
    void show_share(double share);

private:
    void draw();

    size_t total_;
    size_t done_ = 0;
    double next_share_ms_ = 500;
    bool visible_;
    Stopwatch clock_;
};

} // namespace cli
