// Each function surrounds one example of the manual, which test_programs.py writes to NAME.inc.

#include "includes.inc"

#include <pixweld/media.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <map>

namespace {

constexpr uint32_t width = 1;
constexpr uint32_t height = 2;
std::array<uint8_t, 8> given = {185, 100, 50, 255, 185, 100, 50, 255};
std::array<uint8_t, 8> made = {};

void print(const void* pixel) {
    const auto* bytes = static_cast<const uint8_t*>(pixel);
    std::printf("%d %d %d", bytes[0], bytes[1], bytes[2]);
}

pixweld::Graph inverter() { return {pixweld::Context("reference"), "color_invert"}; }

void first() {
    const uint8_t* source = given.data();
    uint8_t* target = made.data();
#include "first.inc"
    const pixweld::Frame middle(1, 1, PXW_BGRA8, given.data()); // Where the vignette does nothing.
    graph.run(middle, middle);
    print(given.data());
}

void submit() {
    const pixweld::Context context("reference");
    pixweld::Graph graph(context, "color_invert");
    const pixweld::Frame input(width, height, PXW_RGBA8, given.data());
#include "submit.inc"
    print(output.planes[0].data);
}

void motion() {
    const pixweld::Context context("reference");
    const pixweld::Frame input(width, height, PXW_RGBA8, given.data());
    const pixweld::Frame output(width, height, PXW_RGBA8, made.data());
#include "motion.inc"
    std::printf("%g", moved);
}

void render() {
    pixweld::Graph graph = inverter();
    const uint8_t* source_pixels = given.data();
    uint8_t* target_pixels = made.data();
    const ptrdiff_t source_stride = 4, target_stride = 4;
    const uint32_t x = 0, y = 1, w = 1, h = 1;
#include "render.inc"
    print(&made[4]);
    std::printf(", and ");
    print(made.data());
    std::printf(" beside it");
}

void table() {
    const std::string cube_text = "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n";
    const std::string path = "it's.cube";
#include "table.inc"
    std::printf("%td rows", std::ranges::count(cube.substr(cube.find("0.8")), '\n'));
}

void decode() {
    const pixweld::Context owner("reference");
    pxw_context* context = owner.get();
    std::ifstream file("photo.png", std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    const void* files[64];
    size_t sizes[64];
    std::ranges::fill(files, bytes.data());
    std::ranges::fill(sizes, bytes.size());
#include "decode.inc"
    const pxw_frame* last = pxw_image_frame(images[63]);
    std::printf("%zu of %ux%u", std::size(images), last->width, last->height);
}

GLuint texture_of(const void* pixels) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, width, height);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return texture;
}

void textures() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    eglInitialize(display, nullptr, nullptr);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, version));
    pxw_context_desc desc = PXW_INIT(pxw_context_desc);
    desc.backend = "gles";
    desc.flags = PXW_CONTEXT_CURRENT_GL;
    const pixweld::Context context(desc);
    pixweld::Graph graph(context, "color_invert");
    const GLuint camera_texture = texture_of(given.data());
    const GLuint preview_texture = texture_of(made.data());
#include "textures.inc"
    context.copy(preview, pixweld::Frame(width, height, PXW_RGBA8, made.data()));
    print(made.data());
    std::printf(stayed ? ", stayed" : ", left");
}

/// Compiled, and not run.
[[maybe_unused]] void cuda(void* device_pointer, ptrdiff_t pitch, void* stream) {
    pixweld::Graph graph = inverter();
#include "cuda.inc"
}

} // namespace

int main(int /*count*/, char** arguments) {
    const std::map<std::string, void (*)()> fragments = {
        {"first", first}, {"submit", submit}, {"motion", motion},    {"render", render},
        {"table", table}, {"decode", decode}, {"textures", textures}};
    fragments.at(arguments[1])();
}
