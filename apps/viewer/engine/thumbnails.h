#pragma once

#include "engine/bell.h"
#include "engine/options.h"
#include "engine/pool.h"

#include <map>
#include <thread>

namespace viewer {

struct Thumbnail {
    pixweld::Frame shape;             ///< 0x0 if the filter does not run on this picture.
    std::vector<uint8_t> pixels = {}; ///< RGBA8.
    std::string note = {};            ///< The value that it is shown with, or why it does not run.
};

/// Draws filters on a small copy of the user's picture. It has a thread and a context of its own,
/// so that its compiles hold up no frame.
class Thumbnails {
public:
    Thumbnails(const Options& options, std::function<void()> on_news);
    ~Thumbnails();
    Thumbnails(const Thumbnails&) = delete;
    Thumbnails& operator=(const Thumbnails&) = delete;

    /// Host frames, one for each input. Thumbnails of earlier ones stay until they are replaced.
    void use_pictures(std::vector<Picture> pictures);
    /// Only these are drawn, in this order.
    void want(std::vector<std::string> filters);
    /// Null until it has been drawn.
    [[nodiscard]] std::shared_ptr<const Thumbnail> find(const std::string& filter) const;

private:
    struct Entry {
        std::shared_ptr<const Thumbnail> thumbnail;
        uint64_t source = 0;
    };

    void run();

    const Options& options_;
    std::function<void()> on_news_;
    Bell bell_;

    mutable std::mutex mutex_;
    std::vector<Picture> pictures_;
    uint64_t source_ = 0; ///< Counts the calls of use_pictures().
    std::vector<std::string> wanted_;
    std::map<std::string, Entry> entries_;
    bool is_stopping_ = false;
    std::thread thread_;
};

} // namespace viewer
