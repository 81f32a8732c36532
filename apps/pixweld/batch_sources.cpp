#include "batch_sources.h"

#include "errors.h"
#include "file_list.h"
#include "image_files.h"
#include "ledger.h"
#include "places.h"
#include "wildcards.h"

#include <algorithm>
#include <deque>
#include <unordered_set>

namespace cli {
namespace {

namespace fs = std::filesystem;

/// A folder to look through. For a pattern, it is what comes before the first wildcard.
struct Search {
    std::string source;
    fs::path folder;
    std::vector<std::string> parts;
};

/// A name that exists is no pattern, whatever it holds.
Search split_pattern(const std::string& source) {
    Search search = {source, {}, {}};
    for (const fs::path& part : fs::path(source)) {
        if (search.parts.empty() &&
            (!has_wildcards(part.string()) || file_exists((search.folder / part).string()))) {
            search.folder /= part;
        } else if (part != ".") {
            search.parts.push_back(part.empty() ? "*" : part.string()); // After a last slash.
        }
    }
    return search;
}

BatchFile unreadable(const std::string& path, const std::error_code& error) {
    return {path, "", Outcome::Failed, fmt::format("{}: cannot read: {}", path, error.message())};
}

BatchFile look_at(const std::string& path, bool was_named) {
    const bool is_picture = names_a_picture(path);
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error && (is_picture || was_named)) {
        return unreadable(path, error);
    }
    const char* const cause = is_directory(status)       ? "a folder, and a list names files"
                              : !is_picture              ? "its extension is not a picture's"
                              : !is_regular_file(status) ? "not an ordinary file"
                                                         : nullptr;
    return cause != nullptr ? BatchFile{path, "", Outcome::Ignored, cause} : BatchFile{path};
}

struct FolderLedger {
    explicit FolderLedger(fs::path path) : folder(std::move(path)), ledger(folder.string(), 0) {}

    fs::path folder;
    Ledger ledger;
};

class Finder {
public:
    Finder(const Options& options, bool has_run_before)
        : options_(options), has_run_before_(has_run_before) {}

    FoundFiles find() {
        for (const std::string& source : options_.batch.sources) {
            add_source(source);
        }
        for (const std::string& list : options_.batch.lists) {
            for (const std::string& path : read_file_list(list)) {
                add(look_at(path, true));
            }
        }
        leave_out_outputs();
        const std::string root =
            options_.batch.root ? spelled_folder(*options_.batch.root) : common_folder();
        for (const Search& search : searches_) {
            const Wildcards pattern(search.parts);
            if (!walk(search.folder, pattern, pattern.start()) && !search.parts.empty()) {
                files_.push_back(
                    {search.source, "", Outcome::Failed, search.source + ": no file matches"});
            }
        }
        for (BatchFile& file : files_) {
            if (file.is_pending()) {
                name_below(root, file);
            }
        }
        return {root, std::move(files_)};
    }

private:
    void add_source(const std::string& source) {
        if (source.empty()) {
            fail_usage("a source is empty; for the current folder, give a dot");
        }
        Search search = split_pattern(source);
        std::error_code error;
        if (search.folder.empty() || is_directory(search.folder, error)) {
            searches_.push_back(std::move(search));
        } else if (search.parts.empty()) {
            add(look_at(source, true));
        } else {
            add({source, "", Outcome::Failed, source + ": no file matches"});
        }
    }

    void add(BatchFile file) {
        if (seen_.insert(spelled_place(file.input)).second) {
            files_.push_back(std::move(file));
        }
    }

    /// The folders of the sources, without looking into any.
    [[nodiscard]] std::unordered_set<std::string> source_folders() const {
        std::unordered_set<std::string> folders;
        for (const Search& search : searches_) {
            folders.insert(search.folder.string());
        }
        for (const BatchFile& file : files_) {
            if (file.is_pending()) {
                folders.insert(fs::path(file.input).parent_path().string());
            }
        }
        return folders;
    }

    /// What an earlier batch wrote is no source, unless all sources are in the output folder.
    void leave_out_outputs() {
        const std::unordered_set<std::string> folders = source_folders();
        for (const std::string& output : options_.outputs) {
            const std::string& place = real_.of_folder(output);
            if (std::any_of(folders.begin(), folders.end(), [&](const std::string& folder) {
                    return !real_.of_folder(folder).starts_with(place);
                })) {
                left_out_.push_back(place);
            }
        }
        for (BatchFile& file : files_) {
            if (file.is_pending() && is_left_out(fs::path(file.input).parent_path())) {
                check_may_be_left_out(file.input);
                file.set_aside(Outcome::Ignored, "in the output folder");
            }
        }
        std::erase_if(searches_, [&](const Search& search) {
            const bool is_output = is_left_out(search.folder);
            if (is_output) {
                check_may_be_left_out(search.folder.empty() ? "." : search.folder.string());
                files_.push_back({search.source, "", Outcome::Ignored, "in the output folder"});
            }
            return is_output;
        });
    }

