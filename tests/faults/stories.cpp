#include "faults/stories.h"

#include "faults/fault.h"
#include "faults/folder.h"
#include "support/native.h"

#include <pixweld/media_video.h>
#include <pixweld/render.hpp>

#include <future>
#include <thread>

namespace test {
namespace {

using pixweld::Context;
using pixweld::Edit;
using pixweld::Graph;
using pixweld::Ticket;

/// Gives what `call` does, the second time if need be. `watched` must not change by a failure.
template <typename Call> auto surely(const Call& call, const Graph* watched = nullptr) {
    const auto state = [&] {
        const Fault::Pause pause;
        return watched != nullptr ? watched->save() : "";
    };
    const std::string before = state();
    try {
        return call();
    } catch (const pixweld::Error& error) {
        if (error.status() != PXW_ERROR_MEMORY || !Fault::has_struck()) {
            throw;
        }
        EXPECT_STRNE(error.what(), "");
    }
    Fault::mend();
    EXPECT_EQ(state(), before);
    return call();
}

Graph make_graph(const Context& context, const std::string& text, uint32_t tile_side = 0) {
    return surely([&] { return graph_in_tiles(context, text, tile_side); });
}

Picture red(int level, uint32_t width = 9) {
    const Fault::Pause pause;
    return Picture::flat(width, 5, {level, 0, 0, 255});
}

void expect_red(const Picture& picture, int level) {
    const Fault::Pause pause;
    for (uint32_t y = 0; y < picture.height; ++y) {
        for (uint32_t x = 0; x < picture.width; ++x) {
            ASSERT_EQ(picture.levels(x, y)[0], level) << x << ", " << y;
        }
    }
}

/// Of a flat picture whose red is 100.
Ticket expect_run(Graph& graph, int level, uint32_t width = 9) {
    const Picture input = red(100, width);
    const Picture output = red(0, width);
    Ticket ticket = surely([&] { return graph.run(input, output); }, &graph);
    expect_red(output, level);
    return ticket;
}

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

/// Gives what a C function makes in its last argument.
template <typename Handle, auto destroy, typename Open, typename... Arguments>
pixweld::detail::Handle<Handle, destroy> opened(Open open, Arguments... arguments) {
    Handle* handle = nullptr;
    pixweld::check(open(arguments..., &handle));
    return pixweld::detail::Handle<Handle, destroy>(handle);
}

void expect_files(const Folder& folder, int64_t count) {
    const Fault::Pause pause;
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.name), {}), count);
}

/// From a file to a file in strips, and then back whole.
void goes_through_pictures(const Stage& stage) {
    const Folder folder;
    const std::string first = folder.name + "/first.tif";
    const std::string second = folder.name + "/second.png";
    Graph graph = make_graph(stage.context, "color_invert");
    const Picture picture = red(100);
    surely([&] { pixweld::check(pxw_image_write(first.c_str(), &picture, nullptr)); });
    const auto read = [](const std::string& path, uint64_t budget) {
        pxw_image_read_desc desc = PXW_INIT(pxw_image_read_desc);
        desc.memory_budget = budget;
        desc.threads = 1;
        return opened<pxw_image, pxw_image_destroy>(pxw_image_read, path.c_str(), &desc);
    };
    surely([&] {
        const auto strips = read(first, 1);
        pxw_image_write_desc desc = PXW_INIT(pxw_image_write_desc);
        desc.threads = 1;
        const auto writer = opened<pxw_image_writer, pxw_image_writer_destroy>(
            pxw_image_writer_create, second.c_str(), &picture, &desc);
        graph.run(*pxw_image_frame(strips.get()), *pxw_image_writer_frame(writer.get()));
        const auto file = opened<pxw_file, pxw_file_destroy>(pxw_image_writer_finish, writer.get());
        pixweld::check(pxw_file_write(std::array<const pxw_file*, 1>{file.get()}.data(), 1));
    });
    const auto whole = surely([&] { return read(second, 0); });
    EXPECT_EQ(*row_of(pxw_image_frame(whole.get()), 4), 155);
    expect_files(folder, 2);
}

void goes_through_video(const Stage& stage) {
    const Folder folder;
    const std::string path = folder.name + "/clip.y4m";
    Graph graph = make_graph(stage.context, "color_invert");
    std::array<uint8_t, 4> samples = {};
    const std::array<uint8_t, 4> dark = {100, 100, 100, 100};
    pixweld::Frame frame(2, 2, PXW_GRAY8, samples.data());
    surely([&] { graph.run(pixweld::Frame(2, 2, PXW_GRAY8, dark.data()), frame); });
    surely([&] {
        pxw_sink_desc desc = PXW_INIT(pxw_sink_desc);
        desc.location = path.c_str();
        const auto sink = opened<pxw_sink, pxw_sink_destroy>(pxw_sink_open, &desc);
        pixweld::check(pxw_sink_prepare(sink.get(), &frame));
        pixweld::check(pxw_sink_write(sink.get(), &frame, {}));
        pixweld::check(pxw_sink_finish(sink.get()));
    });
    int level = 0;
    surely([&] {
        pxw_source_desc desc = PXW_INIT(pxw_source_desc);
        desc.location = path.c_str();
        const auto source = opened<pxw_source, pxw_source_destroy>(pxw_source_open, &desc);
        const auto keep = [](const pxw_frame* read, pxw_fraction, void* kept) -> pxw_status {
            *static_cast<int*>(kept) = *row_of(read, 1);
            return PXW_OK;
        };
        pixweld::check(pxw_source_run(source.get(), nullptr, keep, &level));
    });
    EXPECT_EQ(level, 155);
    expect_files(folder, 1);
}

} // namespace

std::span<const Story> stories() {
#define STORY(name)                                                                                \
    Story { #name, name }
    static constexpr std::array all = {STORY(opens_a_context),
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
                                       STORY(renders_and_bakes),
                                       STORY(goes_through_pictures),
                                       STORY(goes_through_video)};
    return all;
}

} // namespace test
