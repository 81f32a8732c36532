#pragma once

#include "jobs.h"

#include <pixweld/pixweld.hpp>

#include <cstdio>
#include <mutex>
#include <unordered_map>

namespace cli {

uint64_t hash_of(std::string_view bytes);

/// An output folder's record of what was written, from which input and by which recipe. A line is
/// added after its outputs are in place, so one that is lost only means work done again.
class Ledger {
public:
    /// Reads the record, if there is one.
    Ledger(const std::string& folder, uint64_t recipe);

    [[nodiscard]] bool exists() const;
    [[nodiscard]] bool has_written(const std::string& name) const;
    [[nodiscard]] bool is_done(const std::string& name, const Job& job) const;

    /// Before the first `add`, once the folder exists.
    void open();
    /// From any thread. The input's stamp is from before it was read.
    void add(const std::string& name, const Job& job, const std::string& input_stamp);

private:
    static constexpr const char* file_name = ".pixweld-done";

    [[nodiscard]] uint64_t state_of(const Job& job, const std::string& input_stamp) const;

    std::string path_;
    std::string place_; ///< Of the folder.
    uint64_t recipe_;
    std::unordered_map<uint64_t, uint64_t> states_; ///< By the hash of the name, as they were read.
    size_t line_count_ = 0;
    std::mutex mutex_;
    pixweld::detail::Handle<std::FILE, fclose> file_;
};

} // namespace cli