    /// Before the first batch, what is there may be originals, and they could be replaced.
    void check_may_be_left_out(const std::string& source) const {
        if (std::error_code ignored; !has_run_before_ && !fs::is_empty(source, ignored)) {
            fail_usage("{} is a source, and is in the output folder; give -o another folder",
                       source);
        }
    }

    bool is_left_out(const fs::path& folder) {
        const std::string& place = real_.of_folder(folder);
        return std::any_of(left_out_.begin(), left_out_.end(),
                           [&](const std::string& output) { return place.starts_with(output); });
    }

    [[nodiscard]] std::string common_folder() const {
        std::string common;
        for (const std::string& folder : source_folders()) {
            const std::string place = spelled_folder(folder);
            common = common.empty() ? place : common;
            common.erase(
                std::mismatch(common.begin(), common.end(), place.begin(), place.end()).first,
                common.end());
            common.erase(common.rfind('/') + 1);
            if (common.empty()) {
                fail_usage("the sources are on several drives; give each a batch of its own");
            }
        }
        return common;
    }

    /// True if anything matched.
    bool walk(const fs::path& folder, const Wildcards& pattern, const Wildcards::State& state) {
        const std::string& place = real_.of_folder(folder);
        if (std::any_of(way_down_.begin(), way_down_.end(),
                        [&](const std::string& above) { return above.starts_with(place); })) {
            add({folder.string(), "", Outcome::Ignored, "a link to a folder that holds it"});
            return false;
        }
        way_down_.push_back(place);
        bool has_matched = false;
        for (const auto& [name, is_folder] : entries_of(folder)) {
            const Wildcards::State next = pattern.after(state, name);
            if (is_folder && !next.empty() && is_left_out(folder / name)) {
                check_may_be_left_out((folder / name).string());
            } else if (is_folder && !next.empty()) {
                ledgers_.emplace_back(folder / name);
                has_matched = walk(folder / name, pattern, next) || has_matched;
                ledgers_.pop_back();
            } else if (!is_folder && pattern.accepts(next)) {
                const std::string path = (folder / name).string();
                add(is_from_another_batch(path)
                        ? BatchFile{path, "", Outcome::Ignored, "another batch wrote it"}
                        : look_at(path, false));
                has_matched = true;
            }
        }
        way_down_.pop_back();
        return has_matched;
    }

    /// Its folder may hold originals too.
    [[nodiscard]] bool is_from_another_batch(const fs::path& file) const {
        return std::ranges::any_of(ledgers_, [&](const FolderLedger& above) {
            return above.ledger.has_written(file.lexically_relative(above.folder).generic_string());
        });
    }

    /// Each name, in order, and whether it leads to a folder.
    std::vector<std::pair<std::string, bool>> entries_of(const fs::path& folder) {
        const fs::path path = folder.empty() ? "." : folder;
        std::vector<std::pair<std::string, bool>> entries;
        std::error_code error;
        for (fs::directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
            std::error_code broken_link;
            entries.emplace_back(entry->path().filename().string(),
                                 entry->is_directory(broken_link));
        }
        if (error) {
            add(unreadable(path.string(), error));
        }
        std::sort(entries.begin(), entries.end());
        return entries;
    }

    void name_below(const std::string& root, BatchFile& file) {
        const fs::path path = file.input;
        if (const std::string place = spelled_place(path); place.starts_with(root)) {
            file.name = place.substr(root.size());
        } else if (const std::string& folder = real_.of_folder(path.parent_path());
                   folder.starts_with(real_.of_folder(root))) {
            file.name = folder.substr(real_.of_folder(root).size()) + path.filename().string();
        } else {
            file.set_aside(Outcome::Failed, file.input + ": it is not inside --root");
        }
    }

    const Options& options_;
    bool has_run_before_;
    RealPlaces real_;
    std::vector<Search> searches_;
    std::vector<std::string> left_out_;
    std::vector<std::string> way_down_;
    std::deque<FolderLedger> ledgers_; ///< Of the subfolders on the way down.
    std::unordered_set<std::string> seen_;
    std::vector<BatchFile> files_;
};

} // namespace

FoundFiles find_batch_files(const Options& options, bool has_run_before) {
    return Finder(options, has_run_before).find();
}

} // namespace cli
