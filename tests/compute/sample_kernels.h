#pragma once

#include "ir/builder.h"
#include "ir/pixel_kernel.h"

namespace pxw::test {

/// Builds a kernel that reads plane 0 and writes plane 1. Its one parameter follows the geometry.
struct SampleKernel {
    static constexpr uint32_t parameter_place = ir::geometry::words(2);
    static constexpr uint32_t block_words = 12;

    ir::Value x() { return b.op(ir::Op::PixelX); }
    ir::Value y() { return b.op(ir::Op::PixelY); }
    ir::Value own() { return b.emit(ir::Op::Own, ir::Type::Quad, 0); }
    ir::Value own_word() { return b.lane(ir::Type::I32, own(), 0); }
    ir::Value fetch(ir::Value at_x, ir::Value at_y) {
        return b.emit(ir::Op::Fetch, ir::Type::Quad, 0, at_x, at_y);
    }
    ir::Value parameter() { return b.block_word(ir::Type::I32, parameter_place); }

    /// The sum of term(i) for i from 0 up to `count`.
    template <typename Term> ir::Value sum(ir::Value count, const Term& term) {
        b.begin_loop();
        const ir::Value i = b.carried(b.i32(0));
        const ir::Value total = b.carried(b.i32(0));
        b.loop_while(b.op(ir::Op::Lt, i, count));
        b.set_next(total, b.add(total, term(i)));
        b.set_next(i, b.add(i, b.i32(1)));
        b.end_loop();
        return total;
    }

    /// Writes a Quad, or one word four times.
    ir::PixelKernel finish(ir::Value result, uint32_t pixel_bytes = 4) {
        if (b.type_of(result) != ir::Type::Quad) {
            result = b.op(ir::Op::MakeQuad, result, result, result, result);
        }
        b.emit(ir::Op::Emit, ir::Type::Void, 1, result);
        return {.body = b.finish(),
                .planes = {{pixel_bytes, false}, {pixel_bytes, true}},
                .uniform_words = block_words,
                .block_words = block_words};
    }

    ir::Builder b;
};

inline ir::PixelKernel copy_kernel(uint32_t pixel_bytes = 4) {
    SampleKernel k;
    return k.finish(k.own(), pixel_bytes);
}

} // namespace pxw::test
