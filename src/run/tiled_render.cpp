#include "run/render.h"
#include "run/strips.h"
#include "run/tile_slot.h"

#include <map>

namespace pxw::run {
namespace {

std::atomic<uint64_t> renders_made = 0;

bool is_among(const BoundFrame& input, std::span<const BoundFrame> outputs) {
    return std::ranges::any_of(
        outputs, [&](const BoundFrame& output) { return share_host_memory(input, output); });
}

std::vector<Reach> reaches_of(const Context& context, const Job& job) {
    std::vector<Reach> reaches;
    for (const BoundFrame& input : job.inputs) {
        const bool is_usable = context.traits().runs_on_host && input.frame.format != 0 &&
                               input.is_on_host() && has_tight_pixels(input.frame) &&
                               !is_among(input, job.outputs);
        reaches.push_back(input.frame.memory == PXW_MEMORY_DEVICE ? Reach::OnDevice
                          : is_usable                             ? Reach::InPlace
                                                                  : Reach::ByCopy);
    }
    return reaches;
}

class TiledRender final : public Render, private TileSources {
public:
    TiledRender(std::shared_ptr<Context> context, const Job& job, const TileOptions& options,
                Progress& progress)
        : context_(std::move(context)), binding_(job.binding), inputs_(job.inputs),
          tiling_(*context_, *binding_, job.demand, options, reaches_of(*context_, job)),
          progress_(progress), wants_results_(!job.demand.is_render) {
        for (const Goal& goal : tiling_.shared_goals()) {
            shared_weights_.push_back(weight_of(goal));
            progress.expect(shared_weights_.back() * goal.size.pixels());
        }
        for (size_t i = 0; i < binding_->shapes.outputs.size(); ++i) {
            if (binding_->writes(i) &&
                std::ranges::count(output_goals_, binding_->output_size(i), &Goal::size) == 0) {
                const Goal& goal = output_goals_.emplace_back(Goal{binding_->output_size(i)});
                output_weights_.push_back(weight_of(goal));
                progress.expect(output_weights_.back() * part_of(goal, job.demand.region).pixels());
            }
        }
        set_aside_what_is_among(job);
    }

    void make(const Rect& region, std::span<const BoundFrame> outputs, TileSlot& slot,
              Report* report) override {
        Report unwanted;
        Worker worker = {slot, report != nullptr ? *report : unwanted};
        worker.report.pass_ms.assign(binding_->launch.passes.size(), 0);
        progress_.check();
        const os::Stopwatch compiling;
        binding_->compile_for_tiles(*context_);
        worker.report.timings.compile_ms = compiling.milliseconds();
        binding_->naming_endless_loops([&] {
            make_shared_once(worker);
            for (size_t i = 0; i < output_goals_.size(); ++i) {
                make_outputs(i, part_of(output_goals_[i], region), outputs, worker);
            }
        });
        for (size_t i = 0; i < results_.size(); ++i) {
            const plan::Found& found = binding_->lowered.reports[i];
            worker.report.results.add(binding_->graph->nodes()[found.node].name, *found.result,
                                      results_[i].frame);
        }
    }

    [[nodiscard]] Rect input_area(const Rect& region, uint32_t input) const override {
        if (tiling_.shared_inputs()[input] && tiling_.reach(input) != Reach::OnDevice) {
            return Rect::of(binding_->shapes.inputs[input].size);
        }
        Rect area;
        const auto add = [&](const Tile& tile) { area = area.joined(tile.inputs[input]); };
        for (const Goal& goal : tiling_.shared_goals()) {
            tiling_.cover(goal, Rect::of(goal.size), add);
        }
        for (const Goal& goal : output_goals_) {
            tiling_.cover(goal, part_of(goal, region), add);
        }
        return area;
    }

private:
    struct Worker {
        TileSlot& slot;
        Report& report;
    };
    struct Part {
        BoundFrame pixels;
        Rect area;
    };

    static Rect part_of(const Goal& goal, const Rect& region) {
        return region.is_empty() ? Rect::of(goal.size) : region;
    }

