#include "plan/fuse.h"

#include "ir/transform.h"
#include "plan/stage_code.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace pxw::plan {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

/// The kernel being built, and its planes.
class Kernel {
public:
    Kernel(const Pipeline& whole, const Partition& cuts, uint32_t level, Fusion fusion)
        : pipeline(whole), partition(cuts), level_(level), fusion_(fusion) {}

    const Pipeline& pipeline;
    const Partition& partition;
    ir::Builder b;
    std::set<StageId> stages;

    [[nodiscard]] bool is_in_memory(EdgeId edge) const {
        return partition.is_in_memory(pipeline.edges[edge], level_);
    }

    /// With no coordinates, at the pixel being made.
    Pixel read(EdgeId id, Value x, Value y) {
        const Edge& edge = pipeline.edges[id];
        const bool is_input = edge.stage == none;
        const Format& format =
            format_of(is_input ? pipeline.input_formats[edge.origin] : storage_format(edge));
        const auto [entry, is_new] =
            first_plane_.try_emplace(id, static_cast<uint32_t>(planes_.size()));
        if (is_new) {
            add_planes(is_input ? Home::Input : Home::Intermediate, is_input ? edge.origin : id,
                       format, edge.size);
        }
        std::vector<Value> quads;
        for (uint32_t plane = entry->second; plane < entry->second + format.plane_count; ++plane) {

            quads.push_back(
                b.emit(x == ir::no_value ? Op::Own : Op::Fetch, Type::Quad, plane, x, y));
        }
        Pixel pixel = unpack(b, format, quads);
        for (Value& channel : pixel) {
            channel = is_input && is_float(format.sample) ? without_nan(b, channel) : channel;
        }
        return pixel;
    }

    void write_output(const Stage& stage, const Pixel& pixel) {
        write(Home::Output, stage.detail, format_of(pipeline.output_formats[stage.detail]),
              stage.size, pixel);
    }

    void write_intermediate(EdgeId id, const Pixel& pixel) {
        const Edge& edge = pipeline.edges[id];
        write(Home::Intermediate, id, format_of(storage_format(edge)), edge.size, pixel);
    }

    Pass finish(SizeId size) {
        Pass pass;
        pass.kernel.body = ir::simplified(b.finish());
        pass.planes = planes_;
        pass.size = size;
        pass.stages.assign(stages.begin(), stages.end());
        keep_used_planes(pass);
        return pass;
    }

private:
    [[nodiscard]] pxw_format storage_format(const Edge& edge) const {
        if (fusion_ == Fusion::None) {
            return PXW_RGBA32F;
        }
        return PXW_RGBA | (edge.exact     ? edge.sample
                           : edge.bounded ? pxw_format{PXW_U16}
                                          : pxw_format{PXW_F32});
    }

    void add_planes(Home home, uint32_t index, const Format& format, SizeId size) {
        for (uint32_t plane = 0; plane < format.plane_count; ++plane) {
            planes_.push_back({.home = home,
                               .index = index,
                               .plane = plane,
                               .format = format.code,
                               .size = size});
        }
    }

    void write(Home home, uint32_t index, const Format& format, SizeId size, const Pixel& pixel) {
        auto plane = static_cast<uint32_t>(planes_.size());
        add_planes(home, index, format, size);
        for (const Value quad : pack(b, format, pixel)) {
            b.emit(Op::Emit, Type::Void, plane++, quad);
        }
    }

    uint32_t level_;
    Fusion fusion_;
    std::vector<PlaneRef> planes_;
    std::map<EdgeId, uint32_t> first_plane_;
};

/// Computes edges at one place: the pixel being made, or one tap of a stage that reads elsewhere.
class Site final : public StageInputs {
public:
    explicit Site(Kernel& kernel) : kernel_(kernel), b_(kernel.b) {}

    Value coordinate(uint32_t axis) override {
        if (tap_[axis] == ir::no_value) {
            return b_.op(axis == 0 ? Op::PixelX : Op::PixelY);
        }
        const Value last = b_.sub(b_.block_word(Type::I32, tap_size_ + axis), b_.i32(1));
        return b_.clamp(tap_[axis], b_.i32(0), last);
    }

    Pixel own(EdgeId edge) override {
        if (kernel_.is_in_memory(edge)) {
            return kernel_.read(edge, tap_[0], tap_[1]);
        }
        if (const auto known = known_.find(edge); known != known_.end()) {
            return known->second;
        }
        // Not kept, since the caller may be inside a branch.
        return Site(*this).compute(edge);
    }

    Pixel fetch(EdgeId edge, Value x, Value y) override {
        Site tap(kernel_);
        tap.tap_ = {x, y};
        tap.tap_size_ = kernel_.pipeline.edges[edge].size;

        return tap.own(edge);
    }

    /// Gives what emit_stage gives.
    std::vector<Pixel> compute_stage(StageId last) {
        const std::vector<StageId> needed = stages_needed_by(last);
        std::vector<Pixel> results;
        for (size_t i = 0; i < needed.size(); ++i) {
            // A node's stages are neighbours, and its Mix comes last.
            size_t end = i;
            while (end + 1 < needed.size() && !can_skip(needed[end]) &&
                   at(needed[end + 1]).node == at(needed[i]).node) {
                ++end;
            }
            if (can_skip(needed[end]) && at(needed[end]).detail <= needed[i]) {
                results = run_unless_bypassed(std::span(needed).subspan(i, end - i + 1));
                i = end;
            } else {
                results = run(needed[i]);
            }
        }
        return results;
    }

