#include "engine/compiler.h"

#include "engine/file_watch.h"

#include <nlohmann/json.hpp>

namespace viewer {
namespace {

bool suits(const std::shared_ptr<Plan>& plan, const Wish& wish) {
    return plan && plan->wish.player == wish.player &&
           plan->wish.described.graph.has_structure_of(wish.described.graph);
}

bool is_slow(std::optional<Clock::time_point> start) {
    return start && seconds_since(*start) > 0.2;
}

/// Gives the output's shape, which is 0x0 if its branch is off.
pixweld::Frame compile(pixweld::Graph& graph, const std::vector<Picture>& pictures) {
    const std::vector<pixweld::Frame> inputs = frames_of(pictures);
    const pixweld::Frame shape = shape_of_output(graph, inputs);
    if (shape.width != 0) {
        graph.prepare(inputs, shape);
    }
    return shape;
}

} // namespace

Compiler::Compiler(const pixweld::Context& context, uint32_t graph_flags, Presenter& presenter,
                   std::function<void()> on_news)
    : context_(context), graph_flags_(graph_flags), presenter_(presenter),
      on_news_(std::move(on_news)), builder_([this] { build_plans(); }),
      tuner_([this] { tune_plans(); }) {}

Compiler::~Compiler() {
    {
        const std::lock_guard lock(mutex_);
        is_stopping_ = true;
    }
    changed_.notify_all();
    builder_.join();
    tuner_.join();
}

void Compiler::request(Wish wish) {
    const std::lock_guard lock(mutex_);
    wish_ = std::move(wish);
    needs_tuning_ = plan_ != nullptr;
    changed_.notify_all();
}

Compiler::Status Compiler::status() const {
    const std::lock_guard lock(mutex_);
    return {stage_, build_error_.empty() ? tune_error_ : build_error_,
            built_revision_ != wish_.revision || is_reloading_ || needs_tuning_ || tuning_since_,
            is_slow(building_since_) || is_slow(tuning_since_)};
}

void Compiler::build_plans() {
    constexpr std::chrono::milliseconds between_looks(100);
    // The cure for an error may be a file that is not watched yet, such as a new include.
    constexpr double seconds_between_retries = 2;
    FileWatch watch;
    bool plan_is_stale = false;
    Clock::time_point last_try;
    std::unique_lock lock(mutex_);
    while (!is_stopping_) {
        const Wish wish = wish_;
        const bool is_new = wish.revision != built_revision_;
        lock.unlock();
        watch.add(wish.described.infos);
        const bool was_saved = watch.has_changed();
        lock.lock();
        plan_is_stale |= was_saved;
        if (!plan_is_stale && suits(plan_, wish)) {
            build_error_.clear();
        } else if (is_new || was_saved ||
                   (!build_error_.empty() && seconds_since(last_try) > seconds_between_retries)) {
            is_reloading_ = was_saved;
            building_since_ = Clock::now();
            lock.unlock();
            on_news_();
            std::shared_ptr<Plan> plan;
            std::string error;
            try {
                plan = build(wish);
            } catch (const std::exception& failure) {
                error = failure.what();
            }
            last_try = Clock::now();
            lock.lock();
            build_error_ = error;
            is_reloading_ = false;
            building_since_.reset();
            if (plan) {
                plan_.swap(plan);
                plan_is_stale = false;
                needs_tuning_ = true;
                changed_.notify_all();
            }
            built_revision_ = wish.revision;
            lock.unlock();
            plan.reset();
            on_news_();
            lock.lock();
        }
        if (std::exchange(built_revision_, wish.revision) != wish.revision) {
            on_news_();
        }
        changed_.wait_for(lock, between_looks,
                          [&] { return is_stopping_ || wish_.revision != built_revision_; });
    }
}

std::shared_ptr<Plan> Compiler::build(Wish wish) {
    const FilterInfos before =
        std::exchange(wish.described.infos, describe_all(context_, wish.described.graph));
    fit_inputs(wish.described.graph, before, wish.described.infos);
    auto plan = std::make_shared<Plan>(Plan{
        wish, {context_, wish.described, graph_flags_}, {context_, wish.described, graph_flags_}});
    const std::vector<Picture> pictures = wish.player->pictures(plan->live.graph());
    compile(plan->trial.graph(), pictures);
    if (const pixweld::Frame output = compile(plan->live.graph(), pictures); output.width != 0) {
        presenter_.prepare_result(output);
    }
    if (!pictures.empty()) {
        presenter_.prepare_original(pictures[0].frame);
    }
    return plan;
}

void Compiler::tune_plans() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return needs_tuning_ || is_stopping_; });
        if (is_stopping_) {
            return;
        }
        needs_tuning_ = false;
        tuning_since_ = Clock::now();
        {
            const std::shared_ptr<Plan> plan = plan_;
            const Wish wish = wish_;
            lock.unlock();
            std::shared_ptr<const Stage> stage;
            std::string error;
            try {
                stage = tune(plan, wish);
            } catch (const std::exception& failure) {
                // Values that are meant for another structure may well not suit this one.
                error = suits(plan, wish) ? failure.what() : "";
            }
            const std::lock_guard publishing(mutex_);
            if (stage) {
                stage_.swap(stage);
            }
            tune_error_ = error;
            tuning_since_.reset();
        }
        on_news_();
        lock.lock();
    }
}

std::shared_ptr<const Stage> Compiler::tune(const std::shared_ptr<Plan>& plan, const Wish& wish) {
    pixweld::Graph& graph = plan->trial.graph();
    plan->trial.take_values(wish.described.graph);
    Stage stage = {
        plan, plan->trial.model(), suits(plan, wish) ? wish.revision : plan->wish.revision, {}};
    const std::vector<Picture> pictures = plan->wish.player->pictures(graph);
    if (const pixweld::Frame output = compile(graph, pictures); output.width != 0) {
        presenter_.prepare_result(output);
        const auto explained =
            nlohmann::json::parse(graph.explain(frames_of(pictures), PXW_FORM_JSON, output));
        for (const nlohmann::json& pass : explained.at("passes")) {
            stage.passes.push_back(pass.at("nodes").get<std::vector<std::string>>());
        }
    }
    return std::make_shared<const Stage>(std::move(stage));
}

} // namespace viewer
