#include "backends/cpu/print_kernel.h"

#include "backends/cpu/arithmetic.h"
#include "backends/cpu/memories.h"
#include "backends/cpu/planes.h"
#include "core/error.h"
#include "ir/loop_watch.h"
#include "ir/slides.h"

#include <algorithm>

namespace pxw::backend::cpu {
namespace {

using ir::Op;
using ir::Value;

/// Up to this many simple instructions cost less than asking whether any lane needs them.
constexpr uint32_t longest_unguarded_arm = 16;
/// Up to these many instructions, four vectors or two at once do not take too long to compile.
constexpr uint32_t longest_in_four_parts = 600;
constexpr uint32_t longest_in_two_parts = 2000;

constexpr Value longest_short_loop = 24;

bool has_a_short_loop(const ir::Function& function) {
    const ir::Structure structure(function);
    for (Value value = 0; value < function.size(); ++value) {
        if (function[value].op == Op::Loop &&
            structure.region(value).end - structure.region(value).middle <= longest_short_loop) {
            return true;
        }
    }
    return false;
}

/// A point filter is one long chain, which more vectors keep the processor busy through. The taps
/// of a neighbourhood overlap by themselves, and a loop must wait for its slowest lane.
/// A short loop over staged taps has as much scalar work in a round as vector work for two parts.
uint32_t choose_parts(const ir::PixelKernel& kernel, uint32_t first_staged, InstructionSet set) {
    const ir::Function& function = kernel.body;
    const bool has_32_registers = set == InstructionSet::Avx512 || set == InstructionSet::Neon;
    if (has_32_registers && first_staged < kernel.planes.size() &&
        function.size() <= longest_in_four_parts && has_a_short_loop(function)) {
        return 4;
    }
    const bool is_chain = std::ranges::none_of(function.code, [](const ir::Inst& inst) {
        return inst.op == Op::Fetch || inst.op == Op::Loop;
    });
    if (is_chain && function.size() <= longest_in_four_parts) {
        return 4;
    }
    return function.size() <= longest_in_two_parts ? 2 : 1;
}

bool differs_among_lanes(const ir::Inst& inst) {
    return inst.op == Op::PixelX || inst.op == Op::Own;
}

bool is_watched(const ir::Inst& inst) { return inst.op == Op::Loop && inst.imm != 0; }

class KernelPrinter {
public:
    KernelPrinter(const ir::PixelKernel& kernel, uint32_t first_staged, InstructionSet set)
        : kernel_(kernel), function_(kernel.body), structure_(function_),
          varying_(ir::find_varying(function_, structure_, differs_among_lanes)),
          slides_(set == InstructionSet::Avx512 ? ir::find_slides(function_, structure_)
                                                : ir::Slides()),
          w_(set, choose_parts(kernel, first_staged, set)), planes_(w_, kernel, first_staged),
          memories_(w_, function_), regs_(function_.size()), quads_(function_.size()) {}

    PrintedKernel print() {
        for (Value value = 0; value < function_.size(); ++value) {
            if (function_[value].op == Op::Const) {
                regs_[value] = write_arithmetic(w_, function_, function_[value], regs_);
            }
        }
        print_row();
        const size_t block_bytes = sizeof(uint32_t) * kernel_.block_words;
        const std::string signature = fmt::format(
            "define i32 @{}(ptr noalias %views, ptr noalias %spans, ptr noalias align 4 "
            "dereferenceable({}) %block, ptr noalias %scratch, i32 %first, i32 %last, i32 %y, "
            "i32 %streaming) nounwind \"no-builtins\" \"prefer-vector-width\"=\"{}\"",
            row_function_name, block_bytes, 32 * w_.lanes());
        return {w_.finish(signature), {w_.step_pixels(), memories_.scratch_bytes(), w_.gathers()}};
    }

private:
    void print_row() {
        const Reg first = {"i32", "%first"};
        const Reg last = {"i32", "%last"};
        const Reg count = w_.cast("zext", w_.binary("sub", last, first), "i64");
        w_.jump("step");
        w_.begin_block("step");
        const Reg next = w_.promise(count);
        done_ = w_.phi(Writer::i64(0), "entry", next, "next");
        first_x_ = w_.binary("add", first, w_.cast("trunc", done_, "i32"));
        x_ = w_.binary("add", first_x_, w_.lane_numbers());
        in_row_ = w_.compare("slt", x_, last);
        if (std::ranges::any_of(function_.code, is_watched)) {
            w_.line_at_entry(spent_.name + " = alloca i32");
            w_.store(i32(0), spent_, 4);
        }

        print_range(0, function_.size());

        w_.jump("next");
        w_.begin_block("next");
        w_.fulfil(next, w_.binary("add", done_, Writer::i64(w_.step_pixels())));
        w_.branch(w_.compare("ult", next, count), "step", "end");
        w_.begin_block("end");
        w_.line("ret i32 0");
    }

