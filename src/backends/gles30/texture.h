#pragma once

#include "backends/gl/context.h"
#include "backends/gles30/fold.h"

namespace pxw::backend::gles30 {

/// A plane as bytes.
struct Rows {
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t pixel_bytes = 0;
    size_t stride = 0; ///< A multiple of 8.

    [[nodiscard]] size_t bytes() const { return stride * height; }
    [[nodiscard]] size_t offset_of(const Tile& tile) const {
        return tile.y * stride + size_t{pixel_bytes} * tile.x;
    }
    bool operator==(const Rows&) const = default;
};

struct TexelFormat {
    GLenum stored;
    GLenum channels;
    GLenum type;
};

/// An array texture of unsigned integers that holds a plane's raw pixels. Its functions are called
/// inside gl::Context::run().
class Texture {
public:
    /// A texel of three channels cannot be drawn to, so a target gets a fourth.
    static bool needs_spare_channel(uint32_t pixel_bytes);

    Texture(gl::Context& context, const TextureLimits& limits, const Rows& rows,
            bool has_spare_channel = false);

    [[nodiscard]] GLuint name() const { return object_.name(); }
    [[nodiscard]] const Rows& rows() const { return rows_; }
    [[nodiscard]] const Fold& fold() const { return fold_; }
    [[nodiscard]] const TexelFormat& format() const { return format_; }
    [[nodiscard]] bool has_spare_channel() const { return has_spare_channel_; }

    // Not with a spare channel. These use texture unit 0.
    void upload(const void* pixels) const { upload(0, reinterpret_cast<uintptr_t>(pixels)); }
    void upload(GLuint buffer, uintptr_t offset) const;

private:
    gl::Context& context_;
    Rows rows_;
    Fold fold_;
    bool has_spare_channel_;
    TexelFormat format_;
    gl::Object object_;
};

} // namespace pxw::backend::gles30
