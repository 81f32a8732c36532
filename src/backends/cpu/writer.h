#pragma once

#include "backends/cpu/processor.h"

#include <initializer_list>
#include <map>
#include <set>
#include <vector>

namespace pxw::backend::cpu {

/// A register or a literal in LLVM IR.
struct Reg {
    std::string type; ///< Of one lane, if it is varying.
    std::string name;
    bool varying = false;
};

/// The four words of a pixel.
using Words = std::vector<Reg>;

/// Writes one function of LLVM IR. An operation is scalar unless an operand is varying.
///
/// A step of the loop may work on several vectors, called parts, so that one's instructions fill
/// the time that another's wait. A line with `$` in it is written once for each part, with the
/// part's number in that place.
class Writer {
public:
    Writer(InstructionSet set, uint32_t parts) : set_(set), parts_(parts) {}

    [[nodiscard]] InstructionSet set() const { return set_; }
    [[nodiscard]] uint32_t lanes() const { return lanes_of(set_); }
    [[nodiscard]] uint32_t parts() const { return parts_; }
    [[nodiscard]] uint32_t step_pixels() const { return lanes() * parts_; }

    static Reg f32(float value);
    static Reg i32(int64_t value);
    static Reg i64(int64_t value);
    static Reg boolean(bool value);
    static Reg zero(const Reg& like);
    [[nodiscard]] std::string type_of(const Reg& reg) const;
    /// "type name"
    [[nodiscard]] std::string typed(const Reg& reg) const;

    void line(const std::string& text);
    /// Assigns the expression to a new register.
    Reg define(std::string type, bool varying, const std::string& expression);
    /// Adds a line to the function's first block, or to the module.
    void line_at_entry(const std::string& text) { entry_ += "  " + text + '\n'; }
    void global(const std::string& text) { globals_.insert(text); }

    Reg widen(const Reg& reg);
    Reg widen_if(bool varying, const Reg& reg) { return varying ? widen(reg) : reg; }
    /// 0, 1, 2 and so on through all the parts.
    Reg lane_numbers();
    Reg first_lane(const Reg& reg);
    /// A scalar that differs from part to part.
    Reg first_of_each_part(const Reg& reg);
    /// The parts of `most`, but for the last, which is that of `last`.
    Reg with_last_part(const Reg& most, const Reg& last);
    /// Each lane has what the next one had, in all parts but the last.
    Reg slid(const Reg& reg);
    /// A uniform i1.
    Reg any(const Reg& mask);

    Reg binary(std::string_view op, const Reg& a, const Reg& b);
    Reg compare(std::string_view predicate, const Reg& a, const Reg& b);
    Reg select(const Reg& condition, const Reg& a, const Reg& b);
    Reg unary(std::string_view op, const Reg& a);
    Reg cast(std::string_view op, const Reg& a, const std::string& type);
    /// Keeps the bits.
    Reg as(const std::string& type, const Reg& a);
    Reg invert(const Reg& mask) { return binary("xor", mask, boolean(true)); }
    /// One whose arguments and result have one type, such as "sqrt".
    Reg intrinsic(std::string_view name, std::initializer_list<Reg> args);
    /// Declares the function too. Nothing is widened.
    Reg call(const Reg& result_like, const std::string& function, std::initializer_list<Reg> args);

    /// The address of element `index` of an array of `type`.
    Reg element(const std::string& type, const Reg& base, const Reg& index);
    Reg load(const std::string& type, bool varying, const Reg& address, uint32_t alignment);
    void store(const Reg& value, const Reg& address, uint32_t alignment);
    /// Of words, at any alignment, in every lane.
    Reg gather(const Reg& addresses);
    [[nodiscard]] bool gathers() const { return gathers_; }
    void scatter(const Reg& words, const Reg& addresses);

    std::string new_label(std::string_view purpose);
    [[nodiscard]] const std::string& label() const { return label_; }
    void begin_block(const std::string& label);
    void jump(const std::string& label) { line("br label %" + label); }
    void branch(const Reg& condition, const std::string& yes, const std::string& no);
    /// Lays the code out for the condition to hold.
    void branch_likely(const Reg& condition, const std::string& yes, const std::string& no);
    Reg phi(const Reg& a, const std::string& a_from, const Reg& b, const std::string& b_from);
    /// A name for a value that a phi needs before it exists, and its definition.
    Reg promise(const Reg& like);
    void fulfil(const Reg& promised, const Reg& value);

    [[nodiscard]] std::string finish(const std::string& signature) const;

private:
    static Reg part_of(Reg reg, uint32_t part);
    Reg all_lanes() { return widen(boolean(true)); }

    InstructionSet set_;
    uint32_t parts_;
    uint32_t names_ = 0;
    bool gathers_ = false;
    std::string label_ = "entry";
    std::string entry_;
    std::string body_;
    std::set<std::string> globals_;
    std::map<std::string, Reg> wide_literals_;
};

constexpr auto f32 = Writer::f32;
constexpr auto i32 = Writer::i32;

/// A constant vector of i32, with its type.
std::string index_vector(const std::vector<uint32_t>& indexes);

} // namespace pxw::backend::cpu
