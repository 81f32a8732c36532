#include "backends/gl/device.h"
#include "backends/gl/driver.h"
#include "backends/gles30/commands.h"
#include "backends/gles30/draw_kernel.h"
#include "core/error.h"
#include "os/parse_number.h"

#include <algorithm>
#include <cstdlib>

namespace pxw::backend {
namespace gles30 {
namespace {

/// Lets small pictures be tiled, as large ones are on a lesser device.
uint64_t chosen_texture_side() {
    constexpr uint64_t least = 16;
    const char* const variable = std::getenv("PIXWELD_GL_TEXTURE_SIZE");
    const std::string_view text = variable != nullptr ? variable : "";
    uint64_t side = UINT64_MAX;
    if (!text.empty() && (!os::read_number(text, side) || side < least)) {
        fail(PXW_ERROR_NO_DEVICE, "PIXWELD_GL_TEXTURE_SIZE is '{}', not a number from {} up", text,
             least);
    }
    return side;
}

TextureLimits limits_of(const gl::Features& features) {
    // A viewport is at least as large as a renderbuffer.
    const uint64_t side =
        std::min({features.limit(GL_MAX_TEXTURE_SIZE, 2048),
                  features.limit(GL_MAX_RENDERBUFFER_SIZE, 2048), chosen_texture_side()});
    return {static_cast<uint32_t>(side),
            static_cast<uint32_t>(features.limit(GL_MAX_ARRAY_TEXTURE_LAYERS, 256))};
}

std::string describe_limits(const gl::Features& features) {
    const TextureLimits limits = limits_of(features);
    return fmt::format("{} planes in a pass, each in at most {} tiles of {}x{}", most_samplers,
                       limits.layers, limits.side, limits.side);
}

bool has_loop(const ir::Function& function) {
    return std::ranges::count(function.code, ir::Op::Loop, &ir::Inst::op) > 0;
}

class DrawDevice final : public Device, public gl::GlDevice {
public:
    DrawDevice(std::unique_ptr<gl::Context> context, const TextureLimits& limits, DeviceInfo info,
               const OpenOptions& options)
        : context_(std::move(context)), info_(std::move(info)),
          // A host buffer's planes go up once for a frame, so a copy first would gain nothing.
          // One plane at least is written, which leaves a sampler for the tables.
          traits_{.unified_memory = true,
                  .is_bound_to_thread = context_->is_borrowed(),
                  .writes_row_pairs = false,
                  .max_fused_planes = most_samplers},
          canvas_(*context_, limits), host_(options) {}

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] const Traits& traits() const override { return traits_; }

    [[nodiscard]] std::string source(const ir::PixelKernel& kernel) const override {
        const Schedule drawn = schedule(kernel);
        std::string text = drawn.obstacle.empty() ? "" : host_.device().source(kernel);
        for (const Draw& draw : drawn.draws) {
            const Shaders shaders = shaders_for(drawn, draw);
            text += fmt::format("{}// vertex shader\n{}\n// fragment shader\n{}",
                                text.empty() ? "" : "\n", shaders.vertex, shaders.fragment);
        }
        return text;
    }

    [[nodiscard]] std::string remark(const ir::PixelKernel& kernel) const override {
        const Schedule drawn = schedule(kernel);
        if (!drawn.obstacle.empty()) {
            return fmt::format("runs on the host, with {}: {}", host_.title(), drawn.obstacle);
        }
        if (std::ranges::any_of(drawn.draws, has_loop, &Draw::put_counter)) {
            return fmt::format("drawn as points, or run on the host if a worker's loops write more "
                               "than about {} pixels",
                               most_points_of_worker);
        }
        return std::ranges::count(drawn.draws, Draw::Kind::Points, &Draw::kind) > 0
                   ? "drawn as points"
                   : "";
    }

    void check_thread() const override {
        context_->run([] {});
    }

    Compiled compile(const ir::PixelKernel& kernel, BinaryCache& cache) override {
        auto compiled = std::make_unique<DrawKernel>(canvas_, host_, kernel, cache);
        const bool from_cache = compiled->from_cache();
        return {.kernel = std::move(compiled), .from_cache = from_cache};
    }

    std::unique_ptr<Buffer> allocate(size_t bytes, Placement placement) override {
        return std::make_unique<Storage>(canvas_, bytes, placement);
    }

    std::unique_ptr<Commands> make_commands() override {
        return gles30::make_commands(canvas_, host_);
    }

    [[nodiscard]] gl::Context& context() const override { return *context_; }

    void move(gl::Transfer& transfer, const ExternalFrame& frame, const Address& ours) override {
        if (!between_ || between_->bytes() < frame.our_bytes) {
            between_.reset();
            between_ =
                std::make_unique<gl::GlBuffer>(*context_, frame.our_bytes, Placement::Device);
        }
        if (frame.is_input()) {
            transfer.move(frame, {between_->name()});
        }
        canvas_.begin();
        Storage& storage = Storage::at(ours);
        for (const ExternalPlane& plane : frame.planes()) {
            const size_t offset = ours.offset + plane.our_offset;
            const Rows rows = {plane.size.width, plane.size.height, plane.pixel_bytes,
                               plane.our_stride};
            if (frame.is_input()) {
                storage.to_upload(offset, rows)->texture.upload(between_->name(), plane.our_offset);
            } else {
                canvas_.read(storage.to_read(offset, rows)->texture, between_->name(),
                             plane.our_offset);
            }
        }
        if (!frame.is_input()) {
            transfer.move(frame, {between_->name()});
        }
    }

private:
    std::unique_ptr<gl::Context> context_;
    DeviceInfo info_;
    Traits traits_;
    Canvas canvas_;
    mutable HostFallback host_;
    std::unique_ptr<gl::GlBuffer> between_; ///< The caller's objects and the planes' textures.
};

std::unique_ptr<Device> open(std::unique_ptr<gl::Context> context, DeviceInfo info,
                             const OpenOptions& options) {
    TextureLimits limits;
    context->run([&] { limits = limits_of(context->features()); });
    return std::make_unique<DrawDevice>(std::move(context), limits, std::move(info), options);
}

constexpr gl::Flavour flavour = {
    .least_es = {3, 0}, .describe_limits = describe_limits, .open = open};

} // namespace
} // namespace gles30

std::unique_ptr<Driver> load_gles30() { return gl::load_headless(gles30::flavour); }
std::unique_ptr<Driver> load_current_gles30() { return gl::load_current(gles30::flavour); }

} // namespace pxw::backend
