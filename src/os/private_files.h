#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

/// Files and folders that no other user can have written. On Windows they have the rights of the
/// folder that they are in, and nothing is checked.
namespace pxw::os {

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, FileCloser>;

#ifdef _WIN32
inline bool is_open_to_others(const std::filesystem::path& /*folder*/) { return false; }

inline void make_private_folder(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
}

inline OpenFile open_private_file(const std::filesystem::path& path) {
    return OpenFile(_wfopen(path.c_str(), L"rbN"));
}

inline OpenFile create_private_file(const std::filesystem::path& path) {
    return OpenFile(_wfopen(path.c_str(), L"wbN"));
}
#else
inline bool is_open_to_others(const struct stat& status) {
#ifdef __ANDROID__
    constexpr mode_t others_write = S_IWOTH; // An app's folders have a group that is its own.
#else
    constexpr mode_t others_write = S_IWGRP | S_IWOTH;
#endif
    return status.st_uid != geteuid() || (status.st_mode & others_write) != 0;
}

/// Whether it exists, and another user owns it or may write to it.
inline bool is_open_to_others(const std::filesystem::path& folder) {
    struct stat status = {};
    return stat(folder.c_str(), &status) == 0 && is_open_to_others(status);
}

/// Unless it exists. It is never open to others, not even for a moment.
inline void make_private_folder(const std::filesystem::path& folder) {
    const std::filesystem::path named = folder.has_filename() ? folder : folder.parent_path();
    if (named.has_parent_path()) {
        std::filesystem::create_directories(named.parent_path());
    }
    if (mkdir(named.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
        throw std::filesystem::filesystem_error("", {errno, std::generic_category()});
    }
}

inline OpenFile stream_of(int descriptor, const char* mode) {
    OpenFile file(descriptor >= 0 ? fdopen(descriptor, mode) : nullptr);
    if (descriptor >= 0 && !file) {
        close(descriptor);
    }
    return file;
}

/// Null unless it is an ordinary file, and private. The check is of what was opened, so it holds
/// even if the name is given to another file meanwhile.
inline OpenFile open_private_file(const std::filesystem::path& path) {
    OpenFile file =
        stream_of(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK), "rb");
    struct stat status = {};
    const bool is_private = file && fstat(fileno(file.get()), &status) == 0 &&
                            S_ISREG(status.st_mode) && !is_open_to_others(status);
    return is_private ? std::move(file) : nullptr;
}

/// Null, with errno set, if it cannot be made or exists.
inline OpenFile create_private_file(const std::filesystem::path& path) {
    return stream_of(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR),
                     "wb");
}
#endif

} // namespace pxw::os
