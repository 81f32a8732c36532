#include "faults/folder.h"
#include "faults/steps.h"
#include "support/native.h"

#include <pixweld/render.hpp>

#include <future>
#include <thread>

namespace test {
namespace {

using pixweld::Edit;

void opens_a_context(const Stage& stage) {
    const Context context = surely([&] { return Context(stage.desc); });
    Graph graph = make_graph(context, "color_invert");
    expect_run(graph, 155);
}

void fills_the_cache(const Stage& stage) {
    const Folder empty;
    pxw_context_desc desc = stage.desc;
    desc.cache_dir = empty.name.c_str();
    Graph graph = make_graph(surely([&] { return Context(desc); }), "color_invert");
    expect_run(graph, 155);
    for (const auto& entry : std::filesystem::directory_iterator(empty.name)) {
        EXPECT_THAT(entry.path().stem().string(), testing::Not(testing::HasSubstr("-")))
            << "half made";
    }
}

void shares_out_work(const Stage& stage) {
    pxw_context_desc desc = stage.desc;
    desc.threads = 3;
    const Context context = surely([&] { return Context(desc); });
    Graph graph = surely([&] { return Graph(context, "color_invert"); }); // It has two kernels.
    expect_run(graph, 155);
}

void edits(const Stage& stage) {
    Graph graph = make_graph(stage.context, "color_invert");
    surely([&] { graph.load("brightness@a=0.2,color_invert@b"); }, &graph);
    surely([&] { graph.set("a", "brightness", "0.1@0s linear 0.3@2s"); }, &graph);
    surely([&] { graph.set("a", "brightness", 0.4); }, &graph);
    Edit edit = surely([] { return Edit(); });
    surely([&] { edit.remove_node("b"); });
    surely([&] { edit.add_node("a_name_too_long_for_a_short_string", "exposure"); });
    surely([&] { edit.connect("a", "a_name_too_long_for_a_short_string"); });
    surely([&] { edit.connect_output("a_name_too_long_for_a_short_string", 0); });
    surely([&] { edit.set("a_name_too_long_for_a_short_string", "exposure", -1.0); });
    surely([&] { graph.apply(edit); }, &graph);
    expect_run(graph, 101);
}

void saves_and_describes(const Stage& stage) {
    Graph graph = make_graph(stage.context, "[0]brightness=0.2[a];[a][0]difference_blend");
    for (const pxw_text_form form : {PXW_FORM_TEXT, PXW_FORM_JSON}) {
        const std::string text = surely([&] { return graph.save(form); });
        surely([&] { graph.load(text); }, &graph);
        EXPECT_THAT(surely([&] { return graph.explain(red(0), form); }),
                    testing::HasSubstr("brightness"));
    }
    EXPECT_EQ(surely([&] { return graph.nodes(); }).size(), 2);
    EXPECT_EQ(surely([&] { return graph.describe_output(red(0)); }).width, 9);
    expect_run(graph, 51);
}

void runs_passes(const Stage& stage) {
    Graph graph = make_graph(stage.context, "gaussian_blur=1,color_invert,average_color@mean");
    surely([&] { graph.prepare(red(0)); }, &graph);
    for (const uint32_t width : {9, 40}) {
        const Ticket ticket = expect_run(graph, 155, width);
        EXPECT_NEAR(ticket.result("mean", "average_color")[0] * 255, 155, 0.01);
    }
}

void remembers(const Stage& stage) {
    Graph graph = make_graph(stage.context, "low_pass=0.6,average_color");
    expect_run(graph, 40);
    // A frame that fails may make the filter start again, but leaves nothing half written.
    const Picture picture = red(0);
    surely([&] { graph.run(red(100), picture); });
    expect_red(picture, Fault::has_struck() && picture.levels(0, 0)[0] == 40 ? 40 : 64);
}

void stays_on_the_device(const Stage& stage) {
    Graph graph = make_graph(stage.context, "color_invert");
    const Picture picture = red(100);
    const auto allocate = [&] { return stage.context.allocate(picture, PXW_MEMORY_DEVICE); };
    const pixweld::OwnedFrame input = surely(allocate);
    const pixweld::OwnedFrame output = surely(allocate);
    surely([&] { stage.context.copy(picture, input); });
    surely([&] { graph.run(input, output); });
    surely([&] { stage.context.copy(output, picture); });
    expect_red(picture, 155);
}

void runs_tiles_and_batches(const Stage& stage) {
    Graph tiled = make_graph(stage.context, "sharpen", 16);
    expect_run(tiled, 100, 20);
    Graph graph = make_graph(stage.context, "color_invert");
    const std::array pictures = {red(100), red(50, 4), red(0), red(0, 4)};
    surely([&] { graph.run_batch(2, {pictures[0], pictures[1]}, {pictures[2], pictures[3]}); });
    expect_red(pictures[2], 155);
    expect_red(pictures[3], 205);
}

void is_destroyed_in_flight(const Stage& stage) {
    const Picture input = red(100);
    const std::array outputs = {red(0), red(0), red(0)};
    std::array<Ticket, 3> tickets;
    std::atomic<size_t> callbacks = 0;
    {
        Graph graph = make_graph(stage.context, "color_invert");
        surely([&] { graph.submit(input, outputs[0]).wait(); });
        expect_red(outputs[0], 155);
        for (size_t i = 0; i < tickets.size(); ++i) {
            tickets[i] = surely(
                [&] { return graph.submit(input, outputs[i], [&](auto...) { ++callbacks; }); });
        }
    }
    EXPECT_EQ(callbacks, tickets.size());
    for (size_t i = 0; i < tickets.size(); ++i) {
        const pxw_status status = pxw_ticket_wait(tickets[i].get(), 0);
        if (status == PXW_OK) {
            expect_red(outputs[i], 155);
        } else if (status != PXW_ERROR_CANCELLED) {
            EXPECT_TRUE(Fault::has_struck());
            EXPECT_THAT(status, testing::AnyOf(PXW_ERROR_MEMORY, PXW_ERROR_DEVICE));
        }
    }
}

void is_destroyed_by_its_callback(const Stage& stage) {
    const Picture picture = red(100);
    std::optional<Graph> graph = make_graph(stage.context, "color_invert");
    std::promise<void> thread_ends; // The graph goes after the callback, on the same thread.
    const std::future<void> is_gone = thread_ends.get_future();
    const auto destroy = [&](auto...) {
        graph.reset();
        const Fault::Pause pause;
        thread_ends.set_value_at_thread_exit();
    };
    surely([&] { graph->submit(picture, picture, destroy); });
    is_gone.wait();
}

void keeps_its_old_plan(const Stage& stage) {
    Graph graph = surely([&] {
        return Graph(stage.context, "null", PXW_GRAPH_KEEP_OLD_PLAN | PXW_GRAPH_NO_SPARE_KERNELS);
    });
    expect_run(graph, 100);
    surely([&] { graph.load("color_invert"); }, &graph);
    const Picture output = red(100);
    while (output.levels(0, 0)[0] == 100) {
        surely([&] { graph.run(red(100), output); });
        const Fault::Pause pause;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    expect_red(output, 155);
}

void adds_filters(const Stage& stage) {
    const Context context = surely([&] { return Context(stage.desc); });
    surely([&] {
        context.add_filter("halve", "uniform float by = 2.0; /// Range: 1 to 4.\n"
                                    "vec4 apply(vec4 c) { return vec4(c.rgb / by, c.a); }");
    });
    surely([&] { context.add_table("negative", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n"); });
    surely([&] { context.add_native(native("upend", nullptr, flip_rows)); });
    EXPECT_EQ(surely([&] { return pixweld::describe_filter("halve", context.get()); }).input_count,
              1);
    Graph graph = make_graph(context, "halve,negative,upend");
    expect_run(graph, 205);
}

void renders_and_bakes(const Stage& stage) {
    Graph graph = make_graph(stage.context, "color_invert", 16);
    const Picture input = red(100, 20);
    const Picture output = red(0, 20);
    const pixweld::Render render = surely([&] { return pixweld::Render(graph, input, output); });
    EXPECT_EQ(surely([&] { return render.input_area({2, 1, 3, 4}); }).width, 3);
    surely([&] { render.region({0, 0, 20, 5}, output); });
    expect_red(output, 155);
    pxw_bake_desc desc = PXW_INIT(pxw_bake_desc);
    desc.size = 2;
    EXPECT_THAT(surely([&] { return graph.bake(desc); }), testing::HasSubstr("LUT_3D_SIZE 2"));
}

} // namespace

std::vector<Story> graph_stories() {
    return {STORY(opens_a_context),
            STORY(fills_the_cache),
            STORY(shares_out_work),
            STORY(edits),
            STORY(saves_and_describes),
            STORY(runs_passes),
            STORY(remembers),
            STORY(stays_on_the_device),
            STORY(runs_tiles_and_batches),
            STORY(is_destroyed_in_flight),
            STORY(is_destroyed_by_its_callback),
            STORY(keeps_its_old_plan),
            STORY(adds_filters),
            STORY(renders_and_bakes)};
}

} // namespace test
