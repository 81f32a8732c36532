// The calls on files that differ between POSIX and Windows. Paths are UTF-8, and bytes are never
// translated. Those that give a number give -1 on failure, and set errno.
#pragma once

#include "../os/utf8.h"

#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>

namespace pxw::os {

enum class FileKind : uint8_t { None, Ordinary, Folder, Stream, Other };

/// Follows links. With None, errno says why.
FileKind kind_of_file(const std::string& path);
/// Whether it stands for a file that is open already, as /dev/fd/1 does.
inline bool names_descriptor(const std::filesystem::path& path) {
    std::error_code ignored;
    const std::string folder = text_of(std::filesystem::canonical(path.parent_path(), ignored));
    return folder == "/dev/fd" || (folder.starts_with("/proc/") && folder.ends_with("/fd"));
}
/// Stops at a descriptor. The last link may point at a file that is not there yet.
std::filesystem::path follow_links(const std::string& path);
/// 0 if the file may be written, or the folder added to.
int check_write_access(const std::filesystem::path& path);

/// Null on failure.
std::FILE* fopen_to_read(const std::string& path);
/// Does not wait for a named pipe's writer.
int open_to_read(const std::string& path);
/// Of a pipe or a device.
int open_to_write(const std::string& path);
int duplicate(std::FILE* standard_stream);
/// A new file, to read and write, which no more users can open than can open `to_replace`.
int create_file(const std::string& path, const std::optional<std::string>& to_replace);
int close_file(int descriptor);

/// Of an ordinary file, from its position.
std::optional<uint64_t> bytes_left_in(int descriptor);
/// Fails with EAGAIN if nothing has come in that time.
ptrdiff_t read_within(int descriptor, std::span<uint8_t> bytes, int milliseconds);
ptrdiff_t write_some(int descriptor, std::span<const uint8_t> bytes);
/// Afterwards the file's position is unknown.
ptrdiff_t read_at(int descriptor, std::span<uint8_t> bytes, uint64_t offset);
/// As lseek.
int64_t seek(int descriptor, int64_t offset, int whence);

/// Gives it the owner and rights of the file that it will replace, and puts it on the disk.
int prepare_to_replace(int descriptor, const std::string& path);
int rename_over(const std::string& from, const std::string& to);
/// Even while it is open.
int remove_file(const std::string& path);

} // namespace pxw::os
