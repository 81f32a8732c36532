#include "video_input.h"

#include "../../src/os/as_status.h"
#include "console.h"
#include "errors.h"
#include "image_files.h"
#include "interrupts.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace cli {
namespace {

/// Matroska and FLV round times to milliseconds, so two that are this near are the same.
constexpr double same_time = 0.00075;

std::string container_of(const Options& options, size_t index) {
    const std::string name = value_for(options.video.input_containers, index);
    return name == "auto" ? "" : name;
}

} // namespace

bool is_video_input(const Options& options, size_t index) {
    const std::string& path = options.inputs[index];
    if (pxw_source_is_video(path.c_str()) != 0 ||
        (index < options.video.input_containers.size() && container_of(options, index) == "apng")) {
        return true;
    }
    // A pipe cannot be looked into, so what is asked of it decides.
    std::error_code ignored;
    const bool gives_video =
        std::any_of(options.outputs.begin(), options.outputs.end(), [](const std::string& output) {
            return pxw_sink_is_video(output.c_str()) != 0;
        });
    return !names_a_picture(path) && (!container_of(options, index).empty() ||
                                      (std::filesystem::is_other(path, ignored) &&
                                       (gives_video || !options.video.given.empty())));
}

std::vector<const char*> c_strings(const std::vector<std::string>& texts) {
    std::vector<const char*> pointers(texts.size());
    std::transform(texts.begin(), texts.end(), pointers.begin(),
                   [](const std::string& text) { return text.c_str(); });
    return pointers;
}

VideoInput::VideoInput(const Options& options, size_t index, const pixweld::Context& context,
                       const pixweld::Graph& graph)
    : options_(options), index_(index),
      is_table_(graph.input_is_table(static_cast<uint32_t>(index))),
      deinterlaces_(options.video.deinterlace), pool_(context), plane_splitter_(context),
      deinterlacer_(context), squarer_(context) {
    for (const pixweld::Graph::Node& node : graph.nodes()) {
        deinterlaces_ = deinterlaces_ && node.filter != "deinterlace";
    }
    if (is_video_input(options, index)) {
        open_source(context);
        drops_frames_ = options.video.drop_frames.value_or(info_.is_live != 0);
        return;
    }
    files_ = find_source(name(), options.video);
    info_.frame_rate = options.video.image_rate();
    info_.time_base = files_.time_base;
    info_.duration = files_.is_still ? 0 : in_seconds(files_.time_of(files_.files.size()));
}

bool VideoInput::is_raw() const { return source_ && info_.container == std::string_view("raw"); }

bool VideoInput::is_camera() const { return info_.is_live != 0 && !is_url(name()); }

void VideoInput::open_source(const pixweld::Context& context) {
    const VideoOptions& video = options_.video;
    bool is_first_video = true;
    for (size_t i = 0; i < index_; ++i) {
        is_first_video = is_first_video && !is_video_input(options_, i);
    }
    const std::string container = container_of(options_, index_);
    const std::vector<const char*> extra = c_strings(video.input_options);
    pxw_source_desc desc = PXW_INIT(pxw_source_desc);
    desc.flags = (video.skip_damage ? uint32_t{PXW_SOURCE_SKIP_DAMAGE} : 0U) |
                 (video.mjpeg ? uint32_t{PXW_SOURCE_MJPEG} : 0U);
    desc.location = name().c_str();
    desc.container = container.c_str();
    desc.options = extra.data();
    desc.option_count = is_first_video ? static_cast<uint32_t>(extra.size()) : 0;
    desc.width = value_for(options_.sizes, index_).width;
    desc.height = value_for(options_.sizes, index_).height;
    desc.format = value_for(options_.formats, index_);
    desc.frame_rate = video.input_rate;
    desc.matrix = video.input_tags.matrix;
    desc.range = video.input_tags.range;
    desc.transfer = video.input_tags.transfer;
    desc.primaries = video.input_tags.primaries;
    desc.start = video.start;
    desc.duration = video.duration;
    desc.timeout = video.timeout;
    desc.reconnect = video.reconnect;
    desc.max_pixels = options_.max_pixels;
    desc.threads = options_.threads;
    desc.decode_on = video.decode_on_gpu ? context.get() : nullptr;
    desc.should_stop = [](void* self) -> uint32_t {
        return static_cast<VideoInput*>(self)->is_stopping_ || was_asked_to_stop() ? 1 : 0;
    };
    desc.log = report_log;
    desc.user = this;
    pxw_source* source = nullptr;
    const pxw_status status = pxw_source_open(&desc, &source);
    if (status == PXW_ERROR_ARGUMENT) {
        fail_usage("{}: give --size WxH and --format FORMAT", pxw_last_error());
    }
    check_reading(status);
    source_.reset(source);
    pixweld::check(pxw_source_get_info(source, &info_));
}

