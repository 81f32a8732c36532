#include "backends/compute/jammer.h"

#include "backends/tall_frames.h"
#include "core/error.h"

#include <algorithm>

namespace pxw::backend::compute {

using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Region;
using ir::Type;
using ir::Value;

Jammer::Jammer(const ir::PixelKernel& kernel, const ir::Structure& structure,
               const ir::Slides& slides, const Deal& deal)
    : source_(kernel.body), structure_(structure), slides_(slides), deal_(deal),
      lanes_(deal.is_rolled ? 1 : deal.across * deal.down), is_from_window_(source_.size(), false),
      copies_(source_.code.size() * lanes_),
      memory_copies_(source_.memories.size() * lanes_, UINT32_MAX) {
    varying_ = ir::find_varying(source_, structure_, [&](const Inst& inst) {
        return inst.op == Op::Own || (inst.op == Op::PixelX && deal.across > 1) ||
               (inst.op == Op::PixelY && deal.down > 1);
    });
    for (uint32_t plane = 0; plane < kernel.planes.size(); ++plane) {
        planes_.emplace_back(b_, plane, kernel.planes[plane]);
    }
}

ir::Function Jammer::build() {
    const Value column = place_in_grid(group_id(0), deal_.threads[0], 0);
    first_run_ = b_.mul(column, index(deal_.across / run_pixels));
    const Value x = b_.mul(column, index(deal_.across));
    const Value tile_row = b_.add(b_.mul(group_id(2), index(tile_rows_in_layer)), group_id(1));
    const Value y = b_.mul(place_in_grid(tile_row, deal_.threads[1], 1), index(deal_.down));
    width_ = b_.block_word(Type::I32, ir::geometry::width);
    height_ = b_.block_word(Type::I32, ir::geometry::height);
    // All threads of a group must meet its barriers.
    const Value left =
        deal_.is_staged ? b_.mul(group_id(0), index(deal_.threads[0] * deal_.across)) : x;
    const Value top = deal_.is_staged ? b_.mul(tile_row, index(deal_.threads[1] * deal_.down)) : y;
    const Value is_in_row = b_.op(Op::Lt, left, width_);
    b_.begin_if(b_.op(Op::And, is_in_row, b_.op(Op::Lt, top, height_)), true);
    // Left unclamped, x + 1 of one pixel is x of the next, and their fetches are shared.
    xs_ = count_from(x, deal_.across, steers(source_, structure_, Op::PixelX) ? width_ : no_value);
    ys_ = count_from(y, deal_.down, steers(source_, structure_, Op::PixelY) ? height_ : no_value);
    if (deal_.is_rolled) {
        copy_in_loop();
    } else {
        copy_range(0, source_.size(), {0, lanes_});
    }
    b_.end_if();
    return b_.finish();
}

Value Jammer::place_in_grid(Value group, uint32_t threads, uint32_t axis) {
    const Value first = b_.mul(group, index(threads));
    return threads == 1 ? first : b_.add(first, b_.emit(Op::LocalId, Type::I32, axis));
}

/// `first` is below `end`, and the others are kept there if there is one.
std::vector<Value> Jammer::count_from(Value first, uint32_t count, Value end) {
    std::vector<Value> values = {first};
    for (uint32_t i = 1; i < count; ++i) {
        const Value next = b_.add(first, index(i));
        values.push_back(end == no_value ? next : b_.op(Op::Min, next, b_.sub(end, index(1))));
    }
    return values;
}

/// Each round shifts its pixel into the runs that are stored afterwards.
void Jammer::copy_in_loop() {
    using Words = std::array<Value, 4>;
    std::map<Value, std::array<Words, run_pixels>> runs; ///< By Emit.
    const Value zero = b_.u32(0);
    const Value first_x = xs_[0];
    b_.begin_loop();
    const Value round = b_.carried(index(0));
    for (Value value = 0; value < source_.size(); ++value) {
        for (uint32_t i = 0; source_[value].op == Op::Emit && i < run_pixels; ++i) {
            std::ranges::generate(runs[value][i], [&] { return b_.carried(zero); });
        }
    }
    b_.loop_while(b_.op(Op::Lt, round, index(run_pixels)));
    const Value x = b_.add(first_x, round);
    xs_[0] = b_.op(Op::Min, x, b_.sub(width_, index(1)));
    copy_range(0, source_.size(), {0, 1});
    for (const auto& [emit, run] : runs) {
        for (uint32_t word = 0; word < 4; ++word) {
            for (uint32_t i = 0; i + 1 < run_pixels; ++i) {
                b_.set_next(run[i][word], run[i + 1][word]);
            }
            b_.set_next(run.back()[word], b_.lane(Type::U32, argument(emit, 0, 0), word));
        }
    }
    b_.set_next(round, b_.add(round, index(1)));
    b_.end_loop();
    for (const auto& [emit, run] : runs) {
        Run pixels = {};
        std::ranges::transform(run, pixels.begin(), [&](const Words& words) {
            return b_.op(Op::MakeQuad, words[0], words[1], words[2], words[3]);
        });
        planes_.at(source_[emit].imm).store_run(first_run_, ys_[0], pixels);
    }
}

Value Jammer::argument(Value user, size_t position, uint32_t lane) {
    const Value value = source_[user].args[position];
    if (value == no_value) {
        return no_value;
    }
    return source_[value].op == Op::Const ? b_.emit(source_[value]) : copy_of(value, lane);
}

void Jammer::copy_range(Value first, Value last, Lanes lanes) {
    for (Value value = first; value < last; ++value) {
        switch (source_[value].op) {
        case Op::If:
        case Op::Loop:
            copy_region(structure_.region(value), lanes);
            value = structure_.region(value).end;
            break;
        case Op::Emit:
            if (!deal_.is_rolled) {
                store_pixels(value);
            }
            break;
        case Op::Const:
        case Op::Phi:
        case Op::Carried: break;
        default:
            if (!is_from_window_[value]) {
                define(value, lanes, [&](uint32_t lane) { return copy(value, lane); });
            }
        }
    }
}

Value Jammer::copy(Value value, uint32_t lane) {
    Inst inst = source_[value];
    for (size_t i = 0; i < inst.args.size(); ++i) {
        inst.args[i] = argument(value, i, lane);
    }
    return emit_in_lane(inst, lane);
}

Value Jammer::emit_in_lane(Inst inst, uint32_t lane) {
    switch (inst.op) {
    case Op::PixelX: return xs_[lane % deal_.across];
    case Op::PixelY: return ys_[lane / deal_.across];
    // Never moved out of its region, whose condition may be what keeps it inside the plane.
    case Op::Own: return load_own(inst.imm, lane);
    case Op::Fetch: return planes_.at(inst.imm).fetch(inst.args[0], inst.args[1]);
    case Op::Put:
        planes_.at(inst.imm).put(inst.args[0], inst.args[1], inst.args[2]);
        return no_value;
    case Op::Count:
        planes_.at(inst.imm).count(inst.args[0], inst.args[1], inst.args[2]);
        return no_value;
    case Op::LocalId:
    case Op::Fence:
    case Op::Argument:
    case Op::Call:
    case Op::Barrier: break;
    case Op::Load:
    case Op::Store:
    case Op::Atomic:
        if (source_.memories[inst.imm].data.size() > longest_constant_array) {
            return load_from_tables(inst);
        }
        inst.imm = copy_memory(inst.imm, lane);
        break;
    default: ensure(ir::is_arithmetic(inst.op), "a pixel kernel has a foreign operation");
    }
    return b_.emit(inst);
}

/// Past the frame, it reads what is last.
Value Jammer::load_own(uint32_t plane, uint32_t lane) {
    const uint32_t column = lane % deal_.across;
    Value y = ys_[lane / deal_.across];
    if (deal_.across == 1 || deal_.is_rolled) {
        return planes_.at(plane).fetch(xs_[0], y);
    }
    if (lane >= deal_.across || deal_.is_staged) {
        y = b_.op(Op::Min, y, b_.sub(height_, index(1)));
    }
    Value run = b_.add(first_run_, index(column / run_pixels));
    if (column >= run_pixels || deal_.is_staged) {
        run = b_.op(Op::Min, run, b_.div(b_.sub(width_, index(1)), index(run_pixels)));
    }
    return planes_.at(plane).load_run(run, y)[column % run_pixels];
}

uint32_t Jammer::copy_memory(uint32_t source, uint32_t lane) {
    const ir::Memory& memory = source_.memories[source];
    uint32_t& copied = memory_copies_[size_t{source} * lanes_ + (memory.read_only ? 0 : lane)];
    if (copied == UINT32_MAX) {
        copied = b_.add_memory(memory);
    }
    return copied;
}

Value Jammer::load_from_tables(const Inst& load) {
    const auto [start, is_new] =
        table_starts_.try_emplace(load.imm, static_cast<uint32_t>(tables_.size()));
    if (is_new) {
        const std::vector<uint32_t>& data = source_.memories[load.imm].data;
        tables_.insert(tables_.end(), data.begin(), data.end());
    }
    const uint32_t buffer = b_.add_memory({.space = ir::Space::Buffer,
                                           .place = static_cast<uint32_t>(planes_.size()),
                                           .read_only = true});
    return b_.load(load.type, buffer, b_.add(load.args[0], index(start->second)));
}

void Jammer::store_pixels(Value emit) {
    PlaneAccess& plane = planes_.at(source_[emit].imm);
    for (uint32_t lane = 0; lane < lanes_; lane += std::min(deal_.across, run_pixels)) {
        const uint32_t column = lane % deal_.across;
        const Value x = b_.add(xs_[0], index(column));
        const Value y = b_.add(ys_[0], index(lane / deal_.across));
        const bool may_be_outside = lane > 0 || deal_.is_staged;
        if (may_be_outside) {
            const Value is_in_row = b_.op(Op::Lt, x, width_);
            b_.begin_if(b_.op(Op::And, is_in_row, b_.op(Op::Lt, y, height_)), true);
        }
        if (deal_.across == 1) {
            plane.put(x, y, argument(emit, 0, lane));
        } else {
            Run pixels = {};
            for (uint32_t i = 0; i < run_pixels; ++i) {
                pixels[i] = argument(emit, 0, lane + i);
            }
            plane.store_run(b_.add(first_run_, index(column / run_pixels)), y, pixels);
        }
        if (may_be_outside) {
            b_.end_if();
        }
    }
}

void Jammer::copy_region(const Region& region, Lanes lanes) {
    if (varying_[region.begin] && lanes.last - lanes.first > 1) {
        for (uint32_t lane = lanes.first; lane < lanes.last; ++lane) {
            copy_region(region, {lane, lane + 1});
        }
    } else if (source_[region.begin].op == Op::If) {
        copy_if(region, lanes);
    } else if (const auto slide = slides_.find(region.begin); slide != slides_.end()) {
        copy_sliding(region, slide->second, lanes);
    } else {
        copy_loop(region, lanes);
    }
}

void Jammer::copy_if(const Region& region, Lanes lanes) {
    b_.begin_if(argument(region.begin, 0, lanes.first), source_[region.begin].imm != 0);
    copy_range(region.begin + 1, region.middle, lanes);
    b_.begin_else();
    copy_range(region.middle + 1, region.end, lanes);
    b_.end_if();
    for (const Value phi : region.results) {
        define(phi, lanes, [&](uint32_t lane) {
            const Value first = argument(phi, 0, lane);
            return b_.phi(first, argument(phi, 1, lane));
        });
    }
}

void Jammer::copy_loop(const Region& region, Lanes lanes) {
    b_.begin_loop();
    for (const Value carried : region.results) {
        define(carried, lanes,
               [&](uint32_t lane) { return b_.carried(argument(carried, 0, lane)); });
    }
    copy_range(region.begin + 1, region.middle, lanes);
    b_.loop_while(argument(region.middle, 0, lanes.first));
    copy_range(region.middle + 1, region.end, lanes);
    for (const Value carried : region.results) {
        for (uint32_t lane = lanes.first; lane < lanes.last; ++lane) {
            b_.set_next(copy_of(carried, lane), argument(carried, 1, lane));
        }
    }
    b_.end_loop();
}

} // namespace pxw::backend::compute
