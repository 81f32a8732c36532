#include "engine/player.h"

#include <filesystem>

namespace viewer {
namespace {

/// Some containers round times to milliseconds.
constexpr double same_time = 0.00075;
constexpr double idle_seconds = 60;

std::string settled_location(const std::string& location) {
    std::error_code ignored;
    const bool exists = std::filesystem::exists(location, ignored);
    if (location == "-" || std::filesystem::is_fifo(location, ignored)) {
        throw std::runtime_error(
            location +
            ": the viewer cannot read a pipe, since it reads again to seek and to export");
    }
    if (!exists && location == "camera") {
        return "camera:0";
    }
    return exists ? std::filesystem::absolute(location).string() : location;
}

} // namespace

Player::Player(const pixweld::Context& context, const std::vector<std::string>& locations,
               const Options& options, Bell& bell)
    : bell_(bell), inputs_(locations.size()) {
    for (Input& input : inputs_) {
        const std::string& location =
            locations_.emplace_back(settled_location(locations[locations_.size()]));
        if (pxw_source_is_video(location.c_str()) == 0) {
            input.still.emplace(context, location);
            continue;
        }
        input.clip = std::make_unique<Clip>(context, location, options, bell);
        input.current = input.clip->take();
        leader_ = leader_ != nullptr ? leader_ : &input;
    }
    for (Input& input : inputs_) {
        if (input.still) { // Video has no place for a profile.
            input.still->match_profile(context,
                                       leader_ != nullptr ? "" : inputs_[0].still->profile());
        }
    }
    if (leader_ != nullptr) {
        status_.has_video = status_.is_playing = true;
        status_.is_live = leader_->clip->is_live();
        status_.duration = leader_->clip->duration();
        status_.time = value_of(leader_->current.frame.time);
    }
    restart_clock();
}

InputKinds Player::kinds(size_t count) const {
    InputKinds found;
    for (size_t i = 0; i < count; ++i) {
        if (const Clip* clip = inputs_[i].clip.get()) {
            found.has_raw_frames |= clip->is_raw();
            found.has_camera |= clip->is_live() && locations_[i].find("://") == std::string::npos;
        }
    }
    return found;
}

Player::Status Player::status() const {
    const std::lock_guard lock(mutex_);
    Status status = status_;
    status.is_awaiting_frame =
        status_.is_seeking || (leader_ != nullptr && leader_->frames_wanted > 0);
    return status;
}

std::vector<Picture> Player::pictures(const pixweld::Graph& graph) const {
    const std::lock_guard lock(mutex_);
    std::vector<Picture> pictures;
    for (uint32_t i = 0; i < std::min<size_t>(inputs_.size(), graph.input_count()); ++i) {
        const Input& input = inputs_[i];
        pictures.push_back(input.still ? input.still->on_device(graph.input_is_table(i))
                                       : input.current);
        pictures.back().frame.time =
            leader_ != nullptr ? leader_->current.frame.time : pxw_fraction{0, 1};
    }
    return pictures;
}

std::vector<Picture> Player::pictures_on_host() const {
    const std::lock_guard lock(mutex_);
    std::vector<Picture> pictures;
    for (const Input& input : inputs_) {
        pictures.push_back(input.still ? input.still->on_host() : input.current);
        pictures.back().frame.buffer = nullptr; // Then any context can read it.
    }
    return pictures;
}

void Player::play(bool is_playing) {
    const std::lock_guard lock(mutex_);
    status_.is_playing = is_playing && leader_ != nullptr;
    restart_clock();
    bell_.ring();
}

void Player::seek(double seconds) {
    const std::lock_guard lock(mutex_);
    if (leader_ != nullptr && !status_.is_live) {
        head_for(seconds);
    }
}

void Player::step(bool is_forwards) {
    const std::lock_guard lock(mutex_);
    if (leader_ == nullptr) {
        return;
    }
    status_.is_playing = false;
    if (is_forwards && !status_.is_seeking) {
        ++leader_->frames_wanted;
        bell_.ring();
    } else if (!status_.is_live) {
        const double frame = leader_->clip->frame_seconds();
        is_forwards ? head_for(status_.time + frame)
                    : head_for(status_.time - frame, status_.time - same_time);
    }
}

void Player::head_for(double seconds, double latest) {
    const double frame = leader_->clip->frame_seconds();
    const double last = status_.duration > 0 ? status_.duration - frame : HUGE_VAL;
    status_.time = std::max(std::min(seconds, last), 0.0);
    const Seek seek = {status_.time, std::min(latest, status_.time + frame / 2), frame / 2};
    // A seek that is under way is finished first, or a drag would show nothing until it rested.
    if (status_.is_seeking) {
        next_seek_ = seek;
    } else {
        jump(seek);
    }
}

void Player::jump(Seek seek) {
    for (Input& input : inputs_) {
        if (&input == leader_) {
            input.clip->seek(seek.target - seek.reach);
            input.frames_wanted = 0;
        } else if (input.clip && !input.clip->is_live()) {
            const double frame = input.clip->frame_seconds();
            const double end = input.clip->duration();
            // A video that follows, and is shorter, holds its last frame.
            input.clip->seek(std::min(seek.target, end > 0 ? end - frame : seek.target) - frame);
            input.frames_wanted = 1;
        }
    }
    status_.time = seek.target;
    status_.is_seeking = true;
    seek_ = std::move(seek);
}

void Player::read_towards_target() {
    Clip& clip = *leader_->clip;
    const bool reads_from_start = seek_.reach >= seek_.target;
    std::optional<double> next = clip.next_time();
    for (; next && (*next <= seek_.latest || (reads_from_start && !seek_.found));
         next = clip.next_time()) {
        seek_.found = clip.take();
    }
    if (!next && !clip.has_ended()) {
        return;
    }
    if (!seek_.found && !reads_from_start) {
        // The rate varies, or the sound outlasts the pictures.
        seek_.reach = std::max(seek_.reach * 4, 0.25);
        clip.seek(seek_.target - seek_.reach);
        return;
    }
    if (seek_.found) {
        leader_->current = *std::exchange(seek_.found, std::nullopt);
        ++status_.changes;
        ++status_.cuts;
    }
    status_.time = value_of(leader_->current.frame.time);
    status_.is_seeking = false;
    restart_clock();
    if (next_seek_) {
        jump(*std::exchange(next_seek_, std::nullopt));
    }
}

void Player::restart_clock() {
    started_ = Clock::now();
    time_at_start_ = status_.time;
}

bool Player::catch_up(Input& input, double seconds) {
    bool has_moved = false;
    for (std::optional<double> next = input.clip->next_time();
         next && (input.frames_wanted > 0 || *next <= seconds + same_time);
         next = input.clip->next_time()) {
        input.current = input.clip->take();
        input.frames_wanted = std::max(input.frames_wanted - 1, 0);
        has_moved = true;
    }
    input.frames_wanted = input.clip->has_ended() ? 0 : input.frames_wanted;
    status_.changes += has_moved ? 1 : 0;
    return has_moved;
}

double Player::advance() {
    const std::lock_guard lock(mutex_);
    if (leader_ == nullptr) {
        return idle_seconds;
    }
    const auto due = [&](const Input& input, double seconds) {
        return !input.clip->is_live() ? seconds : status_.is_playing ? HUGE_VAL : -HUGE_VAL;
    };
    const auto now = [&] { return time_at_start_ + seconds_since(started_); };
    if (status_.is_seeking) {
        read_towards_target();
    } else if (catch_up(*leader_, due(*leader_, status_.is_playing ? now() : -HUGE_VAL))) {
        status_.time = value_of(leader_->current.frame.time);
        // A decoder that cannot keep up slows the clock, so that there is no rush afterwards.
        constexpr double most_lag = 0.25;
        if (now() - status_.time > most_lag) {
            restart_clock();
        }
    }
    status_.error.clear();
    for (Input& input : inputs_) {
        if (input.clip && &input != leader_ && !status_.is_seeking) {
            catch_up(input, due(input, status_.time));
        }
        if (input.clip && status_.error.empty()) {
            status_.error = input.clip->error();
        }
    }
    if (!status_.is_playing || status_.is_seeking) {
        return idle_seconds;
    }
    if (!leader_->clip->has_ended()) {
        const std::optional<double> next = leader_->clip->next_time();
        return next ? *next - now() : idle_seconds;
    }
    if (status_.is_live || !status_.error.empty()) {
        status_.is_playing = false;
    } else if (const double left = status_.time + leader_->clip->frame_seconds() - now();
               left > 0) {
        return left;
    } else {
        head_for(0);
    }
    return idle_seconds;
}

} // namespace viewer