    /// A tile would overwrite what its neighbours have yet to read. A shared input has a copy.
    void set_aside_what_is_among(const Job& job) {
        for (uint32_t i = 0; i < inputs_.size(); ++i) {
            if (is_among(inputs_[i], job.outputs) && !tiling_.shared_inputs()[i]) {
                if (const Rect area = input_area(job.demand.region, i); !area.is_empty()) {
                    set_aside_[i] = {host_copy_of(context_, inputs_[i], area, progress_), area};
                }
            }
        }
    }

    /// The work for one pixel of a goal, in pixels of the largest picture behind it.
    [[nodiscard]] uint64_t weight_of(const Goal& goal) const {
        const Tile all = tiling_.trace(goal, Rect::of(goal.size));
        uint64_t pixels = goal.size.pixels();
        for (const auto* areas : {&all.passes, &all.inputs}) {
            for (const Rect& area : *areas) {
                pixels = std::max(pixels, area.pixels());
            }
        }
        return pixels / goal.size.pixels();
    }

    void make_tiles(const Goal& goal, const Rect& area, uint64_t weight,
                    std::span<const Target> targets, Worker& worker) {
        tiling_.cover(goal, area, [&](const Tile& tile) {
            progress_.check();
            worker.slot.run(tiling_, tile, *this, targets, worker.report.timings,
                            worker.report.pass_ms);
            progress_.advance(weight * tile.area.pixels());
        });
    }

    [[nodiscard]] BoundFrame host_picture(Size size, pxw_format format) const {
        pxw_frame like = {};
        like.format = format;
        return host_frame_like(context_, like, size);
    }

    [[nodiscard]] std::shared_ptr<const Allocation> on_device(const BoundFrame& on_host) const {
        if (context_->traits().unified_memory) {
            return on_host.owner;
        }
        BoundFrame copy;
        copy.owner = std::make_shared<const Allocation>(context_, on_host.layout().bytes(),
                                                        backend::Placement::Device);
        copy.frame = copy.owner->as_frame(on_host.layout());
        copy.is_native = true;
        copy_frame(context_, on_host, copy);
        return copy.owner;
    }

    void make_shared_once(Worker& worker) {
        const std::lock_guard lock(shared_mutex_);
        if (has_shared_) {
            return;
        }
        shared_inputs_.resize(inputs_.size());
        for (size_t i = 0; i < inputs_.size(); ++i) {
            progress_.check();
            if (tiling_.reach(i) == Reach::OnDevice) {
                shared_inputs_[i] = inputs_[i].owner;
            } else if (tiling_.shared_inputs()[i] && tiling_.reach(i) == Reach::ByCopy) {
                shared_inputs_[i] = on_device(host_copy_of(
                    context_, inputs_[i], Rect::of(inputs_[i].layout().size), progress_));
                count_upload(inputs_[i].frame);
            }
        }
        for (const plan::PlaneRef& edge : tiling_.shared_edges()) {
            shared_edges_[edge.index] = nullptr;
        }
        results_.resize(wants_results_ ? binding_->lowered.reports.size() : 0);
        for (size_t i = 0; i < shared_weights_.size(); ++i) {
            make_shared(tiling_.shared_goals()[i], shared_weights_[i], worker);
        }
        // Some are bound and never read, such as those of an idle pass.
        for (const plan::PlaneRef& edge : tiling_.shared_edges()) {
            shared(edge);
        }
        has_shared_ = true;
    }

    void make_shared(const Goal& goal, uint64_t weight, Worker& worker) {
        const plan::Pass& pass = tiling_.pass(goal.pass);
        std::vector<Target> targets;
        std::map<plan::EdgeId, BoundFrame> edges;
        for (uint32_t i = 0; i < pass.planes.size(); ++i) {
            const plan::PlaneRef& plane = pass.planes[i];
            const bool is_result = plane.home == plan::Home::Report && wants_results_;
            if (plane.plane == 0 && tiling_.is_read_back(goal, goal.pass, i) &&
                (is_result || plane.home == plan::Home::Intermediate)) {
                BoundFrame& picture = is_result ? results_[plane.index] : edges[plane.index];
                picture = host_picture(goal.size, plane.format);
                targets.push_back({plane.home, plane.index, picture.frame, Rect::of(goal.size)});
            }
        }
        make_tiles(goal, Rect::of(goal.size), weight, targets, worker);
        for (const auto& [edge, picture] : edges) {
            shared_edges_.at(edge) = on_device(picture);
        }
    }

