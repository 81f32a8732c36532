#include "cameras.h"

#include "tags.h"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <algorithm>
#include <charconv>

namespace pxw::media::av {
namespace {

struct Driver {
    const char* name;
    const char* url_prefix;
    const char* format_option;
    const char* mjpeg_option;
    /// Makes it log a camera's modes, which libavdevice has no function for.
    const char* list_option;
    const char* list_value;
    /// It takes an index itself, and cannot list its cameras.
    bool counts_cameras;
};

#if defined(_WIN32)
constexpr Driver driver = {"dshow",        "video=", "pixel_format", "vcodec",
                           "list_options", "true",   false};
#elif defined(__APPLE__)
constexpr Driver driver = {"avfoundation", "", "pixel_format", nullptr, nullptr, nullptr, true};
#elif defined(__ANDROID__)
constexpr Driver driver = {"android_camera", "", nullptr, nullptr, nullptr, nullptr, true};
#else
constexpr Driver driver = {"video4linux2", "",    "input_format", "input_format",
                           "list_formats", "all", false};
#endif

/// With no modes.
std::vector<Camera> name_cameras() {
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
    // V4L2 lists them in no order, and video10 belongs after video2.
    std::sort(cameras.begin(), cameras.end(), [](const Camera& a, const Camera& b) {
        return a.name.size() != b.name.size() ? a.name.size() < b.name.size() : a.name < b.name;
    });
    return cameras;
}

} // namespace

const AVInputFormat& camera_driver() {
    const AVInputFormat* format = av_find_input_format(driver.name);
    if (format == nullptr) {
        fail(PXW_ERROR_UNSUPPORTED, "this FFmpeg has no camera driver {}", driver.name);
    }
    return *format;
}

std::string camera_url(const std::string& location) {
    constexpr std::string_view prefix = "camera:";
    std::string name = location.starts_with(prefix) ? location.substr(prefix.size()) : location;
    size_t index = 0;
    const char* end = name.data() + name.size();
    if (!driver.counts_cameras && std::from_chars(name.data(), end, index).ptr == end) {
        const std::vector<Camera> cameras = name_cameras();
        if (index >= cameras.size()) {
            fail(PXW_ERROR_FILE, "there is no such camera: {} were found, and they count from 0",
                 cameras.size());
        }
        name = cameras[index].name;
    }
    return driver.url_prefix + name;
}

void ask_for_camera_mode(const pxw_source_desc& desc, Options& options) {
    if (desc.width != 0) {
        options.set_default("video_size", fmt::format("{}x{}", desc.width, desc.height));
    }
    if (is_known(desc.frame_rate)) {
        options.set_default("framerate", fmt::format("{}/{}", desc.frame_rate.numerator,
                                                     desc.frame_rate.denominator));
    }
    const bool wants_mjpeg = (desc.flags & PXW_SOURCE_MJPEG) != 0;
    if (wants_mjpeg || desc.format != 0) {
        const char* option = wants_mjpeg ? driver.mjpeg_option : driver.format_option;
        const char* value = wants_mjpeg ? "mjpeg" : av_get_pix_fmt_name(format_to_av(desc.format));
        if (option == nullptr || value == nullptr) {
            fail(PXW_ERROR_UNSUPPORTED, "{} cannot be asked for that format", driver.name);
        }
        options.set_default(option, value);
    }
}

std::vector<Camera> find_cameras() {
    std::vector<Camera> cameras = name_cameras();
    for (size_t i = 0; driver.list_option != nullptr && i < cameras.size(); ++i) {
        cameras[i].modes = capture_log([&] {
            Options options(Pairs{{driver.list_option, driver.list_value}});
            AVFormatContext* context = nullptr;
            avformat_open_input(&context, (driver.url_prefix + cameras[i].name).c_str(),
                                &camera_driver(), options.get());
            avformat_close_input(&context);
        });
    }
    return cameras;
}

} // namespace pxw::media::av
