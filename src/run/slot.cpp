#include "run/slot.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace pxw::run {
namespace {

using backend::HostAccess;
using backend::Placement;
using plan::Home;

/// What a frame's passes do with one input or output.
struct Use {
    uint32_t passes = 0;
    bool fetched = false;
    HostAccess access = HostAccess::Dense; ///< The least orderly of the passes'.

    /// Each byte crosses the bus once, in order, so a copy would only add time.
    [[nodiscard]] bool can_stream(const backend::Traits& traits) const {
        return passes == 1 && !fetched && access >= traits.host_access;
    }
};

HostAccess access_of(const plan::Pass& pass, const plan::PlaneRef& plane) {
    // A loop over neighbours may slide, and its threads then go down columns or far along a row.
    if (std::ranges::any_of(pass.planes, &plan::PlaneRef::fetched) &&
        std::ranges::count(pass.kernel.body.code, ir::Op::Loop, &ir::Inst::op) > 0) {
        return HostAccess::Any;
    }
    return format_of(plane.format).planes[0].pixel_bytes == 4 ? HostAccess::Dense
                                                              : HostAccess::AlongRows;
}

Use use_of(const Binding& binding, Home home, uint32_t index) {
    Use use;
    for (const uint32_t i : binding.launch.passes) {
        const plan::Pass& pass = binding.program->plan.passes[i];
        bool touches = false;
        for (const plan::PlaneRef& plane : pass.planes) {
            if (plane.home == home && plane.index == index) {
                touches = true;
                use.fetched = use.fetched || plane.fetched;
                use.access = std::min(use.access, access_of(pass, plane));
            }
        }
        use.passes += touches ? 1 : 0;
    }
    return use;
}

size_t age_offset(const Binding& binding, uint32_t state) {
    return binding.launch.blocks.size() * sizeof(uint32_t) + state * backend::offset_alignment;
}

bool overwrites_an_input(const Job& job, bool on_host) {
    for (uint32_t i = 0; i < job.inputs.size(); ++i) {
        if (use_of(*job.binding, Home::Input, i).passes > 0 &&
            job.inputs[i].is_on_host() == on_host && job.overwrites(job.inputs[i])) {
            return true;
        }
    }
    return false;
}

/// Otherwise the host has work between the runs, or the commands would be too long.
uint32_t runs_in_a_submit(const Job& job) {
    constexpr size_t most_passes = 65536;
    const Binding& binding = *job.binding;
    if (job.demand.runs == 1 ||
        (binding.lowered.states.empty() && !overwrites_an_input(job, true) &&
         job.demand.runs * binding.launch.passes.size() <= most_passes)) {
        return job.demand.runs;
    }
    return 1;
}

} // namespace

void Slot::run(Job& job, History::Turn& turn, Report& report) {
    const Binding& binding = *job.binding;
    if (binding.launch.passes.empty()) {
        return;
    }
    const uint32_t runs = runs_in_a_submit(job);
    try {
        submitter_.begin(job);
        natives_.resize(binding.instances.size());
        open_crossings(job);
        for (uint32_t done = runs; done <= job.demand.runs; done += runs) {
            submit(job, {runs, done == runs, done == job.demand.runs}, turn, report);
        }
    } catch (...) {
        submitter_.drop();
        blocks_.forget();
        crossings_.drop();
        throw;
    }
}

void Slot::read_results(const Binding& binding, Report& report) const {
    for (size_t i = 0; i < reports_.size(); ++i) {
        const plan::Found& found = binding.lowered.reports[i];
        report.results.add(binding.graph->nodes()[found.node].name, *found.result,
                           reports_[i]->as_frame(binding.report_layout(i)));
    }
}

void Slot::open_crossings(const Job& job) {
    crossings_.restart(job);
    for (uint32_t i = 0; i < job.inputs.size(); ++i) {
        if (job.inputs[i].is_external()) {
            crossings_.open_input(
                context_, job, i,
                {use_of(*job.binding, Home::Input, i).passes > 0, job.overwrites(job.inputs[i])});
        }
    }
    crossings_.open_outputs(context_, job);
}

