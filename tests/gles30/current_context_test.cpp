// Working inside an application's context.

#include "backends/gl/egl.h"
#include "gles30/lesser_device.h"

namespace test {
namespace {

namespace gl = pxw::backend::gl;

/// Fragments, tables, points and a step on the host.
constexpr const char* busy_graph = "tone_curve,kernel_box_blur,histogram_equalization";

#define GL(name)                                                                                   \
    (reinterpret_cast<std::add_pointer_t<decltype(gl##name)>>(                                     \
        gl::EglContext::find_function()("gl" #name)))

constexpr auto capabilities =
    std::to_array<GLenum>({GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_RASTERIZER_DISCARD,
                           GL_SAMPLE_COVERAGE, GL_SCISSOR_TEST, GL_STENCIL_TEST});
constexpr auto pixel_stores = std::to_array<GLenum>(
    {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,
     GL_UNPACK_ALIGNMENT, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_IMAGES,
     GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS});
constexpr GLuint units = 4;

GLuint make(PFNGLGENBUFFERSPROC generate) {
    GLuint name = 0;
    generate(1, &name);
    return name;
}

/// All of it would spoil a draw or a transfer.
void set_hostile_state() {
    for (const GLenum capability : capabilities) {
        GL(Enable)(capability);
    }
    for (const GLenum name : pixel_stores) {
        GL(PixelStorei)(name, 2);
    }
    GL(CullFace)(GL_FRONT_AND_BACK);
    GL(BlendFunc)(GL_ZERO, GL_ZERO);
    GL(BlendEquation)(GL_MULTIPLY);
    GL(PixelStorei)(GL_PACK_REVERSE_ROW_ORDER_ANGLE, 1);
    GL(GetError)(); // Either may be unknown to the driver.
    GL(DepthFunc)(GL_NEVER);
    GL(StencilFunc)(GL_NEVER, 0, 0);
    GL(SampleCoverage)(0, GL_FALSE);
    GL(ColorMask)(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    GL(Viewport)(1, 2, 3, 4);
    GL(BindFramebuffer)(GL_DRAW_FRAMEBUFFER, make(GL(GenFramebuffers)));
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, make(GL(GenFramebuffers)));
    GL(BindVertexArray)(make(GL(GenVertexArrays)));
    GL(BindTransformFeedback)(GL_TRANSFORM_FEEDBACK, make(GL(GenTransformFeedbacks)));
    GL(BindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, make(GL(GenBuffers)));
    GL(BindBufferBase)(GL_UNIFORM_BUFFER, 0, make(GL(GenBuffers)));
    for (const GLenum target :
         {GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER,
          GL_TRANSFORM_FEEDBACK_BUFFER, GL_UNIFORM_BUFFER}) {
        GL(BindBuffer)(target, make(GL(GenBuffers)));
    }
    for (GLuint unit = 0; unit < units; ++unit) {
        GL(ActiveTexture)(GL_TEXTURE0 + unit);
        GL(BindTexture)(GL_TEXTURE_2D_ARRAY, make(GL(GenTextures)));
        GL(BindSampler)(unit, make(GL(GenSamplers)));
    }
    ASSERT_EQ(GL(GetError)(), GL_NO_ERROR);
}

std::vector<std::array<GLint, 4>> state() {
    std::vector<std::array<GLint, 4>> values;
    const auto add = [&](GLenum name) { GL(GetIntegerv)(name, values.emplace_back().data()); };
    std::ranges::for_each(capabilities, add);
    std::ranges::for_each(pixel_stores, add);
    for (const GLenum name :
         {GL_COLOR_WRITEMASK, GL_BLEND_EQUATION_RGB, GL_VIEWPORT, GL_CURRENT_PROGRAM,
          GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_VERTEX_ARRAY_BINDING,
          GL_TRANSFORM_FEEDBACK_BINDING, GL_COPY_READ_BUFFER_BINDING, GL_COPY_WRITE_BUFFER_BINDING,
          GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING,
          GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_UNIFORM_BUFFER_BINDING, GL_ACTIVE_TEXTURE}) {
        add(name);
    }
    const GLint active_unit = values.back()[0];
    for (GLuint unit = 0; unit < units; ++unit) {
        GL(ActiveTexture)(GL_TEXTURE0 + unit);
        add(GL_TEXTURE_BINDING_2D_ARRAY);
        add(GL_SAMPLER_BINDING);
    }
    GL(ActiveTexture)(active_unit);
    for (const GLenum name : {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_UNIFORM_BUFFER_BINDING}) {
        GL(GetIntegeri_v)(name, 0, values.emplace_back().data());
    }
    EXPECT_EQ(GL(GetError)(), GL_NO_ERROR);
    return values;
}

std::vector<GLuint> alive(PFNGLISBUFFERPROC exists) {
    std::vector<GLuint> names;
    for (GLuint name = 1; name < 1000; ++name) {
        if (exists(name) != GL_FALSE) {
            names.push_back(name);
        }
    }
    return names;
}

class CurrentContext : public testing::Test {
protected:
    CurrentContext() { desc.flags |= PXW_CONTEXT_CURRENT_GL; }

    gl::EglContext own{gl::device_displays().at(0), {3, 0}, false};
    pxw_context_desc desc = strict_desc("gles30");
};

TEST_F(CurrentContext, RunsGraphsAndLeavesTheStateAsItWas) {
    set_hostile_state();
    const auto before = state();
    const auto textures = alive(GL(IsTexture));
    const auto buffers = alive(GL(IsBuffer));
    for (const pxw_format format : {PXW_RGB8, PXW_RGBA8}) {
        Picture source(21, 9, format);
        source.randomize(1);
        const Picture expected = run(context("gles30"), busy_graph, source);
        EXPECT_EQ(difference(run(pixweld::Context(desc), busy_graph, source), expected), 0);
        EXPECT_EQ(difference(run(lesser_device("16", desc), busy_graph, source), expected), 0);
        EXPECT_EQ(state(), before);
    }
    EXPECT_EQ(alive(GL(IsTexture)), textures);
    EXPECT_EQ(alive(GL(IsBuffer)), buffers);
}

TEST_F(CurrentContext, AFailureLeavesTheStateToo) {
    set_hostile_state();
    const auto before = state();
    desc.log = quiet_desc("gles30").log;
    EXPECT_FAILS(run(lesser_device("16", desc), "null", Picture(5000, 1)), PXW_ERROR_LIMIT,
                 "tiles");
    EXPECT_EQ(state(), before);
}

TEST_F(CurrentContext, MakesNoObjectsOnceFramesFlowAndDropsThoseOfOldSizes) {
    pixweld::Graph graph(pixweld::Context(desc), busy_graph);
    run(graph, Picture(60, 20));
    run(graph, Picture(60, 20));
    const auto textures = alive(GL(IsTexture));
    const auto buffers = alive(GL(IsBuffer));
    for (int frame = 0; frame < 5; ++frame) {
        run(graph, Picture(60, 20));
    }
    EXPECT_EQ(alive(GL(IsTexture)), textures);
    EXPECT_EQ(alive(GL(IsBuffer)), buffers);
    for (uint32_t width = 59; width > 30; --width) {
        run(graph, Picture(width, 20));
    }
    EXPECT_LE(alive(GL(IsTexture)).size(), 2 * textures.size());
}

TEST_F(CurrentContext, IntermediatesAreTexturesAlone) {
    pixweld::Graph graph(pixweld::Context(desc), "gaussian_blur,gaussian_blur");
    const Picture source(256, 256);
    run(graph, source);
    int pictures = 0;
    for (const GLuint buffer : alive(GL(IsBuffer))) {
        GLint bytes = 0;
        GL(BindBuffer)(GL_COPY_READ_BUFFER, buffer);
        GL(GetBufferParameteriv)(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &bytes);
        pictures += bytes >= 4 * 256 * 256 ? 1 : 0;
    }
    EXPECT_EQ(pictures, 2) << "only the input and the output need bytes";
}

TEST_F(CurrentContext, LackOfMemoryIsAnErrorThatPasses) {
    desc.log = quiet_desc("gles30").log;
    const pixweld::Context inside(desc);
    if (inside.device().kind != PXW_DEVICE_SOFTWARE_GPU) {
        GTEST_SKIP() << "this device may have room for any frame";
    }
    const pixweld::Frame huge(100'000, 16'000, PXW_RGBA32F);
    const pixweld::OwnedFrame from = inside.allocate(huge, PXW_MEMORY_DEVICE);
    const pixweld::OwnedFrame to = inside.allocate(huge, PXW_MEMORY_DEVICE);
    pixweld::Graph graph(inside, "null");
    EXPECT_FAILS(graph.run(from, to), PXW_ERROR_MEMORY, "100000x16000 texture");
    const Picture small = Picture::flat(3, 3, {1, 2, 3, 4});
    EXPECT_EQ(difference(run(graph, small), small), 0);
}

} // namespace
} // namespace test
