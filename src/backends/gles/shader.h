#pragma once

#include "backends/gl/buffer.h"
#include "backends/gl/program.h"
#include "backends/gles/bindings.h"

namespace pxw::backend::gles {

/// Those that a kernel can pass. Its uniforms, and a group of pixweld's own, fit any device.
struct Limits {
    /// Inside Context::run().
    static Limits of(const gl::Features& features);

    uint32_t storage_blocks = 0;
    size_t storage_block_bytes = 0;
    ir::GroupLimits groups = {};
    bool is_nvidia = false;
};

BoundKernel bind_kernel(ir::PixelKernel kernel, const Limits& limits);
std::string source_for(const BoundKernel& bound, const gl::Features& features);

class Shader final : public Kernel {
public:
    Shader(gl::Context& context, const Limits& limits, const ir::PixelKernel& kernel,
           BinaryCache& cache);

    static const Shader& of(const Dispatch& dispatch) {
        return static_cast<const Shader&>(*dispatch.kernel);
    }

    [[nodiscard]] const gl::Program& program() const { return program_; }
    [[nodiscard]] const std::vector<Binding>& bindings() const { return bindings_; }
    [[nodiscard]] bool writes(size_t plane) const { return planes_[plane].written; }
    [[nodiscard]] std::array<uint32_t, 2> group_pixels() const { return group_pixels_; }
    [[nodiscard]] size_t uniform_bytes() const { return uniform_bytes_; }
    /// Of a member of a binding.
    [[nodiscard]] Address address(uint32_t member, const Dispatch& dispatch) const;

private:
    std::vector<ir::PlaneUse> planes_;
    size_t uniform_bytes_;
    std::array<uint32_t, 2> group_pixels_ = {};
    std::vector<Binding> bindings_;
    std::unique_ptr<gl::GlBuffer> tables_;
    gl::Program program_;
};

} // namespace pxw::backend::gles