void VideoInput::start() {
    reading_ = std::async(std::launch::async, [this] {
        try {
            source_ ? read_source() : read_files();
        } catch (...) {
            queue_.close();
            throw;
        }
        queue_.close();
    });
}

void VideoInput::stop() {
    is_stopping_ = true;
    queue_.close();
    if (reading_.valid()) {
        reading_.wait();
    }
}

void VideoInput::read_source() {
    const auto give_planes = [](pxw_frame* frame, void* user) {
        auto& self = *static_cast<VideoInput*>(user);
        return pxw::os::as_status([&] {
            self.filling_ = self.pool_.take(*frame);
            *frame = self.filling_.frame;
        });
    };
    const auto on_frame = [](const pxw_frame* frame, pxw_fraction duration, void* user) {
        auto& self = *static_cast<VideoInput*>(user);
        return pxw::os::as_status([&] {
            self.filling_.describe_as(*frame);
            self.filling_.duration = duration;
            self.add(std::move(self.filling_));
        });
    };
    check_reading(pxw_source_run(source_.get(), give_planes, on_frame, this));
}

void VideoInput::read_files() {
    const pxw_fraction rate = info_.frame_rate;
    for (size_t i = 0; i < files_.files.size() && !is_stopping_ && !was_asked_to_stop(); ++i) {
        Image image = read_image(files_.files[i], options_);
        if (pxw_image_has_more(image.get()) != 0) {
            report_warning(files_.files[i] + ": only its first page or frame is read; an animated "
                                             "PNG needs --input-container apng");
        }
        // Video has no place for a profile.
        if (pxw_image_frame(image.get())->icc_profile_size != 0 && !is_table_ &&
            !options_.raw_alpha) {
            pxw_image* converted = nullptr;
            pixweld::check(pxw_image_convert(image.get(), nullptr, 0, &converted));
            image = {converted, pxw_image_destroy};
        }
        VideoFrame picture = {
            input_frame(image, options_), {rate.denominator, rate.numerator}, image};
        picture.frame.time = files_.time_of(i);
        add(std::move(picture));
    }
}

void VideoInput::add(VideoFrame picture) {
    pxw_frame& frame = picture.frame;
    if (options_.raw_alpha) {
        frame.alpha = PXW_ALPHA_RAW;
    }
    // Fields and the pixels' shape belong to the frame as it is stored, so it is turned later.
    const uint32_t orientation = std::exchange(frame.orientation, 1);
    if (frame.memory == PXW_MEMORY_DEVICE) {
        // In the CPU decoder's format, so that no result depends on which one ran.
        pxw_frame shape = frame;
        shape.format = frame.format == PXW_NV12 ? PXW_I420 : PXW_YUV420 | PXW_U10;
        picture = plane_splitter_.run("null", picture, shape);
    }
    if (deinterlaces_ && frame.field_order != PXW_FIELDS_PROGRESSIVE) {
        pxw_frame shape = frame;
        shape.field_order = PXW_FIELDS_PROGRESSIVE;
        picture = deinterlacer_.run("deinterlace", picture, shape);
    }
    if (const double aspect = in_seconds(frame.pixel_aspect);
        options_.video.square_pixels && aspect > 0 && aspect != 1) {
        pxw_frame shape = frame;
        shape.width =
            2 * static_cast<uint32_t>(std::clamp(std::round(frame.width * aspect / 2), 1.0, 1e9));
        shape.pixel_aspect = {1, 1};
        picture =
            squarer_.run(fmt::format("scale={}:{}", shape.width, shape.height), picture, shape);
    }
    frame.orientation = orientation;
    drops_frames_ ? queue_.push_over(std::move(picture)) : queue_.push(std::move(picture));
}

std::optional<VideoFrame> VideoInput::next() {
    std::optional<VideoFrame> picture = queue_.pop();
    if (!picture && reading_.valid()) {
        reading_.get();
    }
    return picture;
}

const std::optional<VideoFrame>& VideoInput::frame_at(double seconds) {
    if (!current_) {
        current_ = next();
        upcoming_ = next();
    }
    while (upcoming_ && upcoming_->time() <= seconds + same_time) {
        current_ = std::move(upcoming_);
        upcoming_ = next();
    }
    return current_;
}

const std::optional<VideoFrame>& VideoInput::newest_frame() {
    if (!current_) {
        current_ = next();
    }
    while (std::optional<VideoFrame> newer = queue_.pop(false)) {
        current_ = std::move(newer);
    }
    if (reading_.valid() &&
        reading_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        reading_.get();
    }
    return current_;
}

bool VideoInput::has_ended_by(double seconds) const {
    return !current_ || (!upcoming_ && current_->end() <= seconds + same_time);
}

} // namespace cli
