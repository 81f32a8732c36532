// What has changed in FFmpeg's interface since 5.1.
#pragma once

#include "av.h"

namespace pxw::media::av {

inline int64_t duration_of(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
    return frame.duration;
#else
    return frame.pkt_duration;
#endif
}

inline pxw_field_order field_order_of(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
    const bool interlaced = (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
    const bool top_first = (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
    const bool interlaced = frame.interlaced_frame != 0;
    const bool top_first = frame.top_field_first != 0;
#endif
    return !interlaced ? PXW_FIELDS_PROGRESSIVE
           : top_first ? PXW_FIELDS_TOP_FIRST
                       : PXW_FIELDS_BOTTOM_FIRST;
}

inline void set_field_order(AVFrame& frame, pxw_field_order order) {
#ifdef AV_FRAME_FLAG_INTERLACED
    frame.flags |= (order != PXW_FIELDS_PROGRESSIVE ? AV_FRAME_FLAG_INTERLACED : 0) |
                   (order == PXW_FIELDS_TOP_FIRST ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
    frame.interlaced_frame = order != PXW_FIELDS_PROGRESSIVE ? 1 : 0;
    frame.top_field_first = order == PXW_FIELDS_TOP_FIRST ? 1 : 0;
#endif
}

/// Empty if the stream has none.
inline std::span<const uint8_t> side_data_of(const AVStream& stream, AVPacketSideDataType type) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 102)
    const std::span all(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data);
#else
    const std::span all(stream.side_data, stream.nb_side_data);
#endif
    for (const AVPacketSideData& data : all) {
        if (data.type == type) {
            return {data.data, data.size};
        }
    }
    return {};
}

inline uint8_t* new_side_data(AVStream& stream, AVPacketSideDataType type, size_t size) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 102)
    AVCodecParameters& parameters = *stream.codecpar;
    return allocated(av_packet_side_data_new(&parameters.coded_side_data,
                                             &parameters.nb_coded_side_data, type, size, 0))
        ->data;
#else
    return allocated(av_stream_new_side_data(&stream, type, size));
#endif
}

/// What an encoder takes. Each list ends as FFmpeg's do, and is null if anything goes.
struct Abilities {
    const AVPixelFormat* pixel_formats;
    const AVSampleFormat* sample_formats;
    const int* sample_rates;
};

inline Abilities abilities_of(const AVCodec& codec) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
    const auto list = [&](AVCodecConfig config) {
        const void* values = nullptr;
        avcodec_get_supported_config(nullptr, &codec, config, 0, &values, nullptr);
        return values;
    };
    return {static_cast<const AVPixelFormat*>(list(AV_CODEC_CONFIG_PIX_FORMAT)),
            static_cast<const AVSampleFormat*>(list(AV_CODEC_CONFIG_SAMPLE_FORMAT)),
            static_cast<const int*>(list(AV_CODEC_CONFIG_SAMPLE_RATE))};
#else
    return {codec.pix_fmts, codec.sample_fmts, codec.supported_samplerates};
#endif
}

} // namespace pxw::media::av
