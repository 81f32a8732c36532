#pragma once

#include "bounded_queue.h"
#include "options.h"
#include "sequences.h"
#include "video_frames.h"

#include <pixweld/media_video.h>

#include <atomic>
#include <future>

namespace cli {

inline bool is_url(const std::string& name) { return name.find("://") != std::string::npos; }
/// Whether input `index` is for pxw_source_open.
bool is_video_input(const Options& options, size_t index);
std::vector<const char*> c_strings(const std::vector<std::string>& texts);

/// One -i: a video, a sequence or a still, read ahead on a thread of its own.
class VideoInput {
public:
    VideoInput(const Options& options, size_t index, const pixweld::Context& context,
               const pixweld::Graph& graph);
    VideoInput(const VideoInput&) = delete;
    VideoInput& operator=(const VideoInput&) = delete;
    ~VideoInput() { stop(); }

    [[nodiscard]] const std::string& name() const { return options_.inputs[index_]; }
    [[nodiscard]] bool is_still() const { return files_.is_still; }
    [[nodiscard]] bool is_raw() const;
    [[nodiscard]] bool is_camera() const;
    [[nodiscard]] const Source& files() const { return files_; }
    /// Null unless it is a video.
    [[nodiscard]] pxw_source* source() const { return source_.get(); }
    [[nodiscard]] const pxw_source_info& info() const { return info_; }
    [[nodiscard]] bool drops_frames() const { return drops_frames_; }
    [[nodiscard]] size_t dropped() const { return queue_.dropped(); }

    void start();
    /// From any thread.
    void ask_to_stop() { is_stopping_ = true; }
    /// Returns once its thread has ended.
    void stop();
    /// Nothing at the end. Throws what ended the reading early.
    std::optional<VideoFrame> next();
    /// The latest frame that is not later, or else the first; nothing if there is none at all.
    const std::optional<VideoFrame>& frame_at(double seconds);
    /// The frame that came last, without waiting for any but the first.
    const std::optional<VideoFrame>& newest_frame();
    /// Whether the last of its frames is over by then, after frame_at(seconds).
    [[nodiscard]] bool has_ended_by(double seconds) const;

private:
    void open_source(const pixweld::Context& context);
    void read_source();
    void read_files();
    void add(VideoFrame picture);

    const Options& options_;
    size_t index_;
    bool is_table_;
    bool deinterlaces_;
    bool drops_frames_ = false;
    Source files_;
    std::atomic<bool> is_stopping_ = false;
    pixweld::detail::Handle<pxw_source, pxw_source_destroy> source_;
    pxw_source_info info_ = PXW_INIT(pxw_source_info);

    FramePool pool_;
    VideoFrame filling_;
    ExtraStep plane_splitter_;
    ExtraStep deinterlacer_;
    ExtraStep squarer_;
    BoundedQueue<VideoFrame> queue_{3};
    std::future<void> reading_;

    std::optional<VideoFrame> current_;
    std::optional<VideoFrame> upcoming_;
};

} // namespace cli
