// Files and pipes that are read or written a piece at a time.
#pragma once

#include "atomic_write.h"
#include "video.h"

namespace pxw::media {

class ByteInput final : public ByteStream {
public:
    explicit ByteInput(const SourceSettings& settings);
    ByteInput(const ByteInput&) = delete;
    ByteInput& operator=(const ByteInput&) = delete;
    ~ByteInput() override;

    size_t read_some(std::span<uint8_t> bytes) override;
    /// Gives less only at the end, or when told to stop.
    size_t read(std::span<uint8_t> bytes);
    /// Likewise. An ordinary file is not read.
    size_t skip(size_t count);
    /// Before any read. The bytes are left to be read.
    bool starts_with(std::string_view text);
    /// Of an ordinary file.
    [[nodiscard]] std::optional<uint64_t> bytes_left() const { return bytes_left_; }

private:
    const SourceSettings& settings_;
    int descriptor_;
    std::optional<uint64_t> bytes_left_;
    Bytes peeked_;
};

/// An ordinary file appears at `commit`. A pipe or a device is written as it is.
class ByteOutput {
public:
    explicit ByteOutput(const SinkSettings& settings);
    ByteOutput(const ByteOutput&) = delete;
    ByteOutput& operator=(const ByteOutput&) = delete;
    ~ByteOutput();

    /// For a library that opens the file by itself, in place of `write`.
    [[nodiscard]] const std::string& path() const {
        return temporary_ ? temporary_->path() : location_;
    }
    void write(ByteView bytes);
    void commit();

private:
    std::string location_;
    std::optional<Temporary> temporary_;
    int descriptor_ = -1; ///< Where there is no temporary file.
};

} // namespace pxw::media
