#include "backends/compute/pixel_schedule.h"
#include "backends/tall_frames.h"
#include "ir/analysis.h"
#include "vulkan/validated_gpu.h"

#include <bit>
#include <numeric>
#include <random>

namespace pxw::backend::vulkan {
namespace {

using ir::AtomicKind;
using ir::Op;
using ir::Space;
using ir::Type;
using ir::Value;
using test::SampleKernel;

Words random_words(size_t count) {
    std::mt19937 random(7);
    Words words(count);
    std::generate(words.begin(), words.end(), [&] { return static_cast<uint32_t>(random()); });
    return words;
}

class Kernels : public ValidatedGpu {
protected:
    /// Runs a kernel of 4-byte pixels over one row.
    Words run_row(const ir::PixelKernel& kernel, Words row, uint32_t parameter = 0) {
        const auto width = static_cast<uint32_t>(row.size());
        row.resize((width + 3) / 4 * 4);
        const Pipeline pipeline(*gpu, compute::schedule(kernel), cache);
        const Address out = upload(Words(row.size()));
        const Address block = sample_block(width, 1, static_cast<uint32_t>(out.bytes), parameter);
        run({Dispatch{&pipeline, {upload(row), out}, block, width, 1}});
        row = download(out);
        row.resize(width);
        return row;
    }

