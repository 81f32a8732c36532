#include "bench_check.h"

#include "bench_content.h"
#include "console.h"
#include "engine.h"
#include "errors.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>

namespace cli {
namespace {

/// A threshold in a graph turns a rounding error into a large one, on a few pixels.
constexpr double most_share_over_one_level = 0.005;

FrameBuffers middle_parts(const FrameBuffers& frames) {
    FrameBuffers parts;
    for (const FrameBuffer& whole : frames) {
        pixweld::Frame part = whole.frame();
        part.width = std::min(part.width, 128U);
        part.height = std::min(part.height, 72U);
        parts.push_back(tiled(whole, part, (whole.frame().width - part.width) / 2,
                              (whole.frame().height - part.height) / 2));
    }
    return parts;
}

bool takes(pixweld::Graph& graph, const FrameBuffers& inputs) {
    try {
        for (uint32_t i = 0; i < graph.output_count(); ++i) {
            std::ignore = graph.describe_output(frames_of(inputs), i);
        }
    } catch (const pixweld::Error&) {
        return false; // As when it crops more than a small part has.
    }
    return true;
}

/// As codes, since one step of chroma is two levels of blue.
void append_yuv_samples(const FrameBuffer& frame, std::vector<float>& samples) {
    const pxw_format_info info = pixweld::describe_format(frame.frame().format);
    const bool is_high = (frame.frame().format & PXW_SAMPLE_MASK) == PXW_U10_HIGH;
    const auto one = static_cast<float>((1U << (is_high ? 16 : info.sample_bits)) - 1);
    for (size_t at = 0; at < frame.bytes().size(); at += info.sample_bytes) {
        uint16_t code = 0;
        std::memcpy(&code, &frame.bytes()[at], info.sample_bytes);
        samples.push_back(static_cast<float>(code) / one);
    }
}

std::vector<float> all_samples(const pixweld::Context& context, const FrameBuffers& frames) {
    std::vector<float> samples;
    for (const FrameBuffer& frame : frames) {
        if (!frame.empty() && pixweld::describe_format(frame.frame().format).is_yuv != 0) {
            append_yuv_samples(frame, samples);
        } else if (!frame.empty()) {
            const FrameBuffer floats = reformat(context, frame.frame(), PXW_RGBA32F);
            const size_t end = samples.size();
            samples.resize(end + floats.bytes().size() / sizeof(float));
            std::memcpy(&samples[end], floats.bytes().data(), floats.bytes().size());
        }
    }
    return samples;
}

} // namespace

FrameBuffers run_once(pixweld::Graph& graph, const FrameBuffers& inputs) {
    FrameBuffers outputs;
    for (uint32_t i = 0; i < graph.output_count(); ++i) {
        outputs.emplace_back(graph.describe_output(frames_of(inputs), i));
    }
    graph.reset();
    graph.run(frames_of(inputs), frames_of(outputs));
    return outputs;
}

void check_same(const pixweld::Context& context, const FrameBuffer& timed,
                const FrameBuffer& expected, const FrameBuffer& got, std::string_view what) {
    if (expected.empty()) {
        return;
    }
    context.copy(timed.frame(), got.frame());
    if (std::memcmp(got.bytes().data(), expected.bytes().data(), got.bytes().size()) != 0) {
        fail(PXW_ERROR_INTERNAL, "{} gave wrong pixels, so its time means nothing", what);
    }
}

std::optional<Agreement> check_against_reference(pixweld::Graph& graph, const std::string& text,
                                                 const FrameBuffers& inputs,
                                                 const Options& options) {
    Options on_reference = options;
    on_reference.backend = "reference";
    on_reference.device.clear();
    on_reference.verbosity = 0;
    const pixweld::Context reference = open_context(on_reference);
    pixweld::Graph reference_graph = make_graph(reference, text, options);
    if (!takes(reference_graph, inputs)) {
        return std::nullopt; // A node works only on the device.
    }
    const FrameBuffers middles = middle_parts(inputs);
    const FrameBuffers& parts = takes(graph, middles) ? middles : inputs;
    const std::vector<float> got = all_samples(reference, run_once(graph, parts));
    const std::vector<float> wanted = all_samples(reference, run_once(reference_graph, parts));

    Agreement agreement;
    size_t over_one_level = 0;
    for (size_t i = 0; i < wanted.size(); ++i) {
        // Past 1, which only floats reach, a level is a share of the value.
        const double levels =
            255.0 * std::abs(got.at(i) - wanted[i]) / std::max(1.0F, std::abs(wanted[i]));
        const double rounded = std::round(levels * 1000) / 1000;
        agreement.max_levels = std::max(agreement.max_levels, rounded);
        over_one_level += rounded <= 1 ? 0 : 1;
    }
    agreement.share_over_one_level =
        static_cast<double>(over_one_level) / static_cast<double>(wanted.size());
    if (over_one_level != 0) {
        const std::string message = fmt::format(
            "{} of {} samples are over 1 level from the reference back end's, by up to {:.1f}",
            over_one_level, wanted.size(), agreement.max_levels);
        if (agreement.share_over_one_level > most_share_over_one_level) {
            fail(PXW_ERROR_INTERNAL, "{}", message);
        }
        report_warning(message);
    }
    return agreement;
}

} // namespace cli
