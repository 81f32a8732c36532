#include "engine/texture.h"

#include <GL/glcorearb.h>
#include <fmt/format.h>

#include <bit>

namespace viewer {

Texture::Texture(const pxw_frame& shape)
    : width(shape.width), height(shape.height), format(shape.format) {
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (std::max(width, height) > static_cast<uint32_t>(largest)) {
        throw std::runtime_error(fmt::format("The picture is {}x{}, and this display shows at most "
                                             "{} pixels on a side. It can still be exported.",
                                             width, height, largest));
    }
    glGenTextures(1, &name_);
    glBindTexture(GL_TEXTURE_2D, name_);
    glTexStorage2D(GL_TEXTURE_2D, static_cast<GLsizei>(std::bit_width(std::max(width, height))),
                   format == PXW_RGBA8    ? GL_RGBA8
                   : format == PXW_RGBA16 ? GL_RGBA16
                                          : GL_RGBA32F,
                   static_cast<GLsizei>(width), static_cast<GLsizei>(height));
    if (glGetError() != GL_NO_ERROR) {
        glDeleteTextures(1, &name_);
        throw std::runtime_error(
            fmt::format("The display has no memory for a picture of {}x{}.", width, height));
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

Texture::~Texture() { glDeleteTextures(1, &name_); }

void Texture::upload(const uint8_t* pixels) const {
    glBindTexture(GL_TEXTURE_2D, name_);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, static_cast<GLsizei>(width),
                    static_cast<GLsizei>(height), GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    reduce();
}

void Texture::reduce() const {
    glBindTexture(GL_TEXTURE_2D, name_);
    glGenerateMipmap(GL_TEXTURE_2D);
}

void Texture::enlarge_smoothly(bool is_smooth) const {
    glBindTexture(GL_TEXTURE_2D, name_);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, is_smooth ? GL_LINEAR : GL_NEAREST);
}

std::array<float, 4> Texture::read_pixel(int x, int y) const {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name_, 0);
    std::array<float, 4> pixel = {};
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_FLOAT, pixel.data());
    glDeleteFramebuffers(1, &framebuffer);
    return pixel;
}

pixweld::Frame shape_for_texture(pixweld::Frame natural) {
    switch (natural.format & PXW_SAMPLE_MASK) {
    case PXW_U8: natural.format = PXW_RGBA8; break;
    case PXW_F16:
    case PXW_F32:
    case PXW_I32:
    case PXW_U32: natural.format = PXW_RGBA32F; break;
    default: natural.format = PXW_RGBA16;
    }
    natural.alpha =
        natural.alpha == PXW_ALPHA_PREMULTIPLIED ? pxw_alpha{PXW_ALPHA_STRAIGHT} : natural.alpha;
    pixweld::settle_tags(natural);
    return natural;
}

pixweld::Frame shape_of_output(pixweld::Graph& graph, const std::vector<pixweld::Frame>& inputs) {
    pixweld::Frame natural = graph.describe_output(inputs);
    // The graph's output is RGB, so it has lost a grey profile.
    if (!inputs.empty() && natural.transfer != PXW_TRANSFER_LINEAR) {
        natural.icc_profile = inputs[0].icc_profile;
        natural.icc_profile_size = inputs[0].icc_profile_size;
    }
    return natural.width != 0 ? shape_for_texture(natural) : natural;
}

} // namespace viewer
