#pragma once

#include <array>
#include <cstdint>

namespace pxw::backend::gles30 {

struct TextureLimits {
    uint32_t side = 0;
    uint32_t layers = 0;
};

/// The part of a plane that one layer holds, from the layer's corner on.
struct Tile {
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
};

/// How a plane of any size lies in an array texture: as a grid of tiles, in row-major order.
/// Planes of one size fold alike, and one that fits a layer is one tile.
class Fold {
public:
    /// Throws PXW_ERROR_LIMIT if the layers do not suffice.
    Fold(uint32_t width, uint32_t height, const TextureLimits& limits);

    [[nodiscard]] int32_t layer_width() const { return across_.piece(); }
    [[nodiscard]] int32_t layer_height() const { return down_.piece(); }
    [[nodiscard]] int32_t layers() const { return across_.pieces() * down_.pieces(); }
    [[nodiscard]] Tile tile(int32_t layer) const;
    /// The shifts that turn x and y into a tile's column and row, and the tiles in a row.
    [[nodiscard]] std::array<int32_t, 3> for_shader() const {
        return {across_.shift, down_.shift, across_.pieces()};
    }

private:
    struct Axis {
        [[nodiscard]] int32_t piece() const;
        [[nodiscard]] int32_t pieces() const { return ((side - 1) >> shift) + 1; }

        int32_t side = 1;
        int32_t shift = 0;
    };

    Axis across_;
    Axis down_;
};

} // namespace pxw::backend::gles30
