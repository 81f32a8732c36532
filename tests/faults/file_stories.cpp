#include "faults/folder.h"
#include "faults/steps.h"
#include "support/native.h"

#include <pixweld/media_video.h>

#include <fstream>
#include <map>

namespace test {
namespace {

/// Gives what a C function makes in its last argument.
template <typename Handle, auto destroy, typename Open, typename... Arguments>
pixweld::detail::Handle<Handle, destroy> opened(Open open, Arguments... arguments) {
    Handle* handle = nullptr;
    pixweld::check(open(arguments..., &handle));
    return pixweld::detail::Handle<Handle, destroy>(handle);
}

void expect_files(const Folder& folder, int64_t count) {
    const Fault::Pause pause;
    EXPECT_EQ(count_entries(folder.name), count);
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

/// The path of one of the files of make_samples.py.
std::string sample(const std::string& name) {
    static const Folder folder;
    // NOLINTNEXTLINE(bugprone-command-processor): the build and mkdtemp gave its words.
    static const int status = std::system((MAKE_SAMPLES " '" + folder.name + "'").c_str());
    EXPECT_EQ(status, 0);
    return folder.name + "/" + name;
}

std::string bytes_in(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator(file), {}};
}

/// A story is first told with no fault. One that is outlasted must leave no trace.
void expect_as_at_first(const std::string& name, const std::string& made) {
    static std::map<std::string, std::string> first;
    EXPECT_NE(made, "");
    EXPECT_TRUE(first.try_emplace(name, made).first->second == made) << name;
}

void converts_pictures(const Stage& /*stage*/) {
    const Folder folder;
    for (const std::string name : {"turned.jpg", "turned.png", "turned.webp", "ink.tif"}) {
        const std::string bytes = bytes_in(sample(name));
        const std::string path = folder.name + "/" + name;
        const void* const start = bytes.data();
        const size_t size = bytes.size();
        const auto image = surely([&] {
            return opened<pxw_image, pxw_image_destroy>(pxw_image_decode, nullptr, &start, &size, 1,
                                                        nullptr);
        });
        const auto converted = surely([&] {
            return opened<pxw_image, pxw_image_destroy>(pxw_image_convert, image.get(), nullptr, 0);
        });
        pxw_frame upright = *pxw_image_frame(converted.get());
        upright.orientation = 1;
        upright.icc_profile = pxw_image_frame(image.get())->icc_profile;
        upright.icc_profile_size = pxw_image_frame(image.get())->icc_profile_size;
        surely([&] { pixweld::check(pxw_image_write(path.c_str(), &upright, nullptr)); });
        expect_as_at_first(name, bytes_in(path));
    }
    expect_files(folder, 4);
}

/// Its sound and its subtitles are encoded anew on the way.
void converts_video(const Stage& /*stage*/) {
    const Folder folder;
    const std::string from = sample("talk.mkv");
    const std::string to = folder.name + "/talk.mp4";
    surely([&] {
        expect_files(folder, 0);
        pxw_source_desc reading = PXW_INIT(pxw_source_desc);
        reading.location = from.c_str();
        reading.threads = 1;
        const auto source = opened<pxw_source, pxw_source_destroy>(pxw_source_open, &reading);
        pxw_sink_desc writing = PXW_INIT(pxw_sink_desc);
        writing.location = to.c_str();
        // With AVX-512, x264's rate control reads unset memory, and so its bytes can vary.
        writing.flags = PXW_SINK_LOSSLESS;
        writing.carry_from = source.get();
        writing.threads = 1;
        const auto sink = opened<pxw_sink, pxw_sink_destroy>(pxw_sink_open, &writing);
        pixweld::Frame shape(32, 16, PXW_I420);
        pixweld::check(pxw_sink_prepare(sink.get(), &shape));
        const auto pass_on = [](const pxw_frame* frame, pxw_fraction duration, void* into) {
            return pxw_sink_write(static_cast<pxw_sink*>(into), frame, duration);
        };
        pixweld::check(pxw_source_run(source.get(), nullptr, pass_on, sink.get()));
        pixweld::check(pxw_sink_finish(sink.get()));
    });
    expect_as_at_first("talk.mp4", bytes_in(to));
    expect_files(folder, 1);
}

/// A C library's complaint comes through a callback, which no exception may leave.
void refuses_damaged_files(const Stage& /*stage*/) {
    const auto expect_refused = [](pxw_status status) {
        EXPECT_TRUE(status == PXW_ERROR_FILE || (status == PXW_ERROR_MEMORY && Fault::has_struck()))
            << status;
    };
    const std::string path = sample("cut.mp4");
    pxw_source_desc desc = PXW_INIT(pxw_source_desc);
    desc.location = path.c_str();
    pxw_source* source = nullptr;
    expect_refused(pxw_source_open(&desc, &source));
    for (const char* name : {"cut.jpg", "cut.png", "cut.webp", "cut.tif"}) {
        pxw_image* image = nullptr;
        expect_refused(pxw_image_read(sample(name).c_str(), nullptr, &image));
    }
}

/// Plans a graph of one node, which loads a file.
void plan_with(const Stage& stage, const std::string& key, const std::string& name,
               const char* backend = "reference") {
    pxw_context_desc desc = stage.desc;
    desc.backend = backend;
    desc.load_image = pxw_image_load;
    const Context context = surely([&] { return Context(desc); });
    Graph graph = make_graph(context, key + "=" + sample(name));
    expect_as_at_first(name, surely([&] { return graph.explain(red(0)); }));
}

void loads_isf(const Stage& stage) { plan_with(stage, "shader=file", "passes.fs"); }
void loads_gpuimage(const Stage& stage) { plan_with(stage, "shader=file", "left.fsh"); }
void loads_shadertoy(const Stage& stage) { plan_with(stage, "shader=file", "toy.glsl"); }
void loads_compute(const Stage& stage) { plan_with(stage, "shader=file", "shared.comp", "vulkan"); }

void loads_tables(const Stage& stage) {
    plan_with(stage, "lut=file", "mesh.3dl");
    plan_with(stage, "lut=file", "hald.png");
    plan_with(stage, "tone_curve=file", "lift.acv");
}

void loads_a_plugin(const Stage& stage) {
    const Context context = surely([&] { return Context(stage.desc); });
    surely([&] { context.load_plugin(PLUGIN); });
    Graph graph = make_graph(context, "diffuse=256");
    expect_run(graph, 100);
}

} // namespace

std::vector<Story> file_stories() {
    return {STORY(goes_through_pictures), STORY(goes_through_video)};
}

std::vector<Story> host_stories() {
    return {STORY(converts_pictures), STORY(converts_video), STORY(refuses_damaged_files),
            STORY(loads_isf),         STORY(loads_gpuimage), STORY(loads_shadertoy),
            STORY(loads_compute),     STORY(loads_tables),   STORY(loads_a_plugin)};
}

} // namespace test
