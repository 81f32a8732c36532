#include "external/cuda_host.h"
#include "external/opencl_host.h"
#include "external/vulkan_host.h"
#include "faults/steps.h"
#include "gles/app.h"

namespace test {
namespace {

constexpr Shape their_shape = {16, 5, PXW_RGBA8};

void pass_through(const Stage& stage, Host& host, pxw_external_kind from, pxw_external_kind to) {
    const Planes pixels = noise(their_shape, 1);
    const std::unique_ptr<Theirs> input = host.make(from, their_shape);
    const std::unique_ptr<Theirs> output = host.make(to, their_shape);
    input->write(pixels);
    output->write(noise(their_shape, 2));
    pxw_context_desc desc = stage.desc;
    pxw_adopted_device adopted = {};
    if (host.adopted() != nullptr) {
        adopted = *host.adopted();
        adopted.vulkan_get_instance_proc_addr = nullptr; // Or the stand-ins would be left out.
        desc.adopt = &adopted;
    }
    const Context context = surely([&] { return Context(desc); });
    Graph graph = make_graph(context, invert_and_mirror);
    surely([&] { graph.run(input->frame, output->frame); }, &graph);
    EXPECT_EQ(output->read(), inverted_and_mirrored(their_shape, pixels));
    surely([&] { context.copy(output->frame, input->frame); });
    EXPECT_EQ(input->read(), output->read());
}

/// Those of the back end's own API, or else Vulkan's.
void uses_their_frames(const Stage& stage) {
    const std::string_view backend = stage.desc.backend;
    if (backend == "cuda") {
        pass_through(stage, cuda_host(), PXW_EXTERNAL_CUDA_ARRAYS, PXW_EXTERNAL_CUDA_POINTERS);
    } else if (backend == "opencl") {
        pass_through(stage, opencl_host(), PXW_EXTERNAL_OPENCL_IMAGES, PXW_EXTERNAL_OPENCL_BUFFERS);
    } else {
        static VulkanHost& host = *new VulkanHost(VulkanHost::Lack::Validation);
        pass_through(stage, host, PXW_EXTERNAL_VULKAN_IMAGES, PXW_EXTERNAL_VULKAN_BUFFERS);
    }
}

void uses_their_textures(const Stage& stage) {
    const std::unique_ptr<HostContext> host = HostContext::make("es");
    const Planes pixels = noise(their_shape, 1);
    const auto [width, height] = std::pair(their_shape.width, their_shape.height);
    const GLuint from = app::make_texture(width, height, app::rgba8, pixels[0]);
    const GLuint to = app::make_texture(width, height, app::rgba8, {});
    const app::ExternalFrame input(width, height, PXW_RGBA8, PXW_EXTERNAL_GL_TEXTURES, {from});
    const app::ExternalFrame output(width, height, PXW_RGBA8, PXW_EXTERNAL_GL_TEXTURES, {to});
    pxw_context_desc desc = stage.desc;
    desc.flags |= std::string_view(desc.backend).starts_with("gles") ? PXW_CONTEXT_CURRENT_GL : 0;
    const Context context = surely([&] { return Context(desc); });
    Graph graph = make_graph(context, invert_and_mirror);
    surely([&] { graph.run(input, output); }, &graph);
    EXPECT_EQ(app::read_texture(to, width, height), inverted_and_mirrored(their_shape, pixels)[0]);
}

} // namespace

std::vector<Story> external_stories() {
    return {STORY(uses_their_frames), STORY(uses_their_textures)};
}

} // namespace test
