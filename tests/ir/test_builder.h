#pragma once

#include "ir/builder.h"
#include "ir/interpreter.h"

#include <algorithm>

namespace pxw::test {

/// A builder with values that are not known until the function runs, and a way to keep results.
class TestBuilder : public ir::Builder {
public:
    static constexpr uint32_t output_place = 7;

    /// Inputs and outputs are words of the block.
    ir::Value input(ir::Type type, uint32_t place = 0) { return block_word(type, place); }
    ir::Value flag(uint32_t place = 0) {
        return convert(ir::Type::Bool, input(ir::Type::U32, place));
    }
    void output(ir::Value value) {
        store(add_memory({ir::Space::Block, 1, output_place}), i32(0), value);
    }
    [[nodiscard]] ir::Op op_of(ir::Value value) const { return function()[value].op; }
};

/// Gives the output.
inline uint32_t run(const ir::Function& function, std::vector<uint32_t> inputs) {
    ir::verify(function);
    inputs.resize(TestBuilder::output_place + 1);
    ir::Interpreter(function).run(inputs);
    return inputs.back();
}

inline size_t count(const ir::Function& function, ir::Op op) {
    return std::ranges::count(function.code, op, &ir::Inst::op);
}

} // namespace pxw::test
