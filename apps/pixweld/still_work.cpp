#include "still_work.h"

#include "errors.h"
#include "interrupts.h"
#include "places.h"

#include <algorithm>

namespace cli {
namespace {

void check_nothing_is_lost(const Job& job, const std::string& input_with_more) {
    for (const std::string& output : job.outputs) {
        if (is_same_file(output, input_with_more)) {
            fail(PXW_ERROR_FILE, "{}: writing over it would lose all but its first page or frame",
                 output);
        }
    }
}

bool has_strips(std::span<const pxw_frame* const> frames) {
    return std::any_of(frames.begin(), frames.end(), [](const pxw_frame* frame) {
        return frame != nullptr && frame->memory == PXW_MEMORY_STRIPS;
    });
}

std::string timings_text(const pxw_timings& timings) {
    std::string passes;
    for (const double ms : std::span(timings.pass_ms, timings.pass_count)) {
        passes += fmt::format("{}{:.3f}", passes.empty() ? "" : " + ", ms);
    }
    return fmt::format(", compile {:.2f} ms, upload {:.3f} ms, passes {} ms, readback {:.3f} ms",
                       timings.compile_ms, timings.upload_ms, passes.empty() ? "0" : passes,
                       timings.readback_ms);
}

} // namespace

Decoded decode_file(const std::string& path, const Options& options) {
    const Stopwatch clock;
    Image image = read_image(path, options, true);
    if (pxw_image_has_more(image.get()) != 0) {
        report_warning(path + ": only its first page or frame is read");
    }
    return {std::move(image), clock.milliseconds()};
}

void StillWork::decode(const Stills& stills, const pixweld::Graph& graph, bool is_first) {
    double milliseconds = 0;
    for (size_t i = 0; i < stills.size(); ++i) {
        const bool shared = stills[i].valid();
        const Decoded input = shared ? stills[i].get() : decode_file(job_.inputs[i], options_);
        if (pxw_image_has_more(input.image.get()) != 0) {
            check_nothing_is_lost(job_, job_.inputs[i]);
        }
        if (!shared && label_.empty()) {
            label_ = job_.inputs[i] + ": ";
        }
        inputs_.push_back(input.image);
        milliseconds += shared && !is_first ? 0 : input.milliseconds;
    }
    const Stopwatch converting;
    match_profiles(inputs_, graph, options_);
    timings_ = fmt::format("decode {:.2f} ms", milliseconds + converting.milliseconds());
}

void StillWork::filter(pixweld::Graph& graph, ProgressBar& progress) {
    std::vector<pixweld::Frame> inputs;
    inputs.reserve(inputs_.size());
    for (const Image& image : inputs_) {
        inputs.emplace_back(input_frame(image, options_)).time = job_.time;
    }
    try {
        for (uint32_t i = 0; i < graph.output_count(); ++i) {
            outputs_.push_back(make_output(graph, inputs, i));
        }
        run_graph(graph, inputs, progress);
    } catch (const pixweld::Error& error) {
        const std::string_view message = error.what();
        fail(error.status(), "{}{}", message.starts_with(label_) ? "" : label_, message);
    }
}

void StillWork::run_graph(pixweld::Graph& graph, const pixweld::Frames& inputs,
                          ProgressBar& progress) {
    std::vector<const pxw_frame*> outputs;
    outputs.reserve(outputs_.size());
    for (const ImageOutput& output : outputs_) {
        outputs.push_back(output.frame());
    }
    pxw_run_desc run = PXW_INIT(pxw_run_desc);
    run.inputs = inputs.data();
    run.input_count = inputs.size();
    run.outputs = outputs.data();
    run.output_count = static_cast<uint32_t>(outputs.size());
    run.region = options_.region.value_or(pxw_rect{});
    const bool in_strips = has_strips({run.inputs, run.input_count}) || has_strips(outputs);
    if (in_strips) { // On other frames it would cause tiles.
        run.user = &progress;
        run.on_progress = [](double share, void* bar) -> pxw_status {
            static_cast<ProgressBar*>(bar)->show_share(share);
            return was_asked_to_stop() ? PXW_ERROR_CANCELLED : PXW_OK;
        };
    }
    const Stopwatch clock;
    pxw_ticket* ticket = nullptr;
    pixweld::check(pxw_graph_run(graph.get(), &run, &ticket));
    ticket_ = pixweld::Ticket(ticket);
    timings_ += in_strips ? fmt::format(", strips {:.2f} ms", clock.milliseconds())
                          : timings_text(ticket_.timings());
}

void StillWork::encode() {
    encoding_ = {};
    for (const Image& input : inputs_) {
        pixweld::check(pxw_image_verify(input.get()));
    }
    for (size_t i = 0; i < job_.outputs.size(); ++i) {
        if (outputs_[i].frame() == nullptr) {
            report(fmt::format("{} was not written: its branch is disabled", job_.outputs[i]));
        } else {
            files_.push_back(outputs_[i].finish());
        }
    }
    outputs_.clear();
    inputs_.clear();
}

void StillWork::write() {
    write_files(files_);
    if (options_.timings) {
        report(fmt::format("{}{}, encode {:.2f} ms", label_, timings_, encoding_.milliseconds()));
    }
}

ImageOutput StillWork::make_output(pixweld::Graph& graph, const pixweld::Frames& inputs,
                                   uint32_t index) {
    if (job_.outputs.empty()) {
        return {"", {}, nullptr, options_};
    }
    const std::string& path = job_.outputs[index];
    pixweld::Frame frame =
        frame_for_file(graph.describe_output(inputs, index), output_type(path, options_), options_);
    if (options_.region && frame.width != 0) {
        const auto [x, y, width, height] = *options_.region;
        if (uint64_t{x} + width > frame.width || uint64_t{y} + height > frame.height) {
            fail(PXW_ERROR_ARGUMENT, "{}: --region {},{},{},{} is not inside its {}x{} picture",
                 path, x, y, width, height, frame.width, frame.height);
        }
        frame.width = width;
        frame.height = height;
    }
    return {path, frame, inputs_.empty() ? nullptr : inputs_.front(), options_};
}

bool is_device_lost(const std::exception& error) {
    const auto* known = dynamic_cast<const pixweld::Error*>(&error);
    return known != nullptr && known->status() == PXW_ERROR_DEVICE;
}

} // namespace cli
