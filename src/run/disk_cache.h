#pragma once

#include "backends/backend.h"

#include <atomic>
#include <filesystem>

namespace pxw::run {

/// One file for each kernel or built-in filter, shared among processes. A file that is damaged or
/// not private reads as missing. A folder that cannot be written, or is not private, costs a
/// warning.
class DiskCache final : public backend::BinaryCache {
public:
    static constexpr uintmax_t default_capacity = uintmax_t{256} << 20U;

    /// An empty folder stores nothing.
    DiskCache(std::filesystem::path folder, const Log& log, uintmax_t capacity = default_capacity)
        : folder_(std::move(folder)), log_(log), capacity_(capacity),
          written_since_trim_(capacity) {}

    /// $PIXWELD_CACHE_DIR, else the user's cache folder, else nothing.
    static std::filesystem::path default_folder();

    std::optional<std::string> load(std::string_view key) override;
    void store(std::string_view key, std::string_view binary) override;

private:
    [[nodiscard]] std::filesystem::path path_of(std::string_view key) const;
    void warn_once(std::string_view problem);
    bool is_usable();
    void write(const std::filesystem::path& path, std::string_view bytes) const;
    void trim() const;

    std::filesystem::path folder_;
    const Log& log_;
    uintmax_t capacity_;
    std::atomic<uintmax_t> written_since_trim_;
    std::atomic<bool> has_warned_ = false;
};

} // namespace pxw::run
