#include "run/batch_slot.h"

#include "run/binder.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace pxw::run {
namespace {

size_t layer_bytes(const plan::Pass& pass) {
    return ir::layer_words(pass.kernel) * sizeof(uint32_t);
}

static_assert(ir::layer_alignment * sizeof(uint32_t) % backend::offset_alignment == 0,
              "a layer's block also serves a dispatch of its own");

void write_word(std::byte* block, uint32_t place, ptrdiff_t value) {
    const auto word = static_cast<int32_t>(value);
    std::memcpy(block + place * sizeof word, &word, sizeof word);
}

} // namespace

void BatchSlot::run(Job& job, const BatchGroup& group, bool is_last, Report& report) {
    job_ = &job;
    group_ = &group;
    try {
        submitter_.begin(job);
        submit(job, is_last, report);
    } catch (...) {
        submitter_.drop();
        crossings_.drop();
        throw;
    }
    add_results(report);
}

const Binding& BatchSlot::binding(size_t member) const {
    return *job_->batch[group_->pictures[member]];
}

const plan::Plan& BatchSlot::plan() const { return binding(0).program->plan; }

void BatchSlot::submit(Job& job, bool is_last, Report& report) {
    steps_.restart();
    steps_.depend_on(binding(0).program->id);
    const os::Stopwatch upload;
    open_ports(job);
    report.timings.upload_ms += upload.milliseconds();
    lay_out_sheets();
    const Sheet& blocks = lay_out_blocks();
    const size_t first_pass = steps_.steps().size();
    for (size_t i = 0; i < group_->passes.size(); ++i) {
        add_pass(i, blocks);
    }
    const size_t end_of_passes = steps_.steps().size();
    for (BatchPort& port : ports_) {
        port.add_steps_after(context_, steps_);
    }

    const std::span<const double> step_ms =
        submitter_.submit(job, steps_, crossings_, {.is_last = is_last}, report);

    for (size_t i = 0; i < step_ms.size(); ++i) {
        if (i < first_pass || i >= end_of_passes) {
            (i < first_pass ? report.timings.upload_ms : report.timings.readback_ms) += step_ms[i];
        } else if (!std::get<backend::Dispatch>(steps_.steps()[i]).is_with_last) {
            report.pass_ms.push_back(step_ms[i]);
        }
    }
    const os::Stopwatch readback;
    for (BatchPort& port : ports_) {
        port.finish(*context_);
    }
    report.timings.readback_ms += readback.milliseconds();
}

void BatchSlot::open_ports(const Job& job) {
    const size_t inputs = job.inputs_of(0).size();
    ports_.resize(inputs + job.outputs_of(0).size());
    crossings_.restart(job);
    for (size_t i = 0; i < ports_.size(); ++i) {
        const bool is_input = i < inputs;
        const size_t index = is_input ? i : i - inputs;
        ports_[i].restart();
        const auto is_this = [&](const plan::PlaneRef& plane) {
            return plane.home == (is_input ? plan::Home::Input : plan::Home::Output) &&
                   plane.index == index;
        };
        if (std::ranges::none_of(group_->passes, [&](uint32_t pass) {
                return std::ranges::any_of(plan().passes[pass].planes, is_this);
            })) {
            continue;
        }
        BatchPort::Use use = {is_input ? backend::Direction::In : backend::Direction::Out};
        for (const uint32_t picture : group_->pictures) {
            const BoundFrame& frame =
                is_input ? job.inputs_of(picture)[index] : job.outputs_of(picture)[index];
            use.is_overwritten = use.is_overwritten || (is_input && job.overwrites(frame, picture));
            ports_[i].add(frame, frame.is_external() ? &crossings_.of(job, frame, use.direction)
                                                     : nullptr);
            if (is_input && frame.is_on_host() && picture == group_->pictures[0]) {
                submitter_.await_stream();
            }
        }
        ports_[i].open(context_, use, steps_);
    }
}

void BatchSlot::lay_out_sheets() {
    const size_t members = group_->pictures.size();
    intermediates_.resize(plan().buffer_count);
    for (size_t i = 0; i < intermediates_.size(); ++i) {
        intermediates_[i].lay_out(
            context_, backend::Placement::Device, members,
            [&](size_t member) { return binding(member).buffer_bytes[i]; }, steps_);
    }
    reports_.resize(binding(0).lowered.reports.size());
    for (size_t i = 0; i < reports_.size(); ++i) {
        reports_[i].lay_out(
            context_, backend::Placement::Host, members,
            [&](size_t member) { return binding(member).report_layout(i).bytes(); }, steps_);
    }
}

