// The layer under both OpenGL back ends, with the driver's rarer answers faked.

#include "backends/compute/dialect.h"
#include "backends/compute/printer.h"
#include "backends/gl/fence.h"
#include "backends/gl/step_clock.h"
#include "backends/gles/shader.h"
#include "compute/sample_kernels.h"
#include "core/error.h"

#include <gmock/gmock.h>

#include <atomic>
#include <future>

namespace pxw::backend::gl {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class OneEntryCache final : public BinaryCache {
public:
    std::optional<std::string> load(std::string_view /*key*/) override { return entry; }
    void store(std::string_view /*key*/, std::string_view binary) override { entry = binary; }

    std::optional<std::string> entry;
};

template <typename Body>
void expect_failure(pxw_status status, const testing::Matcher<std::string>& message,
                    const Body& body) {
    EXPECT_THAT(body, testing::Throws<Error>(AllOf(testing::Property(&Error::status, status),
                                                   testing::Property(&Error::what, message))));
}

class Layer : public testing::Test {
protected:
    static std::unique_ptr<Context> open() {
        return std::make_unique<Context>(device_displays().at(0), Version{3, 1}, false);
    }
    Features& faked() { return const_cast<Features&>(context->features()); }
    Program build(const std::string& text) {
        return build_program(*context, {{{GL_COMPUTE_SHADER, text}}}, cache);
    }

    std::unique_ptr<Context> context = open();
    OneEntryCache cache;
};

TEST_F(Layer, ALostContextStaysLostAndANewOneWorks) {
    Fence fence(*context);
    const GlBuffer made_before(*context, 64, Placement::Host);
    context->run([&] { fence.place(); });
    const auto real =
        std::exchange(faked().api.GetError, []() -> GLenum { return GL_CONTEXT_LOST; });
    expect_failure(PXW_ERROR_DEVICE, HasSubstr("lost"), [&] { fence.wait([] {}); });
    faked().api.GetError = real;
    expect_failure(PXW_ERROR_DEVICE, HasSubstr("make a new context"),
                   [&] { GlBuffer(*context, 64, Placement::Device); });
    EXPECT_NE(GlBuffer(*open(), 64, Placement::Host).host_address(), nullptr);
}

TEST_F(Layer, AResetIsALoss) {
    faked().api.GetGraphicsResetStatus = []() -> GLenum { return GL_UNKNOWN_CONTEXT_RESET; };
    Fence fence(*context);
    context->run([&] { fence.place(); });
    expect_failure(PXW_ERROR_DEVICE, HasSubstr("lost"), [&] { fence.wait([] {}); });
}

TEST_F(Layer, LackOfMemoryIsAnErrorThatPasses) {
    for (const size_t bytes : {size_t{1} << 46U, SIZE_MAX}) {
        expect_failure(PXW_ERROR_MEMORY, HasSubstr(std::to_string(bytes)),
                       [&] { GlBuffer(*context, bytes, Placement::Host); });
    }
    EXPECT_NE(GlBuffer(*context, 64, Placement::Host).host_address(), nullptr);
}

TEST_F(Layer, OneWaitHoldsUpNoOtherWork) {
    static std::atomic<bool> is_waiting;
    static std::atomic<bool> has_passed;
    is_waiting = has_passed = false;
    faked().api.ClientWaitSync = [](GLsync, GLbitfield, GLuint64 nanoseconds) -> GLenum {
        is_waiting = true;
        std::this_thread::sleep_for(std::chrono::nanoseconds(nanoseconds));
        return has_passed ? GL_CONDITION_SATISFIED : GL_TIMEOUT_EXPIRED;
    };
    Fence fence(*context);
    context->run([&] { fence.place(); });
    const auto waited = std::async(std::launch::async, [&] { fence.wait([] {}); });
    while (!is_waiting) {
        std::this_thread::yield();
    }
    EXPECT_NE(GlBuffer(*context, 64, Placement::Host).host_address(), nullptr);
    EXPECT_EQ(waited.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
    has_passed = true;
}

TEST_F(Layer, StepsAreTimedByTimestamps) {
    if (faked().api.QueryCounter == nullptr) {
        GTEST_SKIP() << "the driver has no timestamps";
    }
    faked().info.kind = PXW_DEVICE_GPU;
    StepClock clock(*context);
    std::array<double, 2> step_ms = {};
    const auto idle = [&](int milliseconds) {
        context->api().Finish();
        std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
    };
    context->run([&] {
        clock.start(2);
        clock.end_step(0);
        idle(600);
        clock.skip();
        idle(50);
        clock.end_step(1);
        clock.read(step_ms);
    });
    EXPECT_LT(step_ms[0], 600);
    EXPECT_THAT(step_ms[1], AllOf(testing::Gt(45), testing::Lt(600)));
}

TEST_F(Layer, AFailedBuildGivesTheCompilersLog) {
    expect_failure(PXW_ERROR_INTERNAL, HasSubstr("no_such_name"), [&] {
        build("#version 310 es\nlayout(local_size_x = 1) in; void main() { no_such_name = 1; }");
    });
    EXPECT_FALSE(cache.entry);
}

TEST_F(Layer, ABinaryThatTheDriverRefusesIsRebuilt) {
    const std::string text = "#version 310 es\nlayout(local_size_x = 1) in; void main() {}";
    EXPECT_FALSE(build(text).from_cache);
    const std::string good = cache.entry.value_or("");
    ASSERT_GT(good.size(), 8);
    for (const std::string& bad : {std::string("ab"), "none" + good.substr(4), good.substr(0, 8)}) {
        cache.entry = bad;
        EXPECT_FALSE(build(text).from_cache);
        EXPECT_TRUE(build(text).from_cache);
    }
}

TEST_F(Layer, TheDialectForNvidiaCompiles) {
    test::SampleKernel k;
    const ir::Value red =
        k.b.emit(ir::Op::UnpackUnorm8, ir::Type::F32, 0, k.b.lane(ir::Type::U32, k.own(), 0));
    const ir::Value twice = k.b.op(ir::Op::Saturate, k.b.add(red, red));
    const gles::BoundKernel bound = gles::bind_kernel(
        k.finish(k.b.op(ir::Op::PackUnorm8, twice, red, red, twice)), {.storage_blocks = 4});
    const std::string text = compute::print(bound.kernel, compute::opengl_glsl(true, true));
    EXPECT_THAT(text, HasSubstr("bitfieldInsert("));
    EXPECT_TRUE(build(text).object);
}

} // namespace
} // namespace pxw::backend::gl
