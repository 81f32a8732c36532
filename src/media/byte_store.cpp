#include "byte_store.h"

#include "atomic_write.h"
#include "system.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace pxw::media {
namespace {

/// A file up to this size is read at once, which is faster than in its codec's small pieces.
constexpr size_t small_file_bytes = size_t{16} << 20U;

} // namespace

ByteStore::ByteStore(size_t most_in_memory, std::string path)
    : most_in_memory_(most_in_memory), path_(std::move(path)) {}

ByteStore::~ByteStore() = default;

std::unique_ptr<ByteStore> ByteStore::of_file(const std::string& path,
                                              void (*check_start)(ByteView start)) {
    Owned<std::FILE, fclose> file(os::fopen_to_read(path));
    if (!file) {
        fail_with_errno("read");
    }
    const uint64_t size = os::bytes_left_in(fileno(file.get())).value_or(0);
    Bytes piece(size_t{1} << 16U);
    const auto next_piece = [&] {
        const size_t got = std::fread(piece.data(), 1, piece.size(), file.get());
        if (std::ferror(file.get()) != 0) {
            fail_with_errno("read");
        }
        return ByteView(piece).first(got);
    };
    ByteView got = next_piece();
    check_start(got);
    auto store = std::make_unique<ByteStore>(small_file_bytes);
    if (size > small_file_bytes) {
        store->size_ = size;
        store->descriptor_ = fileno(file.get());
        store->input_ = std::move(file);
        return store;
    }
    store->memory_.reserve(static_cast<size_t>(size));
    for (; !got.empty(); got = next_piece()) {
        store->append(got);
    }
    return store;
}

size_t ByteStore::read(uint64_t offset, std::span<uint8_t> to) const {
    if (offset >= size_) {
        return 0;
    }
    to = to.first(static_cast<size_t>(std::min<uint64_t>(to.size(), size_ - offset)));
    if (descriptor_ < 0) {
        std::copy_n(&memory_[static_cast<size_t>(offset)], to.size(), to.data());
        return to.size();
    }
    size_t done = 0;
    for (ptrdiff_t got = 1; got != 0 && done < to.size(); done += std::max<ptrdiff_t>(got, 0)) {
        got = os::read_at(descriptor_, to.subspan(done), offset + done);
        if (got < 0 && errno != EINTR) {
            fail_with_errno("read");
        }
    }
    return done;
}

void ByteStore::write(uint64_t offset, ByteView bytes) {
    const uint64_t end = std::max(size_, offset + bytes.size());
    if (end <= most_in_memory_) {
        memory_.resize(static_cast<size_t>(end));
        std::copy(bytes.begin(), bytes.end(), memory_.data() + offset);
    } else if (path_.empty()) {
        about_file("the temporary folder", [&] { write_to_file(offset, bytes); });
    } else {
        write_to_file(offset, bytes);
    }
    size_ = end;
}

void ByteStore::write_to_file(uint64_t offset, ByteView bytes) {
    if (!temporary_) {
        auto file =
            path_.empty() ? std::make_unique<Temporary>() : std::make_unique<Temporary>(path_);
        file->unlink();
        write_fully(file->descriptor(), memory_);
        temporary_ = std::move(file);
        descriptor_ = temporary_->descriptor();
        memory_ = Bytes();
    }
    if (os::seek(descriptor_, static_cast<int64_t>(offset), SEEK_SET) < 0) {
        fail_with_errno("write");
    }
    write_fully(descriptor_, bytes);
}

} // namespace pxw::media
