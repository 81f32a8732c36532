#include "plan/partition.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace pxw::plan {
namespace {

/// Compilers slow down more than linearly on longer kernels, and one more trip through memory is
/// nothing beside this much arithmetic.
constexpr double longest_kernel = 1500;
/// Writing a 16-bit intermediate and reading it back.
constexpr double bytes_of_a_trip = 16;

/// What computing a stage takes, back to pictures that are in memory.
struct Cone {
    std::vector<StageId> stages; ///< Those that run at its own pixel.
    std::set<EdgeId> sources;
    double operations = 0;
    double length = 0;
};

class Partitioner {
public:
    Partitioner(const Pipeline& pipeline, const Options& options)
        : pipeline_(pipeline), options_(options),
          stage_count_(static_cast<StageId>(pipeline.stages.size())), costs_(stage_count_),
          live_(stage_count_, false), stored_(stage_count_, false), levels_(stage_count_, 0),
          visited_by_(stage_count_, 0) {}

    Partition run() {
        find_live_stages();
        Partition result;
        // What is stored for being shared can make its readers cheap enough to fuse after all.
        std::vector<bool> shared(stage_count_, false);
        for (StageId stage = 0; stage < stage_count_; ++stage) {
            shared[stage] =
                live_[stage] && (at(stage).scatters() || at(stage).kind == StageKind::Drive ||
                                 !at(stage).formats.empty());
        }
        do {
            stored_ = shared;
            for (StageId stage = 0; stage < stage_count_; ++stage) {
                if (live_[stage]) {
                    store_what_is_dear_to_fuse(stage);
                    keep_kernel_small(stage);
                }
            }
            result.groups = make_groups();
        } while (mark_what_is_dear_to_repeat(result.groups, shared));
        for (StageId stage = 0; stage < stage_count_; ++stage) {
            result.stored_at.push_back(stored_[stage] ? levels_[stage] : none);
        }
        result.costs = std::move(costs_);
        return result;
    }

private:
    [[nodiscard]] const Stage& at(StageId stage) const { return pipeline_.stages[stage]; }
    /// It only writes the picture that it reads.
    [[nodiscard]] bool is_output(StageId stage) const {
        return at(stage).is_sink() && !at(stage).scatters();
    }
    [[nodiscard]] StageId producer(const Reads& reads) const {
        return pipeline_.edges[reads.edge].stage;
    }
    [[nodiscard]] bool is_fused(const Reads& reads) const {
        return producer(reads) != none && !stored_[producer(reads)];
    }
    [[nodiscard]] double trip_operations() const {
        return bytes_of_a_trip * options_.operations_per_byte;
    }

    void find_live_stages() {
        for (StageId stage = stage_count_; stage-- > 0;) {
            live_[stage] = live_[stage] || at(stage).is_sink();
            if (!live_[stage]) {
                continue;
            }
            costs_[stage] = cost_of(pipeline_, at(stage));
            for (const Reads& reads : costs_[stage].reads) {
                if (producer(reads) != none) {
                    live_[producer(reads)] = true;
                }
            }
        }
    }

    Cone cone_of(StageId root) {
        Cone cone;
        cone.stages = {root};
        const uint64_t visit = ++visits_;
        std::vector<Reads> fetched;
        for (size_t i = 0; i < cone.stages.size(); ++i) {
            const StageCost& cost = costs_[cone.stages[i]];
            cone.operations += cost.operations;
            cone.length += std::max(1.0, cost.length);
            for (const Reads& reads : cost.reads) {
                if (!is_fused(reads)) {
                    cone.sources.insert(reads.edge);
                    continue;
                }
                if (reads.own && std::exchange(visited_by_[producer(reads)], visit) != visit) {
                    cone.stages.push_back(producer(reads));
                }
                if (reads.fetch_sites > 0) {
                    fetched.push_back(reads);
                }
            }
        }
        for (const Reads& reads : fetched) {
            Cone each_tap = cone_of(producer(reads));
            cone.operations += reads.fetches * each_tap.operations;
            cone.length += reads.fetch_sites * each_tap.length;
            cone.sources.merge(each_tap.sources);
        }
        return cone;
    }

