#include "backends/gl/context.h"

#include "core/error.h"
#include "core/exit_gate.h"

#include <bit>

namespace pxw::backend::gl {
namespace {

void GL_APIENTRY log_complaint(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                               GLsizei /*length*/, const GLchar* message, const void* log) {
    const bool is_fault = type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR;
    std::array<char, 1024> line = {};
    fmt::format_to_n(line.data(), line.size() - 1, "OpenGL: {}", message);
    static_cast<const Log*>(log)->write(is_fault ? PXW_LOG_ERROR : PXW_LOG_DEBUG, line.data());
}

std::string name_of_error(GLenum error) {
    switch (error) {
    case GL_INVALID_ENUM: return "GL_INVALID_ENUM";
    case GL_INVALID_VALUE: return "GL_INVALID_VALUE";
    case GL_INVALID_OPERATION: return "GL_INVALID_OPERATION";
    case GL_INVALID_FRAMEBUFFER_OPERATION: return "GL_INVALID_FRAMEBUFFER_OPERATION";
    default: return fmt::format("OpenGL error {:#x}", error);
    }
}

[[noreturn]] void fail_as_lost() {
    fail(PXW_ERROR_DEVICE, "the OpenGL context was lost; make a new context");
}

void delete_object(const Api& api, Kind kind, uintptr_t handle) {
    const auto name = static_cast<GLuint>(handle);
    switch (kind) {
    case Kind::Buffer: api.DeleteBuffers(1, &name); break;
    case Kind::Framebuffer: api.DeleteFramebuffers(1, &name); break;
    case Kind::Memory: api.DeleteMemoryObjects(1, &name); break;
    case Kind::Program: api.DeleteProgram(name); break;
    case Kind::Query: api.DeleteQueries(1, &name); break;
    case Kind::Sampler: api.DeleteSamplers(1, &name); break;
    case Kind::Semaphore: api.DeleteSemaphores(1, &name); break;
    case Kind::Shader: api.DeleteShader(name); break;
    case Kind::Sync: api.DeleteSync(std::bit_cast<GLsync>(handle)); break;
    case Kind::Texture: api.DeleteTextures(1, &name); break;
    case Kind::TransformFeedback: api.DeleteTransformFeedbacks(1, &name); break;
    case Kind::VertexArray: api.DeleteVertexArrays(1, &name); break;
    }
}

GLuint make_object(const Api& api, Kind kind) {
    GLuint name = 0;
    switch (kind) {
    case Kind::Buffer: api.GenBuffers(1, &name); break;
    case Kind::Framebuffer: api.GenFramebuffers(1, &name); break;
    case Kind::Program: name = api.CreateProgram(); break;
    case Kind::Query: api.GenQueries(1, &name); break;
    case Kind::Sampler: api.GenSamplers(1, &name); break;
    case Kind::Texture: api.GenTextures(1, &name); break;
    case Kind::TransformFeedback: api.GenTransformFeedbacks(1, &name); break;
    case Kind::VertexArray: api.GenVertexArrays(1, &name); break;
    case Kind::Memory:
    case Kind::Semaphore:
    case Kind::Shader:
    case Kind::Sync: ensure(false, "this kind of object is made by its own call");
    }
    return name;
}

} // namespace

Context::Context(Display display, Version version, bool debug)
    : worker_(std::make_unique<Worker>()), thread_(worker_->id()) {
    ExitGate::watch_this_thread();
    worker_->run([&] {
        auto own = std::make_unique<EglContext>(display, version, debug);
        features_ = std::make_unique<Features>(EglContext::find_function());
        state_ = std::make_unique<State>(api(), false);
        own_ = std::move(own);
    });
}

Context::Context(const CurrentContext& current, bool is_guest)
    : borrowed_(current), thread_(std::this_thread::get_id()),
      features_(std::make_unique<Features>(current.find_function)),
      state_(std::make_unique<State>(api(), true)), is_guest_(is_guest) {
    mark_text_ = fmt::format("// pixweld {}", static_cast<const void*>(this));
    mark_ = api().CreateShader(GL_VERTEX_SHADER);
    const char* const text = mark_text_.c_str();
    api().ShaderSource(mark_, 1, &text, nullptr);
}

Context::~Context() {
    if (is_borrowed()) {
        if (is_current_here()) {
            delete_released();
            api().DeleteShader(mark_);
        } else if (!released_.empty() && log_ != nullptr) {
            log_->write(is_guest_ ? PXW_LOG_INFO : PXW_LOG_WARNING,
                        "some OpenGL objects were not deleted, since the last "
                        "handle was destroyed where their context is not current");
        }
        return;
    }
    try {
        const ExitGate gate;
        worker_->run([&] { own_.reset(); });
    } catch (const Error&) {
        // The process is ending, and the driver may be gone already.
        [[maybe_unused]] const EglContext* const abandoned = own_.release();
    }
}

void Context::report_to(const Log* log, bool validate) {
    log_ = log;
    if (!validate || is_borrowed()) {
        return;
    }
    ensure(log != nullptr, "validation has no log to write to");
    run([&] {
        if (api().DebugMessageCallback == nullptr) {
            fail(PXW_ERROR_NO_DEVICE, "validation needs GL_KHR_debug, which the driver lacks");
        }
        api().DebugMessageCallback(log_complaint, log);
        api().Enable(GL_DEBUG_OUTPUT);
        api().Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        check("glDebugMessageCallback");
    });
}

bool Context::is_current_here() const {
    return (is_guest_ || std::this_thread::get_id() == thread_) &&
           (!is_borrowed() || (borrowed_.is_current() && (is_running_ || has_mark())));
}

bool Context::has_mark() const {
    if (api().IsShader(mark_) == GL_FALSE) {
        return false;
    }
    std::array<char, 64> text = {};
    api().GetShaderSource(mark_, text.size(), nullptr, text.data());
    return mark_text_ == text.data();
}

void Context::run(Task task) {
    if (is_current_here()) {
        is_running_ ? task() : run_outermost(task);
    } else if (!is_borrowed()) {
        const ExitGate gate;
        worker_->run([&] { run_outermost(task); });
    } else if (is_guest_ || std::this_thread::get_id() == thread_) {
        fail(PXW_ERROR_ARGUMENT,
             "the OpenGL context that pixweld was given is no longer current; "
             "make it current again or, if it was destroyed, make a new pixweld context");
    } else {
        fail(PXW_ERROR_ARGUMENT, "a context made with PXW_CONTEXT_CURRENT_GL works only on the "
                                 "thread that made it, and this is another");
    }
}

void Context::run_outermost(Task task) {
    // It would be taken for a failure of the next call.
    const GLenum callers_error = is_borrowed() ? take_error() : GL_NO_ERROR;
    delete_released();
    if (is_lost_) {
        fail_as_lost();
    }
    is_running_ = true;
    try {
        task();
    } catch (...) {
        take_error();
        put_back(callers_error);
        throw;
    }
    put_back(callers_error);
}

/// An error can only be flagged by a call that fails so, and has no other effect.
void Context::put_back(GLenum error) {
    is_running_ = false;
    state_->restore();
    if (is_borrowed()) {
        take_error();
    }
    GLint unused = 0;
    switch (error) {
    case GL_NO_ERROR: break;
    case GL_INVALID_ENUM: api().Enable(0); break;
    case GL_INVALID_VALUE: api().PixelStorei(GL_PACK_ALIGNMENT, 0); break;
    case GL_INVALID_OPERATION: api().GetProgramiv(mark_, GL_LINK_STATUS, &unused); break;
    default:
        if (log_ != nullptr) {
            log_->write(PXW_LOG_WARNING,
                        fmt::format("cleared {}, which was left from before pixweld was called",
                                    name_of_error(error)));
        }
    }
}

GLenum Context::take_error() {
    // A lost context may give errors without end.
    constexpr int most_flags = 8;
    const GLenum first = api().GetError();
    GLenum error = first;
    for (int i = 0; i < most_flags && error != GL_NO_ERROR; ++i) {
        is_lost_ = is_lost_ || error == GL_CONTEXT_LOST;
        error = api().GetError();
    }
    return first;
}

void Context::look_for_reset() {
    // Asking may clear the status, which the owner of a borrowed context needs to see.
    if (!is_borrowed() && api().GetGraphicsResetStatus != nullptr) {
        is_lost_ = is_lost_ || api().GetGraphicsResetStatus() != GL_NO_ERROR;
    }
}

void Context::check(std::string_view call) {
    const GLenum error = take_error();
    if (error != GL_NO_ERROR) {
        look_for_reset();
    }
    if (is_lost_) {
        fail_as_lost();
    }
    if (error == GL_OUT_OF_MEMORY) {
        fail(PXW_ERROR_MEMORY, "the device ran out of memory in {}", call);
    }
    if (error != GL_NO_ERROR) {
        fail(PXW_ERROR_DEVICE, "{} failed with {}", call, name_of_error(error));
    }
}

void Context::release(Kind kind, uintptr_t name) noexcept {
    try {
        if (is_current_here()) {
            delete_object(api(), kind, name);
        } else if (is_borrowed()) {
            const std::lock_guard lock(released_mutex_);
            released_.emplace_back(kind, name);
        } else {
            const ExitGate gate;
            worker_->run([&] { delete_object(api(), kind, name); });
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): it goes with the context.
    }
}

void Context::delete_released() {
    const std::lock_guard lock(released_mutex_);
    for (const auto& [kind, name] : released_) {
        delete_object(api(), kind, name);
    }
    released_.clear();
}

Object::Object(Context& context, Kind kind)
    : Object(context, kind, make_object(context.api(), kind)) {}

GLsync Object::sync() const { return std::bit_cast<GLsync>(name_); }

} // namespace pxw::backend::gl
