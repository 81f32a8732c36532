// FFmpeg's libraries take a tenth of a second to load, so only a program that needs them pays.
#include "video.h"

#include <dlfcn.h>

#include <filesystem>

namespace pxw::media {
namespace {

VideoModule* load_ffmpeg_module() {
    Dl_info self = {};
    ::dladdr(reinterpret_cast<void*>(&load_ffmpeg_module), &self);
    const std::string path =
        std::filesystem::path(self.dli_fname).replace_filename(PXW_FFMPEG_MODULE).string();
    void* library = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = library != nullptr ? ::dlsym(library, "pxw_ffmpeg_module") : nullptr;
    if (entry == nullptr) {
        fail(PXW_ERROR_UNSUPPORTED,
             "video other than raw frames and Y4M needs FFmpeg's libraries, and a pixweld that was "
             "built with them: {}",
             ::dlerror());
    }
    VideoModule* module = reinterpret_cast<decltype(&pxw_ffmpeg_module)>(entry)(PXW_MEDIA_VERSION);
    if (module == nullptr) {
        fail(PXW_ERROR_UNSUPPORTED, "{} is not from pixweld {}", path, PXW_MEDIA_VERSION);
    }
    return module;
}

} // namespace

VideoModule& ffmpeg_module() {
    static VideoModule* const module = load_ffmpeg_module();
    return *module;
}

} // namespace pxw::media
