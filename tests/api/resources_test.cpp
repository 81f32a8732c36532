#include "support/api.h"

#include <atomic>
#include <filesystem>
#include <fstream>
#include <thread>

namespace {

std::atomic<uint64_t> allocations = 0;

} // namespace

// Counts what the library allocates, too.
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(std::max<size_t>(bytes, 1));
}
void* operator new(size_t bytes) {
    if (void* memory = operator new(bytes, std::nothrow)) {
        return memory;
    }
    throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

namespace {

using namespace test;
using pixweld::Context;
using pixweld::Graph;
namespace fs = std::filesystem;

ON_EVERY_BACKEND(Resources);

TEST_P(Resources, EachPassAndTransferIsTimed) {
    Graph graph(backend(), "gaussian_blur");
    const Picture input = Picture::flat(64, 64, {1, 2, 3, 255});
    const pixweld::Ticket ticket = graph.run(input, Picture(64, 64));
    const pxw_timings& timings = ticket.timings();
    EXPECT_THAT(graph.explain(input),
                testing::StartsWith(std::to_string(timings.pass_count) + " passes"));
    double parts = timings.upload_ms + timings.readback_ms + timings.compile_ms;
    for (const double time : std::span(timings.pass_ms, timings.pass_count)) {
        EXPECT_GT(time, 0);
        parts += time;
    }
    EXPECT_GT(timings.upload_ms, 0);
    EXPECT_LE(parts, timings.total_ms);
}

TEST_P(Resources, BuffersLevelOffAndGoWithTheirGraph) {
    const Context fresh(strict_desc(GetParam()));
    {
        Graph graph(fresh, "");
        const auto cycle = [&] {
            for (uint32_t i = 0; i < 12; ++i) {
                graph.load(std::array{"box_blur", "swirl", "gaussian_blur=3"}[i % 3]);
                run(graph, Picture::flat(4 + i, 20 - i, {}));
            }
            return std::pair(fresh.stats().buffer_bytes_live, kernels_made(fresh));
        };
        cycle();
        const auto settled = cycle();
        EXPECT_GT(settled.first, 0);
        EXPECT_EQ(cycle(), settled);
    }
    EXPECT_EQ(fresh.stats().buffer_bytes_live, 0);
}

TEST(Allocation, AFlowingGraphNeedsNone) {
#ifdef _WIN32
    GTEST_SKIP() << "a DLL has an operator new of its own";
#endif
    for (const char* backend : vulkan_and_cpu()) {
        const Context unvalidated(backend);
        Graph graph(unvalidated, std::string(grade) + ",gaussian_blur");
        std::array inputs = {Picture::flat(512, 300, {}), Picture::flat(512, 300, {})};
        const Picture output(512, 300);
        const auto flow = [&] {
            const uint64_t before = allocations;
            for (size_t frame = 0; frame < 6; ++frame) {
                inputs[frame % 2].time = {static_cast<int64_t>(frame), 25};
                graph.run(inputs[frame % 2], output);
            }
            return allocations - before;
        };
        EXPECT_GT(flow(), 0);
        const uint64_t buffers = unvalidated.stats().buffers_allocated;
        EXPECT_EQ(flow(), 0) << backend;
        graph.set("gaussian_blur", "blur_radius_in_pixels", 5);
        flow();
        EXPECT_EQ(unvalidated.stats().buffers_allocated, buffers);
    }
}

TEST(Exit, WhileAFrameCompilesIsClean) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto submit_and_exit = [](int milliseconds) {
        pxw_context_desc desc = PXW_INIT(pxw_context_desc);
        desc.backend = usual_backend();
        desc.flags = PXW_CONTEXT_NO_DISK_CACHE;
        const Context fresh(desc);
        Graph graph(fresh, std::string(grade) + ",sobel_edge_detection");
        const Picture picture(8, 8);
        graph.submit(picture, picture);
        std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
        std::exit(0);
    };
    for (int milliseconds = 1; milliseconds < 100; milliseconds += 12) {
        EXPECT_EXIT(submit_and_exit(milliseconds), testing::ExitedWithCode(0), "");
    }
}

class DiskCache : public testing::TestWithParam<const char*> {
protected:
    void TearDown() override { fs::remove_all(folder); }

    /// Filters a picture in a new context, as another process would.
    pxw_context_stats run_afresh(const std::string& text = "color_invert") {
        pxw_context_desc desc = PXW_INIT(pxw_context_desc);
        desc.backend = GetParam();
        const std::string name = folder.string();
        desc.cache_dir = name.c_str();
        desc.log_user = &warnings;
        desc.log = [](pxw_log_level /*level*/, const char* message, void* list) {
            static_cast<std::vector<std::string>*>(list)->emplace_back(message);
        };
        const Context fresh(desc);
        Graph graph(fresh, text);
        EXPECT_EQ(run(graph, Picture::row_of({{1, 2, 3, 4}})).levels(0, 0),
                  (Levels{254, 253, 252, 4}));
        return fresh.stats();
    }

    fs::path folder =
        fs::temp_directory_path() / ("pixweld-cache-" + std::to_string(std::random_device()()));
    std::vector<std::string> warnings;
};
INSTANTIATE_TEST_SUITE_P(, DiskCache, testing::ValuesIn(vulkan_and_cpu()));

TEST_P(DiskCache, ServesLaterContextsAndIsPrivate) {
    EXPECT_EQ(run_afresh().kernels_compiled, 2); // With and without the bypass.
    const pxw_context_stats again = run_afresh();
    EXPECT_EQ(again.kernels_compiled, 0);
    EXPECT_EQ(again.kernels_from_disk, 2);
    EXPECT_EQ(run_afresh("color_invert,exposure").kernels_compiled, 2);
#ifndef _WIN32 // There it has the rights of the folder that it is in.
    EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
#endif
    EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_P(DiskCache, ADamagedEntryIsRebuilt) {
    run_afresh();
    fs::path entry;
    std::streamoff middle = 0;
    const std::array<std::function<void()>, 3> injuries = {
        [&] { std::fstream(entry, std::ios::in | std::ios::out).seekp(middle) << "damage"; },
        [&] { fs::resize_file(entry, middle); }, [&] { fs::resize_file(entry, 0); }};
    for (const auto& injure : injuries) {
        for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
            entry = file.path();
            middle = static_cast<std::streamoff>(file.file_size() / 2);
            injure();
        }
        EXPECT_EQ(run_afresh().kernels_compiled, 2);
        EXPECT_EQ(run_afresh().kernels_from_disk, 2);
    }
}

TEST_P(DiskCache, OldEntriesGoWhenItIsFullAndOtherFilesStay) {
    fs::create_directories(folder);
    fs::permissions(folder, fs::perms::owner_all);
    for (const char* name : {"old.pxwkernel", "notes.txt"}) {
        std::ofstream(folder / name).put('x');
        fs::resize_file(folder / name, 300 << 20);
        fs::last_write_time(folder / name,
                            fs::file_time_type::clock::now() - std::chrono::hours(1));
    }
    run_afresh();
    EXPECT_FALSE(fs::exists(folder / "old.pxwkernel"));
    EXPECT_TRUE(fs::exists(folder / "notes.txt"));
    EXPECT_EQ(run_afresh().kernels_from_disk, 2);
}

TEST_P(DiskCache, AFolderThatCannotBeWrittenCostsOneWarning) {
    std::ofstream(folder) << "a file is in the way";
    run_afresh("color_invert,box_blur");
    EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr(folder.string())));
}

} // namespace
