#include "backends/compute/printer.h"

#include "backends/compute/arrays.h"
#include "ir/analysis.h"

#include <fmt/args.h>

namespace pxw::backend::compute {
namespace {

using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Region;
using ir::Type;
using ir::Value;

/// A longer expression gets a name, even if it is used once.
constexpr size_t longest_nested_expression = 44;

/// An expression as the operand of ?:, && or || would be compiled to a branch. One in a Phi or a
/// Carried would be read after other results had changed.
bool needs_named_operands(const Inst& inst) {
    return inst.op == Op::Select || inst.op == Op::Phi || inst.op == Op::Carried ||
           ((inst.op == Op::And || inst.op == Op::Or) && inst.type == Type::Bool);
}

/// Marks the values that can be written at their one use, with no move into or out of a region.
std::vector<bool> find_nestable(const ir::Function& body, const ir::Structure& structure) {
    std::vector<bool> is_used(body.size(), false);
    std::vector<bool> nestable(body.size(), false);
    Value last_shared_store =
        0; // A read that moved below a store to Shared memory would stay there.
    for (Value user = 0; user < body.size(); ++user) {
        const Value region =
            body[user].op == Op::While ? structure.region(user).begin : structure.parent(user);
        for (const Value value : body[user].args) {
            if (value == no_value) {
                continue;
            }
            const Inst& inst = body[value];
            const bool is_pure = ir::is_arithmetic(inst.op) || inst.op == Op::LocalId ||
                                 inst.op == Op::GroupId ||
                                 (inst.op == Op::Load && body.memories[inst.imm].read_only);
            nestable[value] = is_pure && !is_used[value] && structure.parent(value) == region &&
                              !needs_named_operands(body[user]) && value >= last_shared_store;
            is_used[value] = true;
        }
        if (body[user].op == Op::Store &&
            body.memories[body[user].imm].space == ir::Space::Shared) {
            last_shared_store = user;
        }
    }
    return nestable;
}

class Printer {
public:
    Printer(const ComputeKernel& kernel, const Dialect& dialect)
        : kernel_(kernel), body_(kernel.body), dialect_(dialect), structure_(body_),
          nestable_(find_nestable(body_, structure_)), expressions_(dialect),
          arrays_(kernel, dialect, expressions_), values_(body_.size()) {}

    std::string print() {
        for (Value value = 0; value < body_.size(); ++value) {
            print_instruction(value);
        }
        std::string source = kernel_.source + heading(dialect_.preamble) + "\n\n";
        for (const std::string& declaration : arrays_.declarations(Arrays::Scope::File)) {
            source.append(declaration).append("\n");
        }
        for (const std::string_view helper : expressions_.helpers()) {
            source.append("\n").append(helper).append("\n");
        }
        source.append("\n").append(heading(dialect_.entry)).append("\n");
        for (const std::string& declaration : arrays_.declarations(Arrays::Scope::Body)) {
            source.append("    ").append(declaration).append("\n");
        }
        return source + text_ + "}\n";
    }

private:
    [[nodiscard]] std::string heading(std::string_view pattern) const {
        return fmt::format(fmt::runtime(pattern), fmt::arg("across", kernel_.group_threads[0]),
                           fmt::arg("down", kernel_.group_threads[1]),
                           fmt::arg("parameters", arrays_.parameters()));
    }

    void line(std::string_view text) { text_.append(4 * depth_, ' ').append(text).append("\n"); }

    void open(std::string_view text) {
        line(text);
        ++depth_;
    }

    void close() {
        --depth_;
        line("}");
    }

    Expression argument(Value user, size_t position) {
        const Value value = body_[user].args[position];
        if (value == no_value) {
            return {};
        }
        const Inst& inst = body_[value];
        return inst.op == Op::Const ? expressions_.literal(inst.type, inst.imm) : values_[value];
    }

    std::array<Expression, 4> arguments(Value user) {
        return {argument(user, 0), argument(user, 1), argument(user, 2), argument(user, 3)};
    }

