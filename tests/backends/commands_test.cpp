// Buffers, steps and the cache of binaries.

#include "backends/harness.h"

#include <algorithm>
#include <thread>

namespace pxw::test {
namespace {

using backend::Address;
using backend::Copy;
using backend::Dispatch;
using backend::Placement;
using backend::Step;

class Memory {
public:
    Memory(backend::Device& device, size_t bytes, Placement placement = Placement::Host)
        : buffer_(device.allocate(bytes, placement)), bytes_(bytes) {}

    [[nodiscard]] Address part(size_t offset, size_t bytes) const {
        std::byte* host = buffer_->host_address();
        return {buffer_.get(), offset, host == nullptr ? nullptr : host + offset, bytes};
    }
    [[nodiscard]] Address all() const { return part(0, bytes_); }
    [[nodiscard]] std::span<uint32_t> words() const {
        return {reinterpret_cast<uint32_t*>(buffer_->host_address()), bytes_ / 4};
    }

private:
    std::unique_ptr<backend::Buffer> buffer_;
    size_t bytes_;
};

constexpr uint32_t width = 48;
constexpr uint32_t height = 5;
constexpr size_t frame_bytes = size_t{4} * width * height;
constexpr size_t block_bytes = 48;

/// For adding_kernel().
void fill_block(const Memory& block, uint32_t rows, uint32_t addend) {
    const std::array<uint32_t, 9> words = {width, rows, width,     rows,  4 * width,
                                           width, rows, 4 * width, addend};
    std::ranges::copy(words, block.words().begin());
}

void fill_counting(const Memory& memory, uint32_t first) {
    for (uint32_t& word : memory.words()) {
        word = first++;
    }
}

testing::AssertionResult counts_from(std::span<const uint32_t> words, uint32_t first) {
    for (size_t i = 0; i < words.size(); ++i) {
        if (words[i] != first + i) {
            return testing::AssertionFailure() << "word " << i << " is " << words[i];
        }
    }
    return testing::AssertionSuccess();
}

TEST_P(Backend, DescribesItself) {
    EXPECT_FALSE(device().info().name.empty());
    EXPECT_FALSE(device().info().driver.empty());
    EXPECT_EQ(device().traits().runs_on_host,
              GetParam().starts_with("cpu") || GetParam() == "reference");
    KernelBuilder other({{4, true}});
    other.write_words(0, {other.x()});
    EXPECT_EQ(device().source(adding_kernel()), device().source(adding_kernel()));
    EXPECT_NE(device().source(adding_kernel()), device().source(other.kernel()));
}

TEST_P(Backend, CopiesJustTheBytesNamed) {
    for (const size_t bytes : {size_t{16}, size_t{1000016}}) {
        const Memory from(device(), 256 + bytes);
        const Memory between(device(), bytes, Placement::Device);
        const Memory to(device(), 512 + bytes + 16);
        fill_counting(from, 0);
        fill_counting(to, 1U << 30U);
        run_steps(device(), {Copy{from.part(256, bytes), between.all()},
                             Copy{between.all(), to.part(512, bytes)}});
        EXPECT_TRUE(counts_from(to.words().first(128), 1U << 30U));
        EXPECT_TRUE(counts_from(to.words().subspan(128, bytes / 4), 64));
        EXPECT_TRUE(counts_from(to.words().last(4), (1U << 30U) + 128 + bytes / 4));
    }
}

TEST_P(Backend, EachStepSeesTheOnesBeforeEachTimeItIsSubmitted) {
    const Program add(device(), adding_kernel());
    const Memory input(device(), frame_bytes);
    const Memory output(device(), frame_bytes);
    const Memory host_block(device(), block_bytes);
    const Memory block(device(), block_bytes, Placement::Device);
    const Memory first(device(), frame_bytes, Placement::Device);
    const Memory second(device(), frame_bytes, Placement::Device);
    const auto pass = [&](const Memory& from, const Memory& to) {
        return Dispatch{add.kernel(), {from.all(), to.all()}, block.all(), width, height};
    };
    const std::vector<Step> steps = {Copy{host_block.all(), block.all()},
                                     Copy{input.all(), first.all()},
                                     pass(first, second),
                                     pass(second, first),
                                     pass(first, second),
                                     Copy{second.all(), output.all()}};
    const auto commands = device().make_commands();
    commands->record(steps);
    for (uint32_t frame = 1; frame < 4; ++frame) {
        fill_counting(input, 1000 * frame);
        fill_block(host_block, height, frame);
        std::vector<double> step_ms(steps.size(), -1);
        commands->submit();
        commands->wait(step_ms);
        EXPECT_TRUE(counts_from(output.words(), 1003 * frame));
        EXPECT_GE(std::ranges::min(step_ms), 0) << "a step was given no time";
    }
}

TEST_P(Backend, RecordingAgainReplacesTheSteps) {
    const Program add(device(), adding_kernel());
    const Memory input(device(), frame_bytes);
    const Memory block(device(), block_bytes);
    const std::array outputs = {Memory(device(), frame_bytes), Memory(device(), frame_bytes)};
    fill_counting(input, 0);
    const auto commands = device().make_commands();
    for (uint32_t round = 0; round < 4; ++round) {
        const Memory& output = outputs[round % 2];
        const uint32_t rows = 1 + round;
        fill_counting(outputs[0], 5000);
        fill_counting(outputs[1], 5000);
        fill_block(block, rows, 7);
        const std::vector<Step> steps(
            1 + 3 * round,
            Dispatch{add.kernel(), {input.all(), output.all()}, block.all(), width, rows});
        std::vector<double> step_ms(steps.size());
        commands->record(steps);
        commands->submit();
        commands->wait(step_ms);
        EXPECT_TRUE(counts_from(output.words().first(rows * width), 7));
        EXPECT_TRUE(counts_from(output.words().subspan(rows * width), 5000 + rows * width));
        EXPECT_TRUE(counts_from(outputs[1 - round % 2].words(), 5000));
    }
}

/// Multiplies each word by a constant.
ir::PixelKernel scaling_kernel(uint32_t factor) {
    KernelBuilder b({{4, false}, {4, true}});
    b.write_words(1, {b.mul(b.lane(ir::Type::U32, b.own(0), 0), b.u32(factor))});
    return b.kernel();
}

void expect_scales(const Program& program, uint32_t factor) {
    const Image input = Image::noise(35, 1, 4, factor);
    EXPECT_EQ(program.run(input).word(34, 0), input.word(34, 0) * factor);
}

TEST_P(Backend, KeepsBinariesInTheCache) {
    const bool compiles = GetParam() != "reference";
    MemoryCache cache;
    for (const bool is_repeat : {false, true}) {
        for (const uint32_t factor : {3, 5}) {
            const Program program(device(), scaling_kernel(factor), cache);
            EXPECT_EQ(program.from_cache(), compiles && is_repeat);
            expect_scales(program, factor);
        }
        EXPECT_EQ(cache.entries.empty(), !compiles);
    }
}

TEST_P(Backend, CompilesAndRunsOnManyThreads) {
    backend::Device& shared = device();
    MemoryCache cache;
    std::vector<std::thread> threads;
    threads.reserve(4);
    for (uint32_t thread = 0; thread < 4; ++thread) {
        threads.emplace_back([&, thread] {
            for (uint32_t factor = 2 + thread; factor < 6 + thread; ++factor) {
                expect_scales(Program(shared, scaling_kernel(factor), cache), factor);
            }
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
}

} // namespace
} // namespace pxw::test
