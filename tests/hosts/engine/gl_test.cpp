#include "game.h"
#include "gles/app.h"
#include "render_thread.h"

using namespace test;

namespace {

class GlEngine : public testing::Test {
protected:
    static constexpr uint32_t width = 37;
    static constexpr uint32_t height = 5;

    void SetUp() override {
        render.call([&] { host_ = HostContext::make("es"); });
        gray = texture(app::Bytes(size_t{width} * height * 4, 100));
        target = texture();
    }
    void TearDown() override {
        render.call([&] { host_.reset(); });
    }

    pxw_effect_texture texture(const app::Bytes& texels = app::Bytes(size_t{width} * height * 4)) {
        const GLuint name =
            render.call([&] { return app::make_texture(width, height, app::rgba8, texels); });
        return describe_texture(PXW_EXTERNAL_GL_TEXTURES, name, width, height);
    }
    app::Bytes read(const pxw_effect_texture& from) {
        return render.call([&] {
            const GLuint framebuffer = app::make_framebuffer(from.handle);
            app::Bytes texels = app::read_framebuffer(framebuffer, width, height);
            GL(DeleteFramebuffers)(1, &framebuffer); // Tests count the objects that are left.
            return texels;
        });
    }
    int level_of(pxw_effect effect, void* frame) {
        render.issue(effect, frame);
        return read(target)[0];
    }
    int next_level(pxw_effect effect, double seconds = 0) {
        return level_of(effect, queue_frame(effect, gray, target, seconds));
    }
    void release(pxw_effect effect) {
        pxw_effect_destroy(effect);
        render.issue(effect, nullptr);
    }

