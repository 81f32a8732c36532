#include "encoding.h"

#include "../planes.h"
#include "muxer.h"
#include "versions.h"

#include <algorithm>
#include <array>

namespace pxw::media::av {
namespace {

bool wants_lossless(const SinkSettings& settings) {
    return (settings.desc.flags & PXW_SINK_LOSSLESS) != 0;
}

bool is_hdr(const pxw_frame& frame) {
    return frame.transfer == PXW_TRANSFER_PQ || frame.transfer == PXW_TRANSFER_HLG;
}

bool is_always_lossless(const AVCodec& codec) {
    const int properties = avcodec_descriptor_get(codec.id)->props;
    return (properties & AV_CODEC_PROP_LOSSLESS) != 0 && (properties & AV_CODEC_PROP_LOSSY) == 0;
}

const AVCodec& named_encoder(const std::string& name, const AVOutputFormat& container) {
    const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
    if (const AVCodecDescriptor* about = avcodec_descriptor_get_by_name(name.c_str());
        codec == nullptr && about != nullptr) {
        codec = avcodec_find_encoder(about->id);
    }
    if (codec == nullptr || codec->type != AVMEDIA_TYPE_VIDEO) {
        fail(PXW_ERROR_UNSUPPORTED,
             "FFmpeg has no video encoder '{}'; 'ffmpeg -encoders' lists them", name);
    }
    // Matroska holds more than it admits to, and others do not always know.
    const bool is_sure = is_quicktime(container) || is_named(container, {"webm", "flv", "mpegts"});
    if (is_sure && codec->id != AV_CODEC_ID_RAWVIDEO && !can_hold(container, codec->id)) {
        fail(PXW_ERROR_UNSUPPORTED, "the container {} cannot hold {}", container.name,
             avcodec_get_name(codec->id));
    }
    return *codec;
}

/// The format that loses nothing of the frame's, in FFmpeg's order of planes.
AVPixelFormat own_format(const pxw_frame& frame) {
    const AVPixelFormat format =
        format_to_av(frame.format == PXW_YV12 ? pxw_format{PXW_I420} : frame.format);
    return format != AV_PIX_FMT_NONE ? format
           : is_yuv(frame.format)    ? AV_PIX_FMT_YUVA444P16
                                     : AV_PIX_FMT_RGBA64;
}

void set_quality(const SinkSettings& settings, AVCodecContext& encoder, Options& options) {
    const AVCodec& codec = *encoder.codec;
    const std::string_view name = codec.name;
    const double loss = 100.0 - (settings.desc.quality != 0 ? settings.desc.quality : 90);
    const bool has_crf = codec.priv_class != nullptr &&
                         av_opt_find(encoder.priv_data, "crf", nullptr, 0, 0) != nullptr;
    const bool is_mpeg = codec.id == AV_CODEC_ID_H264 || codec.id == AV_CODEC_ID_HEVC;
    encoder.bit_rate = static_cast<int64_t>(settings.desc.bit_rate);
    if (encoder.bit_rate != 0 || is_always_lossless(codec)) {
        return;
    }
    if (wants_lossless(settings)) {
        if (name.starts_with("libx264")) {
            options.set_default("qp", "0");
        } else if (name == "libx265") {
            options.prepend("x265-params", "lossless=1", ":");
        } else if (name == "libvpx-vp9") {
            options.set_default("lossless", "1");
        } else {
            fail(PXW_ERROR_UNSUPPORTED, "{} cannot be lossless", name);
        }
    } else if (has_crf && codec.id != AV_CODEC_ID_VP8) {
        // The scale goes up to 51 in H.264 and HEVC, and to 63 in VP9 and AV1.
        options.set_default("crf",
                            fmt::format("{:.0f}", is_mpeg ? 14.3 + 0.37 * loss : 20 + 0.43 * loss));
    } else if (name == "mpeg4" || name == "mjpeg" || name == "mpeg2video" || name == "mpeg1video" ||
               name == "flv") {
        encoder.flags |= AV_CODEC_FLAG_QSCALE;
        encoder.global_quality =
            static_cast<int>(FF_QP2LAMBDA * (2 + loss * loss * 0.002 + loss * 0.09));
    } else if (codec.id == AV_CODEC_ID_THEORA) { // At a set bit rate, it leaves frames out.
        encoder.flags |= AV_CODEC_FLAG_QSCALE;
        encoder.global_quality = static_cast<int>(FF_QP2LAMBDA * (10 - loss / 10));
    } else {
        const double bits_for_each_pixel = 0.3 * std::exp2(-loss / 16);
        encoder.bit_rate = std::llround(bits_for_each_pixel * encoder.width * encoder.height *
                                        av_q2d(encoder.framerate));
    }
}

void set_effort(const SinkSettings& settings, AVCodecContext& encoder, Options& options) {
    constexpr std::array presets = {"ultrafast", "superfast", "veryfast", "faster",  "fast",
                                    "medium",    "slow",      "slower",   "veryslow"};
    const std::string_view name = encoder.codec->name;
    const bool is_live = is_live_protocol(settings.location);
    const uint32_t effort = settings.desc.effort != 0 ? settings.desc.effort : is_live ? 3 : 6;
    if (name.starts_with("libx26")) {
        options.set_default("preset", presets.at(effort - 1));
        options.set_default("forced-idr", "1");
        if (is_live) {
            options.set_default("tune", "zerolatency");
        }
    } else if (name.starts_with("libvpx") || name == "libaom-av1") {
        options.set_default("cpu-used", fmt::format("{}", 9 - effort));
        options.set_default("row-mt", "1");
    } else if (name == "libsvtav1") {
        options.set_default("preset", fmt::format("{}", 14 - effort));
    } else if (settings.desc.effort != 0) {
        settings.warn(fmt::format("the effort means nothing to {}", name));
    }
    if (is_live) { // A viewer who joins waits for the next key frame.
        encoder.gop_size = static_cast<int>(std::ceil(2 * av_q2d(encoder.framerate)));
    }
    if (is_live && settings.desc.bit_rate != 0) { // A link has no room for peaks.
        encoder.rc_max_rate = encoder.bit_rate;
        encoder.rc_buffer_size =
            static_cast<int>(std::min<int64_t>(2 * encoder.bit_rate, INT32_MAX));
    }
}

void set_hdr_text(const pxw_frame& frame, std::string_view encoder, Options& options) {
    const bool is_x265 = encoder == "libx265";
    if (!is_x265 && encoder != "libx264") {
        return;
    }
    const char* key = is_x265 ? "x265-params" : "x264-params";
    if (const auto display = mastering_display(frame.hdr)) {
        const auto point = [](const AVRational* xy) {
            return fmt::format("({},{})", xy[0].num, xy[1].num);
        };
        options.prepend(
            key,
            fmt::format("{}=G{}B{}R{}WP{}L({},{})",
                        is_x265 ? "master-display" : "mastering-display",
                        point(display->display_primaries[1]), point(display->display_primaries[2]),
                        point(display->display_primaries[0]), point(display->white_point),
                        display->max_luminance.num, display->min_luminance.num),
            ":");
    }
    if (const auto levels = light_levels(frame.hdr)) {
        options.prepend(
            key,
            fmt::format("{}={},{}", is_x265 ? "max-cll" : "cll", levels->MaxCLL, levels->MaxFALL),
            ":");
    }
}

} // namespace

const AVCodec& choose_encoder(const SinkSettings& settings, const AVOutputFormat& container,
                              const pxw_frame& frame) {
    if (!settings.codec.empty()) {
        return named_encoder(settings.codec, container);
    }
    const pxw_format format = settings.desc.format != 0 ? settings.desc.format : frame.format;
    const bool asks_alpha =
        settings.desc.format != 0 && pixweld::describe_format(format).has_alpha != 0;
    const bool is_rgb = !is_yuv(format) && (wants_lossless(settings) || settings.desc.format != 0);
    const bool is_mov = is_named(container, {"mov"});
    const std::array<std::pair<bool, const char*>, 5> candidates = {{
        {(wants_lossless(settings) || asks_alpha) && !is_quicktime(container), "ffv1"},
        {asks_alpha && is_mov && is_yuv(format), "prores_ks"},
        {is_rgb, "libx264rgb"},
        {is_hdr(frame), "libx265"},
        {true, "libx264"},
    }};
    for (const auto& [suits, name] : candidates) {
        const AVCodec* codec = suits ? avcodec_find_encoder_by_name(name) : nullptr;
        if (codec != nullptr && can_hold(container, codec->id)) {
            return *codec;
        }
    }
    return named_encoder(avcodec_get_name(container.video_codec), container);
}

AVPixelFormat choose_pixel_format(const SinkSettings& settings, const AVCodec& codec,
                                  const pxw_frame& frame) {
    const pxw_format asked = settings.desc.format;
    AVPixelFormat wanted = asked != 0 ? format_to_av(asked) : own_format(frame);
    // Few players decode more than 4:2:0, so RGB is not taken as a wish for 4:4:4.
    const bool keeps_all =
        wants_lossless(settings) || is_always_lossless(codec) || codec.id == AV_CODEC_ID_PRORES;
    if (asked == 0 && !keeps_all &&
        (!is_yuv(frame.format) || is_live_protocol(settings.location))) {
        wanted = is_hdr(frame) ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
    }
    const AVPixelFormat* offered = abilities_of(codec).pixel_formats;
    if (offered == nullptr && wanted != AV_PIX_FMT_NONE) {
        return wanted;
    }
    std::vector<AVPixelFormat> usable;
    std::string names;
    for (; offered != nullptr && *offered != AV_PIX_FMT_NONE; ++offered) {
        const pxw_format format = format_from_av(*offered);
        // JPEG is full range by its standard, and other codecs take range as a tag.
        if (format == 0 || is_jpeg_format(*offered) != (codec.id == AV_CODEC_ID_MJPEG)) {
            continue;
        }
        if (format == format_from_av(wanted)) {
            return *offered;
        }
        usable.push_back(*offered);
        names +=
            fmt::format("{}{}", names.empty() ? "" : ", ", pixweld::describe_format(format).name);
    }
    const auto has_color = [](AVPixelFormat format) {
        return av_pix_fmt_desc_get(format)->nb_components >= 3;
    };
    if (std::none_of(usable.begin(), usable.end(), has_color)) {
        fail(PXW_ERROR_UNSUPPORTED, "{} takes no colour format that pixweld writes", codec.name);
    }
    if (asked != 0) {
        fail(PXW_ERROR_UNSUPPORTED, "{} cannot encode {}; it takes {}", codec.name,
             pixweld::describe_format(asked).name, names);
    }
    usable.push_back(AV_PIX_FMT_NONE);
    return avcodec_find_best_pix_fmt_of_list(
        usable.data(), wanted,
        (av_pix_fmt_desc_get(wanted)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0 ? 1 : 0, nullptr);
}

void tune_encoder(const SinkSettings& settings, const pxw_frame& frame, AVCodecContext& encoder,
                  Options& options) {
    set_quality(settings, encoder, options);
    set_effort(settings, encoder, options);
    set_hdr_text(frame, encoder.codec->name, options);
    if (encoder.codec->name == std::string_view("libx265")) {
        options.prepend("x265-params", "log-level=error", ":"); // It prints by itself.
    }
}

} // namespace pxw::media::av
