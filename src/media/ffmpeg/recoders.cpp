#include "recoders.h"

#include "versions.h"

extern "C" {
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

#include <cstring>

namespace pxw::media::av {
namespace {

/// The lowest that is not below `wanted`, or else the highest.
int nearest_sample_rate(const int* rates, int wanted) {
    int best = rates != nullptr ? rates[0] : wanted;
    for (; rates != nullptr && *rates != 0; ++rates) {
        if (best < wanted ? *rates > best : *rates >= wanted && *rates < best) {
            best = *rates;
        }
    }
    return best;
}

class AudioRecoder final : public Recoder {
public:
    AudioRecoder(Track& track, const AVCodec& codec, bool wants_global_header)
        : decoder_(open_decoder(*track.parameters, track.time_base)),
          encoder_(allocated(avcodec_alloc_context3(&codec))) {
        constexpr int64_t bits_for_each_channel = 96000;
        const bool is_stereo_at_most = codec.id == AV_CODEC_ID_MP2 || codec.id == AV_CODEC_ID_MP3;
        const int channels = std::min(decoder_->ch_layout.nb_channels, is_stereo_at_most ? 2 : 8);
        const Abilities abilities = abilities_of(codec);
        av_channel_layout_default(&encoder_->ch_layout, channels);
        encoder_->sample_fmt = abilities.sample_formats[0];
        encoder_->sample_rate = nearest_sample_rate(abilities.sample_rates, decoder_->sample_rate);
        encoder_->time_base = {1, encoder_->sample_rate};
        encoder_->bit_rate = bits_for_each_channel * channels;
        encoder_->flags |= wants_global_header ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
        check(avcodec_open2(encoder_.get(), &codec, nullptr),
              fmt::format("open the encoder {}", codec.name));
        waiting_.reset(allocated(av_audio_fifo_alloc(encoder_->sample_fmt, channels, 1)));
        check(avcodec_parameters_from_context(track.parameters.get(), encoder_.get()),
              "describe the sound");
        track.time_base = encoder_->time_base;
    }

    bool recode(const AVPacket* packet, const PacketCallback& give) override {
        const bool decoded = avcodec_send_packet(decoder_.get(), packet) >= 0;
        const Frame frame = new_frame();
        while (avcodec_receive_frame(decoder_.get(), frame.get()) >= 0) {
            follow_time(*frame);
            resample(frame.get());
            while (av_audio_fifo_size(waiting_.get()) >= frame_size()) {
                encode_frame(*encoder_, take_samples().get(), give);
            }
        }
        if (packet == nullptr) {
            if (swr_is_initialized(resampler_.get()) != 0) {
                resample(nullptr);
            }
            while (av_audio_fifo_size(waiting_.get()) > 0) {
                encode_frame(*encoder_, take_samples().get(), give);
            }
            encode_frame(*encoder_, nullptr, give);
        }
        return decoded;
    }

private:
    [[nodiscard]] int frame_size() const {
        return encoder_->frame_size > 0 ? encoder_->frame_size : 1024;
    }

    /// Samples are counted, except across a gap.
    void follow_time(const AVFrame& frame) {
        if (frame.pts == AV_NOPTS_VALUE) {
            return;
        }
        const int64_t time = av_rescale_q(frame.pts, decoder_->pkt_timebase, encoder_->time_base) -
                             av_audio_fifo_size(waiting_.get());
        if (!next_time_ || time > *next_time_ + encoder_->sample_rate / 25) {
            next_time_ = time;
        }
    }

    [[nodiscard]] Frame frame_for_encoder() const {
        Frame frame = new_frame();
        frame->format = encoder_->sample_fmt;
        frame->sample_rate = encoder_->sample_rate;
        check(av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout), "convert the sound");
        return frame;
    }

    void resample(AVFrame* frame) {
        if (frame != nullptr && frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
            av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
        }
        const Frame converted = frame_for_encoder();
        int result = swr_convert_frame(resampler_.get(), converted.get(), frame);
        if (result == AVERROR_INPUT_CHANGED) {
            swr_close(resampler_.get());
            result = swr_convert_frame(resampler_.get(), converted.get(), frame);
        }
        check(result, "convert the sound");
        check(av_audio_fifo_write(waiting_.get(),
                                  reinterpret_cast<void**>(converted->extended_data),
                                  converted->nb_samples),
              "convert the sound");
    }

    Frame take_samples() {
        Frame frame = frame_for_encoder();
        frame->nb_samples = std::min(frame_size(), av_audio_fifo_size(waiting_.get()));
        check(av_frame_get_buffer(frame.get(), 0), "convert the sound");
        av_audio_fifo_read(waiting_.get(), reinterpret_cast<void**>(frame->extended_data),
                           frame->nb_samples);
        frame->pts = next_time_.value_or(0);
        next_time_ = frame->pts + frame->nb_samples;
        return frame;
    }

    Coder decoder_;
    Coder encoder_;
    Held<SwrContext, swr_free> resampler_{allocated(swr_alloc())};
    Owned<AVAudioFifo, av_audio_fifo_free> waiting_;
    std::optional<int64_t> next_time_;
};

class SubtitleRecoder final : public Recoder {
public:
    SubtitleRecoder(Track& track, const AVCodec& codec)
        : decoder_(open_decoder(*track.parameters, track.time_base)),
          encoder_(allocated(avcodec_alloc_context3(&codec))) {
        encoder_->time_base = track.time_base;
        if (const int size = decoder_->subtitle_header_size; size > 0) {
            encoder_->subtitle_header = static_cast<uint8_t*>(allocated(av_mallocz(size + 1)));
            encoder_->subtitle_header_size = size;
            std::memcpy(encoder_->subtitle_header, decoder_->subtitle_header, size);
        }
        check(avcodec_open2(encoder_.get(), &codec, nullptr),
              fmt::format("open the encoder {}", codec.name));
        check(avcodec_parameters_from_context(track.parameters.get(), encoder_.get()),
              "describe the subtitles");
    }

    bool recode(const AVPacket* packet, const PacketCallback& give) override {
        if (packet == nullptr) {
            return true;
        }
        AVSubtitle subtitle = {};
        int has_subtitle = 0;
        const Packet coded(allocated(av_packet_clone(packet)));
        if (avcodec_decode_subtitle2(decoder_.get(), &subtitle, &has_subtitle, coded.get()) < 0) {
            return false;
        }
        const Owned<AVSubtitle, avsubtitle_free> owner(&subtitle);
        if (has_subtitle != 0 && subtitle.num_rects > 0) {
            constexpr int most_bytes = 1 << 16;
            const Packet recoded = new_packet();
            check(av_new_packet(recoded.get(), most_bytes), "encode a subtitle");
            av_shrink_packet(
                recoded.get(),
                check(avcodec_encode_subtitle(encoder_.get(), recoded->data, most_bytes, &subtitle),
                      "encode a subtitle"));
            recoded->pts = recoded->dts = packet->pts;
            recoded->duration = packet->duration;
            give(*recoded);
        }
        return true;
    }

private:
    Coder decoder_;
    Coder encoder_;
};

} // namespace

std::unique_ptr<Recoder> recode_audio(Track& track, const AVCodec& codec,
                                      bool wants_global_header) {
    return std::make_unique<AudioRecoder>(track, codec, wants_global_header);
}

std::unique_ptr<Recoder> recode_subtitles(Track& track, const AVCodec& codec) {
    return std::make_unique<SubtitleRecoder>(track, codec);
}

} // namespace pxw::media::av
