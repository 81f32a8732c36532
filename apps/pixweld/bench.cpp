#include "bench_check.h"
#include "bench_content.h"
#include "commands.h"
#include "console.h"
#include "engine.h"
#include "errors.h"
#include "input_shapes.h"
#include "json_output.h"
#include "overwrites.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cli {
namespace {

/// Four times a 64 MiB cache, so that no run finds its frames there.
constexpr size_t rotated_bytes = size_t{4} * 64 << 20U;
constexpr size_t most_rotated_frames = 128;

Spread spread_of(std::vector<double> times, double scale = 1) {
    std::sort(times.begin(), times.end());
    const auto quantile = [&](double share) {
        const double place = share * static_cast<double>(times.size() - 1);
        const auto below = static_cast<size_t>(place);
        return scale * std::lerp(times[below], times[std::min(below + 1, times.size() - 1)],
                                 place - std::floor(place));
    };
    return {quantile(0.5), quantile(0.1), quantile(0.9)};
}

/// A graph's inputs, and the outputs that they must give, in ordinary memory.
struct Case {
    FrameBuffers inputs;
    FrameBuffers outputs;
};

/// Many sets of frames for one case, taken in turn.
class Rotation {
public:
    struct Set : Case {
        pixweld::Frames input_frames;
        pixweld::Frames output_frames;
    };

    Rotation(const pixweld::Context& context, const Case& content, size_t count, Place place)
        : context_(context), content_(content), sets_(count) {
        for (Set& set : sets_) {
            for (const FrameBuffer& input : content.inputs) {
                context.copy(input.frame(),
                             set.inputs.emplace_back(context, input.frame(), place).frame());
            }
            for (const FrameBuffer& output : content.outputs) {
                set.outputs.emplace_back(context, output.frame(), place);
            }
            set.input_frames = frames_of(set.inputs);
            set.output_frames = frames_of(set.outputs);
        }
    }

    const Set& next() { return sets_[turn_++ % sets_.size()]; }

    pixweld::Ticket run_next(pixweld::Graph& graph) {
        const Set& set = next();
        graph.reset(); // Temporal filters then give a known picture, for the same work.
        return graph.run(set.input_frames, set.output_frames);
    }

    void check_outputs(std::string_view what) const {
        for (size_t i = 0; i < content_.outputs.size(); ++i) {
            const FrameBuffer on_host(content_.outputs[i].frame());
            for (const Set& set : sets_) {
                check_same(context_, set.outputs[i], content_.outputs[i], on_host, what);
            }
        }
    }

private:
    const pixweld::Context& context_;
    const Case& content_;
    std::vector<Set> sets_;
    size_t turn_ = 0;
};

std::span<const double> pass_times(const pixweld::Ticket& ticket) {
    return {ticket.timings().pass_ms, ticket.timings().pass_count};
}

double kernel_time(const pixweld::Ticket& ticket) {
    const std::span<const double> passes = pass_times(ticket);
    return std::accumulate(passes.begin(), passes.end(), 0.0);
}

/// A copy that reads and writes about `bytes` in all, with the graph's own pixels as content.
Case copy_case(const Case& content, size_t bytes) {
    const auto has_pixels = [](const FrameBuffer& buffer) { return !buffer.empty(); };
    const FrameBuffer& model =
        content.inputs.empty()
            ? *std::find_if(content.outputs.begin(), content.outputs.end(), has_pixels)
            : content.inputs.front();
    const size_t row_bytes = size_t{4} * model.frame().width;
    const pixweld::Frame shape(model.frame().width,
                               static_cast<uint32_t>(std::max<size_t>(bytes / 2 / row_bytes, 1)),
                               PXW_RGBA8);
    Case copy;
    for (const FrameBuffer* buffer :
         {&copy.inputs.emplace_back(shape), &copy.outputs.emplace_back(shape)}) {
        const std::span<uint8_t> to = buffer->bytes();
        for (size_t at = 0; at < to.size(); at += model.bytes().size()) {
            std::copy_n(model.bytes().begin(), std::min(model.bytes().size(), to.size() - at),
                        &to[at]);
        }
    }
    return copy;
}

/// A run pays for writing back what the one before it left in the cache, and a GPU's copy engine
/// leaves less there than a kernel. So each timed run follows an untimed one of its own kind.
template <typename Work> auto second_of_two(const Work& work) {
    work();
    return work();
}

/// Copies of as many bytes as a graph moves.
class Copies {
public:
    Copies(const pixweld::Context& context, const Case& content, const BenchReport& report)
        : context_(context), copy_(copy_case(content, report.bytes)),
          on_gpu_(report.device_kind != PXW_DEVICE_CPU), graph_(context, "null"),
          api_frames_(context, copy_, report.rotated_frames, Place::Device),
          kernel_frames_(context, copy_, on_gpu_ ? report.rotated_frames : 0, Place::Device) {}

