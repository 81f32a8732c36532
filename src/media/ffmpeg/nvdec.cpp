#include "nvdec.h"

#include "tags.h"

// FFmpeg's header wants only these two types of CUDA's, and skips cuda.h if this is defined.
#define CUDA_VERSION 0
using CUcontext = struct CUctx_st*;
using CUstream = struct CUstream_st*;
extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}
#undef CUDA_VERSION

namespace pxw::media::av {
namespace {

/// The standards of these fix every sample, so the GPU's pictures are the CPU's.
bool is_exact_codec(AVCodecID codec) {
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_VP8 ||
           codec == AV_CODEC_ID_VP9;
}

bool has_cuda_support(const AVCodec* codec) {
    const AVCodecHWConfig* config = nullptr;
    for (int i = 0; codec != nullptr && (config = avcodec_get_hw_config(codec, i)) != nullptr;
         ++i) {
        if (config->device_type == AV_HWDEVICE_TYPE_CUDA) {
            return true;
        }
    }
    return false;
}

/// NVDEC would resample or rescale the rest.
bool keeps_samples(const AVCodecContext& decoder) {
    return (decoder.sw_pix_fmt == AV_PIX_FMT_YUV420P || decoder.sw_pix_fmt == AV_PIX_FMT_YUVJ420P ||
            decoder.sw_pix_fmt == AV_PIX_FMT_YUV420P10) &&
           decoder.coded_width % 2 == 0 && decoder.coded_height % 2 == 0;
}

} // namespace

Coder Nvdec::open(const AVStream& stream) {
    stage_ = Stage::Waiting;
    pxw_native_device native = PXW_INIT(pxw_native_device);
    if (context_ != nullptr) {
        pixweld::check(pxw_context_get_native_device(context_, &native));
    }
    if (native.cuda_context == nullptr) {
        return nullptr;
    }
    const AVCodecID codec = stream.codecpar->codec_id;
    if (!is_exact_codec(codec)) {
        obstacle_ = fmt::format("NVDEC is not used for {}", avcodec_get_name(codec));
        return nullptr;
    }
    if (av_dict_get(stream.metadata, "alpha_mode", nullptr, 0) != nullptr) {
        obstacle_ = "NVDEC reads no alpha";
        return nullptr;
    }
    Held<AVBufferRef, av_buffer_unref> device(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA));
    if (!device || !has_cuda_support(avcodec_find_decoder(codec))) {
        obstacle_ = fmt::format("this FFmpeg has no NVDEC for {}", avcodec_get_name(codec));
        return nullptr;
    }
    // AV_CUDA_USE_PRIMARY_CONTEXT refuses a context that is active with CUDA's default flags, as
    // pixweld's and PyTorch's is, and AV_CUDA_USE_CURRENT_CONTEXT is newer than 5.1.
    static_cast<AVCUDADeviceContext*>(reinterpret_cast<AVHWDeviceContext*>(device->data)->hwctx)
        ->cuda_ctx = static_cast<CUcontext>(native.cuda_context);
    if (const int result = av_hwdevice_ctx_init(device.get()); result < 0) {
        obstacle_ = "FFmpeg cannot use CUDA: " + explain(result);
        return nullptr;
    }
    // More threads would only hold more of the GPU's few surfaces.
    Coder decoder = new_decoder(*stream.codecpar, stream.time_base, 1);
    decoder->hw_device_ctx = device.release();
    decoder->get_format = choose_format;
    decoder->opaque = this;
    start_decoder(*decoder);
    return decoder;
}

/// FFmpeg asks again, without AV_PIX_FMT_CUDA, if the GPU then refuses the stream.
AVPixelFormat Nvdec::choose_format(AVCodecContext* decoder, const AVPixelFormat* offered) noexcept {
    Nvdec& self = *static_cast<Nvdec*>(decoder->opaque);
    for (const AVPixelFormat* next = offered; *next != AV_PIX_FMT_NONE; ++next) {
        if (*next == AV_PIX_FMT_CUDA && keeps_samples(*decoder)) {
            self.stage_ = self.stage_ == Stage::Waiting ? Stage::Trying : self.stage_;
            return AV_PIX_FMT_CUDA;
        }
    }
    try {
        self.obstacle_ = fmt::format(
            "NVDEC {} {}x{} {} {}", keeps_samples(*decoder) ? "refuses" : "is not used for",
            decoder->width, decoder->height, avcodec_get_name(decoder->codec_id),
            pixweld::detail::or_empty(av_get_pix_fmt_name(decoder->sw_pix_fmt)));
        if (const std::string cause = take_logged_cause(); !cause.empty()) {
            self.obstacle_ += ": " + cause;
        }
    } catch (const std::bad_alloc&) {
        self.obstacle_.clear(); // The CPU decodes all the same.
    }
    if (self.stage_ == Stage::Settled) {
        return decoder->sw_pix_fmt;
    }
    self.stage_ = Stage::Refused;
    return AV_PIX_FMT_NONE;
}

bool Nvdec::take_refusal() {
    has_decoded_ = has_decoded_ || stage_ == Stage::Trying;
    return stage_ != Stage::Waiting && std::exchange(stage_, Stage::Settled) == Stage::Refused;
}

const char* Nvdec::summary() const {
    if (obstacle_.empty()) {
        return has_decoded_ ? "NVDEC" : "the CPU";
    }
    summary_ = fmt::format("{}the CPU ({})", has_decoded_ ? "NVDEC and " : "", obstacle_);
    return summary_.c_str();
}

pixweld::Frame describe_on_gpu(const AVFrame& decoded) {
    static constexpr pxw_external on_default_stream = [] {
        pxw_external where = PXW_INIT(pxw_external);
        where.kind = PXW_EXTERNAL_CUDA_POINTERS;
        return where;
    }();
    const auto& pool = *reinterpret_cast<const AVHWFramesContext*>(decoded.hw_frames_ctx->data);
    // FFmpeg crops such a frame only at the right and the bottom.
    const auto left = static_cast<int>(decoded.crop_left);
    const auto top = static_cast<int>(decoded.crop_top);
    pixweld::Frame frame(decoded.width - left, decoded.height - top,
                         format_from_av(pool.sw_format));
    const pxw_format_info info = pixweld::describe_format(frame.format);
    for (uint32_t i = 0; i < info.plane_count; ++i) {
        frame.planes[i] = {decoded.data[i] +
                               ptrdiff_t{top} / info.block_height[i] * decoded.linesize[i] +
                               ptrdiff_t{left} / info.block_width[i] * info.pixel_bytes[i],
                           decoded.linesize[i], 0};
    }
    frame.memory = PXW_MEMORY_EXTERNAL;
    frame.external = &on_default_stream;
    return frame;
}

} // namespace pxw::media::av
