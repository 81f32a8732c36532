#include "backends/gles30/draw_state.h"

#include "backends/gles30/schedule.h"
#include "core/error.h"

namespace pxw::backend::gles30 {
namespace {

using gl::Api;
using Saved = gl::State::Saved;

template <typename T = GLuint> T value_of(const Saved& saved, size_t index = 0) {
    return static_cast<T>(saved.values[index]);
}

void restore_framebuffer(const Api& api, const Saved& saved) {
    api.BindFramebuffer(saved.name, value_of(saved));
}

void restore_vertex_array(const Api& api, const Saved& saved) {
    api.BindVertexArray(value_of(saved));
}

void restore_transform_feedback(const Api& api, const Saved& saved) {
    api.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, value_of(saved));
}

void restore_active_unit(const Api& api, const Saved& saved) { api.ActiveTexture(value_of(saved)); }

void restore_unit(const Api& api, const Saved& saved) {
    api.ActiveTexture(GL_TEXTURE0 + saved.index);
    api.BindTexture(GL_TEXTURE_2D_ARRAY, value_of(saved));
    api.BindSampler(saved.index, value_of(saved, 1));
}

void restore_capability(const Api& api, const Saved& saved) {
    (saved.values[0] != 0 ? api.Enable : api.Disable)(saved.name);
}

void restore_pixel_store(const Api& api, const Saved& saved) {
    api.PixelStorei(saved.name, value_of<GLint>(saved));
}

void restore_viewport(const Api& api, const Saved& saved) {
    const auto at = [&](size_t index) { return value_of<GLint>(saved, index); };
    api.Viewport(at(0), at(1), at(2), at(3));
}

void set_color_mask(const Api& api, const Saved& mask) {
    const auto at = [&](size_t index) { return value_of<GLboolean>(mask, index); };
    if (api.ColorMaski != nullptr) {
        api.ColorMaski(mask.index, at(0), at(1), at(2), at(3));
    } else {
        api.ColorMask(at(0), at(1), at(2), at(3));
    }
}

/// Where each target has a mask of its own, glColorMask would lose the others.
void unmask_colors(gl::Context& context) {
    const Api& api = context.api();
    for (GLuint target = 0; target < (api.ColorMaski != nullptr ? most_targets : 1); ++target) {
        context.state().save({set_color_mask, 0, target}, [&](auto& values) {
            if (api.ColorMaski != nullptr) {
                api.GetInteger64i_v(GL_COLOR_WRITEMASK, target, values.data());
            } else {
                api.GetInteger64v(GL_COLOR_WRITEMASK, values.data());
            }
        });
        set_color_mask(api, {.index = target, .values = {1, 1, 1, 1}});
    }
}

void restore_blend_equation(const Api& api, const Saved& saved) {
    api.BlendEquation(value_of(saved));
}

/// Integers are never blended, but an advanced equation fails the draw. Only such a one is touched,
/// since each target may have its own.
void unblend(gl::Context& context) {
    const Api& api = context.api();
    GLint equation = 0;
    api.GetIntegerv(GL_BLEND_EQUATION_RGB, &equation);
    if (equation >= GL_MULTIPLY) {
        context.state().save({restore_blend_equation}, [&](auto& values) { values[0] = equation; });
        api.BlendEquation(GL_FUNC_ADD);
    }
}

} // namespace

void reset_for_drawing(gl::Context& context) {
    context.state().use_program(0); // It refuses a state that could not be put back.
    // Targets of integers with no depth or stencil are not dithered or tested.
    for (const GLenum capability : {GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_SCISSOR_TEST}) {
        set_enabled(context, capability, false);
    }
    for (const GLenum name : {GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_UNPACK_IMAGE_HEIGHT,
                              GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS}) {
        set_pixel_store(context, name, 0);
    }
    if (context.features().has("GL_ANGLE_pack_reverse_row_order")) {
        set_pixel_store(context, GL_PACK_REVERSE_ROW_ORDER_ANGLE, 0);
    }
    unblend(context);
    unmask_colors(context);
    context.check("setting the state for drawing");
}

void bind_framebuffer(gl::Context& context, GLuint framebuffer) {
    gl::State& state = context.state();
    state.save_integers({restore_framebuffer, GL_DRAW_FRAMEBUFFER}, GL_DRAW_FRAMEBUFFER_BINDING);
    state.save_integers({restore_framebuffer, GL_READ_FRAMEBUFFER}, GL_READ_FRAMEBUFFER_BINDING);
    context.api().BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

void bind_vertex_array(gl::Context& context, GLuint array) {
    context.state().save_integers({restore_vertex_array}, GL_VERTEX_ARRAY_BINDING);
    context.api().BindVertexArray(array);
}

void bind_transform_feedback(gl::Context& context, GLuint feedback) {
    // Saved first, since drivers differ on whether this binding belongs to the object.
    context.state().bind_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 0);
    context.state().save_integers({restore_transform_feedback}, GL_TRANSFORM_FEEDBACK_BINDING);
    context.api().BindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
}

void bind_texture(gl::Context& context, uint32_t unit, GLuint texture) {
    const Api& api = context.api();
    context.state().save_integers({restore_active_unit}, GL_ACTIVE_TEXTURE);
    api.ActiveTexture(GL_TEXTURE0 + unit);
    context.state().save({restore_unit, 0, unit}, [&](auto& values) {
        api.GetInteger64v(GL_TEXTURE_BINDING_2D_ARRAY, &values[0]);
        api.GetInteger64v(GL_SAMPLER_BINDING, &values[1]);
    });
    api.BindTexture(GL_TEXTURE_2D_ARRAY, texture);
    api.BindSampler(unit, 0);
}

void set_enabled(gl::Context& context, GLenum capability, bool is_enabled) {
    const Api& api = context.api();
    context.state().save({restore_capability, capability},
                         [&](auto& values) { values[0] = api.IsEnabled(capability); });
    (is_enabled ? api.Enable : api.Disable)(capability);
}

void set_pixel_store(gl::Context& context, GLenum name, GLint value) {
    context.state().save_integers({restore_pixel_store, name}, name);
    context.api().PixelStorei(name, value);
}

void set_viewport(gl::Context& context, GLsizei width, GLsizei height) {
    context.state().save_integers({restore_viewport}, GL_VIEWPORT);
    context.api().Viewport(0, 0, width, height);
}

} // namespace pxw::backend::gles30