    /// Runs one work group over buffers that it changes in place.
    void run_group(const ir::Function& body, uint32_t threads,
                   const std::vector<Address>& buffers) {
        ir::verify(body);
        const Pipeline pipeline(*gpu,
                                {.body = body,
                                 .group_threads = {threads, 1},
                                 .buffers = static_cast<uint32_t>(buffers.size()),
                                 .uniform_words = 4,
                                 .block_words = 4},
                                cache);
        run({Dispatch{&pipeline, buffers, upload(Words(4)), 1, 1}});
    }
};

// The other tests here run on a software driver, which never gets NVIDIA's schedules.
TEST_F(Kernels, StagedTapsGiveTheSumsOfAPlainLoop) {
    constexpr int width = 291;
    constexpr int height = 75;
    constexpr int row_words = 296;
    const Words input = random_words(row_words * height);
    for (const int down : {0, 1}) {
        SampleKernel k;
        const Value total = k.sum(k.parameter(), [&](Value i) {
            const Value away = k.b.sub(i, k.b.i32(3));
            const Value tap = down == 1 ? k.fetch(k.x(), k.b.add(k.y(), away))
                                        : k.fetch(k.b.add(k.x(), away), k.y());
            Value sum = k.b.i32(0);
            for (const int part : {0xFF, 0xFF00, -0x10000}) { // As three channels would be.
                const Value bits = k.b.op(Op::And, k.b.lane(Type::I32, tap, 0), k.b.i32(part));
                sum = k.b.add(sum, k.b.mul(bits, k.b.add(i, k.b.i32(1))));
            }
            return sum;
        });
        const compute::ComputeKernel scheduled =
            compute::schedule(k.finish(k.b.add(total, k.own_word())), {.for_nvidia = true});
        ASSERT_EQ(std::ranges::count(scheduled.body.code, Op::Barrier, &ir::Inst::op), 2);
        const Pipeline pipeline(*gpu, scheduled, cache);
        for (const int taps : {0, 1, 7, 8, 9, 17, 18, 31, 32, 33, 77}) {
            Words expected(row_words * (height + 4), 0xEE);
            const Address out = upload(expected);
            const Address block = sample_block(width, height, 4 * row_words, taps);
            run({Dispatch{&pipeline, {upload(input), out}, block, width, height}});
            const Words output = download(out);
            for (int at = 0; at < row_words * height; ++at) {
                const int x = at % row_words;
                // The rest of a row's last run may hold anything.
                expected[at] = x < width ? input[at] : x < 292 ? output[at] : 0xEE;
                for (int i = 0; x < width && i < taps; ++i) {
                    const int column = std::clamp(x + (i - 3) * (1 - down), 0, width - 1);
                    const int row = std::clamp(at / row_words + (i - 3) * down, 0, height - 1);
                    expected[at] += input[row * row_words + column] * (i + 1);
                }
            }
            ASSERT_EQ(output, expected) << taps << " taps, down " << down;
        }
    }
}

TEST_F(Kernels, EveryShapeMakesTheSamePixelsAndStaysInsideThePlane) {
    constexpr uint32_t width = 37;
    constexpr uint32_t height = 7;
    constexpr uint32_t row_words = 44;
    SampleKernel k;
    const Value below = k.b.lane(Type::I32, k.fetch(k.x(), k.b.add(k.y(), k.b.i32(1))), 0);
    const ir::PixelKernel kernel =
        k.finish(k.b.add(k.own_word(), k.sum(k.y(), [&](Value /*i*/) { return below; })));
    const Words input = random_words(row_words * height);

    for (const compute::PixelShape shape : {compute::PixelShape{32, 4}, {128, 1}, {1, 2}, {4, 1}}) {
        const Pipeline pipeline(*gpu, compute::schedule(kernel, shape), cache);
        const Address out = upload(Words(row_words * (height + 4), 0xEE));
        const Address block = sample_block(width, height, 4 * row_words);
        run({Dispatch{&pipeline, {upload(input), out}, block, width, height}});
        const Words output = download(out);
        for (uint32_t i = 0; i < output.size(); ++i) {
            const uint32_t x = i % row_words;
            const uint32_t y = i / row_words;
            if (x < width && y < height) {
                const uint32_t next_row = std::min(y + 1, height - 1);
                ASSERT_EQ(output[i], input[i] + y * input[next_row * row_words + x]) << i;
            } else if (x >= 40 || y >= height) {
                ASSERT_EQ(output[i], 0xEE) << i;
            }
        }
    }
}

TEST_F(Kernels, AFrameOfMoreRowsThanOneLayerOfGroupsIsWhole) {
    constexpr uint32_t height = 2 * tile_rows_in_layer + 3;
    SampleKernel k;
    const Pipeline pipeline(*gpu, compute::schedule(k.finish(k.y()), {1, 1, 1}), cache);
    const Address out = upload(Words(4 * height));
    run({Dispatch{&pipeline, {upload(Words(4)), out}, sample_block(1, height, 16), 1, height}});
    const Words output = download(out);
    for (uint32_t y = 0; y < height; ++y) {
        ASSERT_EQ(output[4 * y], y);
    }
}

TEST_F(Kernels, PaddingPixelsDoNotSteerLoopsFromOutsideTheFrame) {
    SampleKernel k;
    const Pipeline pipeline(
        *gpu, compute::schedule(k.finish(k.sum(k.x(), [&](Value /*i*/) { return k.b.i32(1); }))),
        cache);
    const Address out = upload(Words(4));
    run({Dispatch{&pipeline, {upload(Words(4)), out}, sample_block(2, 1, 16), 2, 1}});
    EXPECT_EQ(download(out), (Words{0, 1, 1, 1}));
}

TEST_F(Kernels, CarriedValuesChangeAllAtOnce) {
    SampleKernel k;
    k.b.begin_loop();
    const Value i = k.b.carried(k.b.i32(0));
    const Value a = k.b.carried(k.b.i32(10));
    const Value b = k.b.carried(k.b.i32(20));
    const Value c = k.b.carried(k.b.i32(30));
    k.b.loop_while(k.b.op(Op::Lt, i, k.x()));
    k.b.set_next(i, k.b.add(i, k.b.i32(1)));
    k.b.set_next(a, b);
    k.b.set_next(b, c);
    k.b.set_next(c, a);
    k.b.end_loop();
    EXPECT_EQ(run_row(k.finish(a), Words(5)), (Words{10, 20, 30, 10, 20}));
}

TEST_F(Kernels, SaturateSendsNanToZero) {
    SampleKernel k;
    const Value result = k.b.op(Op::Saturate, k.b.bitcast(Type::F32, k.own_word()));
    constexpr uint32_t one = 0x3F800000;
    EXPECT_EQ(run_row(k.finish(result), {0x7FC00000, 0xFFC00000, 0x7F800000, 0xFF800000, one}),
              (Words{0, 0, one, 0, one}));
}

TEST_F(Kernels, FloatLiteralsKeepTheirBits) {
    for (const bool finite : {true, false}) {
        Words bits = random_words(32);
        if (finite) {
            std::erase_if(bits, [](uint32_t b) { return !std::isnormal(std::bit_cast<float>(b)); });
        } else {
            bits = {0x7F800000, 0xFF800000, 0x15AE43FD, 0x00000001, 0x80000000};
        }
        SampleKernel k;
        const uint32_t table = k.b.add_memory({.space = Space::Constant,
                                               .words = static_cast<uint32_t>(bits.size()),
                                               .read_only = true,
                                               .data = bits});
        EXPECT_EQ(run_row(k.finish(k.b.load(Type::F32, table, k.x())), Words(bits.size())), bits);
    }
}

TEST_F(Kernels, LongConstantTablesAreReadFromABuffer) {
    constexpr uint32_t length = 1000;
    const Words words = random_words(2 * length);
    SampleKernel k;
    const auto lookup = [&](Words data) {
        const uint32_t table = k.b.add_memory({.space = Space::Constant,
                                               .words = length,
                                               .read_only = true,
                                               .data = std::move(data)});
        return k.b.load(Type::U32, table, k.x());
    };
    const Value first = lookup({words.begin(), words.begin() + length});
    const Value second = lookup({words.begin() + length, words.end()});
    const ir::PixelKernel kernel = k.finish(k.b.sub(first, second));
    ASSERT_EQ(compute::schedule(kernel).tables, words);
    const Words output = run_row(kernel, Words(length));
    for (uint32_t x = 0; x < length; ++x) {
        ASSERT_EQ(output[x], words[x] - words[length + x]) << x;
    }
}

TEST_F(Kernels, ThreadsExchangeQuadsAndWordsThroughSharedMemory) {
    constexpr uint32_t threads = 64;
    ir::Builder b;
    const uint32_t buffer = b.add_memory({.space = Space::Buffer});
    const uint32_t tile = b.add_memory({.space = Space::Shared, .words = 4 * threads});
    const Value thread = b.emit(Op::LocalId, Type::I32, 0);
    b.store(tile, thread, b.load(Type::Quad, buffer, thread));
    b.op(Op::Barrier);
    for (int32_t i = 0; i < 4; ++i) {
        const Value place = b.add(b.mul(thread, b.i32(4)), b.i32(i));
        b.store(buffer, place, b.load(Type::I32, tile, b.sub(b.i32(4 * threads - 1), place)));
    }
    const Words words = random_words(4 * threads);
    const Address data = upload(words);
    run_group(b.finish(), threads, {data});
    EXPECT_EQ(download(data), Words(words.rbegin(), words.rend()));
}

TEST_F(Kernels, AtomicsCombineEveryThread) {
    constexpr uint32_t threads = 32;
    ir::Builder b;
    const uint32_t totals = b.add_memory({.space = Space::Buffer, .place = 0});
    const uint32_t tickets = b.add_memory({.space = Space::Buffer, .place = 1});
    const uint32_t counter = b.add_memory({.space = Space::Shared, .words = 1});
    const auto atomic = [&](uint32_t memory, int32_t index, AtomicKind kind, Value value,
                            Value comparand = ir::no_value) {
        return b.emit({.op = Op::Atomic,
                       .type = b.type_of(value),
                       .args = {b.i32(index), value, b.u32(static_cast<uint32_t>(kind)), comparand},
                       .imm = memory});
    };
    const Value thread = b.emit(Op::LocalId, Type::I32, 0);
    const Value bit = b.op(Op::Shl, b.u32(1), thread);
    atomic(totals, 0, AtomicKind::Add, thread);
    atomic(totals, 1, AtomicKind::Min, b.sub(thread, b.i32(5)));
    atomic(totals, 2, AtomicKind::Max, b.sub(thread, b.i32(5)));
    atomic(totals, 3, AtomicKind::And, b.op(Op::Or, bit, b.u32(0x0F)));
    atomic(totals, 4, AtomicKind::Or, bit);
    atomic(totals, 5, AtomicKind::Xor, bit);
    atomic(totals, 6, AtomicKind::Exchange, b.u32(77));
    atomic(totals, 7, AtomicKind::CompareExchange, b.add(thread, b.i32(100)), thread);

    b.begin_if(b.op(Op::Eq, thread, b.i32(0)));
    b.store(counter, b.i32(0), b.i32(0));
    b.end_if();
    b.op(Op::Barrier);
    b.store(tickets, thread, atomic(counter, 0, AtomicKind::Add, b.i32(1)));

    const Address results = upload({0, 0, 0, 0xFF, 1, 0xFF, 0, 9});
    const Address drawn = upload(Words(threads));
    run_group(b.finish(), threads, {results, drawn});
    EXPECT_EQ(download(results),
              (Words{496, 0xFFFFFFFB, 26, 0x0F, 0xFFFFFFFF, 0xFFFFFF00, 77, 109}));
    Words each(threads);
    std::iota(each.begin(), each.end(), 0);
    EXPECT_THAT(download(drawn), testing::UnorderedElementsAreArray(each));
}

TEST_F(Kernels, MorePlanesThanTheDeviceBindsAreRefused) {
    compute::ComputeKernel kernel = compute::schedule(test::copy_kernel());
    kernel.buffers = most_buffers(gpu->limits()) + 1;
    const Failure failure = failure_of([&] { return Pipeline(*gpu, kernel, cache); });
    EXPECT_EQ(failure.status, PXW_ERROR_LIMIT);
    EXPECT_THAT(failure.message, testing::HasSubstr("planes"));
}

} // namespace
} // namespace pxw::backend::vulkan
