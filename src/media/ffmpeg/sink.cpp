#include "sink.h"

#include "../planes.h"
#include "carrier.h"
#include "encoding.h"
#include "versions.h"

#include <map>
#include <thread>

namespace pxw::media::av {
namespace {

template <typename T>
void add_side_data(Track& track, AVPacketSideDataType type, const std::optional<T>& value) {
    if (value) {
        const auto* bytes = reinterpret_cast<const uint8_t*>(&*value);
        track.side_data.emplace_back(type, std::vector(bytes, bytes + sizeof(T)));
    }
}

class EncodingSink final : public Sink {
public:
    EncodingSink(const SinkSettings& settings, const std::string& path, DecodingSource* carry_from)
        : settings_(settings), container_(find_container(settings)),
          muxer_(settings, container_, path),
          is_paced_(is_live_protocol(settings.location) &&
                    (carry_from == nullptr || carry_from->info().is_live == 0)) {
        Track& video = contents_.tracks.emplace_back();
        if (carry_from != nullptr) {
            const Contents& from = carry_from->contents();
            const Track& original = from.tracks[from.video];
            video.metadata = original.metadata;
            video.disposition = original.disposition;
            original_colors_ = {original.parameters->color_space, original.parameters->color_trc,
                                original.parameters->color_primaries};
            carrier_ = std::make_shared<Carrier>(settings, container_, from, contents_, muxer_);
            carry_from->add_taker(carrier_);
        }
    }
    EncodingSink(const EncodingSink&) = delete;
    EncodingSink& operator=(const EncodingSink&) = delete;
    ~EncodingSink() override {
        if (carrier_) {
            carrier_->detach();
        }
    }

    void choose_format(pxw_frame& frame) override {
        codec_ = &choose_encoder(settings_, container_, frame);
        pixel_format_ = choose_pixel_format(settings_, *codec_, frame);
        frame.format = format_from_av(pixel_format_);
        frame.alpha = frame.alpha == PXW_ALPHA_RAW ? PXW_ALPHA_RAW : PXW_ALPHA_STRAIGHT;
        if (is_jpeg_format(pixel_format_)) {
            frame.matrix = PXW_MATRIX_BT601;
            frame.range = PXW_RANGE_FULL;
            frame.chroma_siting = PXW_SITING_CENTER;
        }
    }

    void start(const pxw_frame& frame) override {
        Options options(settings_.options);
        colors_ = color_codes(frame, original_colors_);
        open_encoder(frame, options);
        Track& video = contents_.tracks.front();
        check(avcodec_parameters_from_context(video.parameters.get(), encoder_.get()),
              "describe the video");
        if (codec_->id == AV_CODEC_ID_HEVC && is_quicktime(container_)) {
            video.parameters->codec_tag =
                MKTAG('h', 'v', 'c', '1'); // Apple's players take no other.
        }
        video.time_base = encoder_->time_base;
        video.frame_rate = encoder_->framerate;
        add_side_data(video, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, mastering_display(frame.hdr));
        add_side_data(video, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, light_levels(frame.hdr));

        Pairs left = settings_.options;
        std::erase_if(left, [&](const auto& option) {
            return av_dict_get(*options.get(), option.first.c_str(), nullptr, 0) == nullptr;
        });
        muxer_.start(std::move(contents_), std::move(left));
    }

    void write(const pxw_frame& frame, pxw_fraction duration) override {
        if (carrier_) {
            carrier_->check();
        }
        const Frame wrapped = wrap(frame);
        const int64_t time = is_known(frame.time) ? ticks(frame.time) : next_time_;
        wrapped->pts = last_time_ ? std::max(time, *last_time_ + 1) : time;
        if (wrapped->pts > time + 1 && counts_frames() && !std::exchange(has_strayed_, true)) {
            settings_.warn("the frame rate varies, and this file holds only one; ask for a "
                           "constant rate to keep the pace");
        }
        last_time_ = wrapped->pts;
        next_time_ =
            wrapped->pts + (durations_[wrapped->pts] = std::max<int64_t>(1, ticks(duration)));
        if (carrier_) {
            carrier_->captions.attach(*wrapped, encoder_->time_base);
        }
        if (is_paced_) {
            wait_until(static_cast<double>(wrapped->pts) * av_q2d(encoder_->time_base));
        }
        if (muxer_.wants_key_frame()) {
            wrapped->pict_type = AV_PICTURE_TYPE_I;
        }
        encode(wrapped.get());
    }

    void finish() override {
        encode(nullptr);
        if (carrier_) {
            carrier_->finish();
        }
        muxer_.finish();
    }

private:
    [[nodiscard]] bool counts_frames() const {
        return is_named(container_, {"avi", "mxf", "dv", "h264"}) ||
               codec_->id == AV_CODEC_ID_MPEG1VIDEO || codec_->id == AV_CODEC_ID_MPEG2VIDEO ||
               codec_->id == AV_CODEC_ID_THEORA;
    }

    [[nodiscard]] AVRational choose_time_base() const {
        const AVRational wanted = to_rational(settings_.desc.time_base);
        constexpr int finest_in_mpeg4 = 60000;
        return counts_frames() ? to_rational(inverse(settings_.desc.frame_rate))
               : codec_->id == AV_CODEC_ID_MPEG4 && wanted.den > finest_in_mpeg4
                   ? AVRational{1, finest_in_mpeg4}
                   : wanted;
    }

