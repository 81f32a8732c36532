#include "backends/gles/shader.h"

#include "backends/compute/dialect.h"
#include "backends/compute/pixel_schedule.h"
#include "backends/compute/printer.h"
#include "backends/compute/rounded_products.h"
#include "ir/transform.h"

#include <algorithm>

namespace pxw::backend::gles {
namespace {

/// NVIDIA's OpenGL compiler divides by a product, which it may fuse too.
ir::Function with_nothing_to_fuse(const ir::Function& body) {
    ir::Builder b;
    ir::inline_function(body, b, [&](const ir::Inst& inst) -> std::optional<ir::Value> {
        if (inst.op != ir::Op::Div || inst.type != ir::Type::F32) {
            return std::nullopt;
        }
        return b.mul(inst.args[0], b.div(b.f32(1), inst.args[1]));
    });
    return compute::with_rounded_products(ir::with_fused_sums(b.finish()), compute::Products::All);
}

} // namespace

Limits Limits::of(const gl::Features& features) {
    Limits limits = {.storage_blocks = UINT32_MAX};
    limits.is_nvidia = features.is_nvidia();
    for (const GLenum name : std::to_array<GLenum>(
             {GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, GL_MAX_COMBINED_SHADER_STORAGE_BLOCKS,
              GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES})) {
        limits.storage_blocks =
            std::min(limits.storage_blocks, static_cast<uint32_t>(features.limit(name, 4)));
    }
    // Drivers work out addresses in 32 bits.
    limits.storage_block_bytes = static_cast<size_t>(std::min<uint64_t>(
        features.limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, 1U << (features.is_es ? 27U : 24U)),
        INT32_MAX));
    limits.groups = {.threads = static_cast<uint32_t>(
                         features.limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS, 128)),
                     .shared_bytes = static_cast<uint32_t>(
                         features.limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE, 16384)),
                     .groups_across = 65535};
    for (GLuint axis = 0; axis < 2; ++axis) {
        GLint along = 0;
        features.api.GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_SIZE, axis, &along);
        limits.groups.threads_along[axis] = static_cast<uint32_t>(along);
    }
    return limits;
}

BoundKernel bind_kernel(ir::PixelKernel kernel, const Limits& limits) {
    if (limits.is_nvidia) {
        kernel.body = with_nothing_to_fuse(kernel.body);
    }
    const bool for_nvidia = limits.is_nvidia && limits.groups.shared_bytes >= 32768;
    constexpr compute::PixelShape shape;
    static_assert(shape.threads_across * shape.threads_down <= 128, "ES 3.1 promises no more");
    return bind_storage(compute::schedule(kernel, {.for_nvidia = for_nvidia}),
                        limits.storage_blocks);
}

std::string source_for(const BoundKernel& bound, const gl::Features& features) {
    return compute::print(bound.kernel, compute::opengl_glsl(features.is_es, features.is_nvidia()));
}

Shader::Shader(gl::Context& context, const Limits& limits, const ir::PixelKernel& kernel,
               BinaryCache& cache)
    : planes_(kernel.planes), uniform_bytes_(size_t{4} * kernel.uniform_words) {
    const BoundKernel bound = bind_kernel(kernel, limits);
    group_pixels_ = bound.kernel.group_pixels;
    bindings_ = bound.bindings;
    if (const std::vector<uint32_t>& words = bound.kernel.tables; !words.empty()) {
        tables_ = std::make_unique<gl::GlBuffer>(context, 4 * words.size(), Placement::Device,
                                                 words.data());
    }
    program_ = gl::build_program(
        context, {{{GL_COMPUTE_SHADER, source_for(bound, context.features())}}}, cache);
}

Address Shader::address(uint32_t member, const Dispatch& dispatch) const {
    if (member < planes_.size()) {
        return dispatch.planes[member];
    }
    if (tables_ && member == planes_.size()) {
        return {.buffer = tables_.get(), .bytes = tables_->bytes()};
    }
    return dispatch.block;
}

} // namespace pxw::backend::gles
