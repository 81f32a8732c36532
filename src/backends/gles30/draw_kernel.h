#pragma once

#include "backends/gles30/host_fallback.h"
#include "backends/gles30/storage.h"
#include "ir/interpreter.h"

#include <deque>

namespace pxw::backend::gles30 {

/// What one dispatch keeps from frame to frame.
struct Scratch {
    std::vector<std::shared_ptr<Picture>> pictures; ///< By plane.
    gl::Object uniforms;
    size_t uniform_bytes = 0;
    std::optional<Texture> tables;
    std::vector<uint32_t> table_words;
};

/// A kernel as draws, or as the host's code where it cannot be drawn.
class DrawKernel final : public Kernel {
public:
    DrawKernel(Canvas& canvas, HostFallback& host, const ir::PixelKernel& kernel,
               BinaryCache& cache);

    static const DrawKernel& of(const Dispatch& dispatch) {
        return static_cast<const DrawKernel&>(*dispatch.kernel);
    }

    [[nodiscard]] bool from_cache() const { return from_cache_; }
    [[nodiscard]] bool writes(size_t plane) const { return kernel_.planes[plane].written; }

    // Inside gl::Context::run(). The block's bytes are up to date.
    [[nodiscard]] bool can_draw(const Dispatch& dispatch) const;
    void draw(const Dispatch& dispatch, Scratch& scratch) const;

    /// From any thread. A kernel that can be drawn as a rule is compiled for the host only now.
    [[nodiscard]] const Kernel& on_host() const;

private:
    using Block = std::span<const uint32_t>;

    [[nodiscard]] Block block_of(const Dispatch& dispatch) const;
    [[nodiscard]] uint64_t most_puts(size_t draw, Block block) const;
    void find_pictures(const Dispatch& dispatch, Block block, Scratch& scratch) const;
    void bind_uniforms(Block block, Scratch& scratch) const;
    const Texture& upload_tables(Block block, Scratch& scratch) const;

    Canvas& canvas_;
    HostFallback& host_;
    ir::PixelKernel kernel_;
    Schedule schedule_;
    bool from_cache_ = true;
    // By draw.
    std::deque<DrawProgram> programs_;
    mutable std::deque<ir::Interpreter> put_counters_;

    mutable std::mutex host_mutex_;
    mutable std::unique_ptr<Kernel> on_host_;
};

} // namespace pxw::backend::gles30
