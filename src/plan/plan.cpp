#include "plan/plan.h"

#include "core/error.h"
#include "ir/interpreter.h"
#include "plan/fuse.h"
#include "plan/hoist.h"
#include "plan/usual_path.h"

#include <algorithm>
#include <map>
#include <set>

namespace pxw::plan {
namespace {

/// From the last pass back, so that nothing is written that no kernel reads.
std::vector<Pass> fuse_groups(const Pipeline& pipeline, const Partition& cuts,
                              const Options& options) {
    std::vector<Pass> passes;
    std::vector<bool> is_read(pipeline.edges.size(), false);
    const auto add = [&](Pass pass) {
        for (const PlaneRef& plane : pass.planes) {
            if (plane.home == Home::Intermediate) {
                is_read[plane.index] = true;
            }
        }
        passes.push_back(std::move(pass));
    };
    for (auto group = cuts.groups.rbegin(); group != cuts.groups.rend(); ++group) {
        const bool is_native = pipeline.stages[group->roots[0]].kind == StageKind::Native;
        Pass pass = is_native ? native_pass(pipeline, cuts, *group)
                              : fuse(pipeline, cuts, *group, is_read, options.fusion);
        if (!is_native && pass.planes.size() > options.max_planes) {
            fail(PXW_ERROR_LIMIT,
                 "one filter needs {} planes at once, and the device's limit is {}",
                 pass.planes.size(), options.max_planes);
        }
        if (auto twin = options.fusion == Fusion::None ? std::nullopt : usual_twin(pass)) {
            passes.push_back(std::move(*twin));
        }
        if (!pass.planes.empty()) {
            add(std::move(pass));
        }
        for (Pass& start : start_outputs(pipeline, cuts, *group, is_read, options.fusion)) {
            add(std::move(start));
        }
    }
    std::reverse(passes.begin(), passes.end());
    return passes;
}

/// Gives each intermediate a buffer that is free from its writing to its last reading.
uint32_t share_buffers(std::vector<Pass>& passes, bool marks_last_reads) {
    std::map<EdgeId, size_t> last_use;
    for (size_t i = 0; i < passes.size(); ++i) {
        for (const PlaneRef& plane : passes[i].planes) {
            if (plane.home == Home::Intermediate) {
                last_use[plane.index] = i;
            }
        }
    }
    uint32_t count = 0;
    std::map<EdgeId, uint32_t> buffer_of;
    std::multimap<SizeId, uint32_t> free;
    const auto take_buffer = [&](SizeId size) {
        if (free.empty()) {
            return count++;
        }
        return free.extract(free.contains(size) ? free.find(size) : free.begin()).mapped();
    };
    for (size_t i = 0; i < passes.size(); ++i) {
        std::multimap<SizeId, uint32_t> freed;
        std::set<EdgeId> ended; // A picture with several planes has one buffer.
        for (PlaneRef& plane : passes[i].planes) {
            if (plane.home != Home::Intermediate) {
                continue;
            }
            if (!buffer_of.contains(plane.index)) {
                buffer_of[plane.index] = take_buffer(plane.size);
            }
            plane.buffer = buffer_of[plane.index];
            const bool has_twin =
                i + 1 < passes.size() && !passes[i + 1].replaces_last_if.code.empty();
            const size_t last = last_use.at(plane.index);
            plane.is_last_read = marks_last_reads && last <= i + (has_twin ? 1 : 0);
            if (last == i && ended.insert(plane.index).second) {
                freed.emplace(plane.size, plane.buffer);
            }
        }
        free.merge(freed);
    }
    return count;
}

} // namespace

Plan make_plan(const Pipeline& pipeline, const Options& options) {
    Plan plan;
    plan.passes = fuse_groups(pipeline, partition(pipeline, options), options);
    Hoister hoister(pipeline.value_words, options.fusion != Fusion::None);
    for (Pass& pass : plan.passes) {
        hoister.hoist(pass);
    }
    hoister.finish(plan);
    plan.buffer_count = share_buffers(plan.passes, options.fusion == Fusion::Full);
    return plan;
}

Launch make_launch(const Plan& plan, std::span<const uint32_t> values) {
    std::vector<uint32_t> words(values.size() + plan.block_words, 0);
    std::ranges::copy(values, words.begin());
    std::vector<uint32_t> passes;
    for (uint32_t i = 0; i < plan.passes.size(); ++i) {
        const ir::Function& conditions = plan.passes[i].replaces_last_if;
        if (size_in(values, plan.passes[i].size).pixels() == 0) {
            continue;
        }
        if (conditions.code.empty()) {
            passes.push_back(i);
        } else if (!ir::Interpreter(conditions).run(words)) {
            passes.back() = i;
        }
    }
    ir::Interpreter(plan.prologue).run(words);
    words.erase(words.begin(), words.begin() + static_cast<ptrdiff_t>(values.size()));

    for (const TableCopy& table : plan.tables) {
        std::ranges::copy(values.subspan(table.from, table.words), words.begin() + table.to);
    }
    for (const Pass& pass : plan.passes) {
        const auto write_size = [&](uint32_t place, SizeId size) {
            std::ranges::copy(values.subspan(size, 2), words.begin() + pass.block_place + place);
        };
        write_size(ir::geometry::width, pass.size);
        for (uint32_t i = 0; i < pass.planes.size(); ++i) {
            write_size(ir::geometry::plane_width(i), pass.planes[i].size);
        }
    }
    return {std::move(passes), std::move(words)};
}

} // namespace pxw::plan
