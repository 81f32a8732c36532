#include "backends/gl/device.h"
#include "backends/gl/driver.h"
#include "backends/gles/commands.h"

#include <fmt/core.h>

namespace pxw::backend {
namespace gles {
namespace {

class GlesDevice final : public Device, public gl::GlDevice {
public:
    GlesDevice(std::unique_ptr<gl::Context> context, DeviceInfo info)
        : context_(std::move(context)), info_(std::move(info)) {
        const gl::Features& features = context_->features();
        context_->run([&] { limits_ = Limits::of(features); });
        const bool is_software = info_.kind == PXW_DEVICE_SOFTWARE_GPU;
        traits_ = {.unified_memory = is_software && features.api.BufferStorage != nullptr,
                   .host_access = HostAccess::Dense,
                   .is_bound_to_thread = context_->is_borrowed(),
                   .max_plane_bytes = limits_.storage_block_bytes,
                   .operations_per_byte = is_software ? 8.0F : 12.0F,
                   .groups = limits_.groups,
                   .runs_layers = true};
    }

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] const Traits& traits() const override { return traits_; }

    [[nodiscard]] std::string source(const ir::PixelKernel& kernel) const override {
        return source_for(bind_kernel(kernel, limits_), context_->features());
    }

    [[nodiscard]] std::string remark(const ir::PixelKernel& kernel) const override {
        size_t pooled = 0;
        for (const Binding& binding : bind_kernel(kernel, limits_).bindings) {
            pooled += binding.is_pool() ? binding.members.size() : 0;
        }
        return pooled == 0 ? ""
                           : fmt::format("copies {} buffers to fit the device's {} storage blocks",
                                         pooled, limits_.storage_blocks);
    }

    void check_thread() const override {
        context_->run([] {});
    }

    Compiled compile(const ir::PixelKernel& kernel, BinaryCache& cache) override {
        auto shader = std::make_unique<Shader>(*context_, limits_, kernel, cache);
        const bool from_cache = shader->program().from_cache;
        return {.kernel = std::move(shader), .from_cache = from_cache};
    }

    std::unique_ptr<Buffer> allocate(size_t bytes, Placement placement) override {
        return std::make_unique<gl::GlBuffer>(*context_, bytes, placement);
    }

    std::unique_ptr<Commands> make_commands() override {
        return gles::make_commands(*context_, limits_);
    }

    [[nodiscard]] gl::Context& context() const override { return *context_; }

    void move(gl::Transfer& transfer, const ExternalFrame& frame, const Address& ours) override {
        transfer.move(frame, {gl::GlBuffer::at(ours).name(), ours.offset});
    }

private:
    std::unique_ptr<gl::Context> context_;
    DeviceInfo info_;
    Limits limits_;
    Traits traits_;
};

std::string describe_limits(const gl::Features& features) {
    const Limits limits = Limits::of(features);
    return fmt::format("planes of up to {} MiB; {} storage blocks",
                       limits.storage_block_bytes >> 20U, limits.storage_blocks);
}

std::unique_ptr<Device> open(std::unique_ptr<gl::Context> context, DeviceInfo info,
                             const OpenOptions& /*options*/) {
    return std::make_unique<GlesDevice>(std::move(context), std::move(info));
}

constexpr gl::Flavour flavour = {
    .least_es = {3, 1}, .runs_on_desktop = true, .describe_limits = describe_limits, .open = open};

} // namespace
} // namespace gles

std::unique_ptr<Driver> load_gles() { return gl::load_headless(gles::flavour); }
std::unique_ptr<Driver> load_current_gles() { return gl::load_current(gles::flavour); }

} // namespace pxw::backend
