#include "file_list.h"

#include "errors.h"
#include "image_files.h"
#include "whole_file.h"

#include <filesystem>

namespace cli {
namespace {

/// Windows PowerShell's > writes UTF-16.
std::string without_byte_order_mark(const std::string& bytes) {
    const bool is_big_endian = bytes.starts_with("\xFE\xFF");
    if (!is_big_endian && !bytes.starts_with("\xFF\xFE")) {
        return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    }
    std::u16string units;
    for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
        const auto first = static_cast<uint8_t>(bytes[i]);
        const auto second = static_cast<uint8_t>(bytes[i + 1]);
        units += static_cast<char16_t>(is_big_endian ? first * 256 + second : second * 256 + first);
    }
    return std::filesystem::path(units).string();
}

std::string read_list_text(const std::string& path) {
    const std::string name = path == "-" ? "standard input" : path;
    const std::string bytes = path == "-" ? read_to_end(stdin, name) : read_whole_file(path);
    try { // On Windows, a path must be Unicode.
        return std::filesystem::path(without_byte_order_mark(bytes)).string();
    } catch (const std::system_error&) {
        fail(PXW_ERROR_FILE, "{}: the list is not UTF-8 or UTF-16", name);
    }
}

/// Without what people type round a path, unless a file has that very name. Empty for a comment.
std::string path_in(const std::string& line) {
    if (std::error_code ignored; exists(std::filesystem::symlink_status(line, ignored))) {
        return line;
    }
    const size_t first = line.find_first_not_of(" \t");
    if (first == std::string::npos || line[first] == '#') {
        return {};
    }
    const std::string path = line.substr(first, line.find_last_not_of(" \t") + 1 - first);
    const bool is_quoted = path.size() > 1 && path.front() == '"' && path.back() == '"';
    return is_quoted ? path.substr(1, path.size() - 2) : path;
}

} // namespace

std::vector<std::string> read_file_list(const std::string& path) {
    if (names_a_picture(path)) {
        fail_usage("--list takes a file of paths, and {} is named as a picture", path);
    }
    const std::string text = read_list_text(path);
    const bool has_lines = text.find('\0') == std::string::npos;
    const std::string_view ends = has_lines ? "\r\n" : std::string_view("\0", 1);
    std::vector<std::string> paths;
    for (size_t start = 0; start < text.size();) {
        const size_t end = std::min(text.find_first_of(ends, start), text.size());
        const std::string entry = text.substr(start, end - start);
        if (std::string listed = has_lines ? path_in(entry) : entry; !listed.empty()) {
            paths.push_back(std::move(listed));
        }
        start = end + 1;
    }
    return paths;
}

} // namespace cli