    void run(bool is_timed) {
        const double api_ms = second_of_two([&] {
            const Rotation::Set& pair = api_frames_.next();
            return context_.copy(pair.inputs[0].frame(), pair.outputs[0].frame());
        });
        const double kernel_ms =
            on_gpu_ ? second_of_two([&] { return kernel_time(kernel_frames_.run_next(graph_)); })
                    : 0;
        if (is_timed) {
            by_api_.push_back(api_ms);
            by_kernel_.push_back(kernel_ms);
        }
    }

    void finish(BenchReport& report) const {
        api_frames_.check_outputs("the copy");
        kernel_frames_.check_outputs("the copy kernel");
        // The copy has whole rows, so its bytes can be slightly off the graph's.
        const double scale = static_cast<double>(report.bytes) /
                             static_cast<double>(2 * copy_.inputs[0].bytes().size());
        report.copy_api = spread_of(by_api_, scale);
        if (on_gpu_) {
            report.copy_kernel = spread_of(by_kernel_, scale);
        }
    }

private:
    const pixweld::Context& context_;
    Case copy_;
    bool on_gpu_;
    pixweld::Graph graph_;
    Rotation api_frames_;
    Rotation kernel_frames_;
    std::vector<double> by_api_;
    std::vector<double> by_kernel_;
};

/// The kernels and the copies take turns, so that a change of clock speed touches them alike. If
/// an `earlier` graph moved as many bytes, its copies serve.
void time_on_device(const pixweld::Context& context, pixweld::Graph& graph, const Case& content,
                    std::span<const FilterBench> earlier, BenchReport& report) {
    const auto alike = std::ranges::find_if(earlier, [&](const FilterBench& one) {
        return one.report && one.report->bytes == report.bytes;
    });
    std::optional<Copies> copies;
    if (alike != earlier.end() && alike->report) {
        report.copy_api = alike->report->copy_api;
        report.copy_kernel = alike->report->copy_kernel;
    } else {
        copies.emplace(context, content, report);
    }
    Rotation frames(context, content, report.rotated_frames, Place::Device);

    std::vector<double> kernel;
    std::vector<std::vector<double>> passes;
    for (size_t run = 0; run < report.rotated_frames + report.runs; ++run) {
        const bool is_timed = run >= report.rotated_frames; // The first round warms up.
        const pixweld::Ticket ticket = second_of_two([&] { return frames.run_next(graph); });
        if (copies) {
            copies->run(is_timed);
        }
        if (is_timed) {
            kernel.push_back(kernel_time(ticket));
            passes.resize(pass_times(ticket).size());
            for (size_t i = 0; i < passes.size(); ++i) {
                passes[i].push_back(pass_times(ticket)[i]);
            }
        }
    }
    frames.check_outputs("the graph on device frames");
    if (copies) {
        copies->finish(report);
    }
    report.kernel = spread_of(kernel);
    for (const std::vector<double>& pass : passes) {
        report.pass_ms.push_back(spread_of(pass).median);
    }
}

Spread time_round_trips(const pixweld::Context& context, pixweld::Graph& graph, const Case& content,
                        const BenchReport& report, Place place) {
    Rotation frames(context, content, report.rotated_frames, place);
    std::vector<double> times;
    for (size_t run = 0; run < report.rotated_frames + report.runs; ++run) {
        const Stopwatch clock;
        frames.run_next(graph);
        if (const double ms = clock.milliseconds(); run >= report.rotated_frames) {
            times.push_back(ms);
        }
    }
    frames.check_outputs("the round trip");
    return spread_of(times);
}

Case make_case(const pixweld::Context& context, pixweld::Graph& graph,
               const std::vector<pixweld::Frame>& shapes, const std::vector<Image>& samples,
               const Options& options) {
    Case content;
    for (uint32_t i = 0; i < shapes.size(); ++i) {
        const FrameBuffer tile =
            i < samples.size()
                ? reformat(context, input_frame(samples[i], options), shapes[i].format)
                : reformat(context, synthetic_photograph(i).frame(), shapes[i].format);
        content.inputs.push_back(tiled(tile, shapes[i]));
    }
    content.outputs = run_once(graph, content.inputs);
    return content;
}

void describe_work(const pxw_device_info& device, pixweld::Graph& graph, BenchReport& report) {
    report.device = device.name;
    report.backend = device.backend;
    report.device_kind = device.kind;
    for (uint32_t i = 0; i < graph.output_count(); ++i) {
        report.bytes += static_cast<size_t>(
            byte_count(report.outputs.emplace_back(graph.describe_output(report.inputs, i))));
    }
    if (report.bytes == 0) {
        fail(PXW_ERROR_GRAPH, "the graph has no enabled output, so there is nothing to time");
    }
    for (const pixweld::Frame& input : report.inputs) {
        report.bytes += static_cast<size_t>(byte_count(input));
    }
    report.rotated_frames = std::min(rotated_bytes / report.bytes + 1, most_rotated_frames);
    report.exceeds_cache = report.rotated_frames * report.bytes > rotated_bytes;
}

void save_outputs(const Case& content, const std::vector<Image>& samples, const Options& options) {
    std::vector<File> files;
    for (size_t i = 0; i < options.outputs.size(); ++i) {
        if (content.outputs[i].empty()) {
            report(fmt::format("{} was not written: its branch is disabled", options.outputs[i]));
        } else {
            files.push_back(encode_image(options.outputs[i], content.outputs[i].frame(),
                                         samples.empty() ? nullptr : samples.front(), options));
        }
    }
    write_files(files);
}

BenchReport measure(const pixweld::Context& context, const std::string& text,
                    const std::vector<Image>& samples, const Options& options,
                    std::span<const FilterBench> earlier = {}) {
    BenchReport report;
    report.runs = options.runs;
    const pxw_context_stats before = context.stats();
    const Stopwatch compiling;
    pixweld::Graph graph = make_graph(context, text, options);
    report.inputs = input_shapes(graph, samples, options);
    graph.prepare(report.inputs);
    report.compile_ms = compiling.milliseconds();
    const pxw_context_stats after = context.stats();
    report.compile_cached = after.kernels_from_disk != before.kernels_from_disk &&
                            after.kernels_compiled == before.kernels_compiled;
    if (!options.outputs.empty()) {
        check_output_count(graph, options.outputs.size());
        check_graph_files_are_spared(context, graph, options.outputs, options);
    }
    describe_work(context.device(), graph, report);

    // Every timed frame is checked to have the bytes of content.outputs.
    const Case content = make_case(context, graph, report.inputs, samples, options);
    report.agreement = check_against_reference(graph, text, content.inputs, options);
    time_on_device(context, graph, content, earlier, report);
    if (!options.kernel_only && !options.every_filter) {
        report.round_trip = time_round_trips(context, graph, content, report, Place::Host);
        report.round_trip_pageable =
            time_round_trips(context, graph, content, report, Place::Ordinary);
    }
    save_outputs(content, samples, options);
    return report;
}

/// The slowest first. One with no input makes a picture of its own size.
std::vector<FilterBench> measure_every_filter(const pixweld::Context& context,
                                              const std::vector<Image>& samples,
                                              const Options& options) {
    const std::vector<Image> no_samples;
    std::vector<std::string> names = pixweld::list_filters(context.get());
    std::erase_if(names, [&](const std::string& name) {
        return !options.family.empty() &&
               options.family != pixweld::describe_filter(name, context.get()).family;
    });
    if (names.empty()) {
        fail_usage("no family is named '{}': see 'pixweld filters'", options.family);
    }
    ProgressBar progress(names.size());
    std::vector<FilterBench> filters;
    for (const std::string& name : names) {
        FilterBench& one = filters.emplace_back(FilterBench{name});
        try {
            const bool has_input = pixweld::describe_filter(name, context.get()).input_count > 0;
            one.report = measure(context, name, has_input ? samples : no_samples, options, filters);
        } catch (const pixweld::Error& error) {
            if (error.status() == PXW_ERROR_INTERNAL || error.status() == PXW_ERROR_DEVICE) {
                fail(error.status(), "{}: {}", name, error.what());
            }
            one.refusal = error.what();
        }
        progress.advance();
    }
    std::ranges::stable_sort(filters, std::greater(), [](const FilterBench& one) {
        return one.report ? one.report->kernel_to_copy() : 0;
    });
    return filters;
}

} // namespace

void bench_command(const Options& given) {
    Options options = given;
    if (options.formats.empty()) {
        options.formats = {PXW_RGBA8}; // Not the sample's: figures should be comparable.
    }
    for (const std::string& path : options.outputs) {
        output_type(path, options);
        pixweld::check(pxw_file_check(path.c_str()));
    }
    check_inputs_are_spared(options.inputs, options.outputs, options);
    const std::string text = read_graph_text(options);
    const std::vector<Image> samples = read_samples(options);
    const pixweld::Context context = open_context(options);
    const auto show = [&](const auto& measured) {
        print(options.form == PXW_FORM_JSON ? bench_json(measured) : bench_text(measured));
    };
    options.every_filter ? show(measure_every_filter(context, samples, options))
                         : show(measure(context, text, samples, options));
}

} // namespace cli