    void make_outputs(size_t goal_index, const Rect& area, std::span<const BoundFrame> outputs,
                      Worker& worker) {
        const Goal& goal = output_goals_[goal_index];
        std::vector<Target> targets;
        std::vector<BoundFrame> bands(outputs.size());
        const uint32_t rows = std::min(area.height, tiling_.band_rows(area));
        for (uint32_t i = 0; i < outputs.size(); ++i) {
            const pxw_frame& frame = outputs[i].frame;
            if (frame.format != 0 && binding_->writes(i) && binding_->output_size(i) == goal.size) {
                if (frame.memory == PXW_MEMORY_STRIPS) {
                    bands[i] = host_picture({area.width, rows}, frame.format);
                }
                targets.push_back({plan::Home::Output, i, bands[i].owner ? bands[i].frame : frame,
                                   area_of(outputs[i], area)});
            }
        }
        for (uint32_t y = area.y; !targets.empty() && y < area.bottom(); y += rows) {
            const Rect band = Rect{area.x, y, area.width, rows}.within(area);
            for (Target& target : targets) {
                target.area = bands[target.index].owner ? band : target.area;
            }
            make_tiles(goal, band, output_weights_[goal_index], targets, worker);
            for (const Target& target : targets) {
                if (bands[target.index].owner) {
                    const std::lock_guard lock(strips_mutex_);
                    const BoundFrame& output = outputs[target.index];
                    write_strip(output, band.seen_from(area_of(output, area)),
                                cropped(target.frame, Rect::of(band.size())));
                }
            }
        }
    }

    void count_upload(const pxw_frame& frame) const {
        context_->counters.bytes_uploaded +=
            context_->traits().runs_on_host ? 0 : pixel_bytes_of(frame);
    }

    [[nodiscard]] uint64_t id() const override { return id_; }
    [[nodiscard]] const BoundFrame& input(uint32_t index) const override { return inputs_[index]; }

    void read(uint32_t input, const Rect& area, const pxw_frame& into) override {
        std::unique_lock lock(strips_mutex_, std::defer_lock);
        if (inputs_[input].frame.memory == PXW_MEMORY_STRIPS) {
            lock.lock();
        }
        if (const auto copy = set_aside_.find(input); copy != set_aside_.end()) {
            ensure(copy->second.area.holds(area), "a tile reads more than was set aside");
            read_part(*context_, copy->second.pixels, area.seen_from(copy->second.area), into);
        } else {
            read_part(*context_, inputs_[input], area, into);
        }
        count_upload(into);
    }

    /// Only make_shared_once() finds one missing.
    const Allocation* shared(const plan::PlaneRef& plane) override {
        if (plane.home == plan::Home::Constant) {
            return &binding_->pictures[plane.index]->on_device(context_);
        }
        if (plane.home == plan::Home::Input) {
            return shared_inputs_[plane.index].get();
        }
        std::shared_ptr<const Allocation>& edge = shared_edges_.at(plane.index);
        if (!edge) {
            edge = std::make_shared<const Allocation>(
                context_, Layout(binding_->size(plane.size), plane.format).bytes(),
                backend::Placement::Device);
        }
        return edge.get();
    }

    const uint64_t id_ = ++renders_made;
    std::shared_ptr<Context> context_;
    std::shared_ptr<const Binding> binding_;
    std::vector<BoundFrame> inputs_;
    Tiling tiling_;
    Progress& progress_;
    bool wants_results_;
    std::vector<Goal> output_goals_;
    std::vector<uint64_t> output_weights_;
    std::vector<uint64_t> shared_weights_;
    std::map<uint32_t, Part> set_aside_; ///< By input.
    std::mutex strips_mutex_;

    std::mutex shared_mutex_;
    bool has_shared_ = false;
    std::vector<std::shared_ptr<const Allocation>> shared_inputs_;
    std::map<plan::EdgeId, std::shared_ptr<const Allocation>> shared_edges_;
    std::vector<BoundFrame> results_;
};

} // namespace

std::unique_ptr<Render> make_tiled_render(const std::shared_ptr<Context>& context, const Job& job,
                                          const TileOptions& options, Progress& progress) {
    return std::make_unique<TiledRender>(context, job, options, progress);
}

} // namespace pxw::run
