#include "ir/footprint.h"

#include "ir/bounds.h"
#include "ir/linear.h"
#include "ir/transform.h"

#include <optional>

namespace pxw::ir {
namespace {

/// Until then loops are followed round by round, which alone bounds a place that they step along.
constexpr uint64_t steps_before_widening = 200'000;
/// From then each is passed once, with nothing known of what it carries.
constexpr uint64_t steps_before_giving_up = 1'000'000;

/// Each access of interest becomes a Put of no pixel, which is an effect and so stays.
Function places_of(Function body, Footprint::Of accesses) {
    const Value zero = body.size();
    for (Inst& inst : body.code) {
        if (!accesses_image(inst.op)) {
            continue;
        }
        const bool is_own = inst.op == Op::Own;
        if (accesses == Footprint::Of::Scatters ? scatters(inst.op) : !writes_image(inst.op)) {
            inst.op = Op::Put;
            inst.args = {is_own ? zero + 1 : inst.args[0], is_own ? zero + 2 : inst.args[1], zero,
                         no_value};
        } else {
            inst = {.op = Op::Own, .type = Type::Quad};
        }
    }
    for (const Op op : {Op::Const, Op::PixelX, Op::PixelY}) {
        body.code.push_back({.op = op, .type = Type::I32});
    }
    return without_dead_code(body);
}

class BoundsWalk {
public:
    /// Sees an access, with the bounds that all values then have.
    using Touch = std::function<void(const Inst&, std::span<const Bounds>)>;

    BoundsWalk(const Function& function, const Structure& structure, const Rect& pixels,
               std::span<const uint32_t> block, Touch touch)
        : function_(function), structure_(structure), block_(block), touch_(std::move(touch)),
          bounds_(function.size()), arrays_(function.memories.size()) {
        for (Value value = 0; value < function.size(); ++value) {
            const Inst& inst = function[value];
            if (inst.op == Op::Const) {
                bounds_[value] = Bounds::of_bits(inst.type, inst.imm);
            } else if (inst.op == Op::PixelX) {
                bounds_[value] = {static_cast<double>(pixels.x), pixels.right() - 1.0};
            } else if (inst.op == Op::PixelY) {
                bounds_[value] = {static_cast<double>(pixels.y), pixels.bottom() - 1.0};
            }
        }
    }

    void walk(Value first, Value last) {
        steps_ += last - first;
        for (Value value = first; value < last; ++value) {
            const Inst& inst = function_[value];
            switch (inst.op) {
            case Op::If: value = walk_if(structure_.region(value)); break;
            case Op::Loop: value = walk_loop(structure_.region(value)); break;
            case Op::Put: touch_(inst, bounds_); break;
            case Op::Store: store(inst); break;
            case Op::Load: bounds_[value] = load(inst); break;
            case Op::Const: break;
            default:
                if (is_arithmetic(inst.op)) {
                    bounds_[value] = computed(inst);
                }
            }
        }
    }

private:
    /// All that was ever stored in a private memory. Its type is Void once it is unknown.
    struct Array {
        Type type = Type::Void;
        Bounds bounds;

        bool operator==(const Array&) const = default;
    };

    Bounds computed(const Inst& inst) {
        const Value a = inst.args[0];
        const Value b = inst.args[1];
        if (inst.op >= Op::PackUnorm8) {
            return Bounds::any(inst.type);
        }
        if (inst.op == Op::Select) {
            std::optional<Bounds> result;
            for (const bool holds : {true, false}) {
                supposing(a, holds, [&] { add(result, bounds_[inst.args[holds ? 1 : 2]]); });
            }
            return result.value_or(Bounds::any(inst.type));
        }
        if (inst.op == Op::Fma) {
            const Bounds product =
                bounds_of({Op::Mul, Type::F32, inst.args}, Type::F32, bounds_[a], bounds_[b]);
            return bounds_of({Op::Add, Type::F32}, Type::F32, product, bounds_[inst.args[2]]);
        }
        Bounds result =
            bounds_of(inst, function_[a].type, bounds_[a], b == no_value ? Bounds{} : bounds_[b]);
        if (inst.op == Op::Sub && function_[b].op == Op::Floor && function_[b].args[0] == a) {
            result.low = std::clamp(result.low, 0.0, 1.0);
            result.high = std::clamp(result.high, 0.0, 1.0);
        }
        if (inst.type == Type::F32 && is_normalized(inst)) {
            constexpr double longest = 1.001;
            result.low = std::clamp(result.low, -longest, longest);
            result.high = std::clamp(result.high, -longest, longest);
        }
        return result;
    }

