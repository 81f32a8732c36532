#include "whole_file.h"

#include "errors.h"

#include <array>
#include <cerrno>
#include <system_error>

namespace cli {

std::string read_whole_file(const std::string& path, size_t most) {
    const pixweld::detail::Handle<std::FILE, fclose> file(std::fopen(path.c_str(), "rb"));
    return read_to_end(file.get(), path, most);
}

std::string read_to_end(std::FILE* file, const std::string& name, size_t most) {
    std::string bytes;
    while (file != nullptr && std::feof(file) == 0 && std::ferror(file) == 0 &&
           bytes.size() <= most) {
        std::array<char, 4096> piece;
        bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file));
    }
    if (file == nullptr || std::ferror(file) != 0) {
        fail(PXW_ERROR_FILE, "{}: cannot read: {}", name, std::generic_category().message(errno));
    }
    return bytes;
}

} // namespace cli
