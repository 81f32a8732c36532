#pragma once

#include "plan/plan.h"
#include "run/context.h"

namespace pxw::run {

/// A plan and its kernels, shared by every state of a graph that has the same pipeline.
class Program {
public:
    Program(plan::Pipeline planned, const plan::Options& options);

    const plan::Pipeline pipeline;
    const plan::Plan plan;
    const uint64_t id; ///< Unlike its address, never another program's.

    /// Thread-safe, and quick once it has succeeded. An error names nodes of the graph.
    void compile(Context& context, const graph::Graph& graph);
    [[nodiscard]] bool is_pending() const { return !compiled_ && !failed_; }
    [[nodiscard]] const backend::Kernel& kernel(size_t pass) const { return *kernels_[pass]; }

private:
    std::mutex compiling_;
    std::atomic<bool> compiled_ = false;
    std::atomic<bool> failed_ = false;
    std::vector<std::shared_ptr<const backend::Kernel>> kernels_;
};

} // namespace pxw::run
