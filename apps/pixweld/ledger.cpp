#include "ledger.h"

#include "errors.h"
#include "image_files.h"
#include "places.h"
#include "whole_file.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cerrno>
#include <charconv>

namespace cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t hash_digits = 16;

/// The line's end comes first, so that a line that was cut short spoils no other.
std::string ledger_line(uint64_t name, uint64_t state) {
    return fmt::format("\n{:016x} {:016x}", name, state);
}

bool parse_hash(std::string_view text, uint64_t& hash) {
    const char* const end = text.data() + text.size();
    return std::from_chars(text.data(), end, hash, 16).ptr == end;
}

} // namespace

uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

Ledger::Ledger(const std::string& folder, uint64_t recipe)
    : path_((fs::path(folder) / file_name).string()), place_(spelled_folder(folder)),
      recipe_(recipe) {
    const std::string text = exists() ? read_whole_file(path_) : "";
    for (size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
        const std::string_view line = std::string_view(text).substr(at + 1, 2 * hash_digits + 1);
        uint64_t name = 0;
        uint64_t state = 0;
        if (line.size() > 2 * hash_digits && parse_hash(line.substr(0, hash_digits), name) &&
            parse_hash(line.substr(hash_digits + 1), state)) {
            states_[name] = state;
        }
        ++line_count_;
    }
}

bool Ledger::exists() const { return file_exists(path_); }

bool Ledger::has_written(const std::string& name) const { return states_.contains(hash_of(name)); }

bool Ledger::is_done(const std::string& name, const Job& job) const {
    const auto known = states_.find(hash_of(name));
    return known != states_.end() && known->second == state_of(job, stamp_of(job.inputs[0]));
}

void Ledger::open() {
    if (line_count_ > 2 * states_.size()) {
        std::string latest;
        for (const auto& [name, state] : states_) {
            latest += ledger_line(name, state);
        }
        write_file(text_file(path_, latest));
    }
    file_.reset(std::fopen(path_.c_str(), "ab"));
    if (!file_) {
        fail(PXW_ERROR_FILE, "{}: cannot write: {}", path_, std::generic_category().message(errno));
    }
}

void Ledger::add(const std::string& name, const Job& job, const std::string& input_stamp) {
    const std::string line = ledger_line(hash_of(name), state_of(job, input_stamp));
    const std::lock_guard lock(mutex_);
    if (std::fputs(line.c_str(), file_.get()) == EOF || std::fflush(file_.get()) != 0) {
        fail(PXW_ERROR_FILE, "{}: cannot write: {}", path_, std::generic_category().message(errno));
    }
}

uint64_t Ledger::state_of(const Job& job, const std::string& input_stamp) const {
    // Relative, so that the two trees can move together.
    const fs::path input = fs::path(spelled_place(job.inputs[0])).lexically_proximate(place_);
    std::string state = fmt::format("{} {} {}", recipe_, input.generic_string(), input_stamp);
    for (const std::string& output : job.outputs) {
        state += " " + stamp_of(output);
    }
    return hash_of(state);
}

} // namespace cli
