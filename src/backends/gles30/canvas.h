#pragma once

#include "backends/gles30/draw_program.h"

#include <map>

namespace pxw::backend::gles30 {

/// Draws into textures, and reads them into buffer objects. Nothing here waits for the device.
/// All but the constructor is called inside gl::Context::run(), and begin() first.
class Canvas {
public:
    Canvas(gl::Context& context, const TextureLimits& limits);

    [[nodiscard]] gl::Context& context() const { return context_; }
    [[nodiscard]] const TextureLimits& limits() const { return limits_; }

    void begin();
    // The program is in use, and has `across` by `down` workers.
    /// The targets have one size.
    void draw_fragments(const DrawProgram& program, std::span<const Texture* const> targets,
                        uint32_t across, uint32_t down);
    void draw_points(const DrawProgram& program, const Texture& target, uint32_t across,
                     uint32_t down, uint32_t turns);
    /// Writes the texture's rows from `offset` on, perhaps with their padding.
    void read(const Texture& texture, GLuint buffer, size_t offset);

private:
    /// Detaches the others. An attachment would keep a deleted texture's memory.
    void attach(std::span<const Texture* const> targets, int32_t layer);
    bool reads_as_stored(const Texture& texture);
    void read_pixels(const Texture& texture, GLuint buffer, size_t offset);
    void pack(const Texture& texture, GLuint buffer, size_t offset);

    gl::Context& context_;
    TextureLimits limits_;
    gl::Object framebuffer_;
    gl::Object vertex_array_;
    gl::Object feedback_;
    size_t attached_ = 0;
    /// Even a draw that makes no fragments needs a whole framebuffer.
    std::optional<Texture> idle_target_;
    std::map<uint32_t, DrawProgram> packers_; ///< By the bytes in a pixel.
};

} // namespace pxw::backend::gles30
