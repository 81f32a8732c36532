// A batch is held to what its pictures give alone, which other tests hold to float64.

#include "support/api.h"

#include <deque>

using namespace test;

namespace {

ON_EVERY_BACKEND(Batches);

struct Batch {
    void add(Picture input, const std::function<void(pixweld::Edit&)>& change = {}) {
        inputs.push_back(std::move(input.randomize(static_cast<uint32_t>(inputs.size()))));
        if (edits.emplace_back(); change) {
            change(edits.back());
        }
    }

    /// Checks each picture against a run of its own, and gives the number of launches.
    uint32_t expect_as_alone(const pixweld::Context& context, const std::string& text,
                             uint64_t memory_budget = 0) {
        std::deque<Picture> wanted;
        std::deque<Picture> made;
        std::vector<pixweld::Ticket> tickets;
        std::vector<const pxw_frame*> from;
        std::vector<const pxw_frame*> to;
        std::vector<const pxw_edit*> changes;
        for (size_t i = 0; i < inputs.size(); ++i) {
            pixweld::Graph alone = graph_in_tiles(context, text, 0);
            alone.apply(edits[i]);
            wanted.push_back(Picture::like(alone.describe_output(inputs[i])));
            tickets.push_back(alone.run(inputs[i], wanted.back()));
            from.push_back(&inputs[i]);
            to.push_back(&made.emplace_back(wanted[i].width, wanted[i].height, wanted[i].format,
                                            Picture::Padding{.row = 3}));
            changes.push_back(edits[i].get());
        }
        pixweld::Graph graph = graph_in_tiles(context, text, 0, memory_budget);
        const pixweld::Ticket ticket = graph.run_batch(from.size(), from, to, changes);
        size_t results = 0;
        for (uint32_t i = 0; i < inputs.size(); ++i) {
            EXPECT_LE(difference(made[i], wanted[i]), 1) << "picture " << i;
            EXPECT_TRUE(made[i].padding_is_untouched());
            EXPECT_TRUE(ticket.wrote_output(i));
            results += tickets[i].results().size();
        }
        EXPECT_EQ(ticket.results().size(), results);
        for (const pxw_result& found : ticket.results()) {
            EXPECT_THAT(
                std::vector(found.numbers,
                            found.numbers + size_t{found.element_count} * found.components),
                testing::Pointwise(testing::DoubleNear(1e-5),
                                   tickets.at(found.picture).result(found.node, found.name)));
        }
        return ticket.timings().pass_count;
    }

