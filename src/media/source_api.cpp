// The C interface of sources and cameras.
#include "codec.h"
#include "planes.h"
#include "raw_video.h"
#include "system.h"
#include "video_handles.h"
#include "y4m.h"

#include <filesystem>

using namespace pxw::media;

namespace {

/// Hands frames to the caller's callbacks, with the caller's tags.
class CallerReceiver final : public Receiver {
public:
    CallerReceiver(const pxw_source_desc& desc, pxw_planes_callback planes_callback,
                   pxw_frame_callback on_frame, void* user)
        : desc_(desc), give_planes_(planes_callback), on_frame_(on_frame), user_(user) {}

    void give_planes(pxw_frame& frame) override {
        std::fill(std::begin(frame.planes), std::end(frame.planes), pxw_plane{});
        if (give_planes_ == nullptr) {
            lay_out_planes(frame, memory_);
            return;
        }
        const bool is_from_host = frame.memory == PXW_MEMORY_HOST;
        frame.memory = is_from_host ? PXW_MEMORY_HOST : PXW_MEMORY_DEVICE;
        frame.external = nullptr;
        pxw_frame given = frame;
        pixweld::check(give_planes_(&given, user_));
        std::copy(std::begin(given.planes), std::end(given.planes), frame.planes);
        frame.memory = given.memory;
        frame.buffer = given.buffer;
        frame.external = given.external;
        if (is_from_host) {
            check_has_planes(frame);
        }
    }

    void take(pxw_frame frame, pxw_fraction duration) override {
        frame.matrix = desc_.matrix != 0 ? desc_.matrix : frame.matrix;
        frame.range = desc_.range != 0 ? desc_.range : frame.range;
        frame.transfer = desc_.transfer != 0 ? desc_.transfer : frame.transfer;
        frame.primaries = desc_.primaries != 0 ? desc_.primaries : frame.primaries;
        pixweld::settle_tags(frame);
        pixweld::check(on_frame_(&frame, duration, user_));
    }

    void take_borrowed(const pxw_frame& frame, pxw_fraction duration) override {
        pxw_frame copy = frame;
        if (give_planes_ != nullptr) {
            give_planes(copy);
            if (frame.memory == PXW_MEMORY_HOST) {
                copy_planes(frame, copy);
            } else {
                pixweld::check(pxw_frame_copy(desc_.decode_on, &frame, &copy, nullptr));
            }
        }
        take(copy, duration);
    }

private:
    const pxw_source_desc& desc_;
    pxw_planes_callback give_planes_;
    pxw_frame_callback on_frame_;
    void* user_;
    Bytes memory_;
};

std::string guess_container(const SourceSettings& settings, ByteInput& input) {
    const std::string& path = settings.location;
    if (input.starts_with(y4m_signature) || extension_of(path) == "y4m") {
        return "y4m";
    }
    const bool is_described = settings.desc.width != 0 && settings.desc.format != 0;
    return names_raw_frames(path) || (is_described && !names_container(path)) ? "raw" : "";
}

void open_source(pxw_source& opened) {
    SourceSettings& settings = opened.settings;
    const auto is_built_in = [&] {
        return settings.container == "raw" || settings.container == "y4m";
    };
    // With one of FFmpeg's devices for a container, the location need not be a file.
    std::error_code ignored;
    const bool reads_bytes =
        settings.kind == LocationKind::Standard ||
        (settings.kind == LocationKind::Path &&
         (settings.container.empty() || is_built_in() ||
          std::filesystem::is_fifo(pxw::os::path_of(settings.location), ignored)));
    if (reads_bytes) {
        opened.input = std::make_unique<ByteInput>(settings);
        if (settings.container.empty()) {
            settings.container = guess_container(settings, *opened.input);
        }
    }
    if (!is_built_in()) {
        const bool is_pipe =
            reads_bytes && (settings.kind == LocationKind::Standard || !opened.input->bytes_left());
        opened.source =
            ffmpeg_module().open_source(settings, is_pipe ? opened.input.get() : nullptr);
    } else if (reads_bytes) {
        opened.source = open_raw_source(settings, *opened.input, settings.container == "y4m");
    } else {
        fail(PXW_ERROR_UNSUPPORTED, "the container '{}' is for files and pipes",
             settings.container);
    }
}

} // namespace

uint32_t pxw_source_is_video(const char* location) {
    bool is_video = false;
    as_status([&] {
        require(location, "location");
        is_video = pxw::os::kind_of_file(location) == pxw::os::FileKind::Ordinary &&
                           location != std::string_view("-")
                       ? !looks_like_image(location)
                       : pxw_sink_is_video(location) != 0 ||
                             kind_of_location(location) == LocationKind::Camera;
    });
    return is_video ? 1 : 0;
}

pxw_status pxw_source_open(const pxw_source_desc* desc, pxw_source** source) {
    return as_status([&] {
        clear_handles(source, "source");
        auto opened = std::make_unique<pxw_source>();
        opened->settings = read_settings(desc);
        SourceSettings& settings = opened->settings;
        check_flags(settings.desc.flags, PXW_SOURCE_SKIP_DAMAGE | PXW_SOURCE_MJPEG);
        check_seconds(settings.desc.start, "start");
        check_seconds(settings.desc.duration, "duration");
        check_color_tags(PXW_ERROR_ARGUMENT, settings.desc);
        if (settings.desc.max_pixels == 0) {
            settings.desc.max_pixels = default_max_pixels;
        }
        about_file(settings.location, [&] {
            try {
                open_source(*opened);
            } catch (const pixweld::Error&) {
                if (settings.should_stop()) {
                    fail(PXW_ERROR_CANCELLED, "stopped before it was open");
                }
                throw;
            }
        });
        *source = opened.release();
    });
}

void pxw_source_destroy(pxw_source* source) { delete source; }

pxw_status pxw_source_get_info(const pxw_source* source, pxw_source_info* info) {
    return as_status([&] {
        require(source, "source");
        require(info, "info");
        const uint32_t size = read_struct(info, "info").struct_size;
        *info = source->source->info();
        info->struct_size = size;
    });
}

pxw_status pxw_source_run(pxw_source* source, pxw_planes_callback give_planes,
                          pxw_frame_callback on_frame, void* user) {
    return as_status([&] {
        require(source, "source");
        about_file(source->settings.location, [&] {
            if (on_frame == nullptr) {
                fail(PXW_ERROR_ARGUMENT, "`on_frame` is NULL");
            }
            if (std::exchange(source->has_run, true)) {
                fail(PXW_ERROR_ARGUMENT, "a source can be run only once");
            }
            CallerReceiver receiver(source->settings.desc, give_planes, on_frame, user);
            source->source->run(receiver);
        });
    });
}

pxw_status pxw_camera_list(void (*visit)(const pxw_camera_info* camera, void* user), void* user) {
    return as_status([&] {
        if (visit == nullptr) {
            fail(PXW_ERROR_ARGUMENT, "`visit` is NULL");
        }
        for (const Camera& camera : ffmpeg_module().list_cameras()) {
            const std::string location = "camera:" + camera.name;
            const pxw_camera_info info = {sizeof(pxw_camera_info), location.c_str(),
                                          camera.description.c_str(), camera.modes.c_str()};
            visit(&info, user);
        }
    });
}
