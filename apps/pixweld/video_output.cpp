#include "video_output.h"

#include "console.h"
#include "errors.h"
#include "image_files.h"
#include "interrupts.h"

namespace cli {
namespace {

bool is_hdr(const pxw_frame& frame) {
    return frame.transfer == PXW_TRANSFER_PQ || frame.transfer == PXW_TRANSFER_HLG;
}

} // namespace

bool is_video_output(const Options& options, const std::string& path) {
    return pxw_sink_is_video(path.c_str()) != 0 ||
           (!options.video.container.empty() && !names_a_picture(path));
}

VideoOutput::VideoOutput(const Options& options, const std::string& path,
                         const pixweld::Context& context, const VideoInput* leader)
    : options_(options), path_(path), pool_(context), resizer_(context),
      next_number_(leader != nullptr ? leader->files().first_number : 0) {
    if (is_video_output(options, path)) {
        open_sink(leader);
    } else {
        pattern_ = find_pattern(path);
        pixweld::check(pxw_file_check((pattern_ ? pattern_->at(next_number_) : path).c_str()));
    }
}

void VideoOutput::open_sink(const VideoInput* leader) {
    const VideoOptions& video = options_.video;
    const std::vector<const char*> extra = c_strings(video.output_options);
    pxw_sink_desc desc = PXW_INIT(pxw_sink_desc);
    desc.flags = (options_.lossless ? uint32_t{PXW_SINK_LOSSLESS} : 0U) |
                 (video.no_audio ? uint32_t{PXW_SINK_NO_AUDIO} : 0U);
    desc.location = path_.c_str();
    desc.container = video.container.c_str();
    desc.codec = video.codec.c_str();
    desc.options = extra.data();
    desc.option_count = static_cast<uint32_t>(extra.size());
    desc.carry_from = leader != nullptr ? leader->source() : nullptr;
    follows_raw_frames_ = leader != nullptr && leader->is_raw();
    if (path_ == "-" && video.container.empty() && follows_raw_frames_) {
        desc.container = "raw";
    }
    desc.format = video.output_format;
    desc.frame_rate = video.output_rate.denominator != 0 || desc.carry_from != nullptr
                          ? video.output_rate
                          : video.input_rate;
    if (leader != nullptr && video.output_rate.denominator == 0) {
        desc.time_base = leader->info().time_base;
    }
    desc.quality = options_.quality;
    desc.effort = options_.effort;
    desc.bit_rate = uint64_t{1000} * video.kilobits;
    desc.threads = options_.threads;
    desc.timeout = video.timeout;
    desc.reconnect = video.reconnect;
    desc.should_stop = [](void*) -> uint32_t { return was_asked_to_stop() ? 1 : 0; };
    desc.log = report_log;
    pxw_sink* sink = nullptr;
    pixweld::check(pxw_sink_open(&desc, &sink));
    sink_.reset(sink);
}

VideoFrame VideoOutput::make_frame(pixweld::Frame natural, const pxw_frame* leading) {
    if (natural.width == 0 || is_full()) {
        return {};
    }
    natural.icc_profile = nullptr;
    natural.icc_profile_size = 0;
    const pixweld::Frame shape =
        sink_ ? shape_for_sink(natural, leading) : shape_for_image(natural);
    if (!first_) {
        first_ = shape;
        first_->hdr = nullptr;
        if (is_hdr(shape) && (!sink_ || pixweld::describe_format(shape.format).sample_bits == 8)) {
            report_warning(path_ +
                           ": the picture is HDR, which does not suit it; add the filter tonemap");
        }
    }
    return pool_.take(shape);
}

pixweld::Frame VideoOutput::shape_for_sink(const pixweld::Frame& natural,
                                           const pxw_frame* leading) {
    const VideoOptions& video = options_.video;
    pixweld::Frame shape = natural;
    if (first_) { // A file has one format and one set of tags.
        shape = *first_;
        shape.width = natural.width;
        shape.height = natural.height;
        shape.time = natural.time;
        shape.hdr = natural.hdr;
        shape.field_order = natural.field_order;
        return shape;
    }
    if (leading != nullptr) {
        follow_leading_frame(shape, *leading);
    }
    shape.matrix = video.output_tags.matrix != 0 ? video.output_tags.matrix : shape.matrix;
    shape.range = video.output_tags.range != 0 ? video.output_tags.range : shape.range;
    shape.pixel_aspect =
        video.pixel_aspect.denominator != 0 ? video.pixel_aspect : shape.pixel_aspect;
    shape.alpha = options_.raw_alpha ? PXW_ALPHA_RAW : PXW_ALPHA_STRAIGHT;
    pixweld::check(pxw_sink_prepare(sink_.get(), &shape));
    return shape;
}

/// A logo's alpha, or a still behind the video, is no reason for another format.
void VideoOutput::follow_leading_frame(pixweld::Frame& shape, const pxw_frame& leading) const {
    const auto is_gray = [](pxw_format format) { return (format & PXW_CHANNELS_MASK) == PXW_GRAY; };
    if (is_gray(leading.format) && !follows_raw_frames_) {
        return; // The graph may have added colour.
    }
    const pxw_format sample = shape.format & PXW_SAMPLE_MASK;
    const bool is_data =
        sample == PXW_F32 && shape.alpha == PXW_ALPHA_RAW && leading.alpha != PXW_ALPHA_RAW;
    if (is_data || sample == PXW_I32 || sample == PXW_U32) {
        return; // An array of numbers is no picture.
    }
    // Tone mapping is for players that take nothing but ordinary video.
    const bool is_tone_mapped = is_hdr(leading) && !is_hdr(shape) && shape.transfer != 0;
    if (shape.matrix == 0 && !is_tone_mapped) {
        shape.matrix = leading.matrix;
        shape.range = leading.range;
        shape.chroma_siting = leading.chroma_siting;
    }
    shape.format = is_tone_mapped && !options_.lossless ? pxw_format{PXW_I420} : leading.format;
}

pixweld::Frame VideoOutput::shape_for_image(pixweld::Frame natural) const {
    if (const pxw_format_info info = pixweld::describe_format(natural.format); info.is_yuv != 0) {
        natural.format = info.sample_bytes == 1 ? PXW_RGBA8 : PXW_RGBA16;
    }
    natural.matrix = natural.range = natural.chroma_siting = 0;
    return frame_for_file(natural, output_type(path_, options_), options_);
}

void VideoOutput::write(const VideoFrame& picture) {
    const pxw_frame& frame = picture.frame;
    has_written_ = is_writing_ = true;
    if (pattern_) {
        write_file(encode_image(pattern_->at(next_number_++), frame, nullptr, options_));
    } else if (!sink_) {
        still_ = picture;
    } else if (frame.width == first_->width && frame.height == first_->height) {
        pixweld::check(pxw_sink_write(sink_.get(), &frame, picture.duration));
    } else {
        pxw_frame shape = frame;
        shape.width = first_->width;
        shape.height = first_->height;
        const VideoFrame resized =
            resizer_.run(fmt::format("scale={}:{}", shape.width, shape.height), picture, shape);
        pixweld::check(pxw_sink_write(sink_.get(), &resized.frame, picture.duration));
    }
    is_writing_ = false;
    note_progress();
}

void VideoOutput::finish() {
    if (!has_written_) {
        report(fmt::format("{} was not written: its branch is disabled", path_));
    } else if (sink_) {
        pixweld::check(pxw_sink_finish(sink_.get()));
    } else if (still_) {
        write_file(encode_image(path_, still_->frame, nullptr, options_));
    }
}

} // namespace cli