    std::deque<Picture> inputs;
    std::deque<pixweld::Edit> edits;
};

uint32_t launches_of(const std::string& backend, uint32_t passes, uint32_t pictures) {
    return backend == "gles30" ? passes * pictures : passes;
}

uint32_t passes_alone(const pixweld::Context& context, const std::string& text, pxw_format format) {
    pixweld::Graph graph = graph_in_tiles(context, text, 0);
    const Picture input(40, 30, format);
    const pixweld::Ticket ticket = graph.run(input, Picture::like(graph.describe_output(input)));
    return ticket.timings().pass_count;
}

TEST_P(Batches, PicturesOfAnySizeAndWithTheirOwnValuesShareEachLaunch) {
    const std::string text = "contrast,scale=20:10:bilinear,vignette";
    std::mt19937 random(7);
    Batch batch;
    for (int i = 0; i < 9; ++i) {
        batch.add(Picture(1 + random() % 200, 1 + random() % 40, PXW_RGB8), [&](auto& edit) {
            edit.set("contrast", "contrast", 0.5 + i / 8.0).set("scale", "width", 3 + 17 * i);
        });
    }
    EXPECT_EQ(batch.expect_as_alone(backend(), text),
              launches_of(GetParam(), passes_alone(backend(), text, PXW_RGB8), 9));
}

TEST_P(Batches, ABypassInOnePictureLeavesTheOthersFiltered) {
    Batch batch;
    batch.add(Picture(9, 5));
    batch.add(Picture(9, 5), [](auto& edit) { edit.set("sepia", "enable", "false"); });
    batch.add(Picture(9, 5), [](auto& edit) { edit.set("sepia", "amount", 0.5); });
    batch.expect_as_alone(backend(), "sepia");
}

TEST_P(Batches, EachPictureHasItsOwnResults) {
    Batch batch;
    for (const uint32_t side : {3, 70, 18}) {
        batch.add(Picture(side, side + 1));
    }
    batch.expect_as_alone(backend(), "histogram");
}

TEST_P(Batches, FormatsAndBudgetsSplitItIntoGroups) {
    Batch batch;
    for (int i = 0; i < 6; ++i) {
        batch.add(Picture(64, 64, i % 2 == 0 ? PXW_RGBA8 : PXW_RGB8 | PXW_PLANAR,
                          {.pixel = i == 2 ? 1 : 0, .bottom_up = i == 4}));
    }
    const uint32_t passes = passes_alone(backend(), "sepia", PXW_RGBA8);
    const uint32_t in_two = batch.expect_as_alone(backend(), "sepia");
    EXPECT_EQ(in_two, 2 * launches_of(GetParam(), passes, 3));
    if (passes == 1) {
        EXPECT_EQ(batch.expect_as_alone(backend(), "sepia", 40'000), 6);
    }
}

TEST_P(Batches, FramesOnTheDeviceAreFilteredOntoThemselves) {
    pixweld::Graph graph = graph_in_tiles(backend(), "flip=flip_x=true", 0);
    std::deque<Picture> pictures;
    std::deque<pixweld::OwnedFrame> on_device;
    std::vector<const pxw_frame*> frames;
    for (uint32_t i = 0; i < 3; ++i) {
        pictures.emplace_back(300 + i, 7).randomize(i);
        frames.push_back(
            &on_device.emplace_back(backend().allocate(pictures[i], PXW_MEMORY_DEVICE)));
        backend().copy(pictures[i], on_device[i]);
    }
    graph.run_batch(3, frames, frames);
    for (uint32_t i = 0; i < 3; ++i) {
        const Picture made = Picture::like(pictures[i]);
        backend().copy(on_device[i], made);
        EXPECT_EQ(difference(made, run(graph, pictures[i])), 0);
        EXPECT_GT(difference(made, pictures[i]), 0);
    }
}

TEST(BatchErrors, NameThePictureAndTheCause) {
    const Picture small(4, 4);
    const Picture large(8, 8);
    pixweld::Graph graph(context(), "sepia");
    EXPECT_FAILS(graph.run_batch(2, {small, large}, {small, small}), PXW_ERROR_FRAME, "picture 1",
                 "8x8");
    const Picture other(4, 4);
    EXPECT_FAILS(graph.run_batch(2, {small, other}, {other, small}), PXW_ERROR_FRAME,
                 "picture 0 would be written over the input of picture 1");
    pixweld::Edit edit;
    edit.set("sepia", "intensty", 1);
    const std::array<const pxw_edit*, 2> edits = {nullptr, edit.get()};
    EXPECT_FAILS(graph.run_batch(2, {small, large}, {small, large}, edits), PXW_ERROR_PARAMETER,
                 "picture 1", "intensty");
    pixweld::Graph temporal(context(), "motion_detector");
    EXPECT_FAILS(temporal.run_batch(2, {small, small}, {small, small}), PXW_ERROR_UNSUPPORTED,
                 "motion_detector", "earlier frames");
    pixweld::Graph tiled = graph_in_tiles(context(), "sepia", 2);
    EXPECT_FAILS(tiled.run_batch(2, {small, large}, {small, large}), PXW_ERROR_LIMIT, "tiles");
    pxw_run_desc run = PXW_INIT(pxw_run_desc);
    run.batch_size = 16'385;
    EXPECT_FAILS(pixweld::check(pxw_graph_run(graph.get(), &run, nullptr)), PXW_ERROR_LIMIT,
                 "16384");
}

TEST(BatchEdits, HoldForTheirRunAlone) {
    pixweld::Graph graph(context(), "brightness=0");
    const Picture input = Picture::flat(2, 2, {100, 100, 100, 255});
    const Picture output(2, 2);
    pixweld::Edit edit;
    const pxw_edit* const edits = edit.set("brightness", "brightness", 0.2).get();
    graph.run_batch(1, input, output, {&edits, 1});
    EXPECT_EQ(output.levels(1, 1), (Levels{151, 151, 151, 255}));
    graph.run(input, output);
    EXPECT_EQ(output.levels(1, 1), (Levels{100, 100, 100, 255}));
}

} // namespace
