#include "muxer.h"

extern "C" {
#include <libavutil/avstring.h>
}

#include <algorithm>

namespace pxw::media::av {
namespace {

const char* container_for_protocol(std::string_view url) {
    return url.starts_with("rtmp")   ? "flv"
           : url.starts_with("rtsp") ? "rtsp"
           : url.starts_with("rtp:") ? "rtp_mpegts"
           : is_live_protocol(url)   ? "mpegts"
                                     : nullptr;
}

/// Whether a tag has no place of its own in MP4, which can hold it only in a style that fewer
/// programs read.
bool is_foreign_to_mp4(const std::pair<std::string, std::string>& tag) {
    return av_match_name(
               tag.first.c_str(),
               "title,artist,album_artist,album,composer,date,comment,genre,copyright,grouping,"
               "lyrics,description,synopsis,show,episode_id,network,keywords,track,disc,"
               "creation_time,location,location-eng,timecode") == 0;
}

} // namespace

const AVOutputFormat& find_container(const SinkSettings& settings) {
    const char* name = !settings.container.empty() ? settings.container.c_str()
                       : settings.kind == LocationKind::Url
                           ? container_for_protocol(settings.location)
                           : nullptr;
    const AVOutputFormat* container =
        av_guess_format(name, name != nullptr ? nullptr : settings.location.c_str(), nullptr);
    if (container == nullptr && name != nullptr) {
        container = av_guess_format(nullptr, fmt::format("a.{}", name).c_str(), nullptr);
    }
    if (container == nullptr) {
        fail(PXW_ERROR_UNSUPPORTED, "FFmpeg writes no container {}",
             name != nullptr ? fmt::format("'{}'", name) : "with this extension");
    }
    if (container->video_codec == AV_CODEC_ID_NONE) {
        fail(PXW_ERROR_UNSUPPORTED, "the container {} holds no video", container->name);
    }
    if ((container->flags & AVFMT_NOFILE) != 0 && settings.kind != LocationKind::Url) {
        fail(PXW_ERROR_UNSUPPORTED, "the container {} is not one file", container->name);
    }
    return *container;
}

bool is_named(const AVOutputFormat& container, std::initializer_list<std::string_view> names) {
    return std::find(names.begin(), names.end(), container.name) != names.end();
}

bool is_quicktime(const AVOutputFormat& container) {
    return is_named(container, {"mp4", "mov", "ipod", "3gp"});
}

bool can_hold(const AVOutputFormat& container, AVCodecID codec) {
    const auto is_among = [&](std::initializer_list<AVCodecID> codecs) {
        return std::find(codecs.begin(), codecs.end(), codec) != codecs.end();
    };
    // FFmpeg does not know for these, or promises more than it writes.
    if (is_named(container, {"mpegts", "rtp_mpegts", "rtsp"})) {
        return is_among({AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG2VIDEO,
                         AV_CODEC_ID_MPEG4, AV_CODEC_ID_AAC, AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3,
                         AV_CODEC_ID_MP2, AV_CODEC_ID_MP3, AV_CODEC_ID_OPUS,
                         AV_CODEC_ID_DVB_SUBTITLE});
    }
    if (is_named(container, {"webm"})) {
        return is_among({AV_CODEC_ID_VP8, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1, AV_CODEC_ID_OPUS,
                         AV_CODEC_ID_VORBIS, AV_CODEC_ID_WEBVTT});
    }
    if (is_named(container, {"flv"}) && avcodec_get_type(codec) != AVMEDIA_TYPE_VIDEO) {
        return codec == AV_CODEC_ID_AAC;
    }
    if (is_quicktime(container) && codec == AV_CODEC_ID_VORBIS) {
        return false;
    }
    if (is_named(container, {"mov"}) &&
        is_among({AV_CODEC_ID_OPUS, AV_CODEC_ID_FLAC, AV_CODEC_ID_TRUEHD})) {
        return false;
    }
    return codec != AV_CODEC_ID_NONE &&
           avformat_query_codec(&container, codec, FF_COMPLIANCE_NORMAL) == 1;
}

Muxer::Muxer(const SinkSettings& settings, const AVOutputFormat& container, const std::string& path)
    : settings_(settings), container_(container),
      url_(settings.kind == LocationKind::Url        ? settings.location
           : settings.kind == LocationKind::Standard ? "pipe:1"
                                                     : "file:" + path),
      watchdog_(settings.kind == LocationKind::Url ? settings.desc.timeout : 0, [this] {
          return is_opening_ && settings_.kind == LocationKind::Url && settings_.should_stop();
      }) {}

void Muxer::close(AVFormatContext* context) {
    if ((context->oformat->flags & AVFMT_NOFILE) == 0) {
        avio_closep(&context->pb);
    }
    avformat_free_context(context);
}

void Muxer::start(Contents contents, Pairs options) {
    const std::lock_guard lock(mutex_);
    contents_ = std::move(contents);
    options_ = std::move(options);
    open();
    for (; !early_packets_.empty(); early_packets_.pop_front()) {
        send_or_reconnect(*early_packets_.front());
    }
}

void Muxer::open() {
    AVFormatContext* made = nullptr;
    check(avformat_alloc_output_context2(&made, &container_, nullptr, url_.c_str()),
          "set up the container");
    Owned<AVFormatContext, close> context(made);
    context->interrupt_callback = watchdog_.callback();
    context->strict_std_compliance =
        FF_COMPLIANCE_EXPERIMENTAL; // For FLAC in MP4, before FFmpeg 6.
    write_contents(contents_, *context);

    Options options(options_);
    is_opening_ = true;
    watchdog_.restart();
    if ((container_.flags & AVFMT_NOFILE) == 0) {
        watchdog_.check(avio_open2(&context->pb, url_.c_str(), AVIO_FLAG_WRITE,
                                   &context->interrupt_callback, options.get()),
                        settings_.kind == LocationKind::Url ? "connect" : "write");
    }
    const bool can_seek = context->pb != nullptr && context->pb->seekable != 0;
    if (is_quicktime(container_) && !can_seek) {
        options.prepend("movflags", "+frag_keyframe+delay_moov+default_base_moof", "+");
    }
    if (is_quicktime(container_) &&
        std::any_of(contents_.metadata.begin(), contents_.metadata.end(), is_foreign_to_mp4)) {
        options.prepend("movflags", "+use_metadata_tags", "+");
    }
    if (is_quicktime(container_)) {
        // By default a track's start is rounded to a millisecond, which may miss its first frame.
        constexpr int coarsest = 1000;
        const int ticks = contents_.tracks.front().time_base.den;
        options.set_default("movie_timescale",
                            fmt::format("{}", ticks * (1 + (coarsest - 1) / ticks)));
    }
    if (is_live_protocol(url_)) {
        options.set_default("flvflags", "no_duration_filesize");
        options.set_default("flush_packets", "1");
        options.set_default("max_interleave_delta", "1000000");
    }
    watchdog_.check(avformat_write_header(context.get(), options.get()), "write the header");
    is_opening_ = false;
    options.check_taken(options_);
    context_ = std::move(context);
    last_dts_.assign(contents_.tracks.size(), AV_NOPTS_VALUE);
}

void Muxer::write(const AVPacket& packet) {
    Packet own(allocated(av_packet_clone(&packet)));
    const std::lock_guard lock(mutex_);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    if (!context_) {
        keep_for_start(std::move(own));
        return;
    }
    try {
        send_or_reconnect(*own);
    } catch (const pixweld::Error&) {
        failure_ = std::current_exception();
        throw;
    }
}

void Muxer::keep_for_start(Packet packet) {
    constexpr size_t most_mebibytes = 64;
    constexpr size_t bytes_round_a_packet = 512;
    early_bytes_ += bytes_round_a_packet + packet->size;
    early_packets_.push_back(std::move(packet));
    for (; early_bytes_ > most_mebibytes << 20U; early_packets_.pop_front()) {
        early_bytes_ -= bytes_round_a_packet + early_packets_.front()->size;
        if (!std::exchange(has_left_out_early_packets_, true)) {
            settings_.warn(fmt::format("over {} MiB of sound and subtitles came before its first "
                                       "frame; the oldest is left out",
                                       most_mebibytes));
        }
    }
}

void Muxer::send(AVPacket& packet) {
    const int index = packet.stream_index;
    awaits_key_frame_ = awaits_key_frame_ && !(index == 0 && (packet.flags & AV_PKT_FLAG_KEY) != 0);
    if (awaits_key_frame_) {
        return;
    }
    av_packet_rescale_ts(&packet, contents_.tracks[index].time_base,
                         context_->streams[index]->time_base);
    // Rounding, or a jump in the source, can repeat a time, which most containers refuse.
    if (int64_t& last = last_dts_[index]; packet.dts != AV_NOPTS_VALUE) {
        const int step = (container_.flags & AVFMT_TS_NONSTRICT) != 0 ? 0 : 1;
        last = packet.dts = last != AV_NOPTS_VALUE ? std::max(packet.dts, last + step) : packet.dts;
        packet.pts = std::max(packet.pts, packet.dts);
    }
    packet.pos = -1;
    watchdog_.restart();
    watchdog_.check(av_interleaved_write_frame(context_.get(), &packet), "write");
}

void Muxer::send_or_reconnect(AVPacket& packet) {
    try {
        send(packet);
    } catch (const pixweld::Error& error) {
        if (!is_live_protocol(url_) || settings_.desc.reconnect == 0) {
            throw;
        }
        settings_.warn(
            fmt::format("{}; trying again for {} s", error.what(), settings_.desc.reconnect));
        context_.reset();
        if (!keep_trying(
                settings_.desc.reconnect, [&] { return settings_.should_stop(); },
                [&] { open(); })) {
            throw;
        }
        settings_.warn("connected again");
        awaits_key_frame_ = wants_key_frame_ = true;
    }
}

void Muxer::finish() {
    const std::lock_guard lock(mutex_);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    watchdog_.restart();
    watchdog_.check(av_write_trailer(context_.get()), "write");
    if ((container_.flags & AVFMT_NOFILE) == 0) {
        watchdog_.check(avio_closep(&context_->pb), "write");
    }
}

} // namespace pxw::media::av
