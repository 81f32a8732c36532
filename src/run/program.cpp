#include "run/program.h"

namespace pxw::run {
namespace {

std::atomic<uint64_t> programs_made = 0;

} // namespace

Program::Program(plan::Pipeline planned, const plan::Options& options)
    : pipeline(std::move(planned)), plan(plan::make_plan(pipeline, options)), id(++programs_made),
      kernels_(plan.passes.size()) {}

void Program::compile(Context& context) {
    const std::lock_guard lock(compiling_);
    if (compiled_) {
        return;
    }
    try {
        context.pool.for_each(kernels_.size(), [&](size_t pass) {
            kernels_[pass] = context.kernel_for(plan.passes[pass].kernel);
        });
    } catch (...) {
        failed_ = true;
        throw;
    }
    compiled_ = true;
}

} // namespace pxw::run
