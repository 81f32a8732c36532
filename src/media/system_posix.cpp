#ifndef _WIN32
#include "system.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <tuple>

namespace pxw::os {
namespace {

static_assert(sizeof(off_t) == sizeof(int64_t), "files may be larger than 2 GiB");

/// A pipe's usual 64 KiB makes the two ends take turns fifty times for one HD frame.
int widened_if_pipe(int descriptor) {
#ifdef F_SETPIPE_SZ
    if (descriptor >= 0) {
        ::fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
    }
#endif
    return descriptor;
}

} // namespace

FileKind kind_of_file(const std::string& path) {
    struct stat status = {};
    if (::stat(path.c_str(), &status) != 0) {
        return FileKind::None;
    }
    return S_ISREG(status.st_mode)                               ? FileKind::Ordinary
           : S_ISDIR(status.st_mode)                             ? FileKind::Folder
           : S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode) ? FileKind::Stream
                                                                 : FileKind::Other;
}

std::filesystem::path follow_links(const std::string& path) {
    constexpr int most_links = 64;
    std::filesystem::path target = path;
    std::error_code not_a_link;
    for (int i = 0; i < most_links && !not_a_link && !names_descriptor(target); ++i) {
        if (const auto next = std::filesystem::read_symlink(target, not_a_link); !not_a_link) {
            target = target.parent_path() / next;
        }
    }
    return target;
}

int check_write_access(const std::filesystem::path& path) {
    return ::access(path.c_str(), kind_of_file(path) == FileKind::Folder ? W_OK | X_OK : W_OK);
}

std::FILE* fopen_to_read(const std::string& path) { return std::fopen(path.c_str(), "rb"); }

int open_to_read(const std::string& path) {
    return widened_if_pipe(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

int open_to_write(const std::string& path) {
    return widened_if_pipe(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
}

int duplicate(std::FILE* standard_stream) {
    return widened_if_pipe(::fcntl(::fileno(standard_stream), F_DUPFD_CLOEXEC, 0));
}

int create_file(const std::string& path, const std::optional<std::string>& to_replace) {
    return ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, to_replace ? 0600 : 0666);
}

int close_file(int descriptor) { return ::close(descriptor); }

std::optional<uint64_t> bytes_left_in(int descriptor) {
    if (struct stat status{}; ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        return std::max<int64_t>(0, status.st_size - seek(descriptor, 0, SEEK_CUR));
    }
    return std::nullopt;
}

ptrdiff_t read_within(int descriptor, std::span<uint8_t> bytes, int milliseconds) {
    if (pollfd wanted = {descriptor, POLLIN, 0}; ::poll(&wanted, 1, milliseconds) <= 0) {
        errno = EAGAIN;
        return -1;
    }
    return ::read(descriptor, bytes.data(), bytes.size());
}

ptrdiff_t write_some(int descriptor, std::span<const uint8_t> bytes) {
    return ::write(descriptor, bytes.data(), bytes.size());
}

ptrdiff_t read_at(int descriptor, std::span<uint8_t> bytes, uint64_t offset) {
    return ::pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
}

int64_t seek(int descriptor, int64_t offset, int whence) {
    return ::lseek(descriptor, offset, whence);
}

int prepare_to_replace(int descriptor, const std::string& path) {
    if (struct stat old{}; ::stat(path.c_str(), &old) == 0) {
        // These may fail: only root gives files away, and some file systems have no permissions.
        std::ignore = ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid);
        std::ignore = ::fchown(descriptor, old.st_uid, static_cast<gid_t>(-1));
        std::ignore = ::fchmod(descriptor, old.st_mode & 0777U);
    }
    return ::fsync(descriptor);
}

int rename_over(const std::string& from, const std::string& to) {
    return ::rename(from.c_str(), to.c_str());
}

int remove_file(const std::string& path) { return ::unlink(path.c_str()); }

} // namespace pxw::os
#endif
