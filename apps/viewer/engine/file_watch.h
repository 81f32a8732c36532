#pragma once

#include "document/filter_infos.h"

#include <sys/stat.h>

#include <array>

namespace viewer {

/// Notices saved files by looking at them, which also works where an editor replaces a file.
class FileWatch {
public:
    /// Takes each file as it is now, unless it is watched already.
    void add(const FilterInfos& infos) {
        for (const auto& [call, info] : infos) {
            for (const char* file : std::span(info->files, info->file_count)) {
                stamps_.try_emplace(file, stamp_of(file));
            }
        }
    }

    /// Since the last call.
    bool has_changed() {
        bool has_changed = false;
        for (auto& [file, stamp] : stamps_) {
            const Stamp now = stamp_of(file.c_str());
            has_changed |= std::exchange(stamp, now) != now;
        }
        return has_changed;
    }

private:
    using Stamp = std::array<int64_t, 4>;

    static Stamp stamp_of(const char* file) {
        struct stat facts = {};
        if (stat(file, &facts) != 0) {
            return {};
        }
        return {facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec, facts.st_size,
                static_cast<int64_t>(facts.st_ino)};
    }

    std::map<std::string, Stamp> stamps_;
};

} // namespace viewer
