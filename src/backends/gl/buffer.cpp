#include "backends/gl/buffer.h"

#include "core/error.h"

#include <algorithm>
#include <cstring>
#include <new>

namespace pxw::backend::gl {
namespace {

constexpr std::align_val_t host_alignment{offset_alignment};

} // namespace

void GlBuffer::Free::operator()(std::byte* bytes) const { operator delete(bytes, host_alignment); }

GlBuffer::GlBuffer(Context& context, size_t bytes, Placement placement, const void* contents)
    : context_(context), bytes_(std::max<size_t>(bytes, 1)) {
    about([&] { return fmt::format("cannot allocate {} bytes", bytes); },
          [&] {
              if (bytes > PTRDIFF_MAX) {
                  fail(PXW_ERROR_MEMORY, "no buffer is that large");
              }
              context.run([&] { allocate(placement, contents); });
          });
}

void GlBuffer::allocate(Placement placement, const void* contents) {
    const Api& api = context_.api();
    const auto size = static_cast<GLsizeiptr>(bytes_);
    const bool is_on_host = placement == Placement::Host;
    object_ = Object(context_, Kind::Buffer);
    context_.state().bind_buffer(GL_COPY_WRITE_BUFFER, name());
    if (api.BufferStorage == nullptr) {
        api.BufferData(GL_COPY_WRITE_BUFFER, size, contents,
                       is_on_host ? GL_STREAM_READ : GL_DYNAMIC_COPY);
        context_.check("glBufferData");
        if (is_on_host) {
            host_ = static_cast<std::byte*>(operator new(bytes_, host_alignment, std::nothrow));
            host_copy_.reset(host_);
        }
    } else {
        // Asking to read is what makes drivers choose cached memory.
        constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT |
                                      GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
        api.BufferStorage(GL_COPY_WRITE_BUFFER, size, contents,
                          is_on_host ? access | GL_CLIENT_STORAGE_BIT_EXT : 0);
        context_.check("glBufferStorage");
        if (is_on_host) {
            host_ =
                static_cast<std::byte*>(api.MapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, access));
            context_.check("glMapBufferRange");
        }
    }
    if (is_on_host && host_ == nullptr) {
        fail(PXW_ERROR_MEMORY, "the host ran out of memory");
    }
}

const GlBuffer& GlBuffer::at(const Address& address) {
    ensure(address.buffer != nullptr, "OpenGL was given an address outside its buffers");
    return static_cast<const GlBuffer&>(*address.buffer);
}

void GlBuffer::upload(size_t offset, size_t bytes) const {
    if (!has_host_copy() || bytes == 0) {
        return;
    }
    context_.state().bind_buffer(GL_COPY_WRITE_BUFFER, name());
    context_.api().BufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset),
                                 static_cast<GLsizeiptr>(bytes), host_ + offset);
    context_.check("glBufferSubData");
}

void GlBuffer::download(size_t offset, size_t bytes) const {
    if (!has_host_copy() || bytes == 0) {
        return;
    }
    const Api& api = context_.api();
    context_.state().bind_buffer(GL_COPY_READ_BUFFER, name());
    const void* const mapped =
        api.MapBufferRange(GL_COPY_READ_BUFFER, static_cast<GLintptr>(offset),
                           static_cast<GLsizeiptr>(bytes), GL_MAP_READ_BIT);
    if (mapped == nullptr) {
        context_.check("glMapBufferRange");
        fail(PXW_ERROR_DEVICE, "glMapBufferRange gave no address");
    }
    std::memcpy(host_ + offset, mapped, bytes);
    if (api.UnmapBuffer(GL_COPY_READ_BUFFER) == GL_FALSE) {
        fail(PXW_ERROR_DEVICE, "glUnmapBuffer says that the device lost a buffer's contents");
    }
}

void copy_on_device(Context& context, const Copy& copy) {
    if (copy.from.bytes == 0) {
        return;
    }
    context.state().bind_buffer(GL_COPY_READ_BUFFER, GlBuffer::at(copy.from).name());
    context.state().bind_buffer(GL_COPY_WRITE_BUFFER, GlBuffer::at(copy.to).name());
    context.api().CopyBufferSubData(
        GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(copy.from.offset),
        static_cast<GLintptr>(copy.to.offset), static_cast<GLsizeiptr>(copy.from.bytes));
    context.check("glCopyBufferSubData");
}

} // namespace pxw::backend::gl
