#include "file_list.h"

#include "errors.h"
#include "image_files.h"
#include "whole_file.h"

#include <filesystem>

namespace cli {
namespace {

std::string read_list_text(const std::string& path) {
    const std::string name = path == "-" ? "standard input" : path;
    const std::string bytes = path == "-" ? read_to_end(stdin, name) : read_whole_file(path);
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        fail(PXW_ERROR_FILE, "{}: the list is UTF-16; save it as UTF-8", name);
    }
    try { // On Windows, a path must be Unicode.
        return std::filesystem::path(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0))
            .string();
    } catch (const std::system_error&) {
        fail(PXW_ERROR_FILE, "{}: the list is not UTF-8", name);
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