const Sheet& BatchSlot::lay_out_blocks() {
    const auto bytes_of = [&](size_t index) {
        return layer_bytes(plan().passes[group_->passes[index]]) * group_->pictures.size();
    };
    const size_t passes = group_->passes.size();
    blocks_on_host_.lay_out(context_, backend::Placement::Host, passes, bytes_of, steps_);
    if (context_->traits().unified_memory) {
        return blocks_on_host_;
    }
    blocks_on_device_.lay_out(context_, backend::Placement::Device, passes, bytes_of, steps_);
    steps_.add<backend::Copy>() = {blocks_on_host_.all(), blocks_on_device_.all()};
    return blocks_on_device_;
}

PlaneAt BatchSlot::find(size_t member, const plan::PlaneRef& plane) {
    const Layout layout(binding(member).size(plane.size), plane.format);
    const auto in = [&](const Sheet& sheet) {
        return plane_in(sheet.buffer(), sheet.offset(member) + layout.offset_of(plane.plane),
                        layout, 0);
    };
    switch (plane.home) {
    case plan::Home::Input: return ports_[plane.index].plane(member, plane.plane);
    case plan::Home::Output:
        return ports_[job_->inputs_of(0).size() + plane.index].plane(member, plane.plane);
    case plan::Home::Intermediate: return in(intermediates_[plane.buffer]);
    case plan::Home::Report: return in(reports_[plane.index]);
    default: break;
    }
    ensure(plane.home == plan::Home::Constant, "a batch has a picture from an earlier frame");
    const Allocation& picture = binding(member).pictures[plane.index]->on_device(context_);
    steps_.depend_on(picture.id());
    return plane_in(picture, 0, layout, 0);
}

void BatchSlot::add_pass(size_t index, const Sheet& blocks) {
    const uint32_t number = group_->passes[index];
    const plan::Pass& pass = plan().passes[number];
    const auto block_at = [&](const Sheet& sheet, size_t layer, size_t bytes) {
        return sheet.buffer().address(sheet.offset(index) + layer * layer_bytes(pass), bytes);
    };
    const size_t block_bytes = pass.kernel.block_words * sizeof(uint32_t);
    std::vector<backend::Dispatch> each;
    std::vector<Stretch> stretches(pass.planes.size());
    for (size_t member = 0; member < group_->pictures.size(); ++member) {
        const Size size = binding(member).size(pass.size);
        if (size.pixels() == 0) {
            continue;
        }
        std::byte* const block = block_at(blocks_on_host_, each.size(), 0).host;
        std::memcpy(block, binding(member).launch.blocks.data() + pass.block_place, block_bytes);
        backend::Dispatch dispatch;
        dispatch.block = block_at(blocks, each.size(), block_bytes);
        dispatch.width = size.width;
        dispatch.height = size.height;
        for (uint32_t k = 0; k < pass.planes.size(); ++k) {
            const PlaneAt found = find(member, pass.planes[k]);
            write_word(block, ir::geometry::plane_stride(k), found.stride);
            dispatch.planes.push_back(found.address);
            stretches[k].add(found.address);
        }
        each.push_back(std::move(dispatch));
    }

    const backend::Traits& traits = context_->traits();
    Program& program = *binding(0).program;
    if (!runs_in_layers(*context_, *job_, *group_, number) ||
        !std::ranges::all_of(stretches, [&](const Stretch& stretch) {
            return stretch.is_within(traits.max_plane_bytes);
        })) {
        program.compile(*context_, *binding(0).graph, {&number, 1});
        for (backend::Dispatch& dispatch : each) {
            dispatch.kernel = &program.kernel(number);
            dispatch.is_with_last = traits.runs_on_host && &dispatch != each.data();
            steps_.add<backend::Dispatch>() = std::move(dispatch);
        }
        return;
    }
    backend::Dispatch all;
    all.kernel = &program.layered_kernel(number);
    all.block = block_at(blocks, 0, each.size() * layer_bytes(pass));
    all.layers = static_cast<uint32_t>(each.size());
    std::ranges::transform(stretches, std::back_inserter(all.planes), &Stretch::whole);
    for (size_t layer = 0; layer < each.size(); ++layer) {
        all.width = std::max(all.width, each[layer].width);
        all.height = std::max(all.height, each[layer].height);
        for (uint32_t k = 0; k < all.planes.size(); ++k) {
            const size_t start = each[layer].planes[k].offset - all.planes[k].offset;
            write_word(block_at(blocks_on_host_, layer, 0).host, pass.kernel.block_words + k,
                       static_cast<ptrdiff_t>(start / backend::row_alignment));
        }
    }
    steps_.add<backend::Dispatch>() = std::move(all);
}

void BatchSlot::add_results(Report& report) const {
    for (size_t member = 0; member < group_->pictures.size(); ++member) {
        const Binding& own = binding(member);
        for (size_t i = 0; i < reports_.size(); ++i) {
            const plan::Found& found = own.lowered.reports[i];
            report.results.add(own.graph->nodes()[found.node].name, *found.result,
                               reports_[i].frame(member, own.report_layout(i)),
                               group_->pictures[member]);
        }
    }
}

} // namespace pxw::run