void Slot::submit(Job& job, Part part, History::Turn& turn, Report& report) {
    const uint32_t runs = part.runs;
    const Binding& binding = *job.binding;
    const size_t pass_count = binding.launch.passes.size();
    wanted_.restart();
    wanted_.depend_on(binding.program->id);
    if (part.is_first) {
        crossings_.for_each([&](Crossing& one) { one.add_steps_before(context_, wanted_); });
    }
    const size_t arrivals = wanted_.steps().size();
    crossings_.for_each([&](Crossing& one) { one.add_identities(wanted_); });

    const os::Stopwatch upload;
    inputs_.resize(job.inputs.size());
    for (uint32_t i = 0; i < inputs_.size(); ++i) {
        place_input(job, i, runs);
    }
    report.timings.upload_ms = upload.milliseconds();
    outputs_.resize(job.outputs.size());
    for (uint32_t i = 0; i < outputs_.size(); ++i) {
        place_output(job, i);
    }
    place_intermediates(binding);
    place_natives(job, part.is_last);
    place_reports(binding);

    turn.begin(binding, job.epoch);
    add_passes(binding, turn);
    const size_t uploads = wanted_.steps().size() - pass_count;
    // An input on the device that is overwritten is copied again for each run.
    wanted_.repeat(runs > 1 && overwrites_an_input(job, false) ? arrivals : uploads, runs);
    const size_t last_run = wanted_.steps().size() - pass_count;
    for (uint32_t i = 0; i < outputs_.size(); ++i) {
        if (const Port& port = outputs_[i]; port.copied_to != nullptr) {
            add_copy(*port.on_device, *port.copied_to, job.outputs[i].layout().bytes());
        }
    }
    if (part.is_last) {
        crossings_.for_each([&](Crossing& one) { one.add_steps_after(context_, wanted_); });
    }
    const std::span<const double> step_ms = submitter_.submit(
        job, wanted_, crossings_,
        {part.is_first, part.is_last, part.is_last, runs > 1 ? last_run : 0}, report);

    std::for_each_n(step_ms.begin(), uploads, [&](double ms) { report.timings.upload_ms += ms; });
    const auto pass_ms = step_ms.subspan(last_run, pass_count);
    report.pass_ms.assign(pass_ms.begin(), pass_ms.end());
    if (part.is_last) {
        read_results(binding, report);
    }
    // After all that allocates, so that temporal filters do not remember a frame that failed.
    part.is_last ? turn.commit() : turn.advance();

    const os::Stopwatch readback;
    if (part.is_last) {
        crossings_.for_each([](Crossing& one) { one.finish(); });
    }
    for (uint32_t i = 0; i < outputs_.size(); ++i) {
        const BoundFrame& output = job.outputs[i];
        if (binding.writes(i) && outputs_[i].is_staged) {
            stage(outputs_[i].staging->as_frame(output.layout()), output.frame,
                  output.pixel_bytes());
        }
        if (binding.writes(i) && output.is_on_host() && !context_->traits().runs_on_host) {
            context_->counters.bytes_downloaded += output.pixel_bytes();
        }
        report.wrote[i] = binding.writes(i);
    }
    report.timings.readback_ms =
        std::accumulate(pass_ms.end(), step_ms.end(), readback.milliseconds());
}

Allocation& Slot::reserve(Buffer& buffer, size_t bytes, Placement placement) {
    return reserve_buffer(buffer, context_, bytes, placement);
}

bool Slot::runs_in_place(const BoundFrame& frame) const {
    return context_->traits().runs_on_host && has_tight_pixels(frame.frame);
}

void Slot::point_at(Port& port, const Allocation& allocation, const Layout& layout) {
    wanted_.depend_on(allocation.id());
    for (uint32_t i = 0; i < layout.format.plane_count; ++i) {
        port.planes[i] = allocation.address(layout.offset_of(i), layout.plane_bytes(i));
        port.strides[i] = static_cast<ptrdiff_t>(layout.row_stride(i));
    }
}

