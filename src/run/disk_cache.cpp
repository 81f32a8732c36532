#include "run/disk_cache.h"

#include "os/private_files.h"
#include "os/utf8.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <random>

namespace pxw::run {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".pxwkernel";
constexpr size_t digest_length = 32;

std::string digest(std::string_view bytes, uint64_t seed = 0) {
    const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), seed);
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// Covers the key too, so that a sound file under another kernel's name is refused.
std::string checksum_of(std::string_view key, std::string_view binary) {
    return digest(binary, XXH3_64bits(key.data(), key.size()));
}

} // namespace

fs::path DiskCache::default_folder() {
    if (fs::path chosen = os::folder_under("PIXWELD_CACHE_DIR", ""); !chosen.empty()) {
        return chosen;
    }
#if defined(_WIN32)
    return os::folder_under("LOCALAPPDATA", "pixweld");
#elif defined(__APPLE__)
    return os::folder_under("HOME", "Library/Caches/pixweld");
#else
    const fs::path standard = os::folder_under("XDG_CACHE_HOME", "pixweld");
    return standard.empty() ? os::folder_under("HOME", ".cache/pixweld") : standard;
#endif
}

fs::path DiskCache::path_of(std::string_view key) const {
    return folder_ / digest(key).append(extension);
}

void DiskCache::warn_once(std::string_view problem) {
    if (!has_warned_.exchange(true)) {
        log_.write(PXW_LOG_WARNING, fmt::format("cannot keep compiled kernels in {}: {}",
                                                os::text_of(folder_), problem));
    }
}

bool DiskCache::is_usable() {
    if (folder_.empty()) {
        return false;
    }
    if (os::is_open_to_others(folder_)) {
        warn_once("they are code, and another user owns it or its group or others can write to it");
        return false;
    }
    return true;
}

std::optional<std::string> DiskCache::load(std::string_view key) {
    if (!is_usable()) {
        return std::nullopt;
    }
    const fs::path path = path_of(key);
    const os::OpenFile file = os::open_private_file(path);
    std::error_code gone;
    const uintmax_t size = fs::file_size(path, gone);
    if (!file || gone || size > capacity_) {
        return std::nullopt;
    }
    std::string bytes(static_cast<size_t>(size), '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (bytes.size() < digest_length ||
        !bytes.starts_with(checksum_of(key, std::string_view(bytes).substr(digest_length)))) {
        log_.write(PXW_LOG_INFO,
                   fmt::format("rebuilding the damaged cache entry {}", os::text_of(path)));
        return std::nullopt;
    }
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(),
                        ignored); // Trimming spares the new.
    return bytes.erase(0, digest_length);
}

void DiskCache::store(std::string_view key, std::string_view binary) {
    if (!is_usable()) {
        return;
    }
    try {
        write(path_of(key), checksum_of(key, binary).append(binary));
        if ((written_since_trim_ += binary.size()) > capacity_ / 8) {
            written_since_trim_ = 0;
            trim();
        }
    } catch (const fs::filesystem_error& error) {
        warn_once(error.code().message());
    }
}

void DiskCache::write(const fs::path& path, std::string_view bytes) const {
    os::make_private_folder(folder_);
    // With the extension, trimming also clears what a killed process left.
    const fs::path temporary =
        folder_ / fmt::format("{}-{:x}{}", path.stem().string(), std::random_device()(), extension);
    os::OpenFile file = os::create_private_file(temporary);
    const bool is_whole = file &&
                          std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                          std::fclose(file.release()) == 0;
    std::error_code error(errno, std::generic_category());
    file.reset();
    if (is_whole) {
        fs::rename(temporary, path, error);
    }
    if (!is_whole || error) {
        std::error_code never_made;
        fs::remove(temporary, never_made);
        throw fs::filesystem_error("", error);
    }
}

void DiskCache::trim() const {
    std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
        std::error_code gone;
        const uintmax_t bytes = entry.file_size(gone);
        if (!gone && entry.path().extension() == extension) {
            files.emplace_back(entry.last_write_time(gone), bytes, entry.path());
        }
    }
    std::ranges::sort(files, std::greater());
    uintmax_t newer_bytes = 0;
    for (const auto& [time, bytes, path] : files) {
        newer_bytes += bytes;
        if (newer_bytes > capacity_) {
            fs::remove(path);
        }
    }
}

} // namespace pxw::run