    std::string call_argument(Value user) {
        const Inst& given = body_[body_[user].args[0]];
        const bool is_buffer =
            given.op == Op::Load && body_.memories[given.imm].space == ir::Space::Buffer;
        return is_buffer ? arrays_.name(given.imm, given.type) : argument(user, 0).text;
    }

    /// With no text, the variable starts unset.
    Expression declare(const Expression& first) {
        std::string name = fmt::format("v{}", ++variables_);
        line(fmt::format("{} {}{}{};", expressions_.name_of(first.type), name,
                         first.text.empty() ? "" : " = ", first.text));
        return {std::move(name), first.type};
    }

    void define(Value value, const Expression& expression) {
        const bool nests = nestable_[value] && expression.text.size() <= longest_nested_expression;
        values_[value] = nests ? expression : declare(expression);
    }

    void print_instruction(Value value) {
        const Inst& inst = body_[value];
        switch (inst.op) {
        case Op::Const:
        case Op::Phi:
        case Op::Carried: break;
        case Op::Load: define(value, arrays_.load(inst, argument(value, 0))); break;
        case Op::Store:
            for (const auto& store : arrays_.store(inst, argument(value, 0), argument(value, 1))) {
                line(store + ";");
            }
            break;
        case Op::Atomic: define(value, arrays_.atomic(inst, arguments(value))); break;
        case Op::Argument: call_arguments_.push_back(call_argument(value)); break;
        case Op::Call: line(fmt::vformat(kernel_.call, call_arguments_)); break;
        case Op::Fence:
        case Op::Barrier:
        case Op::Emit:
        case Op::Put:
            line(expressions_.operation(inst.op, inst.type, arguments(value), inst.imm).text + ";");
            break;
        case Op::If: begin_if(structure_.region(value)); break;
        case Op::Else: begin_else(structure_.region(value)); break;
        case Op::Loop: begin_loop(structure_.region(value)); break;
        case Op::While: line(fmt::format("if (!{}) break;", argument(value, 0).operand())); break;
        case Op::EndIf:
        case Op::EndLoop:
            assign_results(structure_.region(value), 1);
            close();
            break;
        default:
            define(value, expressions_.operation(inst.op, inst.type, arguments(value), inst.imm));
        }
    }

    void begin_if(const Region& region) {
        for (const Value phi : region.results) {
            values_[phi] = declare({"", body_[phi].type});
        }
        open(fmt::format("if ({}) {{", argument(region.begin, 0).text));
    }

    void begin_else(const Region& region) {
        assign_results(region, 0);
        if (!region.results.empty() || region.middle + 1 != region.end) {
            --depth_;
            open("} else {");
        }
    }

    void begin_loop(const Region& region) {
        for (const Value carried : region.results) {
            values_[carried] = declare(argument(carried, 0));
        }
        open("for (;;) {");
    }

    /// As if all at once: a result that is another's argument is saved first.
    void assign_results(const Region& region, size_t position) {
        std::vector<Expression> sources;
        for (const Value result : region.results) {
            const Value source = body_[result].args[position];
            const bool changes =
                body_[source].op == Op::Carried && structure_.region(source).begin == region.begin;
            sources.push_back(changes ? declare(values_[source]) : argument(result, position));
        }
        for (size_t i = 0; i < sources.size(); ++i) {
            line(fmt::format("{} = {};", values_[region.results[i]].text, sources[i].text));
        }
    }

    const ComputeKernel& kernel_;
    const ir::Function& body_;
    const Dialect& dialect_;
    ir::Structure structure_;
    std::vector<bool> nestable_;
    Expressions expressions_;
    Arrays arrays_;
    std::vector<Expression> values_;
    fmt::dynamic_format_arg_store<fmt::format_context> call_arguments_;
    std::string text_;
    size_t depth_ = 1;
    uint32_t variables_ = 0;
};

} // namespace

std::string print(const ComputeKernel& kernel, const Dialect& dialect) {
    return Printer(kernel, dialect).print();
}

} // namespace pxw::backend::compute
