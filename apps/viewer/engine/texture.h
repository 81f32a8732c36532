#pragma once

#include <pixweld/pixweld.hpp>

#include <array>

namespace viewer {

/// An OpenGL texture of RGBA8, RGBA16 or RGBA32F. Each call needs a current context.
class Texture {
public:
    explicit Texture(const pxw_frame& shape);
    ~Texture();
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;

    [[nodiscard]] uint32_t name() const { return name_; }
    /// Of an RGBA8 texture.
    void upload(const uint8_t* pixels) const;
    /// Makes the smaller levels, which keep a reduced picture from aliasing.
    void reduce() const;
    /// Otherwise its pixels are drawn as squares.
    void enlarge_smoothly(bool is_smooth) const;
    [[nodiscard]] std::array<float, 4> read_pixel(int x, int y) const;

    uint32_t width;
    uint32_t height;
    pxw_format format;

private:
    uint32_t name_ = 0;
};

/// The frame that a Texture can hold which loses least of `natural`.
pixweld::Frame shape_for_texture(pixweld::Frame natural);
/// The same of the graph's output, with the profile that its file would get. 0x0 if its branch is
/// off.
pixweld::Frame shape_of_output(pixweld::Graph& graph, const std::vector<pixweld::Frame>& inputs);

} // namespace viewer
