#include "run/batch_groups.h"

#include "backends/tall_frames.h"
#include "run/binder.h"

#include <algorithm>
#include <map>

namespace pxw::run {
namespace {

/// A pass's twin runs only if it suits every picture.
std::vector<uint32_t> passes_of(const Job& job, const BatchGroup& group) {
    const plan::Plan& plan = job.batch[group.pictures[0]]->program->plan;
    std::vector<bool> is_run(plan.passes.size(), false);
    for (const uint32_t picture : group.pictures) {
        for (const uint32_t pass : job.batch[picture]->launch.passes) {
            is_run[pass] = true;
        }
    }
    std::vector<uint32_t> passes;
    for (uint32_t i = 0; i < is_run.size(); ++i) {
        if (is_run[i] && (plan.passes[i].replaces_last_if.code.empty() || !is_run[i - 1])) {
            passes.push_back(i);
        }
    }
    return passes;
}

struct Claim {
    Extent extent;
    size_t picture;
};

/// A frame on the device has no address, so its buffer's stands for it.
void add_claims(const BoundFrame& bound, size_t picture, std::vector<Claim>& claims) {
    if (bound.frame.memory == PXW_MEMORY_DEVICE) {
        const auto buffer = reinterpret_cast<uintptr_t>(bound.frame.buffer);
        claims.push_back({{buffer, buffer + 1}, picture});
        return;
    }
    for (uint32_t i = 0; i < format_of(bound.frame.format).plane_count; ++i) {
        claims.push_back({extent_of(bound.frame, i), picture});
    }
}

bool is_same_memory(const pxw_frame& a, const pxw_frame& b) {
    return a.planes[0].data == b.planes[0].data && a.buffer == b.buffer;
}

} // namespace

void check_pictures_are_apart(const Job& job) {
    std::vector<Claim> read;
    std::vector<Claim> written;
    for (size_t picture = 0; picture < job.batch.size(); ++picture) {
        const std::span<const BoundFrame> inputs = job.inputs_of(picture);
        for (const BoundFrame& input : inputs) {
            if (input.frame.format != 0) {
                add_claims(input, picture, read);
            }
        }
        for (size_t i = 0; i < job.outputs_of(picture).size(); ++i) {
            const BoundFrame& output = job.outputs_of(picture)[i];
            // Parts of one picture, each filtered in place, may lie side by side.
            if (job.batch[picture]->writes(i) &&
                std::ranges::none_of(inputs, [&](const BoundFrame& input) {
                    return is_same_memory(input.frame, output.frame);
                })) {
                add_claims(output, picture, written);
            }
        }
    }
    uintptr_t longest = 0;
    for (const Claim& claim : read) {
        longest = std::max(longest, claim.extent.last - claim.extent.first);
    }
    const auto start_of = [](const Claim& claim) { return claim.extent.first; };
    std::ranges::sort(read, {}, start_of);
    for (const auto& [extent, picture] : written) {
        const uintptr_t earliest = extent.first - std::min(extent.first, longest);
        for (auto other = std::ranges::lower_bound(read, earliest, {}, start_of);
             other != read.end() && other->extent.first < extent.last; ++other) {
            if (other->picture != picture && extent.first < other->extent.last) {
                fail(PXW_ERROR_FRAME,
                     "picture {} would be written over the input of picture {}; give a copy of the "
                     "inputs",
                     picture, other->picture);
            }
        }
    }
}

void check_for_batch(const Context& context, const Binding& binding, Demand demand,
                     const TileOptions& options) {
    if (demand.is_in_parts() || demand.runs > 1) {
        fail(PXW_ERROR_UNSUPPORTED, "a batch takes no region, strips or repeat, and is no render");
    }
    for (const plan::Stage& stage : binding.lowered.pipeline.stages) {
        if (stage.kind == plan::StageKind::Native || stage.kind == plan::StageKind::Keep) {
            fail(PXW_ERROR_UNSUPPORTED, "{} {}, and so takes one picture at a time, not a batch",
                 binding.graph->nodes().at(stage.node).title(),
                 stage.kind == plan::StageKind::Keep ? "keeps earlier frames" : "is a native node");
        }
    }
    demand.is_followed = false;
    if (choose_approach(context, binding, demand, options) != Approach::Whole) {
        fail(PXW_ERROR_LIMIT, "it needs tiles, which a batch does not have: run it alone");
    }
}

std::vector<BatchGroup> group_batch(const Context& context, const Job& job,
                                    const TileOptions& options) {
    // So no sheet passes the size of a buffer.
    const uint64_t most_bytes =
        std::min<uint64_t>(budget_for(job.demand, options), context.traits().max_plane_bytes);
    std::vector<BatchGroup> groups;
    std::map<std::pair<const Program*, std::vector<pxw_memory>>, size_t> open;
    for (uint32_t picture = 0; picture < job.batch.size(); ++picture) {
        const Binding& binding = *job.batch[picture];
        std::vector<pxw_memory> memories;
        for (const auto& frames : {job.inputs_of(picture), job.outputs_of(picture)}) {
            for (const BoundFrame& frame : frames) {
                memories.push_back(frame.frame.memory);
            }
        }
        const uint64_t bytes =
            binding.frame_bytes + binding.intermediate_bytes + backend::offset_alignment;
        const auto [place, is_new] = open.try_emplace({binding.program.get(), std::move(memories)});
        if (is_new || groups[place->second].bytes + bytes > most_bytes) {
            place->second = groups.size();
            groups.emplace_back();
        }
        groups[place->second].pictures.push_back(picture);
        groups[place->second].bytes += bytes;
    }
    for (BatchGroup& group : groups) {
        group.passes = passes_of(job, group);
    }
    std::erase_if(groups, [](const BatchGroup& group) { return group.passes.empty(); });
    return groups;
}

bool runs_in_layers(const Context& context, const Job& job, const BatchGroup& group,
                    uint32_t pass) {
    const plan::Pass& planned = job.batch[group.pictures[0]]->program->plan.passes[pass];
    // An author's own text knows nothing of layers, and a very tall picture needs them for itself.
    return context.traits().runs_layers && group.pictures.size() > 1 &&
           planned.kernel.group.source.empty() &&
           std::ranges::all_of(group.pictures, [&](uint32_t picture) {
               return job.batch[picture]->size(planned.size).height <= backend::tile_rows_in_layer;
           });
}

void compile_group(Context& context, const Job& job, const BatchGroup& group) {
    std::vector<uint32_t> layered;
    std::vector<uint32_t> plain;
    for (const uint32_t pass : group.passes) {
        (runs_in_layers(context, job, group, pass) ? layered : plain).push_back(pass);
    }
    const Binding& first = *job.batch[group.pictures[0]];
    first.program->compile_in_layers(context, *first.graph, layered);
    first.program->compile(context, *first.graph, plain);
}

} // namespace pxw::run
