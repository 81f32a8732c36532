#pragma once

#include "tracks.h"

#include <deque>
#include <mutex>

namespace pxw::media::av {

/// The container that a sink's settings name.
const AVOutputFormat& find_container(const SinkSettings& settings);
bool is_named(const AVOutputFormat& container, std::initializer_list<std::string_view> names);
/// MP4 and its kin.
bool is_quicktime(const AVOutputFormat& container);
bool can_hold(const AVOutputFormat& container, AVCodecID codec);

/// Interleaves packets from any thread into a file, or into a connection that it keeps up.
class Muxer {
public:
    Muxer(const SinkSettings& settings, const AVOutputFormat& container, const std::string& path);

    /// Track 0 is the video. `options` are those that the encoder left.
    void start(Contents contents, Pairs options);
    /// In the time base of its track. Packets that come before `start` are kept for it, up to a
    /// limit. Once it has failed, it always does.
    void write(const AVPacket& packet);
    void finish();
    /// True once after each reconnection.
    bool wants_key_frame() { return wants_key_frame_.exchange(false); }

private:
    static void close(AVFormatContext* context);
    void open();
    void keep_for_start(Packet packet);
    void send(AVPacket& packet);
    void send_or_reconnect(AVPacket& packet);

    const SinkSettings& settings_;
    const AVOutputFormat& container_;
    std::string url_;
    std::atomic<bool> is_opening_ = false;
    Watchdog watchdog_;
    std::atomic<bool> wants_key_frame_ = false;

    std::mutex mutex_;
    Contents contents_;
    Pairs options_;
    Owned<AVFormatContext, close> context_;
    std::deque<Packet> early_packets_;
    size_t early_bytes_ = 0;
    bool has_left_out_early_packets_ = false;
    std::vector<int64_t> last_dts_;
    bool awaits_key_frame_ = false;
    std::exception_ptr failure_;
};

} // namespace pxw::media::av
