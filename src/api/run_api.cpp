#include "api/requests.h"
#include "plan/explain.h"
#include "run/external_frame.h"

#include <utility>

using namespace pxw;
using namespace pxw::api;

namespace {

void carry_tags(const pxw_frame& input, pxw_frame& output) {
    output.time = input.time;
    if (output.transfer != input.transfer || output.primaries != input.primaries) {
        return;
    }
    output.hdr = input.hdr;
    if (!format_of(input.format).is_gray() && !format_of(output.format).is_gray()) {
        output.icc_profile = input.icc_profile;
        output.icc_profile_size = input.icc_profile_size;
    }
}

void describe(pxw_graph& graph, const std::shared_ptr<const graph::Graph>& state,
              const Request& request, uint32_t index, pxw_frame* output) {
    if (index >= state->outputs().size()) {
        fail(PXW_ERROR_ARGUMENT, "the graph has {}, so no output {}",
             count_of(state->outputs().size(), "output"), index);
    }
    run::Shapes shapes;
    read_input_shapes(request.inputs, shapes);
    shapes.outputs.resize(state->outputs().size());
    shapes.outputs[index] = FrameShape{};
    const std::lock_guard lock(graph.binder_mutex);
    const auto [shape, origin, tags] =
        graph.binder.describe(state, shapes, next_moment(graph, request))[index];

    pxw_frame frame = {};
    frame.width = shape.size.width;
    frame.height = shape.size.height;
    frame.format = shape.format;
    frame.alpha = shape.alpha;
    frame.transfer = shape.transfer;
    frame.primaries = shape.primaries;
    frame.matrix = shape.yuv.matrix;
    frame.range = shape.yuv.range;
    frame.chroma_siting = shape.yuv.siting;
    tags.write_to(frame);
    if (origin != plan::none) {
        carry_tags(*request.inputs[origin], frame);
    }
    write_struct(output, frame, "output");
}

std::string explain(const run::Binding& binding, const run::Context& context, pxw_text_form form) {
    const plan::Plan& plan = binding.program->plan;
    plan::Explanation explanation(*binding.graph, binding.lowered, plan, binding.launch,
                                  context.entry().backend, context.entry().info.name);
    for (size_t i = 0; i < binding.launch.passes.size(); ++i) {
        const plan::Pass& pass = plan.passes[binding.launch.passes[i]];
        explanation.add_remark(i, pass.native == plan::none ? context.device().remark(pass.kernel)
                                  : binding.instances[pass.native]->is_on_device()
                                      ? "runs on the device"
                                      : "runs on the host");
    }
    switch (form) {
    case PXW_FORM_TEXT: return explanation.text();
    case PXW_FORM_JSON: return explanation.json();
    case PXW_FORM_DOT: return explanation.dot();
    case PXW_FORM_SOURCE: break;
    default: fail(PXW_ERROR_ARGUMENT, "{} is not a pxw_text_form", form);
    }
    std::vector<std::string> sources;
    sources.reserve(binding.launch.passes.size());
    for (const uint32_t pass : binding.launch.passes) {
        sources.push_back(fmt::format("// pass {}\n{}", sources.size() + 1,
                                      plan.passes[pass].native != plan::none
                                          ? "// A native node.\n"
                                          : context.device().source(plan.passes[pass].kernel)));
    }
    return join(sources, "\n");
}

/// The caller has its ticket before the frame starts, since the callback may use it. The graph may
/// be gone, by that callback's doing, once the frame has started.
template <typename Start>
pxw_status start_frame(pxw_graph* graph, const pxw_run_desc* run, pxw_ticket** ticket,
                       const Start& start) {
    pxw_ticket* unwanted = nullptr;
    pxw_ticket*& given = ticket != nullptr ? *ticket : unwanted;
    given = nullptr;
    return guarded([&] {
        if (required(graph, "graph")->context->traits().is_bound_to_thread) {
            graph->context->device().check_thread();
        }
        const run::TicketRef made = make_ticket(*graph, run);
        if (ticket != nullptr) {
            made->retain();
            given = made.get();
        }
        try {
            start(*made);
        } catch (...) {
            pxw_ticket_destroy(std::exchange(given, nullptr));
            throw;
        }
    });
}

} // namespace

pxw_status pxw_graph_describe_output(pxw_graph* graph, const pxw_frame* const* inputs,
                                     uint32_t input_count, uint32_t index, pxw_frame* output) {
    return guarded([&] {
        const auto state = required(graph, "graph")->snapshot();
        describe(*graph, state, {frame_list(inputs, input_count, "inputs"), {}}, index, output);
    });
}

pxw_status pxw_graph_describe_batch(pxw_graph* graph, const pxw_run_desc* run, uint32_t index,
                                    pxw_frame* const* outputs) {
    return guarded([&] {
        const auto state = required(graph, "graph")->snapshot();
        for_each_picture(run, [&](const Request& request) {
            describe(*graph, state_for(*graph, state, request),
                     {request.inputs, {}, nullptr, request.picture}, index,
                     required(outputs, "outputs")[request.picture]);
        });
    });
}

pxw_status pxw_graph_prepare(pxw_graph* graph, const pxw_run_desc* run) {
    return guarded([&] {
        const auto binding = bind_without_pixels(*required(graph, "graph"), run);
        if (run::choose_approach(*graph->context, *binding, demand_of(*run, request_of(*run, 0)),
                                 graph->tiles) == run::Approach::Tiles) {
            binding->compile_for_tiles(*graph->context);
        } else {
            binding->compile(*graph->context);
            binding->prepare_instances();
        }
    });
}

pxw_status pxw_graph_explain(pxw_graph* graph, const pxw_run_desc* run, pxw_text_form form,
                             char** text) {
    return guarded([&] {
        *required(text, "text") = nullptr;
        const auto binding = bind_without_pixels(*required(graph, "graph"), run);
        *text = copy_for_caller(explain(*binding, *graph->context, form));
    });
}

pxw_status pxw_graph_submit(pxw_graph* graph, const pxw_run_desc* run, pxw_ticket** ticket) {
    return start_frame(graph, run, ticket, [&](pxw_ticket& made) {
        if (run::is_tied_to_thread(made.job) && !graph->context->traits().is_bound_to_thread) {
            graph->scheduler.run(made);
            return;
        }
        // The caller's next work on its own queue or stream must come after the frame's.
        const bool waits =
            run::has_external_frames(made.job) && !graph->scheduler.is_calling_back();
        graph->scheduler.submit(made);
        if (waits) {
            made.job.is_on_device.wait(false);
        }
    });
}

pxw_status pxw_graph_run(pxw_graph* graph, const pxw_run_desc* run, pxw_ticket** ticket) {
    return start_frame(graph, run, ticket, [&](pxw_ticket& made) {
        graph->scheduler.run(made);
        if (const Failure& failure = made.report.failure; failure.status != PXW_OK) {
            throw Error(failure.status, failure.message);
        }
    });
}
