#pragma once

#include "ir/pixel_kernel.h"

#include <random>

namespace pxw::test {

/// Writes a seeded kernel with nested Ifs and Loops, both uniform and varying, and every kind of
/// memory. All its values are whole numbers, so any two ways of running it must agree exactly.
/// It does without ir::Builder, so nothing in it is folded.
///
/// It reads plane 0 and writes plane 1, both of 16 bytes a pixel, and takes any block.
class RandomProgram {
public:
    static ir::PixelKernel make(uint32_t seed) { return RandomProgram(seed).write(); }

private:
    using Op = ir::Op;
    using Type = ir::Type;
    using Value = ir::Value;

    static constexpr uint32_t first_parameter = ir::geometry::words(2);
    static constexpr uint32_t parameters = 4;
    static constexpr uint32_t array_words = 8;
    static constexpr uint32_t deepest = 3;
    enum Array : uint32_t { table_in_block, constant_table, private_array };

    /// The I32 values in sight. Uniform ones are in both lists.
    struct Scope {
        std::vector<Value> uniform;
        std::vector<Value> all;
    };

    explicit RandomProgram(uint32_t seed) : random_(seed) {}

    uint32_t below(size_t count) { return static_cast<uint32_t>(random_() % count); }
    template <typename T> T one_of(std::initializer_list<T> list) {
        return list.begin()[below(list.size())];
    }

    Value put(Op op, Type type, std::initializer_list<Value> args = {}, uint32_t imm = 0) {
        ir::Inst inst = {.op = op, .type = type, .imm = imm};
        std::copy(args.begin(), args.end(), inst.args.begin());
        function_.code.push_back(inst);
        return function_.size() - 1;
    }
    Value number(int32_t value) {
        return put(Op::Const, Type::I32, {}, static_cast<uint32_t>(value));
    }
    Value op(Op op, Value a, Value b) { return put(op, function_[a].type, {a, b}); }
    Value low_bits(Value value, int32_t mask) { return op(Op::And, value, number(mask)); }
    Value mixed(Value sum, Value value) { return op(Op::Add, op(Op::Mul, sum, number(31)), value); }

    Value pick(const std::vector<Value>& values) {
        return below(6) == 0 ? number(one_of({0, 1, -1, 2, 7})) : values[below(values.size())];
    }

    Value condition(const std::vector<Value>& values) {
        const auto comparison = [&] {
            return put(one_of({Op::Eq, Op::Ne, Op::Lt, Op::Le}), Type::Bool,
                       {low_bits(pick(values), 3), low_bits(pick(values), 3)});
        };
        const Value first = comparison();
        switch (below(6)) {
        case 0: return put(Op::Not, Type::Bool, {first});
        case 1: return put(one_of({Op::And, Op::Or, Op::Xor}), Type::Bool, {first, comparison()});
        case 2: return put(Op::Select, Type::Bool, {first, comparison(), comparison()});
        default: return first;
        }
    }

    Value through_floats(Value a, Value b) {
        const auto small = [&](Value value) {
            return put(Op::Convert, Type::F32, {low_bits(value, 255)});
        };
        Value result = put(one_of({Op::Add, Op::Sub, Op::Mul, Op::Min, Op::Max}), Type::F32,
                           {small(a), small(b)});
        result = put(one_of({Op::Neg, Op::Abs, Op::Floor, Op::Saturate}), Type::F32, {result});
        return put(Op::Convert, Type::I32, {result});
    }

    Value expression(const std::vector<Value>& values) {
        const Value a = pick(values);
        const Value b = pick(values);
        switch (below(11)) {
        case 0: return put(Op::Select, Type::I32, {condition(values), a, b});
        case 1: return put(one_of({Op::Shl, Op::Shr}), Type::I32, {a, low_bits(b, 31)});
        case 2:
            return put(one_of({Op::Div, Op::Rem}), Type::I32,
                       {low_bits(a, 0xFFFFF), op(Op::Add, low_bits(b, 63), number(1))});
        case 3: return through_floats(a, b);
        case 4: return put(one_of({Op::Neg, Op::Not}), Type::I32, {a});
        case 5:
            return put(Op::Load, Type::I32, {low_bits(a, array_words - 1)},
                       one_of({table_in_block, constant_table}));
        case 6: return put(Op::Convert, Type::I32, {condition(values)});
        default:
            return op(one_of({Op::Add, Op::Sub, Op::Mul, Op::Min, Op::Max, Op::Or, Op::Xor}), a, b);
        }
    }

    Value fetch(const Scope& scope) {
        const auto near = [&](Op axis) {
            const Value offset = op(Op::Sub, low_bits(pick(either(scope)), 7), number(3));
            return op(Op::Add, put(axis, Type::I32), offset);
        };
        const Value pixel = put(Op::Fetch, Type::Quad, {near(Op::PixelX), near(Op::PixelY)});
        return put(Op::Lane, Type::I32, {pixel}, below(4));
    }

    const std::vector<Value>& either(const Scope& scope) {
        return below(2) == 0 ? scope.uniform : scope.all;
    }