    [[nodiscard]] uint32_t planes_read(const std::set<EdgeId>& sources) const {
        uint32_t planes = 0;
        for (const EdgeId source : sources) {
            const Edge& edge = pipeline_.edges[source];
            planes += edge.is_input() && edge.plane == none
                          ? format_of(pipeline_.input_formats[edge.origin]).plane_count
                          : 1;
        }
        return planes;
    }

    [[nodiscard]] uint32_t planes_written(StageId stage) const {
        return at(stage).kind == StageKind::Output && at(stage).yuv.planes.empty()
                   ? format_of(pipeline_.output_formats[at(stage).detail]).plane_count
                   : std::max(1U, static_cast<uint32_t>(at(stage).outputs.size()));
    }

    [[nodiscard]] bool fits_a_kernel(const Cone& cone, uint32_t written) const {
        return cone.length <= longest_kernel &&
               planes_read(cone.sources) + written <= options_.max_fused_planes;
    }

    [[nodiscard]] bool reads_neighbors(StageId stage) const {
        const Stage& reader = at(stage);
        if (reader.kind != StageKind::Filter) {
            return false;
        }
        const std::vector<glsl::Input>& inputs = reader.filter->program.apply_inputs;
        for (size_t i = 0; i < inputs.size(); ++i) {
            const auto reads =
                std::ranges::find(costs_[stage].reads, reader.inputs[i], &Reads::edge);
            if (!inputs[i].is_table && reads != costs_[stage].reads.end() &&
                reads->fetch_sites > (i == 0 && !reader.filter->program.moves_pixels ? 0 : 1)) {
                return true;
            }
        }
        return false;
    }

    /// Fusing a producer into a stage's loads computes it again for every tap.
    void store_what_is_dear_to_fuse(StageId stage) {
        for (const Reads& reads : costs_[stage].reads) {
            if (!is_fused(reads) || is_output(stage)) {
                continue;
            }
            const StageId source = producer(reads);
            const bool is_forbidden = options_.fusion == Fusion::None ||
                                      (options_.fusion == Fusion::WithinNodes &&
                                       at(source).node != at(stage).node && at(stage).node != none);
            const auto is_dear = [&] {
                if (at(stage).kind == StageKind::ToYuv) {
                    // It reads most pixels once, but neighbours are read best from a plain row.
                    return std::ranges::any_of(cone_of(source).stages, [&](StageId member) {
                        return reads_neighbors(member);
                    });
                }
                return cone_of(source).operations * std::max(1.0, reads.fetches - 1) >
                       trip_operations();
            };
            stored_[source] = is_forbidden || reads.as_words ||
                              at(stage).kind == StageKind::FromYuv ||
                              (reads.fetch_sites > 0 && is_dear());
        }
    }

    /// Cuts between nodes if that is enough, since inside one more pictures are alive.
    void keep_kernel_small(StageId stage) {
        for (const bool inside_node : {false, true}) {
            const Cone cone = cone_of(stage);
            if (fits_a_kernel(cone, planes_written(stage))) {
                return;
            }
            for (const StageId member : cone.stages) {
                const bool is_near =
                    inside_node ? member == stage : at(member).node == at(stage).node;
                for (const Reads& reads : costs_[member].reads) {
                    if (is_near && is_fused(reads) &&
                        (inside_node || at(producer(reads)).node != at(stage).node)) {
                        stored_[producer(reads)] = true;
                    }
                }
            }
        }
    }

    void assign_levels() {
        for (StageId stage = 0; stage < stage_count_; ++stage) {
            levels_[stage] = 0;
            for (const Reads& reads : costs_[stage].reads) {
                if (const StageId source = producer(reads); source != none) {
                    levels_[stage] =
                        std::max(levels_[stage], levels_[source] + (stored_[source] ? 1 : 0));
                }
            }
        }
    }