    /// Whether it is a part of a vector over that vector's length. By bounds alone, that could be
    /// anything near the centre of a radial warp.
    [[nodiscard]] bool is_normalized(const Inst& inst) const {
        const auto is_over_root = [&](Value part, Value root, Op op) {
            return function_[root].op == op && holds_square_of(part, function_[root].args[0], 0);
        };
        const Value a = inst.args[0];
        const Value b = inst.args[1];
        return inst.op == Op::Div ? is_over_root(a, b, Op::Sqrt)
                                  : inst.op == Op::Mul && (is_over_root(a, b, Op::InverseSqrt) ||
                                                           is_over_root(b, a, Op::InverseSqrt));
    }

    /// Whether `sum` is that square and terms that are not negative.
    [[nodiscard]] bool holds_square_of(Value part, Value sum, uint32_t depth) const {
        constexpr uint32_t deepest = 4;
        const Value a = function_[sum].args[0];
        const Value b = function_[sum].args[1];
        if (function_[sum].op == Op::Add && depth < deepest) {
            return (bounds_[b].low >= 0 && holds_square_of(part, a, depth + 1)) ||
                   (bounds_[a].low >= 0 && holds_square_of(part, b, depth + 1));
        }
        return function_[sum].op == Op::Mul && a == part && b == part;
    }

    static void add(std::optional<Bounds>& all, const Bounds& more) {
        all = all ? all->joined(more) : more;
    }

    /// Calls `body`, unless the condition cannot be so, with what that tells of other values.
    template <typename Body> void supposing(Value condition, bool holds, const Body& body) {
        const size_t mark = supposed_.size();
        if (suppose(condition, holds, 0)) {
            body();
        }
        for (; supposed_.size() > mark; supposed_.pop_back()) {
            bounds_[supposed_.back().first] = supposed_.back().second;
        }
    }

    /// Gives whether any value is left.
    bool narrow(Value value, double low, double high, bool may_be_nan) {
        Bounds& bounds = bounds_[value];
        const Bounds narrower = {std::max(bounds.low, low), std::min(bounds.high, high),
                                 bounds.may_be_nan && may_be_nan};
        if (narrower.low > narrower.high) {
            return narrower.may_be_nan;
        }
        supposed_.emplace_back(value, bounds);
        bounds = narrower;
        return true;
    }

    bool suppose(Value condition, bool holds, uint32_t depth) {
        constexpr uint32_t deepest = 6;
        const Inst& inst = function_[condition];
        const double truth = holds ? 1 : 0;
        if (!narrow(condition, truth, truth, false)) {
            return false;
        }
        const Value a = inst.args[0];
        const Value b = inst.args[1];
        if (depth < deepest && inst.op == Op::Not) {
            return suppose(a, !holds, depth + 1);
        }
        if (depth < deepest && inst.op == (holds ? Op::And : Op::Or)) {
            return suppose(a, holds, depth + 1) && suppose(b, holds, depth + 1);
        }
        if ((inst.op != Op::Lt && inst.op != Op::Le) ||
            (!holds && (bounds_[a].may_be_nan || bounds_[b].may_be_nan))) {
            return true;
        }
        const Value lesser = holds ? a : b;
        const Value greater = holds ? b : a;
        const double gap = (inst.op == Op::Lt) == holds && function_[a].type != Type::F32 ? 1 : 0;
        return narrow(lesser, -HUGE_VAL, bounds_[greater].high - gap, false) &&
               narrow(greater, bounds_[lesser].low + gap, HUGE_VAL, false);
    }

