#include "ir/slides.h"

#include "ir/linear.h"

#include <algorithm>

namespace pxw::ir {
namespace {

/// Each is a register for each of a thread's pixels.
constexpr size_t most_taps = 8;
/// The loop is unrolled as often as a thread has pixels, so its code grows with their square.
constexpr Value longest_sliding_loop = 200;
/// Beside more work than this in a round, to share the taps gains less than fewer threads lose.
constexpr ptrdiff_t most_unshared = 56;
constexpr Value longest_short_loop = 60;

/// How a value depends on the place along the axis and on the counter.
enum class Motion : uint8_t { Still, BySum, ByDifference, Other };

class SlideFinder {
public:
    SlideFinder(const Function& body, const Structure& structure)
        : body_(body), structure_(structure),
          forms_(linear_forms(body)), along_{varying_with(Op::PixelX), varying_with(Op::PixelY)} {}

    Slides find() {
        Slides slides;
        for (Value value = 0; value < body_.size(); ++value) {
            if (body_[value].op != Op::Loop || !is_counted(structure_.region(value))) {
                continue;
            }
            const Region& loop = structure_.region(value);
            Slide& slide = slides[value] = {.counter = test_of(loop).args[0], .taps = {}};
            bool is_alike = !along_[0][value] && !along_[1][value];
            bool is_nested = false;
            for (Value outer = structure_.parent(value); outer != no_value;
                 outer = structure_.parent(outer)) {
                is_alike = is_alike && !along_[0][outer] && !along_[1][outer];
                is_nested = is_nested || body_[outer].op == Op::Loop;
            }
            for (uint32_t axis = 2; is_alike && slide.taps.empty() && axis-- > 0;) {
                slide.axis = axis;
                slide.taps = taps_of(loop, slide);
            }
            slide.is_short = loop.end - loop.begin <= longest_short_loop;
            slide.can_be_staged = !is_nested && !slide.taps.empty() && slide.taps.size() <= 4 &&
                                  std::ranges::all_of(slide.taps, [&](const Slide::Tap& tap) {
                                      return tap.is_sum && body_[tap.value].type != Type::Bool;
                                  });
        }
        return slides;
    }

private:
    [[nodiscard]] std::vector<bool> varying_with(Op place) const {
        return find_varying(body_, structure_, [&](const Inst& inst) {
            return inst.op == place || inst.op == Op::Own;
        });
    }

    [[nodiscard]] const Inst& test_of(const Region& loop) const {
        return body_[body_[loop.middle].args[0]];
    }

    [[nodiscard]] bool is_counted(const Region& loop) const {
        const Inst& test = test_of(loop);
        return loop.end - loop.begin <= longest_sliding_loop &&
               std::none_of(&body_[loop.begin], &body_[loop.middle],
                            [](const Inst& inst) { return has_effect(inst.op); }) &&
               std::any_of(&body_[loop.middle], &body_[loop.end],
                           [](const Inst& inst) { return inst.op == Op::Fetch; }) &&
               std::none_of(&body_[loop.begin + 1], &body_[loop.end],
                            [](const Inst& inst) { return inst.op == Op::Loop; }) &&
               (test.op == Op::Lt || test.op == Op::Le) && test.args[0] > loop.begin &&
               counts_up(body_, test.args[0]) &&
               (test.args[1] < loop.begin || body_[test.args[1]].op == Op::Const);
    }

    std::vector<Slide::Tap> taps_of(const Region& loop, const Slide& slide) {
        std::vector<Slide::Tap> taps;
        first_ = loop.begin;
        motions_.assign(loop.end - first_, Motion::Other);
        std::vector<bool> is_read(motions_.size(), false); ///< It comes from a Fetch, and slides.
        for (Value value = first_ + 1; value < loop.end; ++value) {
            const Motion motion = motions_[value - first_] = classify(value, slide);
            is_read[value - first_] =
                (motion == Motion::BySum || motion == Motion::ByDifference) &&
                (body_[value].op == Op::Fetch ||
                 std::ranges::any_of(body_[value].args, [&](Value arg) {
                     return arg > first_ && arg < value && is_read[arg - first_];
                 }));
        }
        for (Value user = first_ + 1; user < loop.end; ++user) {
            for (const Value arg : body_[user].args) {
                if (arg > first_ && arg < loop.end && is_read[arg - first_] &&
                    motions_[user - first_] == Motion::Other) {
                    is_read[arg - first_] = false;
                    taps.push_back({arg, motions_[arg - first_] == Motion::BySum});
                }
            }
        }
        const bool can_carry = std::ranges::none_of(
            taps, [&](const Slide::Tap& tap) { return body_[tap.value].type == Type::Quad; });
        const bool is_light = std::ranges::count(motions_, Motion::Other) <= most_unshared;
        return can_carry && is_light && taps.size() <= most_taps ? taps : std::vector<Slide::Tap>();
    }

    [[nodiscard]] Motion motion_of(Value value, uint32_t axis) const {
        if (value == no_value || body_[value].op == Op::Const) {
            return Motion::Still;
        }
        if (value > first_) {
            return motions_[value - first_];
        }
        return along_[axis][value] ? Motion::Other : Motion::Still;
    }

    [[nodiscard]] Motion classify(Value value, const Slide& slide) const {
        const Inst& inst = body_[value];
        if (structure_.parent(value) != first_) {
            return Motion::Other;
        }
        if (inst.op == (slide.axis == 0 ? Op::PixelY : Op::PixelX)) {
            return Motion::Still;
        }
        const bool is_table = inst.op == Op::Load && body_.memories[inst.imm].read_only;
        const bool is_tap = inst.op == Op::Fetch && value > structure_.region(first_).middle;
        if (!is_arithmetic(inst.op) && !is_tap && !is_table) {
            return Motion::Other;
        }
        if (const Motion motion = motion_of_sum(forms_[value], slide); motion != Motion::Other) {
            return motion;
        }
        Motion motion = Motion::Still;
        for (const Value arg : inst.args) {
            const Motion more = motion_of(arg, slide.axis);
            motion = more == Motion::Still                       ? motion
                     : motion == Motion::Still || motion == more ? more
                                                                 : Motion::Other;
        }
        // Taps are made for rounds that never run, whose index may be out of range.
        return is_table && motion != Motion::Still ? Motion::Other : motion;
    }

    [[nodiscard]] Motion motion_of_sum(const Linear& form, const Slide& slide) const {
        const uint32_t place = form.pixel[slide.axis];
        const uint32_t count = form.times(slide.counter);
        const bool is_rest_still = std::ranges::all_of(form.others, [&](const auto& term) {
            return term.first == slide.counter ||
                   motion_of(term.first, slide.axis) == Motion::Still;
        });
        if (place == 0 || !is_rest_still) {
            return Motion::Other;
        }
        return count == place ? Motion::BySum
                              : (count + place == 0 ? Motion::ByDifference : Motion::Other);
    }

    const Function& body_;
    const Structure& structure_;
    std::vector<Linear> forms_;
    std::array<std::vector<bool>, 2> along_; ///< For each axis, what differs along it.
    Value first_ = 0;                        ///< The Loop being looked at.
    std::vector<Motion> motions_;            ///< Of its values.
};

} // namespace

Slides find_slides(const Function& body, const Structure& structure) {
    const bool has_loops = std::ranges::count(body.code, Op::Loop, &Inst::op) > 0;
    return has_loops ? SlideFinder(body, structure).find() : Slides();
}

} // namespace pxw::ir
