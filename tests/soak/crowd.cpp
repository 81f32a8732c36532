#include "gauges.h"
#include "ramp.h"
#include "soak.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <iostream>
#include <optional>

namespace soak {
namespace {

constexpr size_t lane_count = 8;
constexpr uint64_t frames_per_change = 4;

struct Middle {
    const char* filter;
    Ramp::Effect effect;
    bool is_temporal = false;
};

constexpr std::array<Middle, 6> middles = {{{"null", {}},
                                            {"gaussian_blur=2", {.blurs = true}},
                                            {"color_invert", {.inverts = true}},
                                            {"low_pass=0", {}, true},
                                            {"flip=flip_x=true", {.mirrors = true}},
                                            {"average_color", {}}}};

/// A graph after so many changes. Its two lifts move apart, so that half a change would show.
struct State {
    static constexpr uint64_t changes_per_middle = 5;
    static constexpr uint64_t lifts = 7;
    static constexpr uint64_t period = changes_per_middle * middles.size() * lifts;

    [[nodiscard]] const Middle& middle() const {
        return middles[changes / changes_per_middle % middles.size()];
    }
    [[nodiscard]] int step() const { return static_cast<int>(changes % lifts); }
    [[nodiscard]] double down() const { return -5 * step() / 255.0; }
    [[nodiscard]] double up() const { return 8 * step() / 255.0; }
    [[nodiscard]] Ramp::Effect effect() const {
        Ramp::Effect effect = middle().effect;
        effect.lift = 3 * step();
        return effect;
    }
    [[nodiscard]] std::string text() const {
        std::string filter = middle().filter;
        filter.insert(std::min(filter.find('='), filter.size()), "@middle");
        return filter + ",brightness@down=" + std::to_string(down()) +
               ",brightness@up=" + std::to_string(up());
    }

    uint64_t changes;
};

/// One graph, and the way in which its thread runs it.
class Lane {
public:
    Lane(const pixweld::Context& context, size_t number)
        : submits_(number % 2 == 1), keeps_old_plan_(number == 5), is_tiled_(number / 2 == 3),
          allocator_(number / 2 == 1 ? &context : nullptr), graph_(context, description()) {
        graph_.load(State{0}.text());
    }

    /// For the one thread that makes changes.
    void change() {
        const State next = {++changes_begun_};
        pixweld::Edit edit;
        edit.set("down", "brightness", next.down()).set("up", "brightness", next.up());
        if (next.changes % State::changes_per_middle != 0) {
            graph_.apply(edit);
        } else if (is_tiled_ && next.middle().is_temporal) {
            graph_.apply(edit.load(without_history(next)));
        } else if (next.changes % 4 == 0) {
            graph_.load(next.text());
        } else {
            edit.remove_node("middle").add_node("middle", next.middle().filter);
            graph_.apply(edit.connect_input(0, "middle").connect("middle", "down"));
        }
        changes_done_ = next.changes;
        size_number_ = next.changes / 3;
    }

    void start_frame(uint64_t number) {
        Frame& frame = frames_[number % frames_.size()];
        finish(frame);
        const Ramp& ramp = frame.ramp.emplace(size_number_, number);
        ramp.paint(frame.input.fit(ramp, allocator_));
        const pxw_frame& output = frame.output.fit(ramp, allocator_);
        frame.oldest_state = changes_done_;
        frame.ticket = submits_ ? graph_.submit(frame.input.frame(), output)
                                : graph_.run(frame.input.frame(), output);
        frame.newest_state = changes_begun_;
        if (keeps_old_plan_) {
            frame.oldest_state = frame.newest_state - std::min(frame.newest_state, State::period);
        }
    }

    void finish_all() { std::ranges::for_each(frames_, finish); }

private:
    struct Frame {
        std::optional<Ramp> ramp;
        Canvas input;
        Canvas output;
        pixweld::Ticket ticket;
        uint64_t oldest_state = 0; ///< That it may have seen.
        uint64_t newest_state = 0;
    };