    Pixel compute(EdgeId edge) {
        if (!known_.contains(edge)) {
            compute_stage(kernel_.pipeline.edges[edge].stage);
        }
        return known_.at(edge);
    }

private:
    [[nodiscard]] const Stage& at(StageId stage) const { return kernel_.pipeline.stages[stage]; }
    [[nodiscard]] bool can_skip(StageId stage) const {
        return at(stage).kind == StageKind::Mix && at(stage).detail != none;
    }

    /// A Mix that cannot skip its node asks for the original only if it does mix.
    [[nodiscard]] bool mixes_late(StageId stage) const {
        return at(stage).kind == StageKind::Mix && !can_skip(stage);
    }

    [[nodiscard]] std::vector<StageId> stages_needed_by(StageId last) const {
        std::set<StageId> needed = {last};
        for (auto stage = needed.rbegin(); stage != needed.rend(); ++stage) {
            const Stage& reader = at(*stage);

            for (const Reads& reads : kernel_.partition.costs[*stage].reads) {
                const bool waits = mixes_late(*stage) && reads.edge == reader.inputs[0];
                if (reads.own && !waits && !kernel_.is_in_memory(reads.edge) &&
                    !known_.contains(reads.edge)) {
                    needed.insert(kernel_.pipeline.edges[reads.edge].stage);
                }
            }
        }
        return {needed.begin(), needed.end()};
    }

    std::vector<Pixel> run(StageId stage) {
        kernel_.stages.insert(stage);
        if (!mixes_late(stage)) {
            return remember(stage, emit_stage(b_, kernel_.pipeline, at(stage), *this));
        }
        // What is computed only for mixing is no part of the pass as a rule.
        const std::set<StageId> usual_stages = kernel_.stages;
        std::vector<Pixel> results = emit_stage(b_, kernel_.pipeline, at(stage), *this);
        kernel_.stages = usual_stages;
        return remember(stage, std::move(results));
    }

    std::vector<Pixel> remember(StageId stage, std::vector<Pixel> results) {
        for (size_t i = 0; i < at(stage).outputs.size(); ++i) {
            known_[at(stage).outputs[i]] = results[i];
        }
        return results;
    }

    std::vector<Pixel> run_unless_bypassed(std::span<const StageId> stages) {
        const Stage& mix = at(stages.back());
        const Pixel original = own(mix.inputs[0]);
        b_.begin_if(b_.op(Op::Ne, b_.block_word(Type::F32, mix.place), b_.f32(0)), true);
        std::vector<Pixel> results;
        for (const StageId stage : stages) {
            results = run(stage);
        }
        b_.end_if();
        for (const StageId stage : stages) {
            for (const EdgeId edge : at(stage).outputs) {
                known_.erase(edge);
            }
        }
        for (Pixel& result : results) {
            for (size_t i = 0; i < result.size(); ++i) {
                result[i] = b_.phi(result[i], original[i]);
            }
        }
        return remember(stages.back(), std::move(results));
    }

    Kernel& kernel_;
    ir::Builder& b_;
    std::array<Value, 2> tap_ = {ir::no_value, ir::no_value};
    SizeId tap_size_ = 0;

    std::map<EdgeId, Pixel> known_;
};

} // namespace

void keep_used_planes(Pass& pass) {
    const std::vector<PlaneRef> all = std::exchange(pass.planes, {});
    pass.kernel.planes.clear();
    std::vector<uint32_t> renamed(all.size(), none);
    for (ir::Inst& inst : pass.kernel.body.code) {
        if (inst.op != Op::Own && inst.op != Op::Fetch && inst.op != Op::Emit) {
            continue;
        }
        if (renamed[inst.imm] == none) {
            renamed[inst.imm] = static_cast<uint32_t>(pass.planes.size());
            pass.planes.emplace_back(all[inst.imm]).fetched = false;
            pass.kernel.planes.push_back(
                {format_of(all[inst.imm].format).pixel_bytes, inst.op == Op::Emit});
        }
        inst.imm = renamed[inst.imm];
        pass.planes[inst.imm].fetched |= inst.op == Op::Fetch;
    }
}

Pass fuse(const Pipeline& pipeline, const Partition& partition, const Group& group,
          const std::vector<bool>& is_read, Fusion fusion) {
    Kernel kernel(pipeline, partition, group.level, fusion);
    Site site(kernel);
    for (const StageId root : group.roots) {
        const Stage& stage = pipeline.stages[root];
        if (stage.kind == StageKind::Output) {
            kernel.write_output(stage, site.compute_stage(root)[0]);
        }
        for (const EdgeId edge : stage.outputs) {
            if (is_read[edge]) {
                kernel.write_intermediate(edge, site.compute(edge));
            }
        }
    }
    return kernel.finish(group.size);
}

} // namespace pxw::plan
