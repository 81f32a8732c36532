#include "faults/drivers.h"
#include "faults/fault.h"

#include <GLES3/gl32.h>

#include <GLES2/gl2ext.h>

#include <utility>

namespace test::drivers {
namespace {

thread_local GLenum gl_error = GL_NO_ERROR; ///< Each context has a thread of its own.

template <typename Call, typename... Arguments> auto gl_may_fail(Call call, Arguments... given) {
    const GLenum fault = Fault::strikes(Fault::DeviceMemory) ? GL_OUT_OF_MEMORY
                         : Fault::strikes(Fault::DeviceLoss) ? GL_CONTEXT_LOST
                                                             : GL_NO_ERROR;
    gl_error = gl_error != GL_NO_ERROR ? gl_error : fault;
    return fault != GL_NO_ERROR ? decltype(call(given...))() : call(given...);
}

const auto gl_tells_error = [](auto call) {
    return gl_error != GL_NO_ERROR ? std::exchange(gl_error, GL_NO_ERROR) : call();
};

const auto gl_makes = [](auto call, GLsizei count, GLuint* names) {
    count_objects(count);
    call(count, names);
};

const auto gl_deletes = [](auto call, GLsizei count, const GLuint* names) {
    count_objects(-count);
    call(count, names);
};

const auto gl_finds = [](auto call, const char* name) {
    void* const real = call(name);
    return real != nullptr ? stand_in_for_gl(name, real) : nullptr;
};

} // namespace

#define GL_CALL(function, body) STAND_IN(gl##function, decltype(&gl##function), body)
#define GL_OBJECTS(kind) GL_CALL(Gen##kind, gl_makes) GL_CALL(Delete##kind, gl_deletes)

void* stand_in_for_gl(std::string_view name, void* real) {
    STAND_IN(eglGetProcAddress, void* (*)(const char*), gl_finds);
    GL_CALL(GetError, gl_tells_error);
    GL_OBJECTS(Buffers);
    GL_OBJECTS(Framebuffers);
    GL_OBJECTS(Textures);
    STAND_IN(glBufferStorageEXT, PFNGLBUFFERSTORAGEEXTPROC, gl_may_fail);
    GL_CALL(BufferData, gl_may_fail);
    GL_CALL(BufferSubData, gl_may_fail);
    GL_CALL(CopyBufferSubData, gl_may_fail);
    GL_CALL(DispatchCompute, gl_may_fail);
    GL_CALL(DrawArrays, gl_may_fail);
    GL_CALL(FenceSync, gl_may_fail);
    GL_CALL(MapBufferRange, gl_may_fail);
    GL_CALL(ReadPixels, gl_may_fail);
    GL_CALL(TexStorage2D, gl_may_fail);
    GL_CALL(TexStorage3D, gl_may_fail);
    GL_CALL(TexSubImage2D, gl_may_fail);
    GL_CALL(TexSubImage3D, gl_may_fail);
    return real;
}

} // namespace test::drivers
