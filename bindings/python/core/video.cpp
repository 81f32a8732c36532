#include "frames.h"

#include <pixweld/media_video.h>

#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

namespace pixweld::python {
namespace {

using namespace nb::literals;

std::vector<const char*> option_list(const std::vector<std::string>& options) {
    std::vector<const char*> list(options.size());
    std::ranges::transform(options, list.begin(), &std::string::c_str);
    return list;
}

/// Turns a source, which calls back, into something that is asked. Its thread needs no GIL.
class Reader {
public:
    struct Decoded {
        HeldFrame shape;
        Fraction duration;
        std::unique_ptr<uint8_t[]> bytes; ///< The planes in turn, with no padding.
        size_t size = 0;
    };

    explicit Reader(pxw_source_desc desc) {
        desc.should_stop = [](void* self) -> uint32_t {
            return static_cast<Reader*>(self)->is_stopping_ ? 1 : 0;
        };
        desc.log = keep_warning;
        desc.user = this;
        pxw_source* source = nullptr;
        check(pxw_source_open(&desc, &source));
        source_.reset(source);
        check(pxw_source_get_info(source, &info_));
    }
    ~Reader() { stop(); }
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;

    [[nodiscard]] pxw_source* source() const { return source_.get(); }
    [[nodiscard]] const pxw_source_info& info() const { return info_; }

    /// Gives false if nothing has happened for a while. `next` stays empty at the end.
    bool take(std::optional<Decoded>& next) {
        std::unique_lock lock(mutex_);
        if (!thread_.joinable() && !is_stopping_) { // Not before: a sink may carry from it.
            thread_ = std::thread([this] { read(); });
        }
        if (!changed_.wait_for(lock, std::chrono::milliseconds(100),
                               [&] { return !ready_.empty() || has_ended_ || is_stopping_; })) {
            return false;
        }
        if (!ready_.empty() && !is_stopping_) {
            next.emplace(std::move(ready_.front()));
            ready_.pop_front();
            changed_.notify_all();
        } else if (failure_) {
            std::rethrow_exception(std::exchange(failure_, nullptr));
        }
        return true;
    }

    void stop() {
        std::unique_lock lock(mutex_);
        is_stopping_ = true;
        changed_.notify_all();
        std::thread running = std::move(thread_);
        lock.unlock();
        if (running.joinable()) {
            running.join();
        }
    }

private:
    void read() {
        std::exception_ptr failure;
        try {
            check(pxw_source_run(source(), guarded<&Reader::give_planes>, guarded<&Reader::keep>,
                                 this));
        } catch (...) {
            failure = std::current_exception();
        }
        const std::lock_guard lock(mutex_);
        failure_ = failure;
        has_ended_ = true;
        changed_.notify_all();
    }

    template <auto Member> static pxw_status guarded(pxw_frame* frame, void* self) noexcept {
        return without_throwing([&] { (static_cast<Reader*>(self)->*Member)(*frame); });
    }
    template <auto Member>
    static pxw_status guarded(const pxw_frame* frame, pxw_fraction duration, void* self) noexcept {
        return without_throwing([&] { (static_cast<Reader*>(self)->*Member)(*frame, duration); });
    }
    template <typename Body> static pxw_status without_throwing(const Body& body) {
        try {
            body();
            return PXW_OK;
        } catch (const std::exception& error) {
            return pxw_fail(PXW_ERROR_MEMORY, error.what());
        }
    }

    void give_planes(pxw_frame& frame) {
        std::array<size_t, PXW_MAX_PLANES + 1> starts = {};
        for (uint32_t i = 0; i < PXW_MAX_PLANES; ++i) {
            const PlaneSize size = plane_size(frame, i);
            starts[i + 1] = starts[i] + size.row_bytes * size.rows;
        }
        filling_size_ = starts.back();
        filling_ = std::make_unique_for_overwrite<uint8_t[]>(filling_size_);
        for (uint32_t i = 0; i < describe_format(frame.format).plane_count; ++i) {
            frame.planes[i] = {filling_.get() + starts[i],
                               static_cast<ptrdiff_t>(plane_size(frame, i).row_bytes), 0};
        }
    }

    void keep(const pxw_frame& frame, pxw_fraction duration) {
        constexpr size_t most_ready = 2;
        std::unique_lock lock(mutex_);
        changed_.wait(
            lock, [&] { return ready_.size() < most_ready || info_.is_live != 0 || is_stopping_; });
        if (ready_.size() >= most_ready) {
            ready_.pop_front();
        }
        ready_.push_back({HeldFrame(frame),
                          {duration.numerator, duration.denominator},
                          std::move(filling_),
                          filling_size_});
        changed_.notify_all();
    }

