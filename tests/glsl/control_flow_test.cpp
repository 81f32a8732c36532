#include "glsl/harness.h"

#include <fmt/core.h>

#include <random>

/// Makes random programs twice over, as GLSL and as C++ closures, and compares what they give.
namespace pxw::glsl::testing {
namespace {

constexpr uint32_t array_length = 20;

struct Machine {
    std::array<uint32_t, 3> v = {}; ///< An inout argument of every function.
    std::array<uint32_t, array_length> array = {};
    uint32_t trace = 0; ///< A global that records the path taken.
    std::vector<uint32_t> counters;
    uint32_t result = 0;
};

enum class Jump : uint8_t { None, Break, Continue, Return };

template <typename Result> struct Code {
    std::string text;
    std::function<Result(Machine&)> run;
};
using Expression = Code<uint32_t>;
using Condition = Code<bool>;
using Statement = Code<Jump>;

struct Scope {
    int depth = 0;
    std::vector<size_t> counters;
    bool can_break = false;
};

class Generator {
public:
    explicit Generator(uint32_t seed) : random_(seed) {}

    /// Gives the call of the last of a few functions, each of which may call those before it.
    Expression program() {
        for (int depth = 1; depth <= 3; ++depth) {
            const Statement body = block({depth, {}, false});
            const std::string call = fmt::format("f{}(v)", depth);
            functions +=
                fmt::format("uint f{}(inout uvec3 v) {{ {} return 7u; }}\n", depth, body.text);
            calls_.push_back(
                {call, [=](Machine& m) { return body.run(m) == Jump::Return ? m.result : 7; }});
        }
        return calls_.back();
    }

    std::string functions;
    size_t counter_count = 0;

private:
    uint32_t below(size_t count) { return random_() % count; }

    Expression expression(const Scope& scope) {
        const uint32_t kind = below(8);
        const uint32_t i = below(3);
        if (kind < 2 && !scope.counters.empty()) {
            const size_t counter = scope.counters[below(scope.counters.size())];
            return {fmt::format("i{}", counter), [=](Machine& m) { return m.counters[counter]; }};
        }
        if (kind == 2 && !calls_.empty()) {
            return calls_[below(calls_.size())];
        }
        if (kind == 3) {
            return {fmt::format("v[{}]++", i), [=](Machine& m) { return m.v[i]++; }};
        }
        if (kind == 4) {
            return {fmt::format("array[v[{}] % {}u]", i, array_length),
                    [=](Machine& m) { return m.array[m.v[i] % array_length]; }};
        }
        if (kind == 5) {
            return {fmt::format("{}u", i), [=](Machine&) { return i; }};
        }
        return {fmt::format("(v[{}] >> 2)", i), [=](Machine& m) { return m.v[i] >> 2; }};
    }

    Condition condition(const Scope& scope) {
        const uint32_t kind = below(6);
        if (kind > 1) {
            const Expression e = expression(scope);
            return {fmt::format("{} % {}u < 1u", e.text, kind),
                    [=](Machine& m) { return e.run(m) % kind < 1; }};
        }
        const Condition a = condition(scope);
        const Condition b = condition(scope);
        if (kind == 0) {
            return {fmt::format("({} || {})", a.text, b.text),
                    [=](Machine& m) { return a.run(m) || b.run(m); }};
        }
        return {fmt::format("(!({}) && {})", a.text, b.text),
                [=](Machine& m) { return !a.run(m) && b.run(m); }};
    }

    Statement assignment(const Scope& scope) {
        const Expression e = expression(scope);
        const uint32_t i = below(3);
        const uint32_t mark = below(1000);
        return {
            fmt::format("{{ uint t = {0}; trace = trace * 31u + t + {1}u; array[t % {2}u] = trace;"
                        " v[{3}] += trace >> 3; }}",
                        e.text, mark, array_length, i),
            [=](Machine& m) {
                const uint32_t t = e.run(m);
                m.trace = m.trace * 31 + t + mark;
                m.array[t % array_length] = m.trace;
                m.v[i] += m.trace >> 3;
                return Jump::None;
            }};
    }

    Statement jump(const Scope& scope) {
        const uint32_t kind = below(5);
        if (kind < 2 && scope.can_break) {
            return {"break;", [](Machine&) { return Jump::Break; }};
        }
        if (kind < 4 && !scope.counters.empty()) {
            return {"continue;", [](Machine&) { return Jump::Continue; }};
        }
        const Expression e = expression(scope);
        return {fmt::format("return {};", e.text), [=](Machine& m) {
                    m.result = e.run(m);
                    return Jump::Return;
                }};
    }

    static Statement sequence(const std::vector<Statement>& statements) {
        std::string text;
        for (const Statement& statement : statements) {
            text += statement.text + "\n";
        }
        return {text, [=](Machine& m) {
                    Jump jump = Jump::None;
                    for (size_t i = 0; i < statements.size() && jump == Jump::None; ++i) {
                        jump = statements[i].run(m);
                    }
                    return jump;
                }};
    }

