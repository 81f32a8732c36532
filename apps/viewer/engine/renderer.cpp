#include "engine/renderer.h"

#include <GL/glcorearb.h>

namespace viewer {

Renderer::Renderer(const pixweld::Context& context, const Compiler& compiler, Presenter& presenter,
                   Bell& bell, Hooks hooks)
    : compiler_(compiler), presenter_(presenter), bell_(bell), hooks_(std::move(hooks)),
      outputs_(context, PXW_MEMORY_DEVICE), thread_([this] {
          hooks_.hold_gl(true);
          run();
          hooks_.hold_gl(false);
      }) {}

Renderer::~Renderer() {
    is_stopping_ = true;
    bell_.ring();
    thread_.join();
}

void Renderer::want_original(bool is_wanted) {
    if (wants_original_.exchange(is_wanted) != is_wanted) {
        bell_.ring();
    }
}

Renderer::Status Renderer::status() const {
    const std::shared_ptr<const Stage> latest = compiler_.status().stage;
    const std::lock_guard lock(mutex_);
    return {shown_, error_, tried_ != latest};
}

void Renderer::run() {
    Pool<Texture> textures;
    Player::Status last;
    bool had_original = false;
    while (!is_stopping_) {
        const std::shared_ptr<const Stage> stage = compiler_.status().stage;
        if (!stage) {
            bell_.wait();
            continue;
        }
        Player& player = *stage->plan->wish.player;
        const double seconds_to_next = player.advance();
        const Player::Status moment = player.status();
        const bool with_original = wants_original_;
        const bool is_due =
            stage != tried_ || moment.changes != last.changes || (with_original && !had_original);
        if (is_due) {
            // A still has no past, however often it is drawn.
            if (!moment.has_video || moment.cuts != last.cuts) {
                stage->plan->live.graph().reset();
            }
            std::shared_ptr<const Shown> shown = shown_;
            std::string error;
            try {
                shown = render(stage, moment, with_original, textures);
            } catch (const std::exception& failure) {
                error = failure.what();
            }
            had_original = with_original;
            const std::shared_ptr<const Stage> retired = tried_; // It is freed outside the lock.
            const std::lock_guard lock(mutex_);
            shown_.swap(shown);
            tried_ = stage;
            error_ = error;
        }
        if (is_due || moment.is_playing != last.is_playing ||
            moment.is_awaiting_frame != last.is_awaiting_frame || moment.error != last.error) {
            hooks_.on_news();
        }
        last = moment;
        if (!is_due) {
            bell_.wait(seconds_to_next);
        }
    }
    const std::lock_guard lock(mutex_);
    shown_.reset();
}

std::shared_ptr<const Shown> Renderer::render(const std::shared_ptr<const Stage>& stage,
                                              const Player::Status& moment, bool with_original,
                                              Pool<Texture>& textures) {
    Plan& plan = *stage->plan;
    pixweld::Graph& graph = plan.live.graph();
    plan.live.take_values(stage->model);
    auto shown = std::make_shared<Shown>();
    shown->stage = stage;
    shown->moment = moment;
    shown->inputs = plan.wish.player->pictures(graph);
    const std::vector<pixweld::Frame> inputs = frames_of(shown->inputs);
    const pixweld::Frame shape = shape_of_output(graph, inputs);
    if (shape.width == 0) {
        return shown;
    }
    shown->picture = outputs_.take(shape);
    const pixweld::Ticket ticket = graph.run(inputs, shown->picture.frame);
    const pxw_timings& timings = ticket.timings();
    shown->pass_ms.assign(timings.pass_ms, timings.pass_ms + timings.pass_count);
    shown->result = presenter_.present_result(shown->picture.frame, textures);
    if (with_original && !inputs.empty()) {
        const bool is_known =
            shown_ && shown_->original.texture && shown_->inputs[0].owner == shown->inputs[0].owner;
        shown->original =
            is_known ? shown_->original : presenter_.present_original(inputs[0], textures);
    }
    glFinish(); // The window draws in another context.
    return shown;
}

} // namespace viewer