    void print_range(Value first, Value last) {
        for (Value value = first; value < last; ++value) {
            const Op op = function_[value].op;
            if (op == Op::If || op == Op::Loop) {
                const ir::Region& region = structure_.region(value);
                if (op == Op::Loop) {
                    print_loop(region);
                } else if (varying_[value]) {
                    print_masked_if(region);
                } else {
                    print_branch(region);
                }
                value = region.end;
            } else if (op != Op::Const && op != Op::Phi && op != Op::Carried) {
                print_instruction(value);
                if (const auto found = inherited_.find(value); found != inherited_.end()) {
                    regs_[value] = w_.with_last_part(found->second, regs_[value]);
                }
            }
        }
    }

    [[nodiscard]] const Reg& arg(Value user, size_t index) const {
        return regs_[function_[user].args[index]];
    }

    void print_instruction(Value value) {
        const ir::Inst& inst = function_[value];
        switch (inst.op) {
        case Op::PixelX: regs_[value] = x_; break;
        case Op::PixelY: regs_[value] = {"i32", "%y"}; break;
        case Op::Own: quads_[value] = planes_.own(inst.imm, done_); break;
        case Op::Fetch: quads_[value] = fetch(value); break;
        case Op::Emit: planes_.emit(inst.imm, done_, quads_[inst.args[0]]); break;
        case Op::Put:
            planes_.put(inst.imm, arg(value, 0), arg(value, 1), quads_[inst.args[2]], active());
            break;
        case Op::Count:
            planes_.count(inst.imm, arg(value, 0), arg(value, 1), arg(value, 2), active());
            break;
        case Op::MakeQuad:
            quads_[value] = {arg(value, 0), arg(value, 1), arg(value, 2), arg(value, 3)};
            break;
        case Op::Lane:
            regs_[value] = w_.as(llvm_type(inst.type), quads_[inst.args[0]].at(inst.imm));
            break;
        case Op::Load:
            ensure(inst.type != ir::Type::Quad, "a pixel kernel loads a quad");
            regs_[value] = w_.as(llvm_type(inst.type),
                                 memories_.load(inst.imm, arg(value, 0), mask_.has_value()));
            break;
        case Op::Store: memories_.store(inst.imm, arg(value, 0), arg(value, 1), mask_); break;
        default:
            ensure(ir::is_arithmetic(inst.op), "an instruction has no place in a pixel kernel");
            regs_[value] = write_arithmetic(w_, function_, inst, regs_);
        }
    }

    /// The first lane's value, if the value is PixelX plus something uniform.
    std::optional<Reg> start_of_run(Value value) {
        const ir::Inst& inst = function_[value];
        if (inst.op == Op::PixelX) {
            return first_x_;
        }
        if (inst.op != Op::Add && inst.op != Op::Sub) {
            return std::nullopt;
        }
        const size_t run = inst.op == Op::Add && arg(value, 1).varying ? 1 : 0;
        const Reg& offset = arg(value, 1 - run);
        const auto start = offset.varying ? std::nullopt : start_of_run(inst.args[run]);
        if (!start) {
            return std::nullopt;
        }
        return w_.binary(inst.op == Op::Add ? "add" : "sub", *start, offset);
    }

    Words fetch(Value value) {
        const ir::Inst& inst = function_[value];
        const Reg& y = arg(value, 1);
        if (planes_.is_staged(inst.imm)) {
            const auto start = start_of_run(inst.args[0]);
            return planes_.fetch_staged(inst.imm, start ? *start : w_.first_lane(arg(value, 0)),
                                        y.varying ? w_.first_lane(y) : y);
        }
        if (function_[inst.args[0]].op == Op::Shr) {
            return planes_.fetch_doubled(inst.imm, arg(value, 0), y);
        }
        const auto start = y.varying ? std::nullopt : start_of_run(inst.args[0]);
        return start ? planes_.fetch_run(inst.imm, *start, y)
                     : planes_.fetch(inst.imm, arg(value, 0), y);
    }