void Slot::point_at(Port& port, const Crossing& crossing, const BoundFrame& frame) {
    port.is_staged = false;
    for (uint32_t i = 0; i < frame.layout().format.plane_count; ++i) {
        port.planes[i] = crossing.plane(i);
        port.strides[i] = crossing.stride(i);
    }
}

const Allocation* Slot::locate(Port& port, const BoundFrame& frame, bool must_stage) {
    port.is_staged = must_stage || !(frame.is_native || runs_in_place(frame));
    const Layout layout = frame.layout();
    if (port.is_staged || frame.is_native) {
        const Allocation& holder =
            port.is_staged ? reserve(port.staging, layout.bytes(), Placement::Host) : *frame.owner;
        point_at(port, holder, layout);
        return &holder;
    }
    for (uint32_t i = 0; i < layout.format.plane_count; ++i) {
        port.planes[i] = {.host = static_cast<std::byte*>(frame.frame.planes[i].data)};
        port.strides[i] = frame.frame.planes[i].row_stride;
    }
    return nullptr;
}

void Slot::place_input(const Job& job, uint32_t index, uint32_t runs) {
    const Use use = use_of(*job.binding, Home::Input, index);
    if (use.passes == 0) {
        return;
    }
    const BoundFrame& input = job.inputs[index];
    const bool is_an_output = job.overwrites(job.inputs[index]);

    Port& port = inputs_[index];
    const Layout layout = input.layout();
    const backend::Traits& traits = context_->traits();
    const Allocation* holder = nullptr;
    if (input.is_external()) {
        point_at(port, crossings_.input(index), input);
        holder = crossings_.carrier(index);
    } else {
        holder = locate(port, input, is_an_output && input.is_on_host());
    }
    if (port.is_staged) {
        submitter_.await_stream();
        stage(input.frame, holder->as_frame(layout), input.pixel_bytes());
    }
    if (input.is_on_host() ? !traits.unified_memory && (runs > 1 || !use.can_stream(traits))
                           : is_an_output && holder != nullptr) {
        const Allocation& copy = reserve(port.on_device, layout.bytes(), Placement::Device);
        add_copy(*holder, copy, layout.bytes());
        point_at(port, copy, layout);
    }
    if (input.is_on_host() && !traits.runs_on_host) {
        context_->counters.bytes_uploaded += input.pixel_bytes();
    }
}

void Slot::place_output(const Job& job, uint32_t index) {
    const BoundFrame& output = job.outputs[index];
    Port& port = outputs_[index];
    port.copied_to = nullptr;
    if (!job.binding->writes(index)) {
        return;
    }
    if (output.is_external()) {
        point_at(port, crossings_.output(index), output);
        return;
    }
    const Allocation* holder = locate(port, output, false);
    const backend::Traits& traits = context_->traits();
    if (output.is_on_host() && !traits.unified_memory &&
        use_of(*job.binding, Home::Output, index).access < traits.host_access) {
        const Layout layout = output.layout();
        point_at(port, reserve(port.on_device, layout.bytes(), Placement::Device), layout);
        port.copied_to = holder;
    }
}

void Slot::place_intermediates(const Binding& binding) {
    intermediates_.resize(binding.buffer_bytes.size());
    for (size_t i = 0; i < intermediates_.size(); ++i) {
        wanted_.depend_on(
            reserve(intermediates_[i], binding.buffer_bytes[i], Placement::Device).id());
    }
}

void Slot::place_natives(Job& job, bool is_last) {
    for (const uint32_t i : job.binding->launch.passes) {
        if (const plan::Pass& pass = job.binding->program->plan.passes[i];
            pass.native != plan::none) {
            natives_[pass.native].place(context_, job, pass, intermediates_, wanted_);
            natives_[pass.native].is_in_last_submit = is_last;
        }
    }
}

void Slot::place_reports(const Binding& binding) {
    reports_.resize(binding.lowered.reports.size());
    for (size_t i = 0; i < reports_.size(); ++i) {
        wanted_.depend_on(
            reserve(reports_[i], binding.report_layout(i).bytes(), Placement::Host).id());
    }
}

