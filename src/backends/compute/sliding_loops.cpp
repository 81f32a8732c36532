#include "backends/compute/jammer.h"

namespace pxw::backend::compute {

using ir::Op;
using ir::Region;
using ir::Type;
using ir::Value;

void Jammer::copy_sliding(const Region& loop, const ir::Slide& slide, Lanes lanes) {
    for (const Value carried : loop.results) {
        define(carried, lanes, [&](uint32_t lane) { return argument(carried, 0, lane); });
    }
    Sliding sliding = {.loop = loop, .slide = slide, .lanes = lanes, .length = lanes_along(slide)};
    if (slide.taps.empty() || sliding.length == 1 || lanes.last - lanes.first != lanes_) {
        sliding.length = rounds_without_windows;
        run_rounds(sliding, rounds_left(sliding));
        return;
    }
    for (uint32_t line = 0; line < lanes_ / sliding.length; ++line) {
        for (const ir::Slide::Tap& tap : slide.taps) {
            sliding.windows.push_back({tap, slide.axis == 0 ? line * sliding.length : line, {}});
            is_from_window_[tap.value] = true;
        }
    }
    if (deal_.is_staged && slide.can_be_staged) {
        run_staged(sliding);
    } else {
        run_rounds(sliding, rounds_left(sliding));
    }
}

/// A U32.
Value Jammer::rounds_left(const Sliding& sliding) {
    const Value test = source_[sliding.loop.middle].args[0];
    const uint32_t lane = sliding.lanes.first;
    const Value gap = b_.sub(argument(test, 1, lane), argument(test, 0, lane));
    const Value rounds = b_.add(gap, index(source_[test].op == Op::Le ? 1 : 0));
    return b_.select(copy(test, lane), b_.bitcast(Type::U32, rounds), b_.u32(0));
}

std::vector<Value> Jammer::results_of(const Sliding& sliding) {
    std::vector<Value> values;
    change_results(sliding, [&](Value value) { return values.emplace_back(value); });
    return values;
}

/// Goes on from the values that the loop's results have.
void Jammer::run_rounds(Sliding sliding, Value count) {
    for (uint32_t i = 1; i < sliding.length; ++i) {
        for (uint32_t window = 0; window < sliding.windows.size(); ++window) {
            sliding.windows[window].values.push_back(next_in_window(sliding, window));
        }
    }
    const auto change_all = [&](const auto& change) {
        count = change(count);
        change_results(sliding, change);
        for (Window& window : sliding.windows) {
            std::ranges::transform(window.values, window.values.begin(), change);
        }
        if (sliding.staged_at != ir::no_value) {
            sliding.staged_at = change(sliding.staged_at);
        }
    };
    // After as many rounds as a window is long, each value is back in its register with no moves.
    std::vector<Value> all_carried;
    b_.begin_loop();
    change_all([&](Value first) { return all_carried.emplace_back(b_.carried(first)); });
    b_.loop_while(b_.op(Op::Le, b_.u32(sliding.length), count));
    for (sliding.round = 0; sliding.round < sliding.length; ++sliding.round) {
        run_round(sliding);
    }
    count = b_.sub(count, b_.u32(sliding.length));
    if (sliding.staged_at != ir::no_value) {
        sliding.staged_at = b_.add(sliding.staged_at, index(stage_offset(sliding, sliding.length)));
    }
    auto carried = all_carried.begin();
    change_all([&](Value next) {
        b_.set_next(*carried, next);
        return *carried++;
    });
    b_.end_loop();
    sliding.round = 0;
    run_last_rounds(sliding, count);
}

void Jammer::run_last_rounds(Sliding& sliding, Value count) {
    if (sliding.round + 1 == sliding.length) {
        return;
    }
    const std::vector<Value> before = results_of(sliding);
    b_.begin_if(b_.op(Op::Lt, b_.u32(sliding.round), count), true);
    run_round(sliding);
    ++sliding.round;
    run_last_rounds(sliding, count);
    b_.end_if();
    auto unchanged = before.begin();
    change_results(sliding, [&](Value changed) { return b_.phi(changed, *unchanged++); });
}

void Jammer::run_round(Sliding& sliding) {
    const Region& loop = sliding.loop;
    const uint32_t step = sliding.slide.axis == 0 ? 1 : deal_.across;
    for (uint32_t place = 0; place < sliding.windows.size(); ++place) {
        Window& window = sliding.windows[place];
        window.values.push_back(next_in_window(sliding, place));
        for (uint32_t i = 0; i < sliding.length; ++i) {
            copy_of(window.tap.value, window.first_lane + i * step) =
                window.values[window.tap.is_sum ? i : sliding.length - 1 - i];
        }
        window.values.pop_front();
    }
    copy_range(loop.begin + 1, loop.middle, sliding.lanes);
    copy_range(loop.middle + 1, loop.end, sliding.lanes);

    std::vector<std::pair<Value*, Value>> nexts;
    for (const Value carried : loop.results) {
        for (uint32_t lane = sliding.lanes.first; lane < sliding.lanes.last; ++lane) {
            nexts.emplace_back(&copy_of(carried, lane), argument(carried, 1, lane));
        }
    }
    for (const auto& [result, next] : nexts) {
        *result = next;
    }
}

Value Jammer::next_in_window(const Sliding& sliding, uint32_t place) {
    const Window& window = sliding.windows[place];
    const auto ahead = static_cast<uint32_t>(window.values.size());
    if (sliding.staged_at != ir::no_value) {
        const Value at = index(stage_offset(sliding, sliding.round + ahead));
        const Value taps =
            b_.load(Type::Quad, stage_memory(sliding), b_.add(sliding.staged_at, at));
        return b_.lane(source_[window.tap.value].type, taps, place);
    }
    return tap_after(sliding, window,
                     index(window.tap.is_sum ? ahead : ahead + 1 - sliding.length));
}

/// What the window's first lane would find so many rounds later.
Value Jammer::tap_after(const Sliding& sliding, const Window& window, Value rounds) {
    const Value counter = sliding.slide.counter;
    std::map<Value, Value> known = {{counter, b_.add(copy_of(counter, 0), rounds)}};
    return recomputed(window.tap.value, sliding.loop, window.first_lane, known);
}

Value Jammer::recomputed(Value value, const Region& loop, uint32_t lane,
                         std::map<Value, Value>& known) {
    if (const auto found = known.find(value); found != known.end()) {
        return found->second;
    }
    ir::Inst inst = source_[value];
    if (inst.op == Op::Const) {
        return b_.emit(inst);
    }
    if (value < loop.begin) {
        return copy_of(value, lane);
    }
    if (inst.op == Op::Carried || inst.op == Op::Phi) {
        return b_.constant(inst.type, 0); // It is added and taken away again.
    }
    for (Value& arg : inst.args) {
        arg = arg == ir::no_value ? arg : recomputed(arg, loop, lane, known);
    }
    return known[value] = emit_in_lane(inst, lane);
}

} // namespace pxw::backend::compute