    /// What an arm or a loop's start gives a region's results, each as wide as the result is.
    std::vector<Reg> results_from(const ir::Region& region, size_t argument) {
        std::vector<Reg> values;
        values.reserve(region.results.size());
        for (const Value result : region.results) {
            values.push_back(w_.widen_if(varying_[result], arg(result, argument)));
        }
        return values;
    }

    std::vector<Reg> print_arm(const ir::Region& region, size_t arm) {
        print_range((arm == 0 ? region.begin : region.middle) + 1,
                    arm == 0 ? region.middle : region.end);
        return results_from(region, arm);
    }

    void print_branch(const ir::Region& region) {
        std::array labels = {w_.new_label("then"), w_.new_label("else")};
        const std::string after = w_.new_label("end_if");
        w_.branch(arg(region.begin, 0), labels[0], labels[1]);
        std::array<std::vector<Reg>, 2> values;
        for (size_t arm = 0; arm < 2; ++arm) {
            w_.begin_block(labels[arm]);
            values[arm] = print_arm(region, arm);
            labels[arm] = w_.label();
            w_.jump(after);
        }
        w_.begin_block(after);
        for (size_t i = 0; i < region.results.size(); ++i) {
            regs_[region.results[i]] = w_.phi(values[0][i], labels[0], values[1][i], labels[1]);
        }
    }

    /// A loop always is: a uniform one might never end in an arm that no lane takes.
    [[nodiscard]] bool is_worth_skipping(Value begin, Value end) const {
        return end - begin - 1 > longest_unguarded_arm ||
               std::any_of(&function_[begin + 1], &function_[end], [](const ir::Inst& inst) {
                   return inst.op == Op::Loop || inst.op == Op::Fetch || ir::scatters(inst.op) ||
                          (inst.op >= Op::Exp2 && inst.op <= Op::Atan2);
               });
    }

    [[nodiscard]] const Reg& active() const { return mask_ ? *mask_ : in_row_; }

    std::vector<Reg> print_arm_if_taken(const ir::Region& region, size_t arm) {
        const Reg is_taken = w_.any(active());
        const std::string before = w_.label();
        const std::string taken = w_.new_label("arm");
        const std::string after = w_.new_label("end_arm");
        w_.branch(is_taken, taken, after);
        w_.begin_block(taken);
        std::vector<Reg> values = print_arm(region, arm);
        const std::string end = w_.label();
        w_.jump(after);
        w_.begin_block(after);
        for (Reg& value : values) {
            value = w_.phi(value, end, Writer::zero(value), before);
        }
        return values;
    }

    void print_masked_if(const ir::Region& region) {
        const Reg& condition = arg(region.begin, 0);
        const std::optional<Reg> outer = mask_;
        const std::array bounds = {region.begin, region.middle, region.end};
        std::array<std::vector<Reg>, 2> values;
        for (size_t arm = 0; arm < 2; ++arm) {
            mask_ = w_.binary("and", active(), arm == 0 ? condition : w_.invert(condition));
            values[arm] = is_worth_skipping(bounds[arm], bounds[arm + 1])
                              ? print_arm_if_taken(region, arm)
                              : print_arm(region, arm);
            mask_ = outer;
        }
        for (size_t i = 0; i < region.results.size(); ++i) {
            regs_[region.results[i]] = w_.select(condition, values[0][i], values[1][i]);
        }
    }

    /// The lanes of a step share one budget.
    void pay_for_round(const ir::Region& loop) {
        const Reg cost = i32(ir::cost_of_round(function_, structure_, loop));
        const Reg spent = w_.binary("add", w_.load("i32", false, spent_, 4), cost);
        w_.store(spent, spent_, 4);
        const std::string paid = w_.new_label("paid");
        const std::string endless = w_.new_label("endless");
        w_.branch_likely(w_.compare("ule", spent, i32(ir::loop_budget)), paid, endless);
        w_.begin_block(endless);
        w_.line(fmt::format("ret i32 {}", function_[loop.begin].imm));
        w_.begin_block(paid);
    }

    /// Along a row, a round's taps are those of the round before, moved by a lane, so only the last
    /// part is read. With AVX-512 that pays, since an unaligned load touches two cache lines.
    [[nodiscard]] std::vector<Value> sliding_taps(const ir::Region& loop) const {
        std::vector<Value> taps;
        const auto slide = slides_.find(loop.begin);
        if (w_.parts() > 1 && slide != slides_.end() && slide->second.axis == 0) {
            for (const auto& [tap, is_sum] : slide->second.taps) {
                if (is_sum && function_[tap].type != ir::Type::Bool) {
                    taps.push_back(tap);
                }
            }
        }
        return taps;
    }

