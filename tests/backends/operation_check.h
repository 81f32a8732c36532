#pragma once

#include "backends/harness.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <random>

/// Runs one operation on many operands, and judges each result.
namespace pxw::test {

using Operands = std::array<uint32_t, 4>;
using Cases = std::vector<Operands>;
using Build = std::function<ir::Value(KernelBuilder&, const std::array<ir::Value, 4>&)>;
/// Says what is wrong with a result, or nothing.
using Judge = std::function<std::string(const Operands&, uint32_t)>;

inline uint32_t bits(double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }
inline double real(uint32_t word) { return std::bit_cast<float>(word); }

inline Build operation(ir::Op op, size_t arity) {
    return [=](KernelBuilder& b, const auto& v) {
        return b.op(op, v[0], arity > 1 ? v[1] : ir::no_value);
    };
}

inline Build conversion(ir::Type to) {
    return [=](KernelBuilder& b, const auto& v) { return b.convert(to, v[0]); };
}

inline Cases pairs_of(const std::vector<uint32_t>& firsts,
                      const std::vector<uint32_t>& seconds = {0}) {
    Cases cases;
    for (const uint32_t a : firsts) {
        for (const uint32_t b : seconds) {
            cases.push_back({a, b, 0, 0});
        }
    }
    return cases;
}

inline std::vector<uint32_t> floats(std::initializer_list<double> values) {
    std::vector<uint32_t> words;
    for (const double value : values) {
        words.push_back(bits(value));
    }
    return words;
}

inline std::vector<uint32_t> spread(double low, double high, size_t count = 1000) {
    std::mt19937 random(count);
    std::vector<uint32_t> words(count);
    for (uint32_t& word : words) {
        word = bits(low + (high - low) * std::ldexp(random(), -32));
    }
    return words;
}

inline std::vector<uint32_t> integers() {
    return {0,          1,          2,          3,          7,          31,
            255,        1000,       65537,      0x1234567,  0x7FFFFFFF, 0x80000000,
            0x80000001, 0xDEADBEEF, 0xFFFFFFF9, 0xFFFFFFFE, 0xFFFFFFFF};
}

inline Judge exactly(const std::function<uint32_t(uint32_t, uint32_t)>& expect) {
    return [=](const Operands& in, uint32_t result) {
        const uint32_t expected = expect(in[0], in[1]);
        return result == expected ? "" : fmt::format("{:#x}, not {:#x}", result, expected);
    };
}

inline Judge within(double relative, double absolute,
                    const std::function<double(double, double)>& f) {
    return [=](const Operands& in, uint32_t word) {
        const double expected = f(real(in[0]), real(in[1]));
        const double result = real(word);
        const bool is_close =
            std::isfinite(expected) &&
            std::abs(result - expected) <= relative * std::abs(expected) + absolute;
        const bool is_same = result == expected || (std::isnan(result) && std::isnan(expected));
        return is_close || is_same ? "" : fmt::format("{}, not {}", result, expected);
    };
}

/// Runs the cases along a row, where the operands differ from pixel to pixel, and then down a
/// column, from where they are fetched as values that a whole row shares.
inline void check(backend::Device& device, ir::Type type, const Build& build, const Cases& cases,
                  const Judge& judge) {
    KernelBuilder b({{16, false}, {8, true}});
    std::vector<ir::Value> results;
    for (const ir::Value quad : {b.own(0), b.fetch(0, b.i32(0), b.y())}) {
        std::array<ir::Value, 4> operands = {};
        for (uint32_t i = 0; i < 4; ++i) {
            operands[i] =
                b.convert(type, b.lane(type == ir::Type::Bool ? ir::Type::U32 : type, quad, i));
        }
        const ir::Value result = build(b, operands);
        results.push_back(b.type_of(result) == ir::Type::Bool ? b.convert(ir::Type::U32, result)
                                                              : result);
    }
    b.write_words(1, results);
    const Program program(device, b.kernel());

    const auto count = static_cast<uint32_t>(cases.size());
    for (const uint32_t is_shared : {0, 1}) {
        Image input(is_shared ? 1 : count, is_shared ? count : 1, 16);
        std::memcpy(input.bytes.data(), cases.data(), input.bytes.size());
        const Image output = program.run(input);
        for (uint32_t i = 0; i < count; ++i) {
            const Operands& in = cases[i];
            const std::string fault = judge(in, output.word(i, i, is_shared));
            ASSERT_TRUE(fault.empty())
                << fmt::format("{:#x} ({}) and {:#x} ({}) gave {} in\n{}", in[0], real(in[0]),
                               in[1], real(in[1]), fault, ir::to_text(b.kernel()));
        }
    }
}

} // namespace pxw::test