    std::atomic<bool> is_stopping_ = false;
    detail::Handle<pxw_source, pxw_source_destroy> source_;
    pxw_source_info info_ = PXW_INIT(pxw_source_info);
    std::unique_ptr<uint8_t[]> filling_;
    size_t filling_size_ = 0;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Decoded> ready_;
    bool has_ended_ = false;
    std::exception_ptr failure_;
    std::thread thread_;
};

struct HeldReader {
    [[nodiscard]] Reader& here() const {
        if (reader.is_inherited()) {
            throw Error(PXW_ERROR_UNSUPPORTED,
                        "this video was opened before a fork: open it again in the child");
        }
        return *reader;
    }

    OfOneProcess<Reader> reader;
};

std::unique_ptr<HeldReader> open_source(const nb::bytes& location,
                                        const std::vector<std::string>& options, double start,
                                        double duration, const HeldFrame& raw, Fraction rate,
                                        uint64_t max_pixels) {
    const std::vector<const char*> list = option_list(options);
    pxw_source_desc desc = PXW_INIT(pxw_source_desc);
    desc.location = location.c_str();
    desc.options = list.data();
    desc.option_count = static_cast<uint32_t>(list.size());
    desc.start = start;
    desc.duration = duration;
    desc.width = raw.frame.width;
    desc.height = raw.frame.height;
    desc.format = raw.frame.format;
    desc.max_pixels = max_pixels;
    desc.frame_rate = {rate.first, rate.second};
    auto held = std::make_unique<HeldReader>();
    without_gil([&] { held->reader.emplace(desc); });
    return held;
}

nb::object next_frame(const HeldReader& held) {
    Reader& reader = held.here();
    std::optional<Reader::Decoded> next;
    for (bool has_answer = false; !has_answer;) {
        without_gil([&] { has_answer = reader.take(next); });
        if (PyErr_CheckSignals() != 0) {
            throw nb::python_error();
        }
    }
    if (!next) {
        return nb::none();
    }
    const nb::capsule owner(next->bytes.get(),
                            [](void* bytes) noexcept { delete[] static_cast<uint8_t*>(bytes); });
    return nb::make_tuple(
        next->shape, next->duration,
        nb::ndarray<nb::numpy, uint8_t>(next->bytes.release(), {next->size}, owner));
}

using Sink = detail::Handle<pxw_sink, pxw_sink_destroy>;

struct HeldSink {
    OfOneProcess<Sink> sink;
};

std::unique_ptr<HeldSink> open_sink(const nb::bytes& location, const std::string& codec,
                                    const std::vector<std::string>& options,
                                    const HeldReader* carry_from, Fraction rate, Fraction time_base,
                                    uint32_t quality, bool is_lossless) {
    const std::vector<const char*> list = option_list(options);
    pxw_sink_desc desc = PXW_INIT(pxw_sink_desc);
    desc.flags = is_lossless ? uint32_t{PXW_SINK_LOSSLESS} : 0;
    desc.location = location.c_str();
    desc.codec = codec.empty() ? nullptr : codec.c_str();
    desc.options = list.data();
    desc.option_count = static_cast<uint32_t>(list.size());
    desc.carry_from = carry_from != nullptr ? carry_from->here().source() : nullptr;
    desc.frame_rate = {rate.first, rate.second};
    desc.time_base = {time_base.first, time_base.second};
    desc.quality = quality;
    desc.log = keep_warning;
    auto held = std::make_unique<HeldSink>();
    without_gil([&] {
        pxw_sink* sink = nullptr;
        check(pxw_sink_open(&desc, &sink));
        held->sink.emplace(sink);
    });
    return held;
}

} // namespace

void bind_video(nb::module_& module) {
    nb::class_<HeldReader>(module, "Source")
        .def("next", next_frame)
        .def("stop", [](const HeldReader& held) { without_gil([&] { held.here().stop(); }); })
        .def("info", [](const HeldReader& held) {
            const pxw_source_info& info = held.reader->info();
            return nb::make_tuple(Fraction(info.frame_rate.numerator, info.frame_rate.denominator),
                                  Fraction(info.time_base.numerator, info.time_base.denominator),
                                  info.duration, info.container, info.is_live != 0);
        });
    nb::class_<HeldSink>(module, "Sink")
        .def("prepare",
             [](const HeldSink& held, HeldFrame& shape) {
                 without_gil([&] { check(pxw_sink_prepare(held.sink->get(), &shape.frame)); });
             })
        .def("write",
             [](const HeldSink& held, const HeldFrame& frame, Fraction duration) {
                 without_gil([&] {
                     check(pxw_sink_write(held.sink->get(), &frame.frame,
                                          {duration.first, duration.second}));
                 });
             })
        .def("finish",
             [](const HeldSink& held) {
                 without_gil([&] { check(pxw_sink_finish(held.sink->get())); });
             })
        .def("close", [](const HeldSink& held) { without_gil([&] { held.sink->reset(); }); });
    module.def("open_source", open_source);
    module.def("open_sink", open_sink, "location"_a, "codec"_a, "options"_a, "carry_from"_a.none(),
               "rate"_a, "time_base"_a, "quality"_a, "is_lossless"_a);
}

} // namespace pixweld::python
