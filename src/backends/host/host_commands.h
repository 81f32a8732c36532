#pragma once

#include "backends/backend.h"

namespace pxw::backend {

/// For HostKernels. The work is done in wait(), by the thread that would otherwise sleep.
class HostCommands : public Commands {
public:
    explicit HostCommands(ThreadPool& pool) : pool_(pool) {}

    void record(std::span<const Step> steps) override { steps_ = steps; }
    void submit() override {}
    void wait(std::span<double> step_ms) override;

protected:
    [[nodiscard]] ThreadPool& pool() const { return pool_; }
    /// May run some of the first steps as one. Gives how many, and each one's share of the time.
    virtual size_t run_joined(std::span<const Step> /*steps*/, std::span<double> /*shares*/) {
        return 0;
    }
    /// Shares its rows among the threads. Several threads may call it at once.
    virtual void run(const Dispatch& dispatch);

private:
    size_t run_first(std::span<const Step> steps, std::span<double> shares);
    void copy(const Copy& copy);

    ThreadPool& pool_;
    std::span<const Step> steps_;
};

} // namespace pxw::backend
