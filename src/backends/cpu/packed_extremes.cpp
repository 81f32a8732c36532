#include "backends/cpu/packed_extremes.h"

#include "ir/analysis.h"
#include "ir/builder.h"

#include <bit>
#include <map>

namespace pxw::backend::cpu {
namespace {

using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr float per_16_bit_level = 1.0F / 65535;

/// A float that is one normalised sample of a word.
struct Sample {
    Value word = no_value;
    uint32_t bits = 0;
    uint32_t index = 0;
};

bool is_extreme(const Inst& inst) {
    return (inst.op == Op::Min || inst.op == Op::Max) && inst.type == Type::F32;
}

class Packer {
public:
    explicit Packer(const ir::Function& body)
        : body_(body), structure_(body), copies_(body.size(), no_value), samples_(body.size()),
          memories_(body.memories.size()) {
        for (size_t i = 0; i < memories_.size(); ++i) {
            memories_[i] = b_.add_memory(body.memories[i]);
        }
    }

    ir::Function pack() {
        copy_range(0, body_.size());
        return b_.finish();
    }

private:
    [[nodiscard]] bool is(Value value, uint32_t bits) const {
        return body_[value].op == Op::Const && body_[value].imm == bits;
    }

    /// With the word of the source. The planner unpacks in just these ways.
    [[nodiscard]] Sample unpacked(Value value) const {
        const Inst& inst = body_[value];
        if (inst.op == Op::UnpackUnorm8) {
            return {inst.args[0], 8, inst.imm};
        }
        if (inst.op != Op::Mul || !is(inst.args[1], std::bit_cast<uint32_t>(per_16_bit_level)) ||
            body_[inst.args[0]].op != Op::Convert) {
            return {};
        }
        const Inst& level = body_[body_[inst.args[0]].args[0]];
        if (level.op != Op::Bitcast || body_[level.args[0]].type != Type::U32) {
            return {};
        }
        const Inst& half = body_[level.args[0]];
        const bool is_high = half.op == Op::Shr && is(half.args[1], 16);
        return is_high || (half.op == Op::And && is(half.args[1], 0xFFFF))
                   ? Sample{half.args[0], 16, is_high ? 1U : 0U}
                   : Sample{};
    }

    /// Unpacks where a value is first needed as a float.
    Value argument(Value user, size_t position) {
        const Value value = body_[user].args[position];
        if (value == no_value || body_[value].op == Op::Const) {
            return value == no_value ? no_value : b_.emit(body_[value]);
        }
        const auto [word, bits, index] = samples_[value];
        if (bits != 16) {
            return bits == 8 ? b_.emit(Op::UnpackUnorm8, Type::F32, index, word) : copies_[value];
        }
        const Value level =
            index == 0 ? b_.op(Op::And, word, b_.u32(0xFFFF)) : b_.op(Op::Shr, word, b_.u32(16));
        return b_.mul(b_.convert(Type::F32, b_.bitcast(Type::I32, level)),
                      b_.f32(per_16_bit_level));
    }

    void copy_range(Value first, Value last) {
        for (Value value = first; value < last; ++value) {
            switch (body_[value].op) {
            case Op::If: value = copy_if(structure_.region(value)); break;
            case Op::Loop: value = copy_loop(structure_.region(value)); break;
            case Op::Const:
            case Op::Phi:
            case Op::Carried: break;
            default: copy(value);
            }
        }
    }

    void copy(Value value) {
        Inst inst = body_[value];
        if (const Sample sample = unpacked(value);
            sample.bits != 0 && body_[sample.word].op != Op::Const) {
            samples_[value] = {copies_[sample.word], sample.bits, sample.index};
            return;
        }
        if (is_extreme(inst)) {
            const Sample a = samples_[inst.args[0]];
            const Sample b = samples_[inst.args[1]];
            if (a.bits != 0 && a.bits == b.bits && a.index == b.index) {
                const Op op = inst.op == Op::Min ? Op::MinOfSamples : Op::MaxOfSamples;
                samples_[value] = {b_.emit(op, Type::U32, a.bits, a.word, b.word), a.bits, a.index};
                return;
            }
        }
        for (size_t i = 0; i < inst.args.size(); ++i) {
            inst.args[i] = argument(value, i);
        }
        inst.imm = ir::accesses_memory(inst.op) ? memories_[inst.imm] : inst.imm;
        copies_[value] = b_.emit(inst);
    }

    std::vector<Value> arguments_of(const ir::Region& region, size_t position) {
        std::vector<Value> values;
        values.reserve(region.results.size());
        for (const Value result : region.results) {
            values.push_back(argument(result, position));
        }
        return values;
    }

    Value copy_if(const ir::Region& region) {
        b_.begin_if(argument(region.begin, 0), body_[region.begin].imm != 0);
        copy_range(region.begin + 1, region.middle);
        const std::vector<Value> firsts = arguments_of(region, 0);
        b_.begin_else();
        copy_range(region.middle + 1, region.end);
        const std::vector<Value> seconds = arguments_of(region, 1);
        b_.end_if();
        for (size_t i = 0; i < firsts.size(); ++i) {
            copies_[region.results[i]] = b_.phi(firsts[i], seconds[i]);
        }
        return region.end;
    }

    /// What each round joins to it, if it is a running extreme of samples that starts at 0 or 1.
    [[nodiscard]] Sample joined_to(Value carried) const {
        const Inst& next = body_[body_[carried].args[1]];
        const float start = next.op == Op::Min ? 1 : 0;
        if (!is_extreme(next) || next.args[0] != carried ||
            !is(body_[carried].args[0], std::bit_cast<uint32_t>(start))) {
            return {};
        }
        const Sample sample = unpacked(next.args[1]);
        return sample.bits != 0 && body_[sample.word].op != Op::Const ? sample : Sample{};
    }

    Value copy_loop(const ir::Region& region) {
        const std::vector<Value> firsts = arguments_of(region, 0);
        b_.begin_loop(body_[region.begin].imm);
        std::map<std::tuple<Op, Value, uint32_t>, Value> words;
        for (size_t i = 0; i < firsts.size(); ++i) {
            const Value carried = region.results[i];
            const Sample joined = joined_to(carried);
            if (joined.bits == 0) {
                copies_[carried] = b_.carried(firsts[i]);
                continue;
            }
            const Op op = body_[body_[carried].args[1]].op;
            const auto [word, is_new] = words.try_emplace({op, joined.word, joined.bits});
            if (is_new) {
                word->second = b_.carried(b_.u32(op == Op::Min ? UINT32_MAX : 0));
            }
            samples_[carried] = {word->second, joined.bits, joined.index};
        }
        copy_range(region.begin + 1, region.middle);
        b_.loop_while(argument(region.middle, 0));
        copy_range(region.middle + 1, region.end);
        for (const Value carried : region.results) {
            if (samples_[carried].bits == 0) {
                b_.set_next(copies_[carried], argument(carried, 1));
            } else {
                b_.set_next(samples_[carried].word, samples_[body_[carried].args[1]].word);
            }
        }
        b_.end_loop();
        return region.end;
    }

    const ir::Function& body_;
    ir::Structure structure_;
    ir::Builder b_;
    std::vector<Value> copies_;
    std::vector<Sample> samples_; ///< In place of a copy.
    std::vector<uint32_t> memories_;
};

} // namespace

ir::Function with_packed_extremes(const ir::Function& body) { return Packer(body).pack(); }

} // namespace pxw::backend::cpu
