#include "byte_io.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace pxw::media {
namespace {

[[noreturn]] void fail_with_errno(const char* verb) {
    fail(PXW_ERROR_FILE, "cannot {}: {}", verb, std::generic_category().message(errno));
}

/// A pipe's usual 64 KiB makes the two ends take turns fifty times for one HD frame.
void widen_pipe([[maybe_unused]] int descriptor) {
#ifdef F_SETPIPE_SZ
    ::fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#endif
}

} // namespace

// Without O_NONBLOCK, opening a named pipe would wait for its writer and could not be stopped.
ByteInput::ByteInput(const SourceSettings& settings)
    : settings_(settings),
      descriptor_(settings.kind == LocationKind::Standard
                      ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                      : ::open(settings.location.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0) {
        fail_with_errno("read");
    }
    if (struct stat status{}; ::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
        bytes_left_ = std::max<off_t>(0, status.st_size - ::lseek(descriptor_, 0, SEEK_CUR));
    } else {
        widen_pipe(descriptor_);
    }
}

ByteInput::~ByteInput() { ::close(descriptor_); }

size_t ByteInput::read_some(std::span<uint8_t> bytes) {
    size_t count = std::min(bytes.size(), peeked_.size());
    std::copy_n(peeked_.begin(), count, bytes.begin());
    peeked_.erase(peeked_.begin(), peeked_.begin() + static_cast<ptrdiff_t>(count));
    while (count == 0 && !settings_.should_stop()) {
        constexpr int milliseconds = 50;
        if (pollfd wanted = {descriptor_, POLLIN, 0}; ::poll(&wanted, 1, milliseconds) <= 0) {
            continue;
        }
        if (const ssize_t got = ::read(descriptor_, bytes.data(), bytes.size()); got >= 0) {
            count = got;
            break;
        }
        if (errno != EINTR && errno != EAGAIN) {
            fail_with_errno("read");
        }
    }
    if (bytes_left_) {
        *bytes_left_ -= std::min<uint64_t>(*bytes_left_, count);
    }
    return count;
}

size_t ByteInput::read(std::span<uint8_t> bytes) {
    size_t total = 0;
    for (size_t count = 1; count != 0 && total < bytes.size(); total += count) {
        count = read_some(bytes.subspan(total));
    }
    return total;
}

size_t ByteInput::skip(size_t count) {
    if (!bytes_left_ || !peeked_.empty()) {
        Bytes unwanted(count);
        return read(unwanted);
    }
    count = std::min<uint64_t>(count, *bytes_left_);
    if (::lseek(descriptor_, static_cast<off_t>(count), SEEK_CUR) < 0) {
        fail_with_errno("read");
    }
    *bytes_left_ -= count;
    return count;
}

bool ByteInput::starts_with(std::string_view text) {
    const std::optional<uint64_t> left_before = bytes_left_;
    Bytes first(text.size());
    first.resize(read(first));
    peeked_ = std::move(first);
    bytes_left_ = left_before;
    return std::equal(text.begin(), text.end(), peeked_.begin(), peeked_.end());
}

ByteOutput::ByteOutput(const SinkSettings& settings) : location_(settings.location) {
    struct stat status = {};
    const bool is_stream = ::stat(location_.c_str(), &status) == 0 &&
                           (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
    if (settings.kind == LocationKind::Path && !is_stream) {
        temporary_.emplace(location_);
    }
}

ByteOutput::~ByteOutput() {
    if (descriptor_ >= 0) {
        ::close(descriptor_);
    }
}

void ByteOutput::write(ByteView bytes) {
    if (!temporary_ && descriptor_ < 0) {
        descriptor_ = location_ == "-" ? ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : ::open(location_.c_str(), O_WRONLY | O_CLOEXEC);
        if (descriptor_ < 0) {
            fail_with_errno("write");
        }
        widen_pipe(descriptor_);
    }
    write_fully(temporary_ ? temporary_->descriptor() : descriptor_, bytes);
}

void ByteOutput::commit() {
    if (temporary_) {
        temporary_->close();
        temporary_->rename();
    } else if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) {
        fail_with_errno("write");
    }
}

} // namespace pxw::media
