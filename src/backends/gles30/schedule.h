#pragma once

#include "ir/pixel_kernel.h"

/// The back end for OpenGL ES 3.0, which has no compute shaders: planes are integer textures, and
/// kernels are draws.
namespace pxw::backend::gles30 {

// What every device has.
constexpr uint32_t most_samplers = 16;
constexpr uint32_t most_targets = 4;

/// Tables are a texture of words, in rows of 2 to this power.
constexpr uint32_t table_row_bits = 10;

/// A worker runs again for each of its Puts, so the work grows with their square.
constexpr uint32_t most_points_of_worker = 64;

/// One program, which writes some of a kernel's planes.
struct Draw {
    enum class Kind : uint8_t {
        Fill,    ///< A fragment for each pixel.
        OwnPuts, ///< A fragment for each worker, discarded if it puts nothing.
        Points,  ///< A vertex for each Put of each worker.
    };

    Kind kind = Kind::Fill;
    std::vector<uint32_t> targets = {}; ///< The plane of each colour attachment.
    /// Fetch gives the channels of a texel inside the texture on unit imm. Emit takes those of
    /// attachment imm. It loads only uniforms from the block.
    ir::Function body = {};
    /// For Points. Run for any one worker, its Counts add up to the most Puts that a worker makes.
    ir::Function put_counter = {};
};

struct Schedule {
    std::vector<Draw> draws;
    std::string obstacle; ///< Why there are no draws, if the kernel cannot be drawn.
    /// The plane on each texture unit. The unit after them has the tables, if any are read.
    std::vector<uint32_t> sources;
    bool reads_tables = false;
    std::vector<uint32_t> constants; ///< In the tables, these follow the whole block.
    uint32_t uniform_words = 0;
    uint32_t block_words = 0;

    [[nodiscard]] uint32_t units() const {
        return static_cast<uint32_t>(sources.size()) + (reads_tables ? 1 : 0);
    }
};

Schedule schedule(const ir::PixelKernel& kernel);

/// How a pixel is split into the unsigned channels of a texel.
struct TexelShape {
    explicit constexpr TexelShape(uint32_t pixel_bytes)
        : channels(pixel_bytes % 3 == 0 ? 3 : (pixel_bytes + 3) / 4),
          channel_bytes(pixel_bytes / channels) {}

    uint32_t channels;
    uint32_t channel_bytes;
};

} // namespace pxw::backend::gles30
