#include "byte_io.h"

#include "system.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace pxw::media {

ByteInput::ByteInput(const SourceSettings& settings)
    : settings_(settings),
      descriptor_(settings.kind == LocationKind::Standard ? os::duplicate(stdin)
                                                          : os::open_to_read(settings.location)) {
    if (descriptor_ < 0) {
        fail_with_errno("read");
    }
    bytes_left_ = os::bytes_left_in(descriptor_);
}

ByteInput::~ByteInput() { os::close_file(descriptor_); }

size_t ByteInput::read_some(std::span<uint8_t> bytes) {
    size_t count = std::min(bytes.size(), peeked_.size());
    std::copy_n(peeked_.begin(), count, bytes.begin());
    peeked_.erase(peeked_.begin(), peeked_.begin() + static_cast<ptrdiff_t>(count));
    while (count == 0 && !settings_.should_stop()) {
        constexpr int milliseconds = 50;
        if (const ptrdiff_t got = os::read_within(descriptor_, bytes, milliseconds); got >= 0) {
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
    count = static_cast<size_t>(std::min<uint64_t>(count, *bytes_left_));
    if (os::seek(descriptor_, static_cast<int64_t>(count), SEEK_CUR) < 0) {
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
    const bool is_stream = os::kind_of_file(location_) == os::FileKind::Stream;
    if (settings.kind == LocationKind::Path && !is_stream) {
        temporary_.emplace(location_);
    }
}

ByteOutput::~ByteOutput() {
    if (descriptor_ >= 0) {
        os::close_file(descriptor_);
    }
}

void ByteOutput::write(ByteView bytes) {
    if (!temporary_ && descriptor_ < 0) {
        descriptor_ = location_ == "-" ? os::duplicate(stdout) : os::open_to_write(location_);
        if (descriptor_ < 0) {
            fail_with_errno("write");
        }
    }
    write_fully(temporary_ ? temporary_->descriptor() : descriptor_, bytes);
}

void ByteOutput::commit() {
    if (temporary_) {
        temporary_->close();
        temporary_->rename();
    } else if (descriptor_ >= 0 && os::close_file(std::exchange(descriptor_, -1)) != 0) {
        fail_with_errno("write");
    }
}

} // namespace pxw::media
