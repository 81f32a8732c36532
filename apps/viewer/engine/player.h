#pragma once

#include "engine/clip.h"
#include "engine/still.h"

#include <cmath>

namespace viewer {

/// The graph's inputs and their clock. The first video leads, and starts again at its end. Any
/// thread may call it, and only the constructor and the destructor wait.
class Player {
public:
    struct Status {
        bool has_video = false;
        bool is_live = false;
        bool is_playing = false;
        bool is_seeking = false;
        bool is_awaiting_frame = false; ///< After a seek or a step.
        double time = 0;                ///< In seconds.
        double duration = 0;            ///< 0: unknown.
        uint64_t changes = 0;           ///< Counts the times that pictures() became another.
        uint64_t cuts = 0;              ///< Counts the jumps in time.
        std::string error = {};
    };

    /// `bell` rings when advance() may have something to do.
    Player(const pixweld::Context& context, const std::vector<std::string>& locations,
           const Options& options, Bell& bell);

    /// Those that are files are absolute.
    [[nodiscard]] const std::vector<std::string>& locations() const { return locations_; }
    /// Among the first `count` inputs.
    [[nodiscard]] InputKinds kinds(size_t count) const;
    [[nodiscard]] Status status() const;
    /// One for each input that `graph` takes.
    [[nodiscard]] std::vector<Picture> pictures(const pixweld::Graph& graph) const;
    /// One for each input.
    [[nodiscard]] std::vector<Picture> pictures_on_host() const;

    void play(bool is_playing);
    /// To the nearest frame.
    void seek(double seconds);
    /// Pauses, one frame later or earlier.
    void step(bool is_forwards);
    /// Takes the frames that are due, and gives the seconds until the next one is.
    double advance();

private:
    struct Input {
        std::optional<Still> still;
        std::unique_ptr<Clip> clip;
        Picture current;       ///< Of a clip.
        int frames_wanted = 0; ///< Whatever their times.
    };

    /// A seek ends on the last frame that is not later than `latest`, or else on the first.
    struct Seek {
        double target = 0;
        double latest = 0;
        double reach = 0; ///< How far before the target the leader reads from.
        std::optional<Picture> found = {};
    };

    void head_for(double seconds, double latest = HUGE_VAL);
    void jump(Seek seek);
    void read_towards_target();
    bool catch_up(Input& input, double seconds);
    void restart_clock();

    Bell& bell_;
    std::vector<std::string> locations_;
    std::vector<Input> inputs_;
    Input* leader_ = nullptr;

    mutable std::mutex mutex_;
    Status status_;
    Clock::time_point started_;
    double time_at_start_ = 0;
    Seek seek_;
    std::optional<Seek> next_seek_;
};

} // namespace viewer
