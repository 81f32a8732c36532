#pragma once

#include "engine/presenter.h"
#include "engine/stage.h"

namespace viewer {

/// Turns wishes into stages, off the threads that draw. One thread builds new plans and reloads
/// shaders. Another tries values on the present plan, so its sliders work during a long build.
class Compiler {
public:
    struct Status {
        std::shared_ptr<const Stage> stage; ///< The last good one, if any.
        std::string error;
        bool is_busy = false;
        bool is_slow = false; ///< One compile has lasted long enough to be worth a word.
    };

    /// `on_news` is called, on any thread, when the status has changed.
    Compiler(const pixweld::Context& context, uint32_t graph_flags, Presenter& presenter,
             std::function<void()> on_news);
    ~Compiler();
    Compiler(const Compiler&) = delete;
    Compiler& operator=(const Compiler&) = delete;

    /// Each has a higher revision. One that has not been started is dropped for the next.
    void request(Wish wish);
    [[nodiscard]] Status status() const;

private:
    void build_plans();
    std::shared_ptr<Plan> build(Wish wish);
    void tune_plans();
    std::shared_ptr<const Stage> tune(const std::shared_ptr<Plan>& plan, const Wish& wish);

    const pixweld::Context& context_;
    uint32_t graph_flags_;
    Presenter& presenter_;
    std::function<void()> on_news_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Wish wish_;
    std::shared_ptr<Plan> plan_;
    std::shared_ptr<const Stage> stage_;
    uint64_t built_revision_ = 0; ///< Of the last wish that the builder is done with.
    bool is_reloading_ = false;
    bool needs_tuning_ = false;
    std::optional<Clock::time_point> building_since_;
    std::optional<Clock::time_point> tuning_since_;
    bool is_stopping_ = false;
    std::string build_error_;
    std::string tune_error_;

    std::thread builder_;
    std::thread tuner_;
};

} // namespace viewer
