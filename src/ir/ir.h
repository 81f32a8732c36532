#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Scalar SSA in one flat list, with structured control flow. docs/architecture.md has the outline.
namespace pxw::ir {

/// The index of the instruction that makes the value.
using Value = uint32_t;
constexpr Value no_value = UINT32_MAX;

/// A Quad is four untyped words: a pixel or a wide load. It never passes through a Phi, a Carried
/// or a Select. A Bool is the word 0 or 1.
enum class Type : uint8_t { Void, Bool, I32, U32, F32, Quad };

/// No operation traps. Where GLSL leaves a result undefined (integer division by zero, a shift past
/// 31, a float out of an integer's range, Min or Max of NaN) it is some value of its type. A back
/// end may fuse a multiply with an add, and may approximate Div and the functions as a GPU does.
enum class Op : uint8_t {
    Const, ///< imm holds the bits. Visible everywhere, whatever region it stands in.

    // F32, I32 or U32.
    Add,
    Sub,
    Mul,
    Div,
    Neg,
    Abs,
    Min,
    Max,
    Rem, ///< Integers; takes the sign of the dividend.

    // F32.
    Floor,
    Ceil,
    Trunc,
    RoundEven,
    Sqrt,
    InverseSqrt,
    Exp2,
    Log2,
    Sin,
    Cos,
    Atan2,    ///< (y, x)
    Saturate, ///< Clamps to [0, 1]; NaN gives 0.
    Fma,      ///< a * b + c, rounded once if the device can. Only back ends make it.

    // I32 or U32, and the first four Bool too. Shr of an I32 keeps the sign.
    And,
    Or,
    Xor,
    Not,
    Shl,
    Shr,

    // Give Bool. Eq and Ne take Bool too. With NaN only Ne holds.
    Eq,
    Ne,
    Lt,
    Le,
    Select, ///< (condition, if true, if false)

    Convert,      ///< By value, among Bool, I32, U32 and F32; to an integer it truncates.
    Bitcast,      ///< Among I32, U32 and F32.
    HalfToFloat,  ///< From the low 16 bits of a U32.
    FloatToHalf,  ///< To a U32 whose high 16 bits are 0.
    UnpackUnorm8, ///< Byte imm of a U32, over 255. 255 gives exactly 1.
    PackUnorm8,   ///< Four F32 in [0, 1] to a U32, each times 255 and rounded, lowest byte first.
    MinOfSamples, ///< Of two U32, for each part of imm bits. Only the CPU makes it.
    MaxOfSamples,
    MakeQuad, ///< Four values of any 32-bit types.
    Lane,     ///< Word imm of a Quad, read as the instruction's type.

    // imm is the memory, and the I32 index is in range: whoever builds the code sees to that.
    Load,   ///< (index) in words or, for a Quad, in fours of words.
    Store,  ///< (index, value), likewise.
    Atomic, ///< (index, value, kind, comparand) gives the old value; kind is a Const AtomicKind.

    // If c ... Else ... EndIf Phi*. Else is always there. Values of an arm end with it.
    If, ///< imm is 1 if the first arm is the usual one, and it must not be flattened to Selects.
    Else,
    EndIf,
    Phi, ///< (value after the first arm, value after the second)

    // Loop Carried* ... While c ... EndLoop. The one While stands directly in the loop and leaves
    // it when c is false. Only Carried values outlive the loop, as they were at that While.
    Loop,
    Carried, ///< (first value, next value): the one forward reference.
    While,
    EndLoop,

    // In filters and pixel kernels, which run once for each pixel.
    PixelX,
    PixelY, ///< I32.
    Own,    ///< Quad: image imm at this pixel, which is inside it.
    Fetch,  ///< (x, y) Quad: image imm at I32 coordinates, which it clamps to the edge.
    Emit,   ///< (Quad) writes image imm at this pixel, outside any If or Loop.
    // A function that has one of these has no Own and no Emit, and its pixels are only workers.
    Put,   ///< (x, y, Quad) writes image imm there. In a kernel, the place is inside it.
    Count, ///< (x, y, I32) likewise adds to a pixel of one word, atomically.

    // In filters alone.
    Sample,  ///< (u, v) Quad: input imm, bilinear, at normalised coordinates.
    Require, ///< (condition) in set-up: refuses the node with message imm unless it holds.

    // In compute kernels, and in the filters and pixel kernels of compute shaders.
    LocalId,  ///< I32; imm is the axis.
    GroupId,  ///< Likewise, and only once scheduled.
    Fence,    ///< Orders this thread's accesses to buffers.
    Argument, ///< (value) for the next Call. A Load of a Buffer stands for the buffer itself.
    Call,     ///< Of the author's own function, as ir::AuthorsGroup has it.
    Barrier,
};

enum class AtomicKind : uint8_t { Add, Min, Max, And, Or, Xor, Exchange, CompareExchange };

struct Inst {
    Op op = Op::Const;
    Type type = Type::Void;
    std::array<Value, 4> args = {no_value, no_value, no_value, no_value};
    uint32_t imm = 0;

    bool operator==(const Inst&) const = default;
};

enum class Space : uint8_t {
    Private,  ///< One for each invocation; undefined until stored.
    Constant, ///< Holds `data`.
    Block,    ///< The words from `place` on in the block of values that the function is run with.
    Shared,   ///< One for each work group.
    Buffer,   ///< The device buffer bound at `place`; `words` is 0.
};

/// An array of untyped words. No Bool is loaded or stored.
struct Memory {
    Space space = Space::Private;
    uint32_t words = 0;
    uint32_t place = 0;
    bool read_only = false; ///< Nothing stores to it while the function runs.
    std::vector<uint32_t> data = {};

    bool operator==(const Memory&) const = default;
};

struct Function {
    std::vector<Inst> code;
    std::vector<Memory> memories;

    const Inst& operator[](Value value) const { return code[value]; }
    [[nodiscard]] Value size() const { return static_cast<Value>(code.size()); }
    bool operator==(const Function&) const = default;
};

std::string_view name_of(Op op);
/// Depends on its arguments alone, so it can be folded, shared and moved anywhere.
constexpr bool is_arithmetic(Op op) { return op <= Op::Lane; }
constexpr bool accesses_memory(Op op) { return op >= Op::Load && op <= Op::Atomic; }
constexpr bool accesses_image(Op op) { return op >= Op::Own && op <= Op::Count; }
constexpr bool writes_image(Op op) { return op >= Op::Emit && op <= Op::Count; }
constexpr bool scatters(Op op) { return op == Op::Put || op == Op::Count; }
constexpr bool has_effect(Op op) {
    return op == Op::Store || op == Op::Atomic || writes_image(op) || op == Op::Require ||
           op >= Op::Fence;
}

/// Readable text that says everything about the function, so it can also key a cache.
std::string to_text(const Function& function);

} // namespace pxw::ir