    static void finish(Frame& frame) {
        if (!frame.ramp) {
            return;
        }
        frame.ticket.wait();
        const Ramp ramp = *std::exchange(frame.ramp, std::nullopt);
        for (uint64_t state = frame.newest_state + 1; state-- > frame.oldest_state;) {
            if (ramp.is_shown(frame.output.frame(), State{state}.effect())) {
                return;
            }
        }
        require(false, "a frame has wrong pixels for " + State{frame.newest_state}.text());
    }

    /// A temporal filter cannot be tiled.
    static std::string without_history(const State& state) {
        const std::string text = state.text();
        return "null@middle" + text.substr(text.find(','));
    }

    [[nodiscard]] pxw_graph_desc description() const {
        pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
        desc.flags = keeps_old_plan_ ? PXW_GRAPH_KEEP_OLD_PLAN : 0;
        desc.tile_side = is_tiled_ ? 32 : 0;
        return desc;
    }

    bool submits_;
    bool keeps_old_plan_;
    bool is_tiled_;
    const pixweld::Context* allocator_;
    std::atomic<uint64_t> changes_begun_ = 0;
    std::atomic<uint64_t> changes_done_ = 0;
    std::atomic<uint64_t> size_number_ = 0;
    std::array<Frame, 3> frames_;
    pixweld::Graph graph_; ///< Goes first, and so waits for the frames.
};

/// Keeps the lanes and the changes in step, so that a run does as much on any machine.
class Pace {
public:
    /// Whether the thread may go on. Each of these waits for the other side.
    bool await_frame(uint64_t number) {
        constexpr uint64_t lead = 3 * frames_per_change;
        return wait([&] { return number < rounds_ * frames_per_change + lead; });
    }
    bool await_round(uint64_t number) {
        return wait([&] { return frames_ >= number * frames_per_change * lane_count; });
    }
    void count_frame() {
        update([&] { ++frames_; });
    }
    void count_round() {
        update([&] { ++rounds_; });
    }

    /// Runs `body` on a new thread. If it throws, all the others stop.
    template <typename Body> std::future<void> start(Body body) {
        return std::async(std::launch::async, [this, body] {
            try {
                body();
            } catch (...) {
                update([&] { has_failed_ = true; });
                throw;
            }
        });
    }

private:
    template <typename Condition> bool wait(const Condition& condition) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return has_failed_ || condition(); });
        return !has_failed_;
    }
    template <typename Change> void update(const Change& change) {
        const std::lock_guard lock(mutex_);
        change();
        changed_.notify_all();
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    uint64_t frames_ = 0;
    uint64_t rounds_ = 0;
    bool has_failed_ = false;
};

} // namespace

void run_crowd(const std::string& backend, uint64_t frames) {
    constexpr uint64_t frames_per_round = lane_count * frames_per_change;
    const uint64_t rounds = (frames + frames_per_round - 1) / frames_per_round;
    const pixweld::Context context = open(backend);
    Gauges gauges(rounds * frames_per_round);
    std::deque<Lane> lanes;
    Pace pace;
    std::vector<std::future<void>> threads;
    threads.reserve(lane_count + 1);
    for (size_t i = 0; i < lane_count; ++i) {
        threads.push_back(pace.start([&, &lane = lanes.emplace_back(context, i)] {
            for (uint64_t n = 0; n < rounds * frames_per_change && pace.await_frame(n); ++n) {
                lane.start_frame(n);
                pace.count_frame();
            }
            lane.finish_all();
            pace.await_frame((rounds + 3) * frames_per_change - 1); // Stays for the last reading.
        }));
    }
    threads.push_back(pace.start([&] {
        for (uint64_t n = 1; n <= rounds && pace.await_round(n); ++n) {
            std::ranges::for_each(lanes, &Lane::change);
            gauges.note(n * frames_per_round, context.stats().buffer_bytes_live);
            pace.count_round();
        }
    }));
    for (std::future<void>& thread : threads) {
        thread.get();
    }
    std::cout << rounds * frames_per_round << " frames, " << rounds * lane_count << " changes, "
              << context.stats().kernels_compiled << " kernels\n";
    gauges.require_level();
    lanes.clear();
    require(context.stats().buffer_bytes_live == 0, "buffers outlive their graphs");
}

} // namespace soak
