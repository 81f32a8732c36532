#pragma once

#include "engine/compiler.h"

namespace viewer {

/// One finished frame.
struct Shown {
    std::shared_ptr<const Stage> stage;
    Picture picture;             ///< On the device. 0x0 if its branch is off.
    std::vector<Picture> inputs; ///< The picture borrows their profile.
    Presented result;
    Presented original; ///< Input 0, if it was wanted.
    std::vector<double> pass_ms;
    Player::Status moment;
};

/// The thread that runs the graph, whenever its stage or its inputs change.
class Renderer {
public:
    struct Status {
        std::shared_ptr<const Shown> shown; ///< The last good frame, if any.
        std::string error;
        bool is_busy = false; ///< The latest stage has not been tried yet.
    };
    struct Hooks {
        /// Makes current, or lets go of, an OpenGL context that shares textures with the window's.
        std::function<void(bool)> hold_gl;
        std::function<void()> on_news;
    };

    /// `bell` must ring when the compiler or a player has news.
    Renderer(const pixweld::Context& context, const Compiler& compiler, Presenter& presenter,
             Bell& bell, Hooks hooks);
    /// Nobody may hold a Shown any more.
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    void want_original(bool is_wanted);
    [[nodiscard]] Status status() const;

private:
    void run();
    std::shared_ptr<const Shown> render(const std::shared_ptr<const Stage>& stage,
                                        const Player::Status& moment, bool with_original,
                                        Pool<Texture>& textures);

    const Compiler& compiler_;
    Presenter& presenter_;
    Bell& bell_;
    Hooks hooks_;
    FramePool outputs_;
    std::atomic<bool> wants_original_ = false;
    std::atomic<bool> is_stopping_ = false;

    mutable std::mutex mutex_; ///< Only the thread itself writes these.
    std::shared_ptr<const Shown> shown_;
    std::shared_ptr<const Stage> tried_;
    std::string error_;

    std::thread thread_;
};

} // namespace viewer
