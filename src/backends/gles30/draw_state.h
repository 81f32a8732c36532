#pragma once

#include "backends/gl/context.h"

/// The state that drawing changes, beyond what gl::State sets itself. It is all saved there, so a
/// caller's context gets it back. Only inside gl::Context::run().
namespace pxw::backend::gles30 {

/// Turns off whatever the context's owner may have set that would change a draw or a transfer.
void reset_for_drawing(gl::Context& context);

/// For drawing and reading.
void bind_framebuffer(gl::Context& context, GLuint framebuffer);
void bind_vertex_array(gl::Context& context, GLuint array);
void bind_transform_feedback(gl::Context& context, GLuint feedback);
/// An array texture, with no sampler object. The unit is left active.
void bind_texture(gl::Context& context, uint32_t unit, GLuint texture);
void set_enabled(gl::Context& context, GLenum capability, bool is_enabled);
void set_pixel_store(gl::Context& context, GLenum name, GLint value);
void set_viewport(gl::Context& context, GLsizei width, GLsizei height);

} // namespace pxw::backend::gles30
