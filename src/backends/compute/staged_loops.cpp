#include "backends/compute/jammer.h"

/// A Slide whose taps the whole work group reads once, into Shared memory. That holds a Quad for
/// each place along each line of threads, for a limited number of rounds at a time.
namespace pxw::backend::compute {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

constexpr uint32_t staged_rounds = 32;
/// The taps of this many rounds are staged without asking whether the loop has as many.
constexpr uint32_t usual_rounds = 16;

} // namespace

/// How far on the taps of a later place are, from a multiple of a window's length. A gap after
/// each thread's part of a row puts neighbouring threads in different banks.
uint32_t Jammer::stage_offset(const Sliding& sliding, uint32_t places) const {
    return sliding.slide.axis == 0 ? places + places / sliding.length : places * deal_.threads[0];
}

uint32_t Jammer::stage_places(const Sliding& sliding) const {
    return deal_.threads[sliding.slide.axis] * sliding.length + staged_rounds;
}

uint32_t Jammer::stage_memory(const Sliding& sliding) {
    if (!stage_memory_) {
        const uint32_t rows = sliding.slide.axis == 0 ? deal_.threads[1] : 1;
        const uint32_t quads = rows * stage_offset(sliding, stage_places(sliding));
        stage_memory_ = b_.add_memory({.space = ir::Space::Shared, .words = 4 * quads});
    }
    return *stage_memory_;
}

void Jammer::run_staged(const Sliding& sliding) {
    const uint32_t axis = sliding.slide.axis;
    const Value thread = b_.emit(Op::LocalId, Type::I32, axis);
    const Value line = b_.mul(b_.emit(Op::LocalId, Type::I32, 1 - axis),
                              index(axis == 0 ? stage_offset(sliding, stage_places(sliding)) : 1));
    Sliding reading = sliding;
    reading.staged_at = b_.add(line, b_.mul(thread, index(stage_offset(sliding, sliding.length))));

    b_.begin_loop();
    change_results(sliding, [&](Value first) { return b_.carried(first); });
    const std::vector<Value> all_carried = results_of(sliding);
    const Value left = rounds_left(sliding);
    b_.loop_while(b_.op(Op::Ne, left, b_.u32(0)));
    const Value count = b_.op(Op::Min, left, b_.u32(staged_rounds));
    stage_taps(sliding, line, count);
    b_.op(Op::Barrier);
    run_rounds(reading, count);
    b_.op(Op::Barrier);
    auto carried = all_carried.begin();
    change_results(sliding, [&](Value next) {
        b_.set_next(*carried, next);
        return *carried++;
    });
    b_.end_loop();
}

/// The threads of a line take turns, so that neighbours read neighbours.
void Jammer::stage_taps(const Sliding& sliding, Value line, Value count) {
    const uint32_t threads = deal_.threads[sliding.slide.axis];
    const Value thread = b_.emit(Op::LocalId, Type::I32, sliding.slide.axis);
    const Value first_rounds = b_.mul(thread, index(1 - sliding.length));
    const Value gaps =
        b_.convert(Type::I32, b_.div(b_.convert(Type::U32, thread), b_.u32(sliding.length)));
    const Value first_at =
        b_.add(line, sliding.slide.axis == 0 ? b_.add(thread, gaps)
                                             : b_.mul(thread, index(stage_offset(sliding, 1))));
    const auto stage = [&](uint32_t first, uint32_t last) {
        // Every load comes first, since some compilers move none above a store.
        std::map<uint32_t, Value> quads;
        for (uint32_t place = first; place < last; place += threads) {
            std::array<Value, 4> taps = {index(0), index(0), index(0), index(0)};
            std::ranges::transform(sliding.windows, taps.begin(), [&](const Window& window) {
                return tap_after(sliding, window, b_.add(first_rounds, index(place)));
            });
            quads[place] = b_.op(Op::MakeQuad, taps[0], taps[1], taps[2], taps[3]);
        }
        for (const auto& [place, quad] : quads) {
            b_.store(stage_memory(sliding), b_.add(first_at, index(stage_offset(sliding, place))),
                     quad);
        }
    };
    const uint32_t usual_places = threads * sliding.length + round_up(usual_rounds, threads);
    stage(0, usual_places);
    b_.begin_if(b_.op(Op::Lt, b_.u32(usual_rounds + 1), count), true);
    stage(usual_places, stage_places(sliding));
    b_.end_if();
}

} // namespace pxw::backend::compute
