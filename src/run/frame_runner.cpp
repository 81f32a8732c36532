#include "run/frame_runner.h"

#include "run/render.h"

namespace pxw::run {

void FrameRunner::run(pxw_ticket& ticket, History::Turn& turn) {
    Job& job = ticket.job;
    Progress progress(ticket.cancelled, job.on_progress, job.user);
    if (!job.batch.empty()) {
        run_batch(ticket, progress);
        return;
    }
    if (job.approach != Approach::Whole) {
        run_in_parts(ticket, turn, progress);
        return;
    }
    try {
        run_whole(ticket, turn, progress);
    } catch (const Error& error) {
        if (error.status() != PXW_ERROR_MEMORY ||
            !tiles_may_fit(*context_, *job.binding, job.demand)) {
            throw;
        }
        context_->log.write(PXW_LOG_INFO, fmt::format("{}; trying tiles", error.what()));
        job.approach = Approach::Tiles;
        job.demand.is_followed = true; // Such tiles are small.
        run_in_parts(ticket, turn, progress);
        return;
    }
    progress.advance(0);
}

void FrameRunner::run_batch(pxw_ticket& ticket, Progress& progress) {
    Job& job = ticket.job;
    const std::vector<BatchGroup> groups = group_batch(*context_, job, options_);
    if (!batch_) {
        batch_ = std::make_unique<BatchSlot>(context_, stream_);
    }
    progress.expect(groups.size());
    for (const BatchGroup& group : groups) {
        progress.check();
        const os::Stopwatch compiling;
        compile_group(*context_, job, group);
        ticket.report.timings.compile_ms += compiling.milliseconds();
        job.batch[group.pictures[0]]->naming_endless_loops(
            [&] { batch_->run(job, group, &group == &groups.back(), ticket.report); });
        const size_t outputs = job.outputs_of(0).size();
        for (const uint32_t picture : group.pictures) {
            for (size_t i = 0; i < outputs; ++i) {
                ticket.report.wrote[picture * outputs + i] = job.batch[picture]->writes(i);
            }
        }
        progress.advance(1);
    }
}

void FrameRunner::run_whole(pxw_ticket& ticket, History::Turn& turn, const Progress& progress) {
    const Binding& binding = *ticket.job.binding;
    progress.check();
    const os::Stopwatch compiling;
    binding.compile(*context_);
    ticket.report.timings.compile_ms = compiling.milliseconds();
    progress.check();
    if (!whole_) {
        whole_ = std::make_unique<Slot>(context_, stream_);
    }
    binding.naming_endless_loops([&] { whole_->run(ticket.job, turn, ticket.report); });
}

void FrameRunner::run_in_parts(pxw_ticket& ticket, History::Turn& turn, Progress& progress) {
    Job& job = ticket.job;
    progress.check();
    if (stream_ != nullptr) {
        // It may still be filling an input.
        context_->device().make_commands_on(stream_)->await_stream();
    }
    const std::vector<BoundFrame> outputs = job.outputs;
    std::unique_ptr<Render> render;
    if (job.approach == Approach::Tiles) {
        whole_.reset(); // Its buffers would count against the budget.
        render = make_tiled_render(context_, job, options_, progress);
    } else {
        render = make_whole_render(
            context_, job, [&] { run_whole(ticket, turn, progress); }, progress);
    }
    ticket.report.wrote.assign(outputs.size(), false);
    render->make(job.demand.region, outputs, tiles_, &ticket.report);
    for (size_t i = 0; i < outputs.size(); ++i) {
        ticket.report.wrote[i] = job.binding->writes(i);
    }
}

} // namespace pxw::run