    void open_encoder(const pxw_frame& frame, Options& options) {
        encoder_.reset(allocated(avcodec_alloc_context3(codec_)));
        AVCodecContext& encoder = *encoder_;
        encoder.width = static_cast<int>(frame.width);
        encoder.height = static_cast<int>(frame.height);
        encoder.pix_fmt = pixel_format_;
        encoder.time_base = choose_time_base();
        encoder.framerate = to_rational(settings_.desc.frame_rate);
        encoder.sample_aspect_ratio = to_rational(frame.pixel_aspect);
        encoder.colorspace = colors_.matrix;
        encoder.color_trc = colors_.transfer;
        encoder.color_primaries = colors_.primaries;
        encoder.color_range = colors_.range;
        encoder.chroma_sample_location = colors_.siting;
        encoder.thread_count = static_cast<int>(settings_.desc.threads);
        encoder.flags |=
            (container_.flags & AVFMT_GLOBALHEADER) != 0 ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
        encoder.field_order = AV_FIELD_PROGRESSIVE;
        if (frame.field_order != PXW_FIELDS_PROGRESSIVE) {
            encoder.field_order =
                frame.field_order == PXW_FIELDS_TOP_FIRST ? AV_FIELD_TT : AV_FIELD_BB;
            encoder.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
        }
        if (is_named(container_, {"avi"})) {
            encoder.max_b_frames = 0; // It holds no times for frames that are out of order.
        }
        tune_encoder(settings_, frame, encoder, options);
        if (const int result = avcodec_open2(&encoder, codec_, options.get()); result < 0) {
            const bool is_odd = frame.width % 2 != 0 || frame.height % 2 != 0;
            fail(PXW_ERROR_UNSUPPORTED, "{} refuses {}x{} {}: {}{}", codec_->name, frame.width,
                 frame.height, pixweld::describe_format(frame.format).name, explain(result),
                 is_odd ? ". Crop, pad or scale to even sides, or use yuv444p" : "");
        }
    }

    /// The encoder copies pixels that it does not own.
    [[nodiscard]] Frame wrap(const pxw_frame& frame) const {
        Frame wrapped = new_frame();
        wrapped->width = encoder_->width;
        wrapped->height = encoder_->height;
        wrapped->format = pixel_format_;
        const std::vector<PlaneRows> planes = planes_of(frame);
        for (size_t i = 0; i < planes.size(); ++i) {
            wrapped->data[i] = planes[i].top;
            wrapped->linesize[i] = static_cast<int>(planes[i].stride);
        }
        wrapped->sample_aspect_ratio = encoder_->sample_aspect_ratio;
        wrapped->colorspace = colors_.matrix;
        wrapped->color_trc = colors_.transfer;
        wrapped->color_primaries = colors_.primaries;
        wrapped->color_range = colors_.range;
        wrapped->chroma_location = colors_.siting;
        wrapped->quality = encoder_->global_quality;
        set_field_order(*wrapped, frame.field_order);
        return wrapped;
    }

    [[nodiscard]] int64_t ticks(pxw_fraction seconds) const {
        const AVRational base = encoder_->time_base;
        return av_rescale(av_rescale(seconds.numerator, base.den, seconds.denominator), 1,
                          base.num);
    }

    /// After a stall it goes on at its pace, and does not rush to catch up.
    void wait_until(double seconds) {
        if (!clock_zero_ || Clock::now() > after(seconds + 1, *clock_zero_)) {
            clock_zero_ = after(-seconds);
        }
        const Clock::time_point due = after(seconds, *clock_zero_);
        while (Clock::now() < due && !settings_.should_stop()) {
            std::this_thread::sleep_until(std::min(due, after(0.05)));
        }
    }

    void encode(const AVFrame* frame) {
        encode_frame(*encoder_, frame, [&](AVPacket& packet) {
            if (const auto known = durations_.extract(packet.pts)) {
                packet.duration = known.mapped();
            }
            // An encoder may leave frames out.
            durations_.erase(durations_.begin(), durations_.lower_bound(packet.dts));
            packet.stream_index = 0;
            muxer_.write(packet);
        });
    }

    const SinkSettings& settings_;
    const AVOutputFormat& container_;
    Muxer muxer_;
    bool is_paced_;
    Contents contents_;
    std::shared_ptr<Carrier> carrier_;
    ColorCodes original_colors_;
    ColorCodes colors_;
    const AVCodec* codec_ = nullptr;
    AVPixelFormat pixel_format_ = AV_PIX_FMT_NONE;
    Coder encoder_;
    std::map<int64_t, int64_t> durations_; ///< By time, of the frames inside the encoder.
    std::optional<int64_t> last_time_;
    int64_t next_time_ = 0;
    bool has_strayed_ = false;
    std::optional<Clock::time_point> clock_zero_;
};

} // namespace

std::unique_ptr<Sink> open_encoding_sink(const SinkSettings& settings, const std::string& path,
                                         DecodingSource* carry_from) {
    return std::make_unique<EncodingSink>(settings, path, carry_from);
}

} // namespace pxw::media::av