    Value branch(const Scope& scope, uint32_t depth) {
        put(Op::If, Type::Void, {condition(either(scope))}, below(4) == 0 ? 1 : 0);
        const Value first = statements(scope, depth + 1, below(4));
        const Value first_flag = condition(either(scope));
        put(Op::Else, Type::Void);
        const Value second = statements(scope, depth + 1, below(3));
        const Value second_flag = condition(either(scope));
        put(Op::EndIf, Type::Void);
        const Value result = put(Op::Phi, Type::I32, {first, second});
        const Value flag = put(Op::Phi, Type::Bool, {first_flag, second_flag});
        return op(Op::Add, result, put(Op::Convert, Type::I32, {flag}));
    }

    /// Two of its carried values trade places, and it has work on both sides of its While.
    Value loop(Scope scope, uint32_t depth) {
        const bool is_uniform = below(2) == 0;
        const Value limit = low_bits(pick(is_uniform ? scope.uniform : scope.all), 3);
        const std::array firsts = {number(0), pick(either(scope)), pick(either(scope))};
        put(Op::Loop, Type::Void);
        const Value count = put(Op::Carried, Type::I32, {firsts[0]});
        const Value left = put(Op::Carried, Type::I32, {firsts[1]});
        const Value right = put(Op::Carried, Type::I32, {firsts[2]});
        scope.all.insert(scope.all.end(), {count, left, right});
        if (is_uniform) {
            scope.uniform.push_back(count);
        }
        const Value early = statements(scope, depth + 1, below(2));
        put(Op::While, Type::Void, {put(Op::Lt, Type::Bool, {count, limit})});
        const Value late = statements(scope, depth + 1, below(4));
        const std::array nexts = {op(Op::Add, count, number(1)), mixed(mixed(right, early), late),
                                  left};
        for (uint32_t i = 0; i < nexts.size(); ++i) {
            function_.code[count + i].args[1] = nexts[i];
        }
        put(Op::EndLoop, Type::Void);
        return mixed(mixed(count, left), right);
    }

    /// Gives a value that depends on each of them, so that none is dead.
    Value statements(Scope scope, uint32_t depth, uint32_t count) {
        Value sum = pick(either(scope));
        for (uint32_t i = 0; i < count; ++i) {
            const auto index = [&] { return low_bits(pick(either(scope)), array_words - 1); };
            Value value = ir::no_value;
            switch (below(depth < deepest ? 11 : 7)) {
            case 0:
            case 1: scope.uniform.push_back(value = expression(scope.uniform)); break;
            case 2:
            case 3: value = expression(scope.all); break;
            case 4: value = put(Op::Load, Type::I32, {index()}, private_array); break;
            case 5: put(Op::Store, Type::Void, {index(), value = sum}, private_array); break;
            case 6: value = fetch(scope); break;
            case 7:
            case 8: value = branch(scope, depth); break;
            default: value = loop(scope, depth);
            }
            scope.all.push_back(value);
            sum = mixed(sum, value);
        }
        return sum;
    }

    Scope inputs() {
        std::vector<uint32_t> constants(array_words);
        for (uint32_t& word : constants) {
            word = below(1000);
        }
        function_.memories = {{ir::Space::Block, array_words, first_parameter + parameters, true},
                              {ir::Space::Constant, array_words, 0, true, constants},
                              {ir::Space::Private, array_words}};
        Scope scope = {.uniform = {put(Op::PixelY, Type::I32)}, .all = {}};
        for (uint32_t i = 0; i < parameters; ++i) {
            const auto memory = static_cast<uint32_t>(function_.memories.size());
            function_.memories.push_back({ir::Space::Block, 1, first_parameter + i, true});
            scope.uniform.push_back(put(Op::Load, Type::I32, {number(0)}, memory));
        }
        scope.all = scope.uniform;
        scope.all.push_back(put(Op::PixelX, Type::I32));
        const Value own = put(Op::Own, Type::Quad);
        for (uint32_t i = 0; i < 4; ++i) {
            scope.all.push_back(put(Op::Lane, Type::I32, {own}, i));
        }
        return scope;
    }

    ir::PixelKernel write() {
        const Scope scope = inputs();
        for (int32_t i = 0; i < static_cast<int32_t>(array_words); ++i) {
            put(Op::Store, Type::Void, {number(i), pick(scope.all)}, private_array);
        }
        const std::array results = {statements(scope, 0, 3), branch(scope, 0), loop(scope, 0)};
        Value stored = number(0);
        for (int32_t i = 0; i < static_cast<int32_t>(array_words); ++i) {
            stored = mixed(stored, put(Op::Load, Type::I32, {number(i)}, private_array));
        }
        const Value pixel =
            put(Op::MakeQuad, Type::Quad, {results[0], results[1], results[2], stored});
        put(Op::Emit, Type::Void, {pixel}, 1);
        return {.body = function_,
                .planes = {{16, false}, {16, true}},
                .uniform_words = first_parameter + parameters,
                .block_words = first_parameter + parameters + array_words};
    }

    std::mt19937 random_;
    ir::Function function_;
};

} // namespace pxw::test
