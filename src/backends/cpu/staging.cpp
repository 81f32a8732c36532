#include "backends/cpu/staging.h"

#include "backends/cpu/packed_extremes.h"
#include "backends/cpu/row_function.h"
#include "ir/analysis.h"
#include "ir/linear.h"
#include "ir/transform.h"

#include <algorithm>
#include <set>

namespace pxw::backend::cpu {
namespace {

using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr uint32_t guessed_taps_of_a_loop = 8;
/// To stage a pixel costs about as much as to unpack it five times.
constexpr uint32_t fewest_staged_taps = 7;
constexpr int32_t farthest_fixed_tap = 16;
/// In the imm of a Fetch or a Lane, from the search to the rewriting.
constexpr uint32_t staged_mark = 1U << 16U;

/// Fetches of one plane that lie close together, wherever the parameters put them.
struct Neighborhood {
    uint32_t plane = 0;
    std::map<Value, uint32_t> taps; ///< How many each Fetch stands for.
    uint32_t total = 0;
};

class Splitter {
public:
    explicit Splitter(const ir::PixelKernel& kernel)
        : body_(kernel.body), structure_(body_), forms_(ir::linear_forms(body_)),
          by_pixel_(ir::find_varying(body_, structure_, ir::differs_by_pixel)),
          is_fixed_(body_.size(), false), result_{kernel, {}} {
        for (Value value = 0; value < body_.size(); ++value) {
            const Inst& inst = body_[value];
            is_fixed_[value] =
                (ir::is_arithmetic(inst.op) ||
                 (inst.op == Op::Load && body_.memories[inst.imm].read_only)) &&
                std::ranges::all_of(inst.args, [&](Value arg) {
                    return arg == no_value || body_[arg].op == Op::Const || is_fixed_[arg];
                });
        }
    }

    StagedKernel split() {
        for (const auto& [key, neighborhood] : find_neighborhoods()) {
            if (neighborhood.total >= fewest_staged_taps &&
                result_.stagers.size() < most_staged_planes) {
                stage(neighborhood);
            }
        }
        if (!result_.stagers.empty()) {
            result_.main.body = rewritten(result_.main.body);
        }
        for (StagedKernel::Stager& stager : result_.stagers) {
            stager.kernel.planes = result_.main.planes;
        }
        return std::move(result_);
    }

private:
    using Terms = std::map<Value, uint32_t>;
    using Key = std::pair<uint32_t, std::array<Terms, 2>>; ///< The plane, and the parameters' part.

    [[nodiscard]] std::map<Key, Neighborhood> find_neighborhoods() const {
        std::map<Key, Neighborhood> found;
        for (Value value = 0; value < body_.size(); ++value) {
            const Inst& inst = body_[value];
            Key key = {inst.imm, {}};
            uint32_t taps = 1;
            if (inst.op == Op::Fetch && is_near(inst.args[0], 0, key.second[0], taps) &&
                is_near(inst.args[1], 1, key.second[1], taps)) {
                Neighborhood& neighborhood = found[key];
                neighborhood.plane = inst.imm;
                neighborhood.total += neighborhood.taps[value] = taps;
            }
        }
        return found;
    }

    /// Whether it is the pixel's own coordinate, plus loops' counters, a little and parameters.
    bool is_near(Value coordinate, uint32_t axis, Terms& parameters, uint32_t& taps) const {
        const ir::Linear& form = forms_[coordinate];
        for (const auto& [other, times] : form.others) {
            if (is_fixed_[other]) {
                parameters[other] = times;
            } else if (ir::counts_up(body_, other) && !by_pixel_[other] &&
                       (times == 1 || times == UINT32_MAX)) {
                taps = guessed_taps_of_a_loop;
            } else {
                return false;
            }
        }
        return form.pixel[axis] == 1 && form.pixel[1 - axis] == 0 &&
               form.constant + farthest_fixed_tap <= 2 * farthest_fixed_tap;
    }

    /// Finds the values that come from one tap and parameters alone, and gives those that are made
    /// alike from different taps one kind.
    void classify(const Neighborhood& neighborhood) {
        tap_of_.assign(body_.size(), no_value);
        kind_of_.assign(body_.size(), no_value);
        std::map<std::tuple<Op, Type, uint32_t, std::array<Value, 4>>, Value> kinds;
        for (Value value = 0; value < body_.size(); ++value) {
            Inst inst = body_[value];
            std::set<Value> taps;
            if (neighborhood.taps.contains(value)) {
                taps = {value};
                inst.args = {};
            } else if (ir::is_arithmetic(inst.op)) {
                for (Value& arg : inst.args) {
                    if (arg != no_value && !is_fixed_[arg]) {
                        taps.insert(tap_of_[arg]);
                        arg = kind_of_[arg];
                    }
                }
            }
            if (taps.size() == 1 && *taps.begin() != no_value) {
                tap_of_[value] = *taps.begin();
                kind_of_[value] =
                    kinds.try_emplace({inst.op, inst.type, inst.imm, inst.args}, value)
                        .first->second;
            }
        }
    }

