#include "run/program.h"

#include "core/error.h"

#include <set>

namespace pxw::run {
namespace {

std::atomic<uint64_t> programs_made = 0;

std::string title_of(const plan::Pass& pass, const plan::Pipeline& pipeline,
                     const graph::Graph& graph) {
    std::set<uint32_t> nodes;
    std::vector<std::string> titles;
    for (const plan::StageId stage : pass.stages) {
        const uint32_t node = pipeline.stages[stage].node;
        if (node != plan::none && nodes.insert(node).second) {
            titles.push_back(graph.nodes()[node].title());
        }
    }
    return titles.empty() ? "a kernel that copies" : "the kernel of " + join(titles, ", ");
}

} // namespace

Program::Program(plan::Pipeline planned, const plan::Options& options)
    : pipeline(std::move(planned)), plan(plan::make_plan(pipeline, options)), id(++programs_made),
      kernels_(plan.passes.size()) {}

void Program::compile(Context& context, const graph::Graph& graph) {
    const std::lock_guard lock(compiling_);
    if (compiled_) {
        return;
    }
    const auto compile_pass = [&](size_t pass) {
        about([&] { return title_of(plan.passes[pass], pipeline, graph); },
              [&] { kernels_[pass] = context.kernel_for(plan.passes[pass].kernel); });
    };
    try {
        if (context.traits().is_bound_to_thread) {
            for (size_t pass = 0; pass < kernels_.size(); ++pass) {
                compile_pass(pass);
            }
        } else {
            context.pool.for_each(kernels_.size(), compile_pass);
        }
    } catch (...) {
        failed_ = true;
        throw;
    }
    compiled_ = true;
}

} // namespace pxw::run
