#include "backends/harness.h"

#include <cstring>
#include <random>

namespace pxw::test {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

/// A tap of round i is at the pixel plus i times `step`, for each of `steps`.
struct Walk {
    std::vector<std::array<int, 2>> steps;
    uint32_t pixel_bytes;
    bool includes_end;
    bool takes_detour = false;
};

/// The same column, by way of something that a branch chooses and that cancels out.
Value by_detour(KernelBuilder& k, Value x, Value round) {
    k.begin_if(k.op(Op::Lt, round, k.i32(2)), true);
    const Value read = k.lane(Type::I32, k.fetch(0, round, round), 0);
    k.begin_else();
    k.end_if();
    const Value chosen = k.phi(read, round);
    return k.add(k.add(k.mul(chosen, k.i32(3)), x), k.mul(chosen, k.i32(-3)));
}

/// Sums the taps from parameter 0 to parameter 1, each squared and times i, onto the own pixel.
ir::PixelKernel walking_kernel(const Walk& walk) {
    KernelBuilder k({{4, false}, {walk.pixel_bytes, true}});
    const Value first = k.parameter(Type::I32, 0);
    const Value end = k.parameter(Type::I32, 1);
    const Value own = k.lane(Type::I32, k.own(0), 0);
    k.begin_loop();
    const Value i = k.carried(first);
    const Value total = k.carried(own);
    k.loop_while(k.op(walk.includes_end ? Op::Le : Op::Lt, i, end));
    Value sum = total;
    for (const auto [across, down] : walk.steps) {
        const Value column = k.add(k.x(), k.mul(i, k.i32(across)));
        const Value x = walk.takes_detour ? by_detour(k, column, i) : column;
        const Value tap = k.lane(Type::I32, k.fetch(0, x, k.add(k.y(), k.mul(i, k.i32(down)))), 0);
        for (const int part : {0xFF, 0xFF00, -0x10000}) { // As three channels would be.
            sum = k.add(sum, k.mul(k.op(Op::And, k.mul(tap, tap), k.i32(part)), i));
        }
    }
    k.set_next(total, sum);
    k.set_next(i, k.add(i, k.i32(1)));
    k.end_loop();
    k.write_words(1, {total, total});
    return k.kernel();
}

Image walked(const Walk& walk, const Image& input, int first, int end) {
    Image sums(input.width, input.height, walk.pixel_bytes);
    for (uint32_t at = 0; at < input.width * input.height; ++at) {
        const int64_t x = at % input.width;
        const int64_t y = at / input.width;
        uint32_t total = input.word(x, y);
        for (int64_t i = first; i < end + (walk.includes_end ? 1 : 0); ++i) {
            for (const auto [across, down] : walk.steps) {
                uint32_t tap = 0;
                std::memcpy(&tap, input.pixel(x + i * across, y + i * down), sizeof tap);
                total += tap * tap * static_cast<uint32_t>(i);
            }
        }
        const std::array words = {total, total};
        std::memcpy(&sums.bytes[size_t{at} * walk.pixel_bytes], words.data(), walk.pixel_bytes);
    }
    return sums;
}

TEST_P(Backend, LoopsAlongRowsAndColumnsSumTheirTaps) {
    const std::vector<Walk> walks = {{{{1, 0}}, 4, false},          {{{0, 1}}, 8, true},
                                     {{{0, 1}}, 2, false},          {{{1, 0}, {-1, 0}}, 1, true},
                                     {{{0, -1}, {1, 0}}, 4, false}, {{{1, 1}, {2, 0}}, 4, true},
                                     {{{1, 0}}, 4, true, true}};
    std::mt19937 random(5);
    const auto between = [&](int low, int high) {
        return std::uniform_int_distribution(low, high)(random);
    };
    for (const Walk& walk : walks) {
        const Program program(device(), walking_kernel(walk));
        for (const int rounds : {-3, 0, 1, 4, 11, 32, between(33, 70)}) {
            const Image input = Image::noise(between(1, 300), between(1, 80), 4, random());
            const int first = between(-40, 8);
            const std::vector<uint32_t> values = {static_cast<uint32_t>(first),
                                                  static_cast<uint32_t>(first + rounds)};
            EXPECT_TRUE(
                same_pixels(program.run(input, values), walked(walk, input, first, first + rounds)))
                << "walk " << &walk - walks.data() << " from " << first << ", " << rounds;
        }
    }
}

TEST_P(Backend, TapsFarApartAreRead) {
    const Walk walk = {{{1, 1}, {-1, -1}}, 4, false};
    const Image input = Image::noise(70, 9, 4, 1);
    const Program program(device(), walking_kernel(walk));
    for (const int first : {5000, 1'000'000'000}) {
        const auto from = static_cast<uint32_t>(first);
        EXPECT_TRUE(same_pixels(program.run(input, {from, from + 3}),
                                walked(walk, input, first, first + 3)));
    }
}

} // namespace
} // namespace pxw::test
