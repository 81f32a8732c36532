#pragma once

#include "picture.h"

#include <sys/stat.h>

#include <optional>
#include <string>

struct pxw_file {
    std::string path;
    pxw::media::Bytes bytes;
};

namespace pxw::media {

/// A file beside its target, which is removed unless it is closed and renamed.
class Temporary {
public:
    explicit Temporary(const std::string& path);
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;
    ~Temporary();

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] int descriptor() const { return descriptor_; }
    void close();
    void rename();

private:
    std::string target_;
    std::optional<struct stat> old_file_;
    std::string path_;
    int descriptor_ = -1;
};

void write_fully(int descriptor, ByteView bytes);

/// See pxw_file_check and pxw_file_write. Their errors name the path.
void check_writable(const std::string& path);
void write_atomically(std::span<const pxw_file* const> files);

} // namespace pxw::media