    /// An output that is also stored is written by the same kernel, while it has the pixel.
    [[nodiscard]] StageId host_of(StageId root) const {
        if (!is_output(root) || costs_[root].reads.empty() || options_.fusion == Fusion::None) {
            return root;
        }
        const StageId source = producer(costs_[root].reads[0]);
        return source != none && stored_[source] && !at(source).scatters() ? source : root;
    }

    /// As the planes of a YUV frame do. The kernel computes it once.
    [[nodiscard]] bool write_one_result(StageId a, StageId b) const {
        const auto source = [&](StageId sink) { return pipeline_.edges[at(sink).inputs[0]].stage; };
        return is_output(a) && is_output(b) && source(a) == source(b);
    }

    std::vector<Group> make_groups() {
        struct Growing {
            size_t group;
            Cone cone;
            uint32_t written;
        };
        assign_levels();
        std::vector<Group> groups;
        std::map<std::pair<uint32_t, SizeId>, Growing> open;
        for (StageId root = 0; root < stage_count_; ++root) {
            if (!stored_[root] && !is_output(root)) {
                continue;
            }
            if (at(root).scatters()) {
                groups.push_back({.level = levels_[root], .size = at(root).size, .roots = {root}});
                continue;
            }
            const bool may_join = fits_a_kernel(cone_of(host_of(root)), planes_written(root));
            const StageId host = may_join ? host_of(root) : root;
            const std::pair key(levels_[host], at(root).size);
            Growing alone = {groups.size(), cone_of(host), planes_written(root)};
            if (const auto last = open.find(key);
                last != open.end() && options_.fusion == Fusion::Full) {
                Growing joined = last->second;
                joined.written += alone.written;
                joined.cone.length += write_one_result(groups[joined.group].roots.back(), root)
                                          ? 0
                                          : alone.cone.length;
                joined.cone.sources.insert(alone.cone.sources.begin(), alone.cone.sources.end());
                if (fits_a_kernel(joined.cone, joined.written)) {
                    groups[joined.group].roots.push_back(root);
                    last->second = std::move(joined);
                    continue;
                }
            }
            groups.push_back({.level = key.first, .size = key.second, .roots = {root}});
            open.insert_or_assign(key, std::move(alone));
        }
        std::ranges::stable_sort(groups, {}, &Group::level);
        return groups;
    }

    /// A stage that several kernels need is computed in each of them, unless that costs too much.
    bool mark_what_is_dear_to_repeat(const std::vector<Group>& groups, std::vector<bool>& shared) {
        std::vector<uint32_t> kernels(stage_count_, 0);
        for (const Group& group : groups) {
            std::set<StageId> members;
            for (const StageId root : group.roots) {
                const Cone cone = cone_of(root);
                members.insert(cone.stages.begin(), cone.stages.end());
            }
            for (const StageId member : members) {
                ++kernels[member];
            }
        }
        bool changed = false;
        for (StageId stage = stage_count_; stage-- > 0;) {
            if (kernels[stage] < 2) {
                continue;
            }
            const Cone cone = cone_of(stage);
            if (cone.operations * (kernels[stage] - 1) > trip_operations()) {
                shared[stage] = changed = true;
                for (const StageId member : cone.stages) {
                    kernels[member] = 0; // Their counts are stale until the next round.
                }
            }
        }
        return changed;
    }

    const Pipeline& pipeline_;
    Options options_;
    StageId stage_count_;
    std::vector<StageCost> costs_;
    std::vector<bool> live_;
    std::vector<bool> stored_;
    std::vector<uint32_t> levels_;
    std::vector<uint64_t> visited_by_;
    uint64_t visits_ = 0;
};

} // namespace

Partition partition(const Pipeline& pipeline, const Options& options) {
    return Partitioner(pipeline, options).run();
}

} // namespace pxw::plan
