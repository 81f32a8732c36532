#include "carrier.h"

#include <algorithm>

namespace pxw::media::av {
namespace {

const AVCodec* first_encoder(const AVOutputFormat& container,
                             std::initializer_list<AVCodecID> codecs) {
    for (const AVCodecID id : codecs) {
        const AVCodec* codec = can_hold(container, id) ? avcodec_find_encoder(id) : nullptr;
        if (codec != nullptr && (codec->capabilities & AV_CODEC_CAP_EXPERIMENTAL) == 0) {
            return codec;
        }
    }
    return nullptr;
}

/// Chapters' titles and time codes, which the muxer makes again from the metadata.
bool is_made_again(const AVCodecParameters& track) {
    return track.codec_type == AVMEDIA_TYPE_DATA && (track.codec_tag == MKTAG('t', 'e', 'x', 't') ||
                                                     track.codec_tag == MKTAG('t', 'm', 'c', 'd'));
}

bool has_audio(const Contents& contents) {
    return std::any_of(contents.tracks.begin(), contents.tracks.end(), [](const Track& track) {
        return track.parameters->codec_type == AVMEDIA_TYPE_AUDIO;
    });
}

/// Nothing if the track has no place, and null if it is copied.
std::optional<std::unique_ptr<Recoder>> fit_track(Track& track, const AVOutputFormat& container,
                                                  const Contents& so_far) {
    const AVCodecID own = track.parameters->codec_id;
    const AVMediaType type = track.parameters->codec_type;
    if (type == AVMEDIA_TYPE_ATTACHMENT && is_named(container, {"matroska"})) {
        return nullptr;
    }
    const bool is_audio = type == AVMEDIA_TYPE_AUDIO && track.parameters->sample_rate > 0 &&
                          !(is_named(container, {"flv"}) && has_audio(so_far));
    if (!is_audio && type != AVMEDIA_TYPE_SUBTITLE) {
        return std::nullopt;
    }
    if (can_hold(container, own)) {
        track.parameters->codec_tag = 0;
        return nullptr;
    }
    const AVCodecDescriptor* about = avcodec_descriptor_get(own);
    const bool is_text = about != nullptr && (about->props & AV_CODEC_PROP_TEXT_SUB) != 0;
    const AVCodec* codec =
        is_audio  ? first_encoder(container, {AV_CODEC_ID_AAC, container.audio_codec})
        : is_text ? first_encoder(container, {container.subtitle_codec, AV_CODEC_ID_MOV_TEXT})
                  : nullptr;
    if (codec == nullptr || avcodec_find_decoder(own) == nullptr) {
        return std::nullopt;
    }
    return is_audio ? recode_audio(track, *codec, (container.flags & AVFMT_GLOBALHEADER) != 0)
                    : recode_subtitles(track, *codec);
}

} // namespace

Carrier::Carrier(const SinkSettings& settings, const AVOutputFormat& container,
                 const Contents& from, Contents& to, Muxer& muxer)
    : settings_(settings), muxer_(&muxer), routes_(from.tracks.size()) {
    to.metadata = from.metadata;
    to.chapters = from.chapters;
    for (size_t i = 0; i < from.tracks.size(); ++i) {
        const AVCodecParameters& own = *from.tracks[i].parameters;
        const bool is_muted =
            own.codec_type == AVMEDIA_TYPE_AUDIO && (settings.desc.flags & PXW_SINK_NO_AUDIO) != 0;
        if (i == from.video || is_muted || is_made_again(own)) {
            continue;
        }
        Track track = copy_track(from.tracks[i]);
        if (auto recoder = fit_track(track, container, to)) {
            routes_[i] = {static_cast<int>(to.tracks.size()), std::move(*recoder)};
            to.tracks.push_back(std::move(track));
        } else {
            settings.warn(
                fmt::format("the input's track {} ({}, {}) is left out", i,
                            pixweld::detail::or_empty(av_get_media_type_string(own.codec_type)),
                            avcodec_get_name(own.codec_id)));
        }
    }
}

void Carrier::take(const AVPacket& packet) {
    const std::lock_guard lock(mutex_);
    try {
        if (muxer_ != nullptr && !failure_) {
            pass_on(routes_[packet.stream_index], &packet);
        }
    } catch (const pixweld::Error&) {
        failure_ = std::current_exception();
    }
}

void Carrier::pass_on(Route& route, const AVPacket* packet) {
    const auto write = [&](AVPacket& ready) {
        ready.stream_index = route.track;
        muxer_->write(ready);
    };
    if (route.recoder) {
        if (!route.recoder->recode(packet, write) && !std::exchange(route.has_warned, true)) {
            settings_.warn(
                fmt::format("parts of track {} cannot be decoded, and are left out", route.track));
        }
    } else if (route.track >= 0 && packet != nullptr) {
        write(*Packet(allocated(av_packet_clone(packet))));
    }
}

void Carrier::check() {
    const std::lock_guard lock(mutex_);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void Carrier::finish() {
    check();
    const std::lock_guard lock(mutex_);
    for (Route& route : routes_) {
        pass_on(route, nullptr);
    }
    muxer_ = nullptr;
}

void Carrier::detach() {
    const std::lock_guard lock(mutex_);
    muxer_ = nullptr;
}

} // namespace pxw::media::av
