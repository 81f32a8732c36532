// The C interface of sinks.
#include "planes.h"
#include "raw_video.h"
#include "video_handles.h"

using namespace pxw::media;

struct pxw_sink {
    SinkSettings settings;
    std::unique_ptr<ByteOutput> output = {};
    std::unique_ptr<Sink> sink = {};
    std::optional<pxw_frame> prepared = {};
    bool has_started = false;
    bool has_ended = false; ///< Finished, or failed.
};

namespace {

void fill_in_timing(pxw_sink_desc& desc) {
    check_ratio(desc.time_base, "time_base");
    if (!is_known(desc.frame_rate) && desc.carry_from != nullptr) {
        const pxw_source_info info = desc.carry_from->source->info();
        desc.frame_rate = info.frame_rate;
        desc.time_base = is_known(desc.time_base) ? desc.time_base : info.time_base;
    }
    desc.frame_rate = is_known(desc.frame_rate) ? desc.frame_rate : default_frame_rate;
    desc.time_base = is_known(desc.time_base) ? desc.time_base : inverse(desc.frame_rate);
}

void open_sink(pxw_sink& opened) {
    SinkSettings& settings = opened.settings;
    pxw_sink_desc& desc = settings.desc;
    if (desc.quality > 100 || desc.effort > 9) {
        fail(PXW_ERROR_ARGUMENT, "the quality goes up to 100, and the effort up to 9");
    }
    if (desc.carry_from != nullptr && desc.carry_from->has_run) {
        fail(PXW_ERROR_ARGUMENT, "the source to carry sound from has run already");
    }
    if (settings.kind == LocationKind::Camera) {
        settings.kind = LocationKind::Path;
    }
    fill_in_timing(desc);
    const bool is_url = settings.kind == LocationKind::Url;
    if (settings.container.empty() && !is_url) {
        const bool is_y4m =
            settings.kind == LocationKind::Standard || extension_of(settings.location) == "y4m";
        settings.container = is_y4m ? "y4m" : names_raw_frames(settings.location) ? "raw" : "";
    }
    opened.output = std::make_unique<ByteOutput>(settings);
    if (settings.container != "raw" && settings.container != "y4m") {
        opened.sink = ffmpeg_module().open_sink(
            settings, opened.output->path(),
            desc.carry_from != nullptr ? desc.carry_from->source.get() : nullptr);
    } else if (!is_url) {
        opened.sink = open_raw_sink(settings, *opened.output, settings.container == "y4m");
    } else {
        fail(PXW_ERROR_UNSUPPORTED, "the container '{}' is for files and pipes",
             settings.container);
    }
}

void check_suits(const pxw_sink& sink, const pxw_frame& frame) {
    if (!sink.prepared) {
        fail(PXW_ERROR_ARGUMENT, "pxw_sink_prepare must come before the first write");
    }
    check_tags(frame);
    const pxw_frame& wanted = *sink.prepared;
    if (frame.width != wanted.width || frame.height != wanted.height ||
        frame.format != wanted.format) {
        fail(PXW_ERROR_FRAME, "it was prepared for {}x{} {}, and this frame is {}x{} {}",
             wanted.width, wanted.height, pixweld::describe_format(wanted.format).name, frame.width,
             frame.height, pixweld::describe_format(frame.format).name);
    }
    if (frame.orientation > 1) {
        fail(PXW_ERROR_FRAME, "a frame must be upright, and this has orientation {}",
             frame.orientation);
    }
    check_has_planes(frame);
}

template <typename Work> pxw_status with_sink(pxw_sink* sink, const Work& work) {
    return as_status([&] {
        require(sink, "sink");
        about_file(sink->settings.location, [&] {
            if (sink->has_ended) {
                fail(PXW_ERROR_ARGUMENT, "the sink has finished or failed");
            }
            work();
        });
    });
}

} // namespace

uint32_t pxw_sink_is_video(const char* location) {
    bool is_video = false;
    as_status([&] {
        require(location, "location");
        const LocationKind kind = kind_of_location(location);
        is_video = kind == LocationKind::Standard || kind == LocationKind::Url ||
                   names_container(location) || names_raw_frames(location);
    });
    return is_video ? 1 : 0;
}

pxw_status pxw_sink_open(const pxw_sink_desc* desc, pxw_sink** sink) {
    return as_status([&] {
        clear_handles(sink, "sink");
        auto opened = std::make_unique<pxw_sink>();
        opened->settings = read_settings(desc);
        check_flags(desc->flags, PXW_SINK_LOSSLESS | PXW_SINK_NO_AUDIO);
        opened->settings.codec = pixweld::detail::or_empty(desc->codec);
        about_file(opened->settings.location, [&] { open_sink(*opened); });
        *sink = opened.release();
    });
}

void pxw_sink_destroy(pxw_sink* sink) { delete sink; }

pxw_status pxw_sink_prepare(pxw_sink* sink, pxw_frame* frame) {
    return with_sink(sink, [&] {
        require(frame, "frame");
        pxw_frame chosen = read_struct(frame, "frame");
        if (sink->prepared) {
            fail(PXW_ERROR_ARGUMENT, "a sink can be prepared only once");
        }
        check_tags(chosen);
        check_size(chosen.width, chosen.height, INT32_MAX);
        sink->sink->choose_format(chosen);
        pixweld::settle_tags(chosen);
        sink->prepared = *frame = chosen;
    });
}

pxw_status pxw_sink_write(pxw_sink* sink, const pxw_frame* frame, pxw_fraction duration) {
    return with_sink(sink, [&] {
        require(frame, "frame");
        pxw_frame tagged = read_struct(frame, "frame");
        check_suits(*sink, tagged);
        if (tagged.time.denominator < 0 || duration.denominator < 0 || duration.numerator < 0) {
            fail(PXW_ERROR_ARGUMENT, "a duration and the denominator of a time cannot be negative");
        }
        pixweld::settle_tags(tagged);
        sink->has_ended = true; // Unless the write succeeds.
        if (!std::exchange(sink->has_started, true)) {
            sink->sink->start(tagged);
        }
        sink->sink->write(tagged,
                          is_known(duration) ? duration : inverse(sink->settings.desc.frame_rate));
        sink->has_ended = false;
    });
}

pxw_status pxw_sink_finish(pxw_sink* sink) {
    return with_sink(sink, [&] {
        if (!sink->has_started) {
            fail(PXW_ERROR_ARGUMENT, "no frame was written");
        }
        sink->has_ended = true;
        sink->sink->finish();
        sink->output->commit();
    });
}
