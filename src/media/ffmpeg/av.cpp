#include "av.h"

#include <algorithm>
#include <array>
#include <thread>

namespace pxw::media::av {
namespace {

/// FFmpeg logs from its own code, which no exception may cross. So a line takes no allocation.
using LogLine = std::array<char, 512>;
thread_local LogLine logged_cause = {};
thread_local LogLine demuxer_complaint = {};

struct Capture {
    std::string text;
    bool lacked_memory = false;
};
thread_local Capture* captured_log = nullptr;

std::string take(LogLine& line) {
    std::string text = line.data();
    line[0] = '\0';
    return text;
}

/// It marks the decoders whose `opaque` is ours, among all those of the process.
AVPixelFormat choose_default_format(AVCodecContext* decoder, const AVPixelFormat* formats) {
    return avcodec_default_get_format(decoder, formats);
}

/// On several threads, a decoder loses the flag of a damaged frame. Only its log still tells.
void notice_concealment(void* context, std::string_view format) {
    if (context != nullptr && format.starts_with("concealing ") &&
        *static_cast<const AVClass**>(context) == avcodec_get_class()) {
        const auto& decoder = *static_cast<const AVCodecContext*>(context);
        if (decoder.get_format == choose_default_format) {
            *static_cast<std::atomic<bool>*>(decoder.opaque) = true;
        }
    }
}

void on_log(void* context, int level, const char* format, va_list arguments) noexcept {
    notice_concealment(context, format);
    constexpr int level_mask = 0xFF; // The rest is a colour.
    level &= level_mask;
    if (level > (captured_log != nullptr ? AV_LOG_INFO : AV_LOG_ERROR)) {
        return;
    }
    LogLine line = {};
    std::vsnprintf(line.data(), line.size(), format, arguments);
    if (captured_log != nullptr) {
        try {
            captured_log->text += line.data();
        } catch (const std::bad_alloc&) {
            captured_log->lacked_memory = true;
        }
        return;
    }
    line[std::string_view(line.data()).find_last_not_of("\n. ") + 1] = '\0';
    if (logged_cause[0] == '\0') {
        logged_cause = line;
    }
    if (demuxer_complaint[0] == '\0' && context != nullptr &&
        *static_cast<const AVClass**>(context) == avformat_get_class()) {
        demuxer_complaint = line;
    }
}

} // namespace

Pairs pairs_of(const AVDictionary* dictionary) {
    Pairs pairs;
    for (const AVDictionaryEntry* entry = nullptr;
         (entry = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr;) {
        pairs.emplace_back(entry->key, entry->value);
    }
    return pairs;
}

void add_pairs(AVDictionary** dictionary, const Pairs& pairs) {
    for (const auto& [key, value] : pairs) {
        check(av_dict_set(dictionary, key.c_str(), value.c_str(), 0), "store a tag");
    }
}

void Options::set_default(const char* key, const std::string& value) {
    check(av_dict_set(&dictionary_, key, value.c_str(), AV_DICT_DONT_OVERWRITE), "store an option");
}

void Options::prepend(const char* key, const std::string& value, const char* separator) {
    const AVDictionaryEntry* given = av_dict_get(dictionary_, key, nullptr, 0);
    add_pairs(&dictionary_, {{key, given != nullptr ? value + separator + given->value : value}});
}

void Options::check_taken(const Pairs& given) const {
    for (const auto& [key, value] : given) {
        if (av_dict_get(dictionary_, key.c_str(), nullptr, 0) != nullptr) {
            fail(PXW_ERROR_PARAMETER, "FFmpeg has no option '{}' for it", key);
        }
    }
}

void take_over_log() { av_log_set_callback(on_log); }

std::string take_logged_cause() { return take(logged_cause); }

std::string explain(int error) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> words = {};
    av_strerror(error, words.data(), words.size());
    const std::string cause = take_logged_cause();
    return cause.empty() ? words.data() : fmt::format("{} ({})", cause, words.data());
}

int check(int result, std::string_view action) {
    if (result < 0) {
        fail(result == AVERROR(ENOMEM) ? PXW_ERROR_MEMORY : PXW_ERROR_FILE, "cannot {}: {}", action,
             explain(result));
    }
    logged_cause[0] = '\0';
    return result;
}

std::string take_demuxer_complaint() { return take(demuxer_complaint); }

std::string capture_log(const std::function<void()>& work) {
    Capture capture;
    const auto stop_capturing = [](Capture*) { captured_log = nullptr; };
    const std::unique_ptr<Capture, decltype(stop_capturing)> capturing(&capture);
    captured_log = capturing.get();
    work();
    if (capture.lacked_memory) {
        throw std::bad_alloc();
    }
    return capture.text;
}

AVIOInterruptCB Watchdog::callback() {
    return {[](void* opaque) {
                const auto& self = *static_cast<const Watchdog*>(opaque);
                return self.has_expired() || self.should_stop_() ? 1 : 0;
            },
            this};
}

int Watchdog::check(int result, std::string_view action) const {
    if (result < 0 && has_expired()) {
        fail(PXW_ERROR_FILE, "cannot {}: timed out after {} s", action, timeout_);
    }
    return av::check(result, action);
}

bool keep_trying(double seconds, const std::function<bool()>& should_stop,
                 const std::function<void()>& attempt) {
    for (const Clock::time_point end = after(seconds); Clock::now() < end && !should_stop();) {
        try {
            attempt();
            return true;
        } catch (const pixweld::Error&) {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
    }
    return false;
}

bool is_live_protocol(std::string_view url) {
    constexpr std::array schemes = {
        "rtmp", "rtsp", "rtp:", "srtp:", "srt:", "rist:", "udp", "tcp:"};
    return url.find("://") != std::string_view::npos &&
           std::any_of(schemes.begin(), schemes.end(),
                       [&](const char* scheme) { return url.starts_with(scheme); });
}

Coder new_decoder(const AVCodecParameters& parameters, AVRational time_base, uint32_t threads,
                  const AVCodec* codec) {
    codec = codec != nullptr ? codec : avcodec_find_decoder(parameters.codec_id);
    if (codec == nullptr) {
        fail(PXW_ERROR_UNSUPPORTED, "FFmpeg has no decoder for its codec, {}",
             avcodec_get_name(parameters.codec_id));
    }
    Coder decoder(allocated(avcodec_alloc_context3(codec)));
    check(avcodec_parameters_to_context(decoder.get(), &parameters), "set up the decoder");
    decoder->pkt_timebase = time_base;
    decoder->thread_count = static_cast<int>(threads);
    decoder->flags |= AV_CODEC_FLAG_UNALIGNED; // Or a stream's left margin is not cropped in full.
    return decoder;
}

void start_decoder(AVCodecContext& decoder) {
    check(avcodec_open2(&decoder, decoder.codec, nullptr),
          fmt::format("open the decoder {}", decoder.codec->name));
}

Coder open_decoder(const AVCodecParameters& parameters, AVRational time_base, uint32_t threads,
                   std::atomic<bool>* concealed, const AVCodec* codec) {
    Coder decoder = new_decoder(parameters, time_base, threads, codec);
    if (concealed != nullptr) {
        decoder->opaque = concealed;
        decoder->get_format = choose_default_format;
    }
    start_decoder(*decoder);
    return decoder;
}

void encode_frame(AVCodecContext& encoder, const AVFrame* frame, const PacketCallback& give) {
    check(avcodec_send_frame(&encoder, frame), "encode");
    const Packet packet = new_packet();
    for (int result = 0;
         (result = avcodec_receive_packet(&encoder, packet.get())) != AVERROR(EAGAIN) &&
         result != AVERROR_EOF;) {
        check(result, "encode");
        give(*packet);
    }
}

} // namespace pxw::media::av
