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

    [[nodiscard]] std::span<const uint32_t> all_passes() const { return all_passes_; }
    /// Thread-safe, and quick once it has succeeded. An error names nodes of the graph.
    void compile(Context& context, const graph::Graph& graph, std::span<const uint32_t> passes);
    [[nodiscard]] bool is_pending(std::span<const uint32_t> passes) const {
        return !has(passes) && !failed_;
    }
    [[nodiscard]] const backend::Kernel& kernel(size_t pass) const { return *kernels_[pass]; }

private:
    [[nodiscard]] bool has(std::span<const uint32_t> passes) const;

    std::vector<uint32_t> all_passes_;
    std::mutex compiling_;
    std::vector<std::atomic<bool>> compiled_; ///< By pass.
    std::atomic<bool> failed_ = false;
    std::vector<std::shared_ptr<const backend::Kernel>> kernels_;
};

} // namespace pxw::run
