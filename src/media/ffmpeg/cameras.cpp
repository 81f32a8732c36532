#include "cameras.h"

#include "../../os/parse_number.h"
#include "tags.h"
#include "v4l2.h"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <algorithm>
#include <sstream>

namespace pxw::media::av {
namespace {

constexpr std::string_view camera_prefix = "camera:";

std::string camera_name(const SourceSettings& settings) {
    return settings.location.substr(
        settings.location.starts_with(camera_prefix) ? camera_prefix.size() : 0);
}

/// What the driver logs when `option` is set. libavdevice has no function for these lists.
std::string logged_list(const std::string& url, const char* option) {
    return capture_log([&] {
        Options options(Pairs{{option, "true"}});
        AVFormatContext* context = nullptr;
        avformat_open_input(&context, url.c_str(), &camera_driver(), options.get());
        avformat_close_input(&context);
    });
}

std::vector<Camera> list_video_sources() {
    AVDeviceInfoList* found = nullptr;
    const int result = avdevice_list_input_sources(&camera_driver(), nullptr, nullptr, &found);
    const Held<AVDeviceInfoList, avdevice_free_list_devices> list(found);
    check(result, "list the cameras");
    std::vector<Camera> cameras;
    for (const AVDeviceInfo* device : std::span(list->devices, list->nb_devices)) {
        const std::span types(device->media_types, device->nb_media_types);
        if (types.empty() || std::count(types.begin(), types.end(), AVMEDIA_TYPE_VIDEO) != 0) {
            cameras.push_back({device->device_name, device->device_description, ""});
        }
    }
    return cameras;
}

std::vector<Camera> list_v4l2() {
    std::vector<Camera> cameras = list_video_sources();
    std::erase_if(cameras, [](const Camera& camera) { return !v4l2_captures_video(camera.name); });
    // They come in no order, and video10 belongs after video2.
    std::sort(cameras.begin(), cameras.end(), [](const Camera& a, const Camera& b) {
        return a.name.size() != b.name.size() ? a.name.size() < b.name.size() : a.name < b.name;
    });
    return cameras;
}

/// It logs "[INDEX] NAME" for each camera, then for each screen, and then for each microphone.
std::vector<Camera> list_avfoundation() {
    std::istringstream lines(logged_list("", "list_devices"));
    std::vector<Camera> cameras;
    for (std::string line; std::getline(lines, line) && !line.ends_with("audio devices:");) {
        const std::string index = std::to_string(cameras.size());
        if (const std::string start = "[" + index + "] ";
            line.starts_with(start) && !line.starts_with(start + "Capture screen ")) {
            cameras.push_back({index, line.substr(start.size()), ""});
        }
    }
    return cameras;
}

std::string select_v4l2(const std::string& name, Options&) { return name; }

std::string select_dshow(const std::string& name, Options& options) {
    options.set_default("rtbufsize", "128M"); // Its own 3 MB are less than one frame of 1080p.
    return "video=" + name;
}

std::string select_avfoundation(const std::string& name, Options& options) {
    options.set_default("framerate", "30"); // It needs an exact rate, and few have its own 29.97.
    return name + ":none";
}

std::string select_android(const std::string& name, Options& options) {
    if (!os::parse_number<size_t>(name)) {
        fail(PXW_ERROR_FILE, "Android's cameras have an index, and no name");
    }
    options.set_default("camera_index", name);
    return "";
}

/// The functions after the first may be null.
struct CameraSystem {
    const char* driver;
    /// Gives the URL.
    std::string (*select)(const std::string& name, Options& options);
    std::vector<Camera> (*list)();
    std::string (*modes)(const std::string& name);
    void (*read_tags)(const std::string& name, AVStream& stream);
    bool takes_format;
    bool takes_mjpeg;
};

constexpr CameraSystem camera_systems[] = {
    {"android_camera", select_android, nullptr, nullptr, nullptr, false, false},
    {"avfoundation", select_avfoundation, list_avfoundation, nullptr, nullptr, true, false},
    {"dshow", select_dshow, list_video_sources,
     [](const std::string& name) { return logged_list("video=" + name, "list_options"); }, nullptr,
     true, true},
    {"video4linux2", select_v4l2, list_v4l2, v4l2_modes, read_v4l2_tags, true, true},
};

const CameraSystem& camera_system() {
    for (const CameraSystem& system : camera_systems) {
        if (av_find_input_format(system.driver) != nullptr) {
            return system;
        }
    }
    fail(PXW_ERROR_UNSUPPORTED, "this FFmpeg has no driver for cameras");
}

void warn_of_another_mode(const SourceSettings& settings, const AVStream& stream) {
    const pxw_source_desc& asked = settings.desc;
    const AVCodecParameters& given = *stream.codecpar;
    const auto pixels = static_cast<AVPixelFormat>(given.format);
    const bool is_raw = given.codec_id == AV_CODEC_ID_RAWVIDEO;
    const double rate = av_q2d(stream.avg_frame_rate);
    constexpr double same_rate = 0.002; // 29.97 serves for 30.
    if ((asked.width != 0 && (std::cmp_not_equal(asked.width, given.width) ||
                              std::cmp_not_equal(asked.height, given.height))) ||
        (asked.format != 0 && (asked.flags & PXW_SOURCE_MJPEG) == 0 &&
         (!is_raw || format_from_av(pixels) != asked.format)) ||
        (is_known(asked.frame_rate) && rate > 0 &&
         std::abs(rate / to_double(asked.frame_rate) - 1) > same_rate)) {
        settings.warn(fmt::format("it has no such mode, and gives {} {}x{} at {:.4g} fps",
                                  is_raw ? pixweld::detail::or_empty(av_get_pix_fmt_name(pixels))
                                         : avcodec_get_name(given.codec_id),
                                  given.width, given.height, rate));
    }
}

} // namespace

const AVInputFormat& camera_driver() { return *av_find_input_format(camera_system().driver); }

std::vector<Camera> find_cameras() {
    const CameraSystem& system = camera_system();
    if (system.list == nullptr) {
        fail(PXW_ERROR_UNSUPPORTED, "{} cannot list its cameras; they count from camera:0",
             system.driver);
    }
    std::vector<Camera> cameras = system.list();
    for (Camera& camera : cameras) {
        camera.modes = system.modes != nullptr ? system.modes(camera.name) : "";
    }
    return cameras;
}

SourceSettings with_camera_named(SourceSettings settings) {
    if (settings.kind != LocationKind::Camera || camera_system().list == nullptr) {
        return settings;
    }
    const std::string name = camera_name(settings);
    if (name.starts_with('/')) {
        return settings;
    }
    const std::vector<Camera> cameras = camera_system().list();
    const std::optional<size_t> index = os::parse_number<size_t>(name);
    for (size_t i = 0; i < cameras.size(); ++i) {
        if (index ? *index == i : cameras[i].name == name || cameras[i].description == name) {
            settings.location = std::string(camera_prefix) + cameras[i].name;
            return settings;
        }
    }
    fail(PXW_ERROR_FILE, "there is no such camera among the {} found, which count from 0",
         cameras.size());
}

std::string ask_for_camera(const SourceSettings& settings, AVFormatContext& context,
                           Options& options) {
    const CameraSystem& system = camera_system();
    const pxw_source_desc& desc = settings.desc;
    if (desc.width != 0) {
        options.set_default("video_size", fmt::format("{}x{}", desc.width, desc.height));
    }
    if (is_known(desc.frame_rate)) {
        options.set_default("framerate", fmt::format("{}/{}", desc.frame_rate.numerator,
                                                     desc.frame_rate.denominator));
    }
    if ((desc.flags & PXW_SOURCE_MJPEG) != 0) {
        if (!system.takes_mjpeg) {
            fail(PXW_ERROR_UNSUPPORTED, "{} cannot be asked for MJPEG", system.driver);
        }
        context.video_codec_id = AV_CODEC_ID_MJPEG;
    } else if (desc.format != 0) {
        const char* name = av_get_pix_fmt_name(format_to_av(desc.format));
        if (!system.takes_format || name == nullptr) {
            fail(PXW_ERROR_UNSUPPORTED, "{} cannot be asked for {}", system.driver,
                 pixweld::describe_format(desc.format).name);
        }
        options.set_default("pixel_format", name);
    }
    context.flags |= AVFMT_FLAG_NONBLOCK; // The drivers heed no interrupt.
    return system.select(camera_name(settings), options);
}

void complete_camera_stream(const SourceSettings& settings, AVStream& stream) {
    if (camera_system().read_tags != nullptr) {
        camera_system().read_tags(camera_name(settings), stream);
    }
    warn_of_another_mode(settings, stream);
}

} // namespace pxw::media::av