    using Results = std::vector<std::optional<Bounds>>;

    void add_arguments(const Region& region, size_t argument, Results& results) const {
        for (size_t i = 0; i < results.size(); ++i) {
            add(results[i], bounds_[function_[region.results[i]].args[argument]]);
        }
    }

    void assign(const Region& region, const Results& results) {
        for (size_t i = 0; i < results.size(); ++i) {
            const Value result = region.results[i];
            bounds_[result] = results[i].value_or(Bounds::any(function_[result].type));
        }
    }

    Value walk_if(const Region& region) {
        Results results(region.results.size());
        for (const bool holds : {true, false}) {
            supposing(function_[region.begin].args[0], holds, [&] {
                walk((holds ? region.begin : region.middle) + 1,
                     holds ? region.middle : region.end);
                add_arguments(region, holds ? 0 : 1, results);
            });
        }
        assign(region, results);
        return region.end;
    }

    Value walk_loop(const Region& loop) {
        const Value condition = function_[loop.middle].args[0];
        Results state(loop.results.size());
        Results at_exit(state.size());
        add_arguments(loop, 0, state);
        for (bool goes_on = true; goes_on;) {
            if (steps_ > steps_before_giving_up) {
                state.assign(state.size(), std::nullopt);
                arrays_.assign(arrays_.size(), Array{});
            }
            assign(loop, state);
            const auto arrays_before = arrays_;
            walk(loop.begin + 1, loop.middle);
            supposing(condition, false, [&] {
                for (size_t i = 0; i < at_exit.size(); ++i) {
                    add(at_exit[i], bounds_[loop.results[i]]);
                }
            });
            goes_on = false;
            supposing(condition, true, [&] {
                walk(loop.middle + 1, loop.end);
                Results next(state.size());
                add_arguments(loop, 1, next);
                goes_on = advance(loop, state, next) || arrays_ != arrays_before;
            });
        }
        assign(loop, at_exit);
        return loop.end;
    }

    /// Gives whether the next round can do anything that this one could not.
    bool advance(const Region& loop, Results& state, const Results& next) {
        steps_ += 1 + arrays_.size();
        bool is_new = false;
        for (size_t i = 0; i < state.size(); ++i) {
            const Bounds all = Bounds::any(function_[loop.results[i]].type);
            const Bounds before = state[i].value_or(all);
            const Bounds both = before.joined(next[i].value_or(all));
            is_new = is_new || both != before;
            state[i] =
                steps_ < steps_before_widening
                    ? next[i]
                    : Bounds{both.low < before.low ? all.low : both.low,
                             both.high > before.high ? all.high : both.high, both.may_be_nan};
        }
        return is_new;
    }

    void store(const Inst& inst) {
        const Array stored = {function_[inst.args[1]].type, bounds_[inst.args[1]]};
        std::optional<Array>& array = arrays_[inst.imm];
        if (!array) {
            array = stored;
            return;
        }
        const Bounds both = array->bounds.joined(stored.bounds);
        const bool is_lost =
            array->type != stored.type || (steps_ > steps_before_widening && both != array->bounds);
        array = is_lost ? Array{} : Array{stored.type, both};
    }

    Bounds load(const Inst& inst) {
        const Memory& memory = function_.memories[inst.imm];
        if (memory.space == Space::Private) {
            const Array array = arrays_[inst.imm].value_or(Array{inst.type, {}});
            return array.type == inst.type ? array.bounds : Bounds::any(inst.type);
        }
        const std::span<const uint32_t> words =
            memory.space == Space::Block ? block_.subspan(memory.place, memory.words) : memory.data;
        const auto index = [&](double bound) {
            return static_cast<size_t>(std::clamp(bound, 0.0, memory.words - 1.0));
        };
        const size_t first = index(bounds_[inst.args[0]].low);
        const size_t last = index(bounds_[inst.args[0]].high);
        Bounds result = Bounds::of_bits(inst.type, words[first]);
        for (size_t i = first + 1; i <= last; ++i) {
            result = result.joined(Bounds::of_bits(inst.type, words[i]));
        }
        steps_ += (last - first) / 4;
        return result;
    }

