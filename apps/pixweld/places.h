// Absolute paths as text, with forward slashes, so that they can be compared. A folder's ends in
// one.
#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

namespace cli {

/// Through the links that the user named. An empty path is the current folder.
std::string spelled_place(const std::filesystem::path& path);
std::string spelled_folder(const std::filesystem::path& path);

/// A link counts, even a broken one.
bool file_exists(const std::string& path);

/// Whether writing to one replaces the other. They need not exist.
bool is_same_file(const std::string& a, const std::string& b);
/// A file's size and the time of its last change.
std::string stamp_of(const std::string& path);

/// Resolves links, each folder's once.
class RealPlaces {
public:
    const std::string& of_folder(const std::filesystem::path& path);
    /// One spelling for all the ways to name it: in lower case, where the system ignores case.
    std::string of_file(const std::filesystem::path& path);

private:
    std::unordered_map<std::string, std::string> folders_;
};

} // namespace cli
