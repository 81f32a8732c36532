// What the media library finds when it loads this module.
#include "cameras.h"
#include "sink.h"

extern "C" {
#include <libavdevice/avdevice.h>
}

namespace pxw::media::av {
namespace {

class Module final : public VideoModule {
public:
    Module() {
        take_over_log();
        avdevice_register_all();
        avformat_network_init();
    }

    std::unique_ptr<Source> open_source(const SourceSettings& settings, ByteStream* pipe) override {
        return std::make_unique<DecodingSource>(settings, pipe);
    }

    std::unique_ptr<Sink> open_sink(const SinkSettings& settings, const std::string& path,
                                    Source* carry_from) override {
        return open_encoding_sink(settings, path, dynamic_cast<DecodingSource*>(carry_from));
    }

    std::vector<Camera> list_cameras() override { return find_cameras(); }
};

} // namespace
} // namespace pxw::media::av

pxw::media::VideoModule* pxw_ffmpeg_module(const char* version) {
    if (version != std::string_view(PXW_MEDIA_VERSION)) {
        return nullptr;
    }
    static pxw::media::av::Module module;
    return &module;
}
