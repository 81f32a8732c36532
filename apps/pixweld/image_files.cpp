#include "image_files.h"

#include "console.h"
#include "errors.h"
#include "interrupts.h"

#include <algorithm>

namespace cli {
namespace {

std::string_view profile_of(const Image& image) {
    const pxw_frame& frame = *pxw_image_frame(image.get());
    return {static_cast<const char*>(frame.icc_profile), frame.icc_profile_size};
}

/// Gives `frame` the tags that its file should have.
pxw_image_write_desc prepare_to_write(const std::string& path, pixweld::Frame& frame,
                                      const Image& first_input, const Options& options) {
    const pixweld::Frame input =
        first_input ? *pxw_image_frame(first_input.get()) : pixweld::Frame(0, 0, PXW_RGB8);
    if (frame.alpha == PXW_ALPHA_RAW && output_type(path, options).holds_premultiplied != 0) {
        frame.alpha = input.alpha; // Nothing converted it, so it still has the input's form.
    }
    // The graph's output is RGB, so it has lost a grey profile that the file can use.
    if (frame.transfer != PXW_TRANSFER_LINEAR || input.transfer == PXW_TRANSFER_LINEAR) {
        frame.icc_profile = input.icc_profile;
        frame.icc_profile_size = input.icc_profile_size;
    }
    const bool had_alpha = pixweld::describe_format(input.format).has_alpha != 0;
    pxw_image_write_desc desc = PXW_INIT(pxw_image_write_desc);
    desc.flags =
        (options.lossless ? uint32_t{PXW_IMAGE_WRITE_LOSSLESS} : 0U) |
        (had_alpha ? 0U : uint32_t{PXW_IMAGE_WRITE_DROP_OPAQUE_ALPHA}) |
        (pxw_image_is_gray(first_input.get()) != 0 ? uint32_t{PXW_IMAGE_WRITE_DETECT_GRAY} : 0U);
    desc.quality = options.quality;
    desc.effort = options.effort;
    desc.log = report_log;
    desc.threads = options.threads;
    return desc;
}

} // namespace

Image read_image(const std::string& path, const Options& options, bool may_be_strips) {
    pxw_image_read_desc desc = PXW_INIT(pxw_image_read_desc);
    desc.max_pixels = options.max_pixels;
    desc.memory_budget = may_be_strips ? options.picture_budget() : 0;
    desc.threads = options.threads;
    pxw_image* image = nullptr;
    check_reading(pxw_image_read(path.c_str(), &desc, &image));
    return {image, pxw_image_destroy};
}

void match_profiles(std::vector<Image>& images, const pixweld::Graph& graph,
                    const Options& options) {
    if (options.raw_alpha || images.empty()) {
        return;
    }
    const std::string_view wanted = profile_of(images.front());
    for (uint32_t i = 1; i < images.size(); ++i) {
        Image& image = images[i];
        // Grey with no profile is most often a mask, whose numbers are what counts.
        const bool is_mask = profile_of(image).empty() && pxw_image_is_gray(image.get()) != 0;
        if (profile_of(image) != wanted && !is_mask && !graph.input_is_table(i)) {
            pxw_image* converted = nullptr;
            pixweld::check(
                pxw_image_convert(image.get(), wanted.data(), wanted.size(), &converted));
            image = {converted, pxw_image_destroy};
        }
    }
}

pixweld::Frame input_frame(const Image& image, const Options& options) {
    pixweld::Frame frame = *pxw_image_frame(image.get());
    if (options.raw_alpha) {
        frame.alpha = PXW_ALPHA_RAW;
    }
    return frame;
}

bool names_a_picture(const std::string& path) {
    pxw_image_type_info type = PXW_INIT(pxw_image_type_info);
    return pxw_image_type_describe(path.c_str(), &type) == PXW_OK;
}

pxw_image_type_info output_type(const std::string& path, const Options& options) {
    pxw_image_type_info type = PXW_INIT(pxw_image_type_info);
    if (pxw_image_type_describe(path.c_str(), &type) != PXW_OK) {
        fail_usage("{}", pxw_last_error());
    }
    if (options.lossless && type.can_be_lossless == 0) {
        fail_usage("{}: {} cannot be --lossless", path, type.name);
    }
    if (options.depth > type.deepest_sample) {
        fail_usage("{}: {} holds --depth {} only", path, type.name,
                   type.deepest_sample == PXW_U8 ? "8" : "8 or 16");
    }
    return type;
}

pixweld::Frame frame_for_file(pixweld::Frame natural, const pxw_image_type_info& type,
                              const Options& options) {
    const pxw_format sample = options.depth != 0 ? options.depth : natural.format & PXW_SAMPLE_MASK;
    natural.format = PXW_RGBA | std::min(sample, type.deepest_sample);
    if (options.raw_alpha) {
        natural.alpha = PXW_ALPHA_RAW;
    } else if (type.holds_premultiplied == 0) {
        natural.alpha = PXW_ALPHA_STRAIGHT;
    }
    return natural;
}

File encode_image(const std::string& path, pixweld::Frame frame, const Image& first_input,
                  const Options& options) {
    const pxw_image_write_desc desc = prepare_to_write(path, frame, first_input, options);
    pxw_file* file = nullptr;
    pixweld::check(pxw_image_encode(path.c_str(), &frame, &desc, &file));
    return File(file);
}

ImageOutput::ImageOutput(std::string path, const pixweld::Frame& frame, Image first_input,
                         const Options& options)
    : path_(std::move(path)), first_input_(std::move(first_input)), options_(options),
      frame_(frame) {
    const uint64_t pixels = uint64_t{frame.width} * frame.height;
    if (pixels == 0 || pixels <= options.picture_budget() /
                                     pixweld::describe_format(frame.format).pixel_bytes[0]) {
        frame_ = buffer_.emplace(frame).frame();
        return;
    }
    pixweld::Frame in_file = frame;
    const pxw_image_write_desc desc = prepare_to_write(path_, in_file, first_input_, options);
    pxw_image_writer* writer = nullptr;
    pixweld::check(pxw_image_writer_create(path_.c_str(), &in_file, &desc, &writer));
    writer_.reset(writer);
    const pxw_frame& strips = *pxw_image_writer_frame(writer);
    frame_.memory = strips.memory;
    frame_.on_strip = strips.on_strip;
    frame_.strip_user = strips.strip_user;
}

File ImageOutput::finish() {
    if (!writer_) {
        return encode_image(path_, frame_, first_input_, options_);
    }
    pxw_file* file = nullptr;
    pixweld::check(pxw_image_writer_finish(writer_.get(), &file));
    return File(file);
}

File text_file(const std::string& path, std::string_view text) {
    pxw_file* file = nullptr;
    pixweld::check(pxw_file_create(path.c_str(), text.data(), text.size(), &file));
    return File(file);
}

void write_files(std::span<const File> files) {
    std::vector<const pxw_file*> handles;
    handles.reserve(files.size());
    for (const File& file : files) {
        handles.push_back(file.get());
    }
    const InterruptsHeld held;
    pixweld::check(pxw_file_write(handles.data(), static_cast<uint32_t>(handles.size())));
}

} // namespace cli
