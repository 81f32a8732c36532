// Asynchronous frames and threads. `make test-threads` runs these under ThreadSanitizer.

#include "support/api.h"

#include <atomic>
#include <future>
#include <set>
#include <thread>

namespace {

using namespace test;
using pixweld::Context;
using pixweld::Edit;
using pixweld::Graph;
using pixweld::Ticket;

ON_EVERY_BACKEND(Threads);

Picture gray(int level, uint32_t width = 9) {
    return Picture::flat(width, 5, {level, level, level, 255});
}

/// The level of a picture that is flat, or else -1.
int level_of(const Picture& picture) {
    const int level = picture.levels(0, 0)[0];
    return difference(picture, gray(level, picture.width)) == 0 ? level : -1;
}

Graph one_at_a_time(const Context& context, const char* text) {
    pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
    desc.text = text;
    desc.frames_in_flight = 1;
    return {context, desc};
}

/// Keeps a graph's thread inside a callback for as long as it lives.
class Blockage {
public:
    explicit Blockage(Graph& graph) {
        ticket_ =
            graph.submit(input_, output_, [this](pxw_ticket* /*ticket*/, pxw_status /*status*/) {
                entered_.set_value();
                released_.get_future().wait();
            });
        entered_.get_future().wait();
    }
    ~Blockage() {
        released_.set_value();
        pxw_ticket_wait(ticket_.get(), -1);
    }

private:
    Picture input_ = gray(0);
    Picture output_ = gray(0);
    std::promise<void> entered_;
    std::promise<void> released_;
    Ticket ticket_;
};

TEST_P(Threads, EachFrameHasItsOwnParametersAndCompletesInOrder) {
    constexpr int count = 60;
    Graph graph(backend(), "brightness,box_blur");
    const Picture large = gray(10, 300);
    const Picture small = gray(10);
    std::vector<Picture> outputs;
    std::vector<int> order;
    Ticket last;
    for (int i = 0; i < count; ++i) {
        const Picture& input = i % 3 == 0 ? large : small;
        graph.set("brightness", "brightness", i / 255.0);
        last = graph.submit(input, outputs.emplace_back(input.width, 5),
                            [&order, i](pxw_ticket* /*ticket*/, pxw_status status) {
                                order.push_back(status == PXW_OK ? i : -1);
                            });
    }
    last.wait();
    ASSERT_EQ(order.size(), count);
    for (int i = 0; i < count; ++i) {
        EXPECT_EQ(order[i], i);
        EXPECT_EQ(level_of(outputs[i]), 10 + i);
    }
}

/// The levels of the frames that are made while another thread keeps changing the graph.
std::set<int> levels_under_changes(const Context& context, uint32_t tile_side, int frames) {
    pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
    desc.text = "brightness@a=0.1,box_blur,brightness@b=0.1";
    desc.tile_side = tile_side;
    Graph graph(context, desc);
    std::atomic<bool> finished = false;
    std::thread changer([&] {
        for (int i = 0; !finished; ++i) {
            const double step = i % 2 == 0 ? -0.1 : 0.1;
            graph.apply(Edit()
                            .set("a", "brightness", step)
                            .set("box_blur", "enable", i / 2 % 2)
                            .set("b", "brightness", step));
            std::this_thread::yield();
        }
    });
    const Picture input = gray(100);
    const Picture output = gray(0);
    std::set<int> seen;
    for (int frame = 0; frame < frames || (seen.size() < 2 && frame < 100000); ++frame) {
        graph.run(input, output);
        seen.insert(level_of(output));
    }
    finished = true;
    changer.join();
    return seen;
}

TEST_P(Threads, ValuesSetTogetherFromAnotherThreadTakeEffectTogether) {
    EXPECT_THAT(levels_under_changes(backend(), 0, 10'000), testing::ElementsAre(49, 151));
}

TEST_P(Threads, AllTilesOfAFrameHaveTheSameValues) {
    EXPECT_THAT(levels_under_changes(backend(), 4, 100), testing::ElementsAre(49, 151));
}

TEST_P(Threads, ManyThreadsCanShareAContextAndAGraph) {
    const Context fresh(strict_desc(GetParam()));
    Graph shared(fresh, "color_invert");
    std::vector<std::future<int>> faults;
    faults.reserve(4);
    for (int id = 0; id < 4; ++id) {
        faults.push_back(std::async(std::launch::async, [&, id] {
            Graph own(fresh, id % 2 == 0 ? "brightness" : "brightness,swirl");
            int wrong = 0;
            for (int frame = 0; frame < 25; ++frame) {
                const Picture input = gray(frame, frame == 7 ? 30000 : 1 + frame + id);
                const Picture output = Picture::like(input);
                own.set("brightness", "brightness", 10 * id / 255.0);
                own.run(input, output);
                if (frame % 2 == 0) {
                    shared.run(output, output);
                } else {
                    shared.submit(output, output).wait();
                }
                wrong += output.levels(input.width - 1, 4)[0] == 255 - frame - 10 * id ? 0 : 1;
            }
            return wrong;
        }));
    }
    for (std::future<int>& count : faults) {
        EXPECT_EQ(count.get(), 0);
    }
}

TEST_P(Threads, AStalledGraphHoldsUpNeitherItsCallerNorAnotherGraph) {
    Graph stalled = one_at_a_time(backend(), "color_invert");
    const Picture input = gray(5);
    const Picture kept = gray(0);
    const Picture dropped = gray(0);
    Ticket waiting;
    Ticket cancelled;
    {
        const Blockage blockage(stalled);
        cancelled = stalled.submit(input, dropped);
        waiting = stalled.submit(input, kept);
        cancelled.cancel();
        EXPECT_EQ(level_of(run(backend(), "color_invert", input)), 250);
        EXPECT_FALSE(waiting.done());
        EXPECT_FALSE(waiting.wait_for(std::chrono::milliseconds(1)));
        EXPECT_EQ(pxw_ticket_timings(waiting.get()), nullptr);
    }
    waiting.wait();
    EXPECT_EQ(level_of(kept), 250);
    EXPECT_FAILS(cancelled.wait(), PXW_ERROR_CANCELLED, "cancelled");
    EXPECT_EQ(level_of(dropped), 0);
}

TEST_P(Threads, HandlesCanBeDestroyedInAnyOrderWithFramesInFlight) {
    const Picture input = gray(5);
    std::vector<Ticket> tickets;
    std::atomic<size_t> callbacks = 0;
    {
        std::optional<Context> fresh(strict_desc(GetParam()));
        Graph graph(*fresh, "box_blur");
        for (int i = 0; i < 20; ++i) {
            tickets.push_back(
                graph.submit(input, fresh->allocate(input),
                             [&](pxw_ticket* /*ticket*/, pxw_status /*status*/) { ++callbacks; }));
        }
        fresh.reset();
        tickets[0].wait();
    }
    EXPECT_EQ(callbacks, tickets.size());
    for (const Ticket& ticket : tickets) {
        EXPECT_THAT(pxw_ticket_wait(ticket.get(), 0), testing::AnyOf(PXW_OK, PXW_ERROR_CANCELLED));
    }
}

TEST_P(Threads, ACallbackCanSubmitButNotWaitForItsGraph) {
    Graph graph(backend(), "color_invert");
    const Picture picture = gray(5);
    Ticket second;
    graph
        .submit(picture, picture,
                [&](pxw_ticket* ticket, pxw_status /*status*/) {
                    EXPECT_EQ(pxw_ticket_wait(ticket, -1), PXW_OK);
                    EXPECT_NE(pxw_ticket_timings(ticket), nullptr);
                    EXPECT_EQ(level_of(picture), 250);
                    EXPECT_FAILS(graph.run(picture, picture), PXW_ERROR_ARGUMENT, "callback");
                    second = graph.submit(picture, picture);
                })
        .wait();
    second.wait();
    EXPECT_EQ(level_of(picture), 5);
}

TEST_P(Threads, ACallbackCanDestroyItsTicketAndItsGraph) {
    struct Owner {
        std::optional<Graph> graph;
        pxw_ticket* ticket = nullptr;
        std::promise<void> gone;
    } owner;
    Context fresh(strict_desc(GetParam()));
    const Picture picture = gray(5);
    const pxw_frame* frame = &picture;
    pxw_run_desc run = PXW_INIT(pxw_run_desc);
    run.inputs = run.outputs = &frame;
    run.input_count = run.output_count = 1;
    run.user = &owner;
    run.on_done = [](pxw_ticket* ticket, pxw_status /*status*/, void* user) {
        Owner& own = *static_cast<Owner*>(user);
        EXPECT_EQ(own.ticket, ticket);
        pxw_ticket_destroy(own.ticket);
        own.graph.reset();
        own.gone.set_value();
    };
    std::future<void> gone = owner.gone.get_future();
    ASSERT_EQ(
        pxw_graph_submit(owner.graph.emplace(fresh, "color_invert").get(), &run, &owner.ticket),
        PXW_OK);
    gone.wait();
    EXPECT_EQ(level_of(picture), 250);
    while (fresh.stats().buffer_bytes_live > 0) {
        std::this_thread::yield();
    }
}

TEST_P(Threads, ARunDoesNotWaitForEarlierFramesToComplete) {
    Graph graph(backend(), "color_invert");
    const Blockage blockage(graph);
    EXPECT_EQ(level_of(run(graph, gray(5))), 250);
}

TEST_P(Threads, FramesCanKeepTheOldPlanWhileANewOneCompiles) {
    const Context fresh(strict_desc(GetParam()));
    Graph graph(fresh, "brightness=0.2", PXW_GRAPH_KEEP_OLD_PLAN);
    const Picture input = gray(100);
    const Picture output = gray(0);
    const auto next_level = [&] {
        graph.run(input, output);
        return level_of(output);
    };
    EXPECT_EQ(next_level(), 151);
    graph.load("color_invert");
    EXPECT_EQ(next_level(), 151);
    int level = 151;
    for (int frame = 0; level == 151 && frame < 1'000'000; ++frame) {
        level = next_level();
    }
    EXPECT_EQ(level, 155);

    graph.load("exposure=1");
    graph.prepare(input, output);
    EXPECT_EQ(next_level(), 200);
}

} // namespace