    Statement block(const Scope& scope, bool may_end_in_jump = false) {
        std::vector<Statement> statements;
        for (uint32_t count = 1 + below(3); count > 0; --count) {
            statements.push_back(statement(scope));
        }
        if (may_end_in_jump && below(3) == 0) {
            statements.push_back(jump(scope));
        }
        return sequence(statements);
    }

    Statement choice(const Scope& scope) {
        const Condition test = condition(scope);
        const Statement first = block(scope, true);
        const bool has_else = below(2) == 0;
        const Statement second = has_else ? block(scope, true) : sequence({});
        return {fmt::format("if ({}) {{ {} }}", test.text, first.text) +
                    (has_else ? " else {" + second.text + "}" : ""),
                [=](Machine& m) { return test.run(m) ? first.run(m) : second.run(m); }};
    }

    /// One of the labels 0 to 2 is written as the default, and so takes 3 too.
    Statement cases(Scope scope) {
        const Expression selector = expression(scope);
        const uint32_t fallback = below(4);
        scope.can_break = true;
        std::vector<Statement> arms;
        std::string text;
        for (uint32_t label = 0; label < 3; ++label) {
            arms.push_back(label < 2 && below(4) == 0 ? sequence({}) : block(scope, true));
            text += (label == fallback ? "default: " : fmt::format("case {}u: ", label)) +
                    arms.back().text;
        }
        return {fmt::format("switch ({} % 4u) {{ {} }}", selector.text, text), [=](Machine& m) {
                    const uint32_t value = selector.run(m) % 4;
                    Jump jump = Jump::None;
                    for (uint32_t i = value == 3 ? fallback : value; i < 3 && jump == Jump::None;
                         ++i) {
                        jump = arms[i].run(m);
                    }
                    return jump == Jump::Break ? Jump::None : jump;
                }};
    }

    Statement loop(Scope scope) {
        enum Form : uint8_t { For, While, Do };
        const auto form = static_cast<Form>(below(3));
        const Expression limit = expression(scope);
        const size_t i = counter_count++;
        scope.counters.push_back(i);
        scope.can_break = true;
        const Statement body = block(scope, true);
        const std::string bound = fmt::format("({} + 1u) % 4u", limit.text);
        const std::array texts = {
            fmt::format("for (uint i{0} = 0u; i{0} < {1}; ++i{0}) {{ {2} }}", i, bound, body.text),
            fmt::format("uint i{0} = 0u; while (i{0}++ < {1}) {{ {2} }}", i, bound, body.text),
            fmt::format("uint i{0} = 0u; do {{ {2} }} while (++i{0} < {1});", i, bound, body.text)};
        return {texts[form], [=](Machine& m) {
                    m.counters[i] = 0;
                    for (bool first = true;; first = false) {
                        const uint32_t count =
                            form == While ? m.counters[i]++ : (m.counters[i] += first ? 0 : 1);
                        if (!(form == Do && first) && count >= (limit.run(m) + 1) % 4) {
                            return Jump::None;
                        }
                        const Jump jump = body.run(m);
                        if (jump == Jump::Break || jump == Jump::Return) {
                            return jump == Jump::Break ? Jump::None : jump;
                        }
                    }
                }};
    }

    Statement statement(Scope scope) {
        switch (scope.depth-- > 0 ? below(8) : 0) {
        case 0:
        case 1:
        case 2: return assignment(scope);
        case 3:
        case 4: return choice(scope);
        case 5: return cases(scope);
        default: return loop(scope);
        }
    }

    std::mt19937 random_;
    std::vector<Expression> calls_;
};

TEST(ControlFlow, RandomProgramsMatchDirectEvaluation) {
    for (uint32_t seed = 0; seed < 300; ++seed) {
        Generator generator(seed);
        const Expression call = generator.program();
        SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, generator.functions));
        const Node node =
            with_body(fmt::format("uvec3 v = floatBitsToUint(a.xyz); uint result = {};"
                                  "return uintBitsToFloat(uvec4(result, trace, v.x, v.y ^ v.z));",
                                  call.text),
                      fmt::format("uint trace, array[{}];\n{}", array_length, generator.functions));
        std::mt19937 random(seed);
        for (int trial = 0; trial < 10; ++trial) {
            Machine m;
            m.counters.resize(generator.counter_count);
            for (uint32_t& value : m.v) {
                value = random();
            }
            const Bits actual = node.run_bits({{m.v[0], m.v[1], m.v[2], 0}})[0];
            const uint32_t result = call.run(m);
            ASSERT_EQ(actual, (Bits{result, m.trace, m.v[0], m.v[1] ^ m.v[2]}));
        }
    }
}

} // namespace
} // namespace pxw::glsl::testing
