#include "backends/cpu/opaque.h"

#include "ir/transform.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace pxw::backend::cpu {
namespace {

using ir::Inst;
using ir::Op;

constexpr int32_t rows_ahead = 3;

/// The plane, if the instruction takes the last sample from one of its pixels.
std::optional<uint32_t> alpha_source(const ir::Function& body, const Inst& inst,
                                     const std::vector<ir::PlaneUse>& planes) {
    const bool is_byte = inst.op == Op::UnpackUnorm8 && inst.imm == 3;
    const bool is_half = inst.op == Op::Shr && inst.type == ir::Type::U32 &&
                         body[inst.args[1]].op == Op::Const && body[inst.args[1]].imm == 16;
    if (!is_byte && !is_half) {
        return std::nullopt;
    }
    const Inst& word = body[inst.args[0]];
    if (word.op != Op::Lane || word.imm != (is_byte ? 0 : 1)) {
        return std::nullopt;
    }
    const Inst& read = body[word.args[0]];
    const bool is_read = read.op == Op::Own || read.op == Op::Fetch;
    return is_read && planes[read.imm].pixel_bytes == (is_byte ? 4 : 8) ? std::optional(read.imm)
                                                                        : std::nullopt;
}

uint64_t bits_at(const std::byte* pixels, size_t bytes = sizeof(uint64_t)) {
    uint64_t bits = UINT64_MAX;
    std::memcpy(&bits, pixels, bytes);
    return bits;
}

/// The bits that all the pixels have, as two of 4 bytes or one of 8. The rows are too short for the
/// processor to see the next ones coming, so it is told of `later`.
uint64_t common_bits(const std::byte* pixels, size_t bytes,
                     [[maybe_unused]] const std::byte* later) {
    uint64_t bits = UINT64_MAX;
    size_t at = 0;
    for (; at + cache_line_bytes <= bytes; at += cache_line_bytes) {
#ifdef __GNUC__
        __builtin_prefetch(later + at, 0, 2);
#endif
        const auto pair = [&](size_t first) {
            return bits_at(pixels + at + first) & bits_at(pixels + at + first + 8);
        };
        bits &= (pair(0) & pair(16)) & (pair(32) & pair(48));
    }
    for (; at < bytes; at += sizeof bits) {
        bits &= bytes - at >= sizeof bits ? bits_at(pixels + at) : bits_at(pixels + at, 4);
    }
    return bits;
}

} // namespace

std::vector<uint32_t> planes_with_alpha(const ir::PixelKernel& kernel) {
    std::set<uint32_t> planes;
    for (const Inst& inst : kernel.body.code) {
        if (const auto plane = alpha_source(kernel.body, inst, kernel.planes)) {
            planes.insert(*plane);
        }
    }
    return {planes.begin(), planes.end()};
}

ir::PixelKernel assuming_opaque(ir::PixelKernel kernel) {
    ir::Builder b;
    ir::inline_function(kernel.body, b, [&](const Inst& inst) -> std::optional<ir::Value> {
        if (!alpha_source(b.function(), inst, kernel.planes)) {
            return std::nullopt;
        }
        return inst.op == Op::UnpackUnorm8 ? b.f32(1) : b.u32(0xFFFF);
    });
    kernel.body = b.finish();
    return kernel;
}

bool is_opaque(const PlaneView& view, uint32_t pixel_bytes, const Area& reads) {
    const uint64_t alphas = pixel_bytes == 4 ? 0xFF000000'FF000000 : 0xFFFF0000'00000000;
    const auto column = [&](int32_t x) { return std::clamp(x, view.first_x, view.last_x); };
    const auto row = [&](int32_t y) { return std::clamp(y, view.first_y, view.last_y); };
    const int32_t left = column(reads.left);
    const size_t bytes = static_cast<size_t>(column(reads.right - 1) - left + 1) * pixel_bytes;
    for (int32_t y = row(reads.top); y <= row(reads.bottom - 1); ++y) {
        const std::byte* later = view.address(left, row(y + rows_ahead), pixel_bytes);
        if ((common_bits(view.address(left, y, pixel_bytes), bytes, later) & alphas) != alphas) {
            return false;
        }
    }
    return true;
}

} // namespace pxw::backend::cpu
