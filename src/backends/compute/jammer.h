#pragma once

#include "backends/compute/deal.h"
#include "backends/compute/plane_access.h"

#include <algorithm>
#include <deque>

namespace pxw::backend::compute {

/// Unroll-and-jam. A lane is one of the thread's pixels, counted along its rows.
class Jammer {
public:
    Jammer(const ir::PixelKernel& kernel, const ir::Structure& structure, const ir::Slides& slides,
           const Deal& deal);

    ir::Function build();
    [[nodiscard]] const std::vector<uint32_t>& tables() const { return tables_; }

private:
    using Value = ir::Value;

    /// The lanes that run the code being copied: all of them, or one.
    struct Lanes {
        uint32_t first;
        uint32_t last;
    };

    /// One tap of a Slide for one line of lanes: what earlier rounds read, oldest first.
    struct Window {
        ir::Slide::Tap tap;
        uint32_t first_lane;
        std::deque<Value> values;
    };

    /// A Slide being copied.
    struct Sliding {
        const ir::Region& loop;
        const ir::Slide& slide;
        Lanes lanes;
        uint32_t length; ///< Of a window with its newest value, and so the rounds to unroll.
        std::vector<Window> windows = {};
        uint32_t round = 0;             ///< Among those that are unrolled.
        Value staged_at = ir::no_value; ///< The first lane's taps of round 0, if they are staged.
    };
    /// Enough loads in flight to hide the wait for them.
    static constexpr uint32_t rounds_without_windows = 4;

    Value index(uint32_t number) { return b_.constant(ir::Type::I32, number); }
    Value group_id(uint32_t axis) { return b_.emit(ir::Op::GroupId, ir::Type::I32, axis); }
    Value place_in_grid(Value group, uint32_t threads, uint32_t axis);
    std::vector<Value> count_from(Value first, uint32_t count, Value end);

    Value& copy_of(Value value, uint32_t lane) { return copies_[size_t{value} * lanes_ + lane]; }
    Value argument(Value user, size_t position, uint32_t lane);
    /// Gives each lane the value that `make` emits for it, or the first lane's if they are alike.
    template <typename Make> void define(Value value, Lanes lanes, const Make& make) {
        // Even a store of the same value goes to each lane's own memory.
        const bool differs = varying_[value] || source_[value].op == ir::Op::Store;
        for (uint32_t lane = lanes.first; lane < lanes.last; ++lane) {
            copy_of(value, lane) =
                differs || lane == lanes.first ? make(lane) : copy_of(value, lanes.first);
        }
    }

    void copy_in_loop();
    void copy_range(Value first, Value last, Lanes lanes);
    Value copy(Value value, uint32_t lane);
    /// Its arguments are copies already.
    Value emit_in_lane(ir::Inst inst, uint32_t lane);
    Value load_own(uint32_t plane, uint32_t lane);
    uint32_t copy_memory(uint32_t source, uint32_t lane);
    Value load_from_tables(const ir::Inst& load);
    void store_pixels(Value emit);
    void copy_region(const ir::Region& region, Lanes lanes);
    void copy_if(const ir::Region& region, Lanes lanes);
    void copy_loop(const ir::Region& region, Lanes lanes);

    // In sliding_loops.cpp.
    [[nodiscard]] uint32_t lanes_along(const ir::Slide& slide) const {
        return slide.axis == 0 ? deal_.across : deal_.down;
    }
    /// Replaces the present copies of the loop's results, always in one order.
    template <typename Change> void change_results(const Sliding& sliding, const Change& change) {
        for (const Value carried : sliding.loop.results) {
            define(carried, sliding.lanes,
                   [&](uint32_t lane) { return change(copy_of(carried, lane)); });
        }
    }
    std::vector<Value> results_of(const Sliding& sliding);
    void copy_sliding(const ir::Region& loop, const ir::Slide& slide, Lanes lanes);
    Value rounds_left(const Sliding& sliding);
    void run_rounds(Sliding sliding, Value count);
    void run_last_rounds(Sliding& sliding, Value count);
    void run_round(Sliding& sliding);
    Value next_in_window(const Sliding& sliding, uint32_t place);
    Value tap_after(const Sliding& sliding, const Window& window, Value rounds);
    Value recomputed(Value value, const ir::Region& loop, uint32_t lane,
                     std::map<Value, Value>& known);

    // In staged_loops.cpp.
    [[nodiscard]] uint32_t stage_offset(const Sliding& sliding, uint32_t places) const;
    [[nodiscard]] uint32_t stage_places(const Sliding& sliding) const;
    uint32_t stage_memory(const Sliding& sliding);
    void run_staged(const Sliding& sliding);
    void stage_taps(const Sliding& sliding, Value line, Value count);

    const ir::Function& source_;
    const ir::Structure& structure_;
    const ir::Slides& slides_;
    Deal deal_;
    uint32_t lanes_;
    std::vector<bool> varying_;
    std::vector<bool> is_from_window_;
    std::vector<Value> copies_;
    std::vector<uint32_t> memory_copies_;
    std::vector<uint32_t> tables_;
    std::unordered_map<uint32_t, uint32_t> table_starts_; ///< By memory.
    ir::Builder b_;
    std::vector<PlaneAccess> planes_;
    std::optional<uint32_t> stage_memory_;
    Value width_ = ir::no_value;
    Value height_ = ir::no_value;
    Value first_run_ = ir::no_value;
    std::vector<Value> xs_;
    std::vector<Value> ys_;
};

} // namespace pxw::backend::compute
