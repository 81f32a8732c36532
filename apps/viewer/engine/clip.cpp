#include "engine/clip.h"

#include "../../../src/os/as_status.h"

#include <cmath>

namespace viewer {
namespace {

constexpr size_t frames_ahead = 3;
constexpr int64_t microseconds = 1'000'000;

} // namespace

double value_of(pxw_fraction time) {
    return time.denominator == 0
               ? 0
               : static_cast<double>(time.numerator) / static_cast<double>(time.denominator);
}

Clip::Clip(const pixweld::Context& context, std::string location, const Options& options,
           Bell& bell)
    : location_(std::move(location)), options_(options), bell_(bell),
      pool_(context, PXW_MEMORY_HOST), thread_([this] { decode(); }) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !queue_.empty() || has_read_all_; });
    if (queue_.empty()) {
        lock.unlock();
        stop();
        throw std::runtime_error(error_.empty() ? location_ + ": there is no frame" : error_);
    }
}

Clip::~Clip() { stop(); }

void Clip::stop() {
    {
        const std::lock_guard lock(mutex_);
        is_interrupted_ = is_stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void Clip::seek(double seconds) {
    const std::lock_guard lock(mutex_);
    // Frames' times count from the start, in whole ticks.
    const double tick = value_of(info_.time_base);
    start_ = std::ceil(std::max(seconds, 0.0) / tick) * tick;
    is_interrupted_ = true;
    has_read_all_ = false;
    queue_.clear();
    changed_.notify_all();
}

std::optional<double> Clip::next_time() const {
    const std::lock_guard lock(mutex_);
    return queue_.empty() ? std::nullopt : std::optional(value_of(queue_.front().frame.time));
}

Picture Clip::take() {
    const std::lock_guard lock(mutex_);
    Picture picture = std::move(queue_.front());
    queue_.pop_front();
    changed_.notify_all();
    return picture;
}

bool Clip::has_ended() const {
    const std::lock_guard lock(mutex_);
    return has_read_all_ && queue_.empty();
}

std::string Clip::error() const {
    const std::lock_guard lock(mutex_);
    return has_read_all_ && queue_.empty() ? error_ : "";
}

void Clip::decode() {
    std::unique_lock lock(mutex_);
    while (!is_stopping_) {
        is_interrupted_ = false;
        const double start = start_;
        lock.unlock();
        std::string error;
        try {
            read_from(start);
        } catch (const std::exception& failure) {
            error = failure.what();
        }
        lock.lock();
        if (!is_interrupted_) {
            has_read_all_ = true;
            error_ = error;
            changed_.notify_all();
            bell_.ring();
        }
        changed_.wait(lock, [&] { return is_interrupted_.load(); });
    }
}

/// A source runs once, so each seek opens another.
void Clip::read_from(double start) {
    pxw_source_desc desc = PXW_INIT(pxw_source_desc);
    desc.flags = options_.mjpeg ? uint32_t{PXW_SOURCE_MJPEG} : 0;
    desc.location = location_.c_str();
    desc.width = options_.width;
    desc.height = options_.height;
    desc.format = options_.format.empty() ? 0 : pixweld::parse_format(options_.format);
    desc.frame_rate = options_.rate;
    desc.start = start;
    desc.user = this;
    desc.should_stop = [](void* self) -> uint32_t {
        return static_cast<Clip*>(self)->is_interrupted_ ? 1 : 0;
    };
    pxw_source* opened = nullptr;
    if (const pxw_status status = pxw_source_open(&desc, &opened); status != PXW_OK) {
        throw std::runtime_error(
            std::string(pxw_last_error()) +
            (status == PXW_ERROR_ARGUMENT ? ": give --size WxH and --format FORMAT" : ""));
    }
    const std::unique_ptr<pxw_source, decltype(&pxw_source_destroy)> source(opened,
                                                                            pxw_source_destroy);
    if (info_.struct_size == 0) {
        info_ = PXW_INIT(pxw_source_info);
        pixweld::check(pxw_source_get_info(opened, &info_));
        is_raw_ = info_.container == std::string_view("raw");
    }
    struct Run {
        Clip& clip;
        double start;
    } run = {*this, start};
    const auto give_planes = [](pxw_frame* frame, void* user) {
        Clip& clip = static_cast<Run*>(user)->clip;
        return pxw::os::as_status([&] {
            clip.filling_ = clip.pool_.take(*frame);
            *frame = clip.filling_.frame;
        });
    };
    const auto on_frame = [](const pxw_frame* frame, pxw_fraction /*duration*/, void* user) {
        const Run& current = *static_cast<Run*>(user);
        return pxw::os::as_status([&] { current.clip.add(*frame, current.start); });
    };
    pixweld::check(pxw_source_run(opened, give_planes, on_frame, &run));
}

void Clip::add(const pxw_frame& frame, double start) {
    // The source's own copy of the metadata lasts for its call alone.
    const auto kept = std::make_shared<std::pair<std::shared_ptr<const void>, pxw_hdr_metadata>>(
        std::move(filling_.owner), frame.hdr != nullptr ? *frame.hdr : pxw_hdr_metadata{});
    Picture picture = {frame, kept};
    picture.frame.buffer = filling_.frame.buffer;
    picture.frame.hdr = frame.hdr != nullptr ? &kept->second : nullptr;
    picture.frame.icc_profile = nullptr;
    picture.frame.icc_profile_size = 0;
    picture.frame.time = {std::llround((start + value_of(frame.time)) * microseconds),
                          microseconds};

    std::unique_lock lock(mutex_);
    if (is_live() && queue_.size() == frames_ahead) {
        queue_.pop_front();
    }
    changed_.wait(lock, [&] { return queue_.size() < frames_ahead || is_interrupted_; });
    if (!is_interrupted_) {
        queue_.push_back(std::move(picture));
        changed_.notify_all();
        bell_.ring();
    }
}

} // namespace viewer
