#pragma once

#include "backends/gl/context.h"

namespace pxw::backend::gl {

/// A buffer object. One on the host stays mapped if the context can do that. If not, the host has
/// a copy, which upload() and download() keep in step.
class GlBuffer final : public Buffer {
public:
    /// From any thread that may call Context::run(). `contents` are for Placement::Device.
    GlBuffer(Context& context, size_t bytes, Placement placement, const void* contents = nullptr);

    static const GlBuffer& at(const Address& address);

    [[nodiscard]] std::byte* host_address() const override { return host_; }
    [[nodiscard]] GLuint name() const { return object_.name(); }
    [[nodiscard]] size_t bytes() const { return bytes_; }
    [[nodiscard]] bool has_host_copy() const { return host_copy_ != nullptr; }

    // Inside Context::run(). They do nothing unless the host has a copy.
    void upload(size_t offset, size_t bytes) const;
    /// Stalls, unless a fence has shown that the device is done.
    void download(size_t offset, size_t bytes) const;

private:
    struct Free {
        void operator()(std::byte* bytes) const;
    };

    void allocate(Placement placement, const void* contents);

    Context& context_;
    size_t bytes_;
    Object object_;
    std::unique_ptr<std::byte, Free> host_copy_;
    std::byte* host_ = nullptr;
};

/// Between buffer objects, inside Context::run().
void copy_on_device(Context& context, const Copy& copy);

} // namespace pxw::backend::gl