    const Function& function_;
    const Structure& structure_;
    std::span<const uint32_t> block_;
    Touch touch_;
    std::vector<Bounds> bounds_;
    std::vector<std::optional<Array>> arrays_;
    std::vector<std::pair<Value, Bounds>> supposed_; ///< What to put back.
    uint64_t steps_ = 0;
};

/// The least and the greatest of a coordinate, less the pixel's own.
std::array<int32_t, 2> distances(const Linear& place, uint32_t axis, const Rect& pixels,
                                 std::span<const Bounds> bounds) {
    double low = static_cast<int32_t>(place.constant);
    double high = low;
    const auto add = [&](uint32_t times, const Bounds& term) {
        const double factor = static_cast<int32_t>(times);
        low += std::min(factor * term.low, factor * term.high);
        high += std::max(factor * term.low, factor * term.high);
    };
    add(place.pixel[0] - (axis == 0 ? 1 : 0), {0, pixels.width - 1.0});
    add(place.pixel[1] - (axis == 1 ? 1 : 0), {0, pixels.height - 1.0});
    for (const auto& [other, times] : place.others) {
        add(times, bounds[other]);
    }
    if (low > -Reach::farthest && high < Reach::farthest) {
        return {static_cast<int32_t>(low), static_cast<int32_t>(high)};
    }
    return {-Reach::farthest, Reach::farthest}; // It may wrap.
}

} // namespace

Footprint::Footprint(const PixelKernel& kernel, Of accesses)
    : plane_count_(kernel.planes.size()), places_(places_of(kernel.body, accesses)),
      structure_(places_) {}

std::vector<Rect> Footprint::of(const Rect& pixels, std::span<const uint32_t> block) const {
    std::vector<Rect> planes(plane_count_);
    // A read is clamped to the plane, and a write is inside it.
    const auto touch = [&](const Inst& inst, std::span<const Bounds> bounds) {
        const double last_x = block[geometry::plane_width(inst.imm)] - 1.0;
        const double last_y = block[geometry::plane_height(inst.imm)] - 1.0;
        const Bounds& x = bounds[inst.args[0]];
        const Bounds& y = bounds[inst.args[1]];
        const auto inside = [](double place, double last) {
            return static_cast<uint32_t>(std::max(std::min(place, last), 0.0));
        };
        planes[inst.imm] = planes[inst.imm].joined(
            Rect::between(inside(x.low, last_x), inside(y.low, last_y), inside(x.high, last_x) + 1,
                          inside(y.high, last_y) + 1));
    };
    if (!pixels.is_empty()) {
        BoundsWalk(places_, structure_, pixels, block, touch).walk(0, places_.size());
    }
    return planes;
}

std::vector<Reach> Footprint::reaches(std::span<const uint32_t> block) const {
    std::vector<Reach> planes(plane_count_);
    const std::vector<Linear> forms = linear_forms(places_);
    const Rect pixels = {0, 0, block[geometry::width], block[geometry::height]};
    const auto touch = [&](const Inst& inst, std::span<const Bounds> bounds) {
        const auto [left, right] = distances(forms[inst.args[0]], 0, pixels, bounds);
        const auto [top, bottom] = distances(forms[inst.args[1]], 1, pixels, bounds);
        planes[inst.imm].add({left, top, right, bottom});
    };
    BoundsWalk(places_, structure_, pixels, block, touch).walk(0, places_.size());
    return planes;
}

} // namespace pxw::ir
