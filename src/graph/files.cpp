#include "graph/files.h"

#include "core/error.h"
#include "graph/graph.h"
#include "os/ascii.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

namespace pxw::graph {

std::string read_whole_file(const Path& path, size_t most_bytes) {
    const auto refuse = [&](std::string_view cause) {
        fail(PXW_ERROR_FILE, "{}: cannot read: {}", os::text_of(path), cause);
    };
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(path, error);
    if (error) {
        refuse(error.message());
    }
    if (!is_regular_file(status)) {
        refuse(is_directory(status) ? "it is a folder" : "it is not a regular file");
    }
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error) {
        refuse(error.message());
    }
    if (size > most_bytes) {
        fail(PXW_ERROR_LIMIT, "{}: over the limit of {} bytes", os::text_of(path), most_bytes);
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        refuse(std::generic_category().message(errno));
    }
    std::string bytes(static_cast<size_t>(size), '\0');
    if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
        refuse("it ended early");
    }
    return bytes;
}

std::string extension_of(const Path& path) { return os::lower_case(os::text_of(path.extension())); }

std::map<std::string, Path, std::less<>> filter_files_in(std::span<const Path> folders) {
    constexpr std::array extensions = {".glsl", ".fs", ".fsh", ".frag", ".comp", ".cl", ".cu"};
    std::map<std::string, Path, std::less<>> files;
    for (const Path& folder : folders) {
        std::set<Path> sorted;
        std::error_code unreadable;
        for (std::filesystem::directory_iterator entry(folder, unreadable), end; entry != end;
             entry.increment(unreadable)) {
            sorted.insert(entry->path());
        }
        for (const Path& path : sorted) {
            const std::string name = os::text_of(path.stem());
            if (std::ranges::count(extensions, extension_of(path)) != 0 && is_name(name)) {
                files.emplace(name, path);
            }
        }
    }
    return files;
}

} // namespace pxw::graph