    RenderThread render;
    pxw_effect_texture gray = {};
    pxw_effect_texture target = {};

private:
    std::unique_ptr<HostContext> host_;
};

TEST_F(GlEngine, FillsTheTextureOnEachBackEndAndLeavesTheStateAlone) {
    const app::Bytes texels = app::random_samples(size_t{width} * height * 4, app::rgba8, 1);
    app::Bytes wanted = app::upside_down(texels, height);
    for (size_t i = 0; i < wanted.size(); ++i) {
        wanted[i] = i % 4 == 3 ? wanted[i] : 255 - wanted[i];
    }
    const std::pair<const char*, pxw_route> cases[] = {{nullptr, PXW_ROUTE_DEVICE_COPY},
                                                       {"vulkan", PXW_ROUTE_SHARED},
                                                       {"cpu", PXW_ROUTE_HOST_COPY}};
    for (const auto& [backend, route] : cases) {
        const pxw_effect effect = create_effect("color_invert", backend);
        pxw_effect_texture output = texture();
        output.flags = PXW_EXTERNAL_BOTTOM_UP;
        void* const frame = queue_frame(effect, texture(texels), output);
        render.call([&] { app::in_hostile_state([&] { pxw_engine_event(effect, frame); }); });
        EXPECT_EQ(read(output), wanted);
        EXPECT_EQ(poll_effect(effect).route, route);
        release(effect);
    }
}

TEST_F(GlEngine, EachFrameHasTheGraphAsItWasWhenItWasQueued) {
    const pxw_effect effect = create_effect("brightness");
    const std::array outputs = {texture(), texture(), texture(), texture()};
    {
        const std::promise<void> lag = render.hold();
        const double darker = -0.2;
        pixweld::check(pxw_effect_set_numbers(effect, "brightness", "brightness", &darker, 1));
        render.issue(effect, queue_frame(effect, gray, outputs[0]));
        pixweld::check(pxw_effect_set(effect, "brightness", "brightness", "0@0s linear 0.4@2s"));
        render.issue(effect, queue_frame(effect, gray, outputs[1], 1));
        pixweld::check(pxw_effect_load(effect, "color_invert"));
        render.issue(effect, queue_frame(effect, gray, outputs[2]));
        pixweld::check(pxw_effect_load(effect, "brightness"));
        render.issue(effect, queue_frame(effect, gray, outputs[3], 1));
        EXPECT_EQ(poll_effect(effect).frames_written, 0);
    }
    const std::array levels = {49, 151, 155, 100};
    for (size_t i = 0; i < levels.size(); ++i) {
        EXPECT_EQ(read(outputs[i])[0], levels[i]);
    }
    EXPECT_EQ(poll_effect(effect).frames_written, 4);
    release(effect);
}

TEST_F(GlEngine, EventsMayBeLostRepeatedOrLate) {
    const pxw_effect effect = create_effect("brightness");
    pixweld::check(pxw_effect_set(effect, "brightness", "brightness", "0.2"));
    void* const lost = queue_frame(effect, gray, target);
    for (int i = 0; i < 100; ++i) {
        queue_frame(effect, gray, target);
    }
    EXPECT_EQ(level_of(effect, lost), 0);
    void* const frame = queue_frame(effect, gray, target);
    EXPECT_EQ(level_of(effect, frame), 151);
    pixweld::check(pxw_effect_set(effect, "brightness", "brightness", "-0.2"));
    EXPECT_EQ(level_of(effect, frame), 151);
    queue_frame(effect, gray, target);
    EXPECT_EQ(level_of(effect, nullptr), 49);
    EXPECT_EQ(level_of(effect, frame), 49);
    EXPECT_EQ(level_of(effect, &target), 49);
    EXPECT_EQ(poll_effect(effect).frames_written, 3);
    release(effect);
}

TEST_F(GlEngine, EarlierFramesOutlastAValueButNotAReset) {
    const pxw_effect effect = create_effect("low_pass");
    gray.alpha = target.alpha = PXW_ALPHA_RAW;
    EXPECT_EQ(next_level(effect), 50);
    pixweld::check(pxw_effect_set(effect, "low_pass", "filter_strength", "0.8"));
    EXPECT_EQ(next_level(effect), 60);
    pixweld::check(pxw_effect_reset(effect));
    EXPECT_EQ(next_level(effect), 20);
    release(effect);
}

TEST_F(GlEngine, TexturesOfOtherPrimariesAreConverted) {
    app::Bytes texels;
    for (size_t i = 0; i < size_t{width} * height; ++i) {
        texels.insert(texels.end(), {200, 100, 50, 255});
    }
    pxw_effect_texture wide = texture(texels);
    wide.primaries = PXW_PRIMARIES_DISPLAY_P3;
    target.primaries = PXW_PRIMARIES_BT709;
    const pxw_effect effect = create_effect("null");
    EXPECT_NEAR(level_of(effect, queue_frame(effect, wide, target)), 215, 1);
    release(effect);
}

TEST_F(GlEngine, TheGameLearnsOfBadTextAtOnceAndOfAFailedFrameByPolling) {
    EXPECT_FAILS(create_effect("sepiaa"), PXW_ERROR_GRAPH, "did you mean 'sepia'");
    const pxw_effect effect = create_effect("color_invert");
    EXPECT_FAILS(pixweld::check(pxw_effect_load(effect, "sepiaa")), PXW_ERROR_GRAPH, "sepiaa");
    EXPECT_EQ(pxw_effect_set(effect, "color_invert", "amont", "0"), PXW_ERROR_PARAMETER);
    EXPECT_THAT(pxw_engine_last_error(), testing::HasSubstr("did you mean 'amount'"));
    EXPECT_FAILS(queue_frame(effect, {}, target), PXW_ERROR_ARGUMENT, "struct_size");

    pxw_effect_texture unknown = gray;
    unknown.handle = 9999;
    EXPECT_EQ(level_of(effect, queue_frame(effect, unknown, target)), 0);
    EXPECT_EQ(next_level(effect), 155);
    EXPECT_FAILS(poll_effect(effect), PXW_ERROR_FRAME, "9999");
    EXPECT_EQ(poll_effect(effect).frames_written, 1);
    release(effect);

    const pxw_effect homeless = create_effect("", "vulcan");
    next_level(homeless);
    EXPECT_FAILS(poll_effect(homeless), PXW_ERROR_NO_DEVICE, "vulcan");
    release(homeless);
}

TEST_F(GlEngine, DestroyingDropsQueuedFramesAndAnEventFreesItsObjects) {
    const pxw_effect_texture untouched = texture();
    const int objects = render.call(app::objects_alive);
    const pxw_effect effect = create_effect("color_invert");
    EXPECT_EQ(next_level(effect), 155);
    EXPECT_GT(render.call(app::objects_alive), objects);
    {
        const std::promise<void> lag = render.hold();
        render.issue(effect, queue_frame(effect, gray, untouched));
        render.issue(effect, queue_frame(effect, gray, untouched));
        release(effect);
        release(effect);
        EXPECT_FAILS(queue_frame(effect, gray, target), PXW_ERROR_ARGUMENT, "no effect");
    }
    EXPECT_EQ(read(untouched)[0], 0);
    EXPECT_EQ(render.call(app::objects_alive), objects);
}

TEST_F(GlEngine, EffectsComeAndGoWhileTheRenderThreadRuns) {
    const int objects = render.call(app::objects_alive);
    std::minstd_rand random(1);
    for (int round = 0; round < 30; ++round) {
        const pxw_effect effect = create_effect("brightness=0.2");
        for (int i = 0; i < 5; ++i) {
            render.issue(effect, queue_frame(effect, gray, target));
        }
        const uint64_t awaited = random() % 3;
        while (poll_effect(effect).frames_written < awaited) {
            std::this_thread::sleep_for(std::chrono::microseconds(100));
        }
        release(effect);
    }
    EXPECT_EQ(read(target)[0], 151);
    EXPECT_EQ(render.call(app::objects_alive), objects);
}

} // namespace
