#include "backends/cuda/nvrtc.h"
#include "core/error.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace pxw::backend::cuda {
namespace {

namespace fs = std::filesystem;

constexpr int newest_major = 13;
constexpr int oldest_major = 11;

/// Empty if the variable is not set.
fs::path folder_under(const char* variable, const char* below) {
    const char* value = std::getenv(variable);
    return value == nullptr || *value == '\0' ? fs::path() : fs::path(value) / below;
}

/// In reverse order of name.
std::vector<fs::path> starting_with(const fs::path& folder, std::string_view start) {
    std::vector<fs::path> found;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry->path().filename().string().starts_with(start)) {
            found.push_back(entry->path());
        }
    }
    std::ranges::sort(found, std::greater());
    return found;
}

/// Toolkits, conda's packages, and pip's.
std::vector<fs::path> likely_folders() {
    std::vector<fs::path> folders;
    std::vector<fs::path> toolkits = starting_with("/usr/local", "cuda-");
    toolkits.insert(toolkits.begin(), {folder_under("CUDA_HOME", ""), folder_under("CUDA_PATH", ""),
                                       "/usr/local/cuda", "/opt/cuda"});
    std::erase(toolkits, fs::path());
    for (const fs::path& toolkit : toolkits) {
        folders.insert(folders.end(), {toolkit / "lib64", toolkit / "lib"});
    }
    folders.push_back(folder_under("CONDA_PREFIX", "lib"));
    for (const fs::path& lib :
         {folder_under("VIRTUAL_ENV", "lib"), folder_under("CONDA_PREFIX", "lib"),
          folder_under("HOME", ".local/lib"), fs::path("/usr/local/lib"), fs::path("/usr/lib")}) {
        for (const fs::path& python : starting_with(lib, "python3")) {
            for (const char* packages : {"site-packages", "dist-packages"}) {
                const fs::path nvidia = python / packages / "nvidia";
                folders.insert(folders.end(), {nvidia / "cu13/lib", nvidia / "cuda_nvrtc/lib"});
            }
        }
    }
    std::erase(folders, fs::path());
    return folders;
}

Nvrtc open(const fs::path& file, const SharedLibrary& library, int driver_major, int capability) {
    Nvrtc nvrtc(library, capability);
    if (nvrtc.major() > driver_major) {
        fail(PXW_ERROR_NO_DEVICE, "{} is too new for a driver of CUDA {}", nvrtc.name(),
             driver_major);
    }
    // NVRTC asks for this by its bare name, which is not found outside the loader's own folders.
    for (const fs::path& builtins : starting_with(
             file.parent_path(), fmt::format("libnvrtc-builtins.so.{}.", nvrtc.major()))) {
        const SharedLibrary preloaded(builtins);
    }
    return nvrtc;
}

} // namespace

Nvrtc find_nvrtc(int driver_major, int capability) {
    const char* chosen = std::getenv("PIXWELD_NVRTC");
    if (chosen != nullptr && *chosen != '\0') {
        const auto subject = [] { return std::string("PIXWELD_NVRTC cannot be used"); };
        return about(subject, [&] {
            const SharedLibrary library(chosen);
            if (!library.loaded()) {
                fail(PXW_ERROR_NO_DEVICE, "{}", library.problem());
            }
            return open(chosen, library, driver_major, capability);
        });
    }

    // First by its bare name, which also finds one that the program has loaded already.
    std::vector<fs::path> folders = likely_folders();
    folders.insert(folders.begin(), fs::path());
    std::string problem = "NVRTC was not found";
    int wanted = std::min(driver_major, newest_major);
    for (int major = wanted; major >= oldest_major; --major) {
        const std::string name = fmt::format("libnvrtc.so.{}{}", major, major == 11 ? ".2" : "");
        for (const fs::path& folder : folders) {
            try {
                if (const SharedLibrary library(folder / name); library.loaded()) {
                    return open(folder / name, library, driver_major, capability);
                }
            } catch (const Error& error) {
                problem = fmt::format("{}: {}", (folder / name).string(), error.what());
                wanted = std::max(major - 1, oldest_major);
                break;
            }
        }
    }
    fail(PXW_ERROR_NO_DEVICE,
         "{}; install CUDA {}'s toolkit or pip's nvidia-cuda-nvrtc{}, or set PIXWELD_NVRTC to the "
         "path of libnvrtc",
         problem, wanted, wanted < 13 ? fmt::format("-cu{}", wanted) : "");
}

} // namespace pxw::backend::cuda
