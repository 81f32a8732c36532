#include "api/requests.h"

#include "core/limits.h"
#include "run/batch_groups.h"
#include "run/external_frame.h"

#include <utility>

namespace pxw::api {
namespace {

void read_output_shapes(FrameList outputs, run::Shapes& shapes) {
    shapes.outputs.assign(outputs.size(), std::nullopt);
    for_each_frame(outputs, "output", [&](size_t i, const pxw_frame& frame) {
        // The size may be 0x0 for a disabled branch, so the graph is what checks it.
        FrameShape apart_from_size = shape_of(frame);
        apart_from_size.size = {1, 1};
        check_shape(apart_from_size);
        if (apart_from_size.orientation != 1) {
            fail(PXW_ERROR_FRAME, "outputs are upright, and its orientation is {}",
                 frame.orientation);
        }
        shapes.outputs[i] = shape_of(frame);
    });
}

/// Where frames need not be whole, or are not given, the graph says how large its outputs are.
/// The caller holds binder_mutex.
void complete_output_shapes(pxw_graph& graph, const std::shared_ptr<const graph::Graph>& state,
                            plan::Moment moment, run::Shapes& shapes) {
    run::Shapes asked = shapes;
    const bool takes_all = shapes.outputs.empty();
    shapes.outputs.resize(takes_all ? state->outputs().size() : shapes.outputs.size());
    asked.outputs = shapes.outputs;
    for (std::optional<FrameShape>& output : asked.outputs) {
        output = output || takes_all ? std::optional(FrameShape{}) : std::nullopt;
    }
    const std::vector<run::NaturalOutput> natural = graph.binder.describe(state, asked, moment);
    for (size_t i = 0; i < natural.size(); ++i) {
        if (std::optional<FrameShape>& output = shapes.outputs[i]; takes_all) {
            output = natural[i].shape;
        } else if (output) {
            output->size = natural[i].shape.size;
        }
    }
}

void check_kind_for_batch(size_t /*index*/, const pxw_frame& frame) {
    if (frame.memory == PXW_MEMORY_EXTERNAL && frame.external != nullptr &&
        static_cast<const pxw_external*>(frame.external)->kind != PXW_EXTERNAL_CUDA_POINTERS) {
        fail(PXW_ERROR_UNSUPPORTED, "of external memory, a batch takes only CUDA pointers");
    }
}

/// Adds the picture's frames to the job. The caller holds binder_mutex.
void bind_frames(pxw_graph& graph, const Request& request, const run::Binding& binding,
                 run::Job& job) {
    const size_t first_input = job.inputs.size();
    job.inputs.resize(first_input + request.inputs.size());
    for_each_frame(request.inputs, "input", [&](size_t i, const pxw_frame& frame) {
        job.inputs[first_input + i] = run::bind_frame(frame, *graph.context);
    });
    const size_t first_output = job.outputs.size();
    job.outputs.resize(first_output + graph.shapes.outputs.size());
    const Rect& region = job.demand.region;
    const FrameList outputs = job.demand.is_render ? FrameList() : request.outputs;
    for_each_frame(outputs, "output", [&](size_t i, const pxw_frame& frame) {
        run::BoundFrame& bound = job.outputs[first_output + i];
        if (binding.writes(i)) {
            if (!region.is_empty()) {
                check_output_for_region(frame, graph.shapes.outputs[i].value_or(FrameShape{}),
                                        region);
            }
            bound = run::bind_frame(frame, *graph.context);
        } else if (frame.memory == PXW_MEMORY_EXTERNAL && frame.external != nullptr) {
            bound = run::bind_external_frame(frame, *graph.context, false);
        }
    });
}

run::TicketRef make_job(pxw_graph& graph, const pxw_run_desc* run, bool is_render) {
    const uint32_t pictures = count_pictures(run);
    run::TicketRef ticket = graph.tickets->take();
    run::Job& job = ticket->job;
    const std::lock_guard lock(graph.binder_mutex);
    const auto snapshot = graph.snapshot();
    for_each_picture(run, [&](const Request& request) {
        read_input_shapes(request.inputs, graph.shapes);
        read_output_shapes(request.outputs, graph.shapes);
        const auto state = state_for(graph, snapshot, request);
        job.moment = next_moment(graph, request);
        job.demand = demand_of(*run, request);
        job.demand.is_render = is_render;
        job.demand.is_followed = job.demand.is_followed || is_render;
        if (is_render || !job.demand.region.is_empty()) {
            complete_output_shapes(graph, state, job.moment, graph.shapes);
        }
        job.binding = is_render || pictures > 1 || request.edit != nullptr
                          ? graph.binder.bind(state, graph.shapes, job.moment)
                          : graph.binder.bind_for_frame(state, graph.shapes, job.moment);
        if (pictures > 1) {
            run::check_for_batch(*graph.context, *job.binding, job.demand, graph.tiles);
            for_each_frame(request.inputs, "input", check_kind_for_batch);
            for_each_frame(request.outputs, "output", check_kind_for_batch);
            job.batch.push_back(job.binding);
        }
        bind_frames(graph, request, *job.binding, job);
    });
    run::check_external_frames(job.inputs, job.outputs);
    run::check_pictures_are_apart(job);
    job.approach =
        pictures > 1 ? run::Approach::Whole
                     : run::choose_approach(*graph.context, *job.binding, job.demand, graph.tiles);
    job.stream = run::stream_to_leave_on(*graph.context, job);
    job.epoch = graph.counted_epoch;
    for (run::NativeInstance* instance : job.binding->instances) {
        job.native_turns.emplace_back(*instance);
    }
    job.on_done = run->on_done;
    job.on_progress = run->on_progress;
    job.user = run->user;
    ticket->report.wrote.assign(job.outputs.size(), false);
    // To complete a frame must not fail, and so must not allocate.
    ticket->report.input_routes.reserve(job.inputs.size());
    ticket->report.output_routes.reserve(job.outputs.size());
    graph.frame_count += is_render ? 0 : pictures;
    return ticket;
}

} // namespace

uint32_t count_pictures(const pxw_run_desc* run) {
    const pxw_run_desc& desc = read_struct(run, "run");
    if (desc.batch_size > limits::batch_pictures) {
        fail(PXW_ERROR_LIMIT, "a batch of {} is over the limit of {}", desc.batch_size,
             limits::batch_pictures);
    }
    if (const Rect region = Rect::of(desc.region); region.is_empty() && region != Rect{}) {
        fail(PXW_ERROR_FRAME, "the region of {}x{} at {},{} has no pixels; for all, leave it 0",
             region.width, region.height, region.x, region.y);
    }
    constexpr uint32_t most_repeats = 10'000;
    if (desc.repeat > most_repeats) {
        fail(PXW_ERROR_LIMIT, "{} repeats are over the limit of {}", desc.repeat, most_repeats);
    }
    frame_list(desc.inputs, desc.input_count, "inputs");
    frame_list(desc.outputs, desc.output_count, "outputs");
    return std::max(desc.batch_size, 1U);
}

Request request_of(const pxw_run_desc& run, uint32_t picture) {
    return {{run.inputs + size_t{picture} * run.input_count, run.input_count},
            {run.outputs + size_t{picture} * run.output_count, run.output_count},
            run.edits != nullptr ? run.edits[picture] : nullptr,
            picture};
}

std::shared_ptr<const graph::Graph> state_for(const pxw_graph& graph,
                                              std::shared_ptr<const graph::Graph> state,
                                              const Request& request) {
    if (request.edit == nullptr) {
        return state;
    }
    auto edited = std::make_shared<graph::Graph>(*state);
    request.edit->apply(*edited, graph);
    return edited;
}

FrameList frame_list(const pxw_frame* const* frames, uint32_t count, const char* name) {
    if (count > limits::graph_ports) {
        fail(PXW_ERROR_LIMIT, "{} {} are over the limit of {}", count, name, limits::graph_ports);
    }
    return required_array(frames, count, name);
}

void read_input_shapes(FrameList inputs, run::Shapes& shapes) {
    shapes.inputs.assign(inputs.size(), FrameShape{});
    shapes.input_tags.assign(inputs.size(), plan::Tags{});
    for_each_frame(inputs, "input", [&](size_t i, const pxw_frame& frame) {
        shapes.inputs[i] = shape_of(frame);
        check_shape(shapes.inputs[i]);
        if (frame.hdr != nullptr) {
            read_struct(frame.hdr, "hdr");
        }
        shapes.input_tags[i] = plan::Tags::of(frame);
    });
}

plan::Moment next_moment(pxw_graph& graph, const Request& request) {
    constexpr double untimed_frames_per_second = 25;
    if (const uint64_t epoch = graph.epoch; std::exchange(graph.counted_epoch, epoch) != epoch) {
        graph.frame_count = 0;
    }
    const auto first = [](FrameList frames) { return frames.empty() ? nullptr : frames[0]; };
    const pxw_frame* clock =
        first(request.inputs) != nullptr ? first(request.inputs) : first(request.outputs);
    const pxw_fraction time = clock != nullptr ? clock->time : pxw_fraction{};
    const uint64_t number = graph.frame_count + request.picture;
    return {time.denominator != 0
                ? static_cast<double>(time.numerator) / static_cast<double>(time.denominator)
                : static_cast<double>(number) / untimed_frames_per_second,
            number};
}

run::Demand demand_of(const pxw_run_desc& run, const Request& request) {
    run::Demand demand = {.region = Rect::of(run.region),
                          .runs = std::max(run.repeat, 1U),
                          .is_followed = run.on_progress != nullptr};
    for_each_frame(request.inputs, "input",
                   [&](size_t, const pxw_frame& frame) { demand.note(frame, false); });
    for_each_frame(request.outputs, "output",
                   [&](size_t, const pxw_frame& frame) { demand.note(frame, true); });
    return demand;
}

void check_output_for_region(const pxw_frame& frame, const FrameShape& whole, const Rect& region) {
    run::check_region(region, whole);
    if (const Size size = {frame.width, frame.height};
        size != whole.size && size != region.size()) {
        fail(PXW_ERROR_FRAME,
             "the frame is {}x{}, and should be the picture's {}x{} or the region's {}x{}",
             size.width, size.height, whole.size.width, whole.size.height, region.width,
             region.height);
    }
}

std::shared_ptr<const run::Binding> bind_without_pixels(pxw_graph& graph, const pxw_run_desc* run) {
    if (count_pictures(run) > 1) {
        fail(PXW_ERROR_UNSUPPORTED, "this call takes one picture, not a batch");
    }
    const Request request = request_of(*run, 0);
    run::Shapes shapes;
    read_input_shapes(request.inputs, shapes);
    read_output_shapes(request.outputs, shapes);
    const std::lock_guard lock(graph.binder_mutex);
    const auto state = state_for(graph, graph.snapshot(), request);
    const plan::Moment moment = next_moment(graph, request);
    if (request.outputs.empty() || run->region.width != 0) {
        complete_output_shapes(graph, state, moment, shapes);
    }
    return graph.binder.bind(state, shapes, moment);
}

run::TicketRef make_ticket(pxw_graph& graph, const pxw_run_desc* run) {
    return make_job(graph, run, false);
}

run::TicketRef make_render_ticket(pxw_graph& graph, const pxw_run_desc* run) {
    return make_job(graph, run, true);
}

} // namespace pxw::api