const Allocation& Slot::place_blocks(const Binding& binding, const History::Turn& turn) {
    const auto states = static_cast<uint32_t>(binding.lowered.states.size());
    const std::span<uint32_t> words = blocks_.restart(age_offset(binding, states) / sizeof(float));
    std::ranges::copy(binding.launch.blocks, words.begin());
    for (uint32_t state = 0; state < states; ++state) {
        words[age_offset(binding, state) / sizeof(float)] =
            std::bit_cast<uint32_t>(static_cast<float>(turn.age(state)));
    }
    for (const uint32_t i : binding.launch.passes) {
        const plan::Pass& pass = binding.program->plan.passes[i];
        for (uint32_t k = 0; pass.native == plan::none && k < pass.planes.size(); ++k) {
            const plan::PlaneRef& plane = pass.planes[k];
            words[pass.block_place + ir::geometry::plane_stride(k)] = static_cast<uint32_t>(
                plane.home == Home::Input || plane.home == Home::Output
                    ? port_of(plane).strides[plane.plane]
                    : Layout(binding.size(plane.size), plane.format).row_stride());
        }
    }
    return blocks_.send(context_, wanted_);
}

const Slot::Port& Slot::port_of(const plan::PlaneRef& plane) const {
    return (plane.home == Home::Input ? inputs_ : outputs_)[plane.index];
}

void Slot::add_passes(const Binding& binding, History::Turn& turn) {
    const Allocation& blocks = place_blocks(binding, turn);
    const auto find = [&](const plan::PlaneRef& plane) {
        const Layout layout(binding.size(plane.size), plane.format);
        const auto in = [&](const Allocation& buffer, size_t offset = 0) {
            return buffer.address(offset, layout.plane_bytes());
        };
        switch (plane.home) {
        case Home::Intermediate:
            return in(*intermediates_[plane.buffer], layout.offset_of(plane.plane));
        case Home::Report: return in(*reports_[plane.index]);
        case Home::Age:
            return in(blocks,
                      age_offset(binding, binding.lowered.pipeline.kept[plane.index].state));
        case Home::Past:
        case Home::Present: {
            const Allocation& picture = turn.picture(plane.index, plane.home == Home::Past);
            wanted_.depend_on(picture.id());
            return in(picture);
        }
        case Home::Constant: {
            const Allocation& picture = binding.pictures[plane.index]->on_device(context_);
            wanted_.depend_on(picture.id());
            return in(picture);
        }
        case Home::Input:
        case Home::Output: break;
        }
        return port_of(plane).planes[plane.plane];
    };

    for (const uint32_t i : binding.launch.passes) {
        const plan::Pass& pass = binding.program->plan.passes[i];
        if (pass.native != plan::none) {
            wanted_.add<backend::Foreign>().work = &natives_[pass.native];
            continue;
        }
        auto& dispatch = wanted_.add<backend::Dispatch>();
        dispatch.kernel = &binding.program->kernel(i);
        dispatch.block = blocks.address(pass.block_place * sizeof(uint32_t),
                                        pass.kernel.block_words * sizeof(uint32_t));
        dispatch.width = binding.size(pass.size).width;
        dispatch.height = binding.size(pass.size).height;
        dispatch.planes.resize(pass.planes.size());
        std::ranges::transform(pass.planes, dispatch.planes.begin(), find);
        dispatch.last_reads = 0;
        for (size_t k = 0; k < std::min<size_t>(pass.planes.size(), 64); ++k) {
            const bool is_last = pass.planes[k].is_last_read && !pass.kernel.planes[k].written;
            dispatch.last_reads |= uint64_t{is_last ? 1U : 0U} << k;
        }
    }
}

void Slot::add_copy(const Allocation& from, const Allocation& to, size_t bytes) {
    wanted_.add<backend::Copy>() = {from.address(0, bytes), to.address(0, bytes)};
}

void Slot::stage(const pxw_frame& from, const pxw_frame& to, uint64_t bytes) {
    copy_pixels(from, to, context_->pool);
    context_->counters.bytes_staged += bytes;
}

} // namespace pxw::run