    /// Prints a value of the loop's first round before the loop, with all that it needs.
    void print_ahead(const ir::Region& loop, Value value, std::set<Value>& printed) {
        if (value == ir::no_value || value < loop.begin || function_[value].op == Op::Const ||
            !printed.insert(value).second) {
            return;
        }
        if (function_[value].op == Op::Carried) {
            regs_[value] = arg(value, 0);
            return;
        }
        if (function_[value].op == Op::Phi) {
            // It cancels out of a sum, or the tap would not slide.
            regs_[value] = Writer::zero({llvm_type(function_[value].type), ""});
            return;
        }
        for (const Value needed : function_[value].args) {
            print_ahead(loop, needed, printed);
        }
        print_instruction(value);
    }

    /// In a varying loop, a lane that has left keeps its carried values until the last lane leaves.
    void print_loop(const ir::Region& region) {
        const bool is_masked = varying_[region.begin];
        const std::optional<Reg> outer = mask_;
        const std::vector<Reg> firsts = results_from(region, 0);
        const std::vector<Value> taps = sliding_taps(region);
        std::set<Value> printed;
        for (const Value tap : taps) {
            print_ahead(region, tap, printed);
        }
        const std::string before = w_.label();
        const std::string head = w_.new_label("loop");
        const std::string body = w_.new_label("body");
        const std::string again = w_.new_label("again");
        const std::string after = w_.new_label("end_loop");

        w_.jump(head);
        w_.begin_block(head);
        std::vector<Reg> nexts;
        for (size_t i = 0; i < firsts.size(); ++i) {
            nexts.push_back(w_.promise(firsts[i]));
            regs_[region.results[i]] = w_.phi(firsts[i], before, nexts[i], again);
        }
        std::map<Value, Reg> handed_on;
        for (const Value tap : taps) {
            handed_on[tap] = w_.promise(regs_[tap]);
            inherited_[tap] = w_.phi(regs_[tap], before, handed_on[tap], again);
        }
        const Reg staying = w_.promise(in_row_);
        if (is_masked) {
            mask_ = w_.phi(active(), before, staying, again);
        }
        print_range(region.begin + 1, region.middle);
        Reg goes_on = arg(region.middle, 0);
        if (is_masked) {
            w_.fulfil(staying, w_.binary("and", active(), goes_on));
            mask_ = staying;
            goes_on = w_.any(staying);
        }
        w_.branch(goes_on, body, after);

        w_.begin_block(body);
        print_range(region.middle + 1, region.end);
        if (is_watched(function_[region.begin])) {
            pay_for_round(region);
        }
        w_.jump(again);
        w_.begin_block(again);
        for (size_t i = 0; i < nexts.size(); ++i) {
            const Value carried = region.results[i];
            const Reg& next = arg(carried, 1);
            w_.fulfil(nexts[i], is_masked ? w_.select(staying, next, regs_[carried]) : next);
        }
        for (const auto& [tap, next] : handed_on) {
            w_.fulfil(next, w_.slid(regs_[tap]));
        }
        w_.jump(head);
        w_.begin_block(after);
        mask_ = outer;
    }

    const ir::PixelKernel& kernel_;
    const ir::Function& function_;
    ir::Structure structure_;
    std::vector<bool> varying_;
    ir::Slides slides_;
    std::map<Value, Reg> inherited_; ///< For sliding taps, what the round before left.
    Writer w_;
    Planes planes_;
    Memories memories_;
    std::vector<Reg> regs_;
    std::vector<Words> quads_;
    Reg done_;    ///< How many pixels earlier steps computed.
    Reg first_x_; ///< Of this step.
    Reg x_;
    const Reg spent_ = {"ptr", "%spent"}; ///< By watched loops, in this step.
    Reg in_row_;                          ///< False for the lanes past the row's end.
    std::optional<Reg> mask_;             ///< The active lanes, inside a varying region.
};

} // namespace

PrintedKernel print_kernel(const ir::PixelKernel& kernel, uint32_t first_staged,
                           InstructionSet set) {
    return KernelPrinter(kernel, first_staged, set).print();
}

} // namespace pxw::backend::cpu