    /// The kinds that most taps have, and that go on into code which differs from tap to tap.
    [[nodiscard]] std::vector<Value> words_to_stage(const Neighborhood& neighborhood) const {
        using TapsByKind = std::map<Value, std::set<Value>>;
        const auto is_usual = [&](const TapsByKind& all, Value kind) {
            uint32_t taps = 0;
            if (const auto found = all.find(kind); found != all.end()) {
                for (const Value tap : found->second) {
                    taps += neighborhood.taps.at(tap);
                }
            }
            return 2 * taps > neighborhood.total;
        };
        TapsByKind made;
        for (Value value = 0; value < body_.size(); ++value) {
            if (tap_of_[value] != no_value) {
                made[kind_of_[value]].insert(tap_of_[value]);
            }
        }
        TapsByKind handed_on;
        for (Value user = 0; user < body_.size(); ++user) {
            for (const Value arg : body_[user].args) {
                if (arg != no_value && is_usual(made, kind_of_[arg]) &&
                    !is_usual(made, kind_of_[user])) {
                    handed_on[kind_of_[arg]].insert(tap_of_[arg]);
                }
            }
        }
        std::vector<Value> words;
        for (const auto& [kind, taps] : handed_on) {
            if (is_usual(handed_on, kind) && body_[kind].type != Type::Quad &&
                body_[kind].type != Type::Bool) {
                words.push_back(kind);
            }
        }
        return words;
    }

    void stage(const Neighborhood& neighborhood) {
        classify(neighborhood);
        const std::vector<Value> words = words_to_stage(neighborhood);
        if (words.empty() || words.size() > 4) {
            return;
        }
        std::vector<Inst>& code = result_.main.body.code;
        const auto plane = static_cast<uint32_t>(result_.main.planes.size());
        for (Value value = 0; value < body_.size(); ++value) {
            if (const auto word = std::ranges::find(words, kind_of_[value]); word != words.end()) {
                code[value].op = Op::Lane;
                code[value].args = {tap_of_[value], no_value, no_value, no_value};
                code[value].imm = staged_mark + static_cast<uint32_t>(word - words.begin());
                code[tap_of_[value]].imm = plane * staged_mark + neighborhood.plane;
            }
        }
        result_.main.planes.push_back({static_cast<uint32_t>(4 * words.size()), true});

        ir::Builder b;
        std::map<Value, Value> known;
        std::array<Value, 4> quad = {b.u32(0), b.u32(0), b.u32(0), b.u32(0)};
        std::ranges::transform(words, quad.begin(),
                               [&](Value word) { return at_own_pixel(word, b, known); });
        b.emit(Op::Emit, Type::Void, plane, b.op(Op::MakeQuad, quad[0], quad[1], quad[2], quad[3]));
        result_.stagers.push_back({{.body = b.finish(),
                                    .planes = {},
                                    .uniform_words = result_.main.uniform_words,
                                    .block_words = result_.main.block_words},
                                   neighborhood.plane});
    }

    Value at_own_pixel(Value value, ir::Builder& b, std::map<Value, Value>& known) const {
        if (const auto found = known.find(value); found != known.end()) {
            return found->second;
        }
        Inst inst = body_[value];
        if (inst.op == Op::Fetch) {
            const Value x = b.op(Op::PixelX);
            return b.emit(Op::Fetch, Type::Quad, inst.imm, x, b.op(Op::PixelY));
        }
        for (Value& arg : inst.args) {
            arg = arg == no_value ? arg : at_own_pixel(arg, b, known);
        }
        inst.imm = inst.op == Op::Load ? b.add_memory(body_.memories[inst.imm]) : inst.imm;
        return known[value] = b.emit(inst);
    }

    /// A tap still reads its own plane for whatever is not staged.
    static ir::Function rewritten(const ir::Function& marked) {
        ir::Builder b;
        std::map<Value, Value> staged_twins;
        ir::inline_function(marked, b, [&](Inst inst) -> std::optional<Value> {
            if (inst.op == Op::Lane && inst.imm >= staged_mark) {
                return b.lane(inst.type, staged_twins.at(inst.args[0]), inst.imm - staged_mark);
            }
            if (inst.op != Op::Fetch || inst.imm < staged_mark) {
                return std::nullopt;
            }
            const auto fetch = [&](uint32_t plane) {
                return b.emit(Op::Fetch, Type::Quad, plane, inst.args[0], inst.args[1]);
            };
            const Value plain = fetch(inst.imm % staged_mark);
            staged_twins[plain] = fetch(inst.imm / staged_mark);
            return plain;
        });
        return b.finish();
    }

    const ir::Function& body_;
    ir::Structure structure_;
    std::vector<ir::Linear> forms_;
    std::vector<bool> by_pixel_;
    std::vector<bool> is_fixed_; ///< It comes from parameters alone.
    std::vector<Value> tap_of_;
    std::vector<Value> kind_of_; ///< The first value that is made in the same way.
    StagedKernel result_;
};

} // namespace

bool writes_own_pixels(const ir::PixelKernel& kernel) {
    return std::ranges::none_of(kernel.body.code, ir::scatters, &Inst::op) &&
           std::ranges::none_of(kernel.planes, &ir::PlaneUse::in_row_pairs);
}

StagedKernel with_staged_taps(ir::PixelKernel kernel) {
    kernel.body = with_packed_extremes(kernel.body);
    if (!writes_own_pixels(kernel)) {
        return {kernel, {}};
    }
    return Splitter(kernel).split();
}

} // namespace pxw::backend::cpu
