#pragma once

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace test {

/// A new private folder, which goes with this.
class Folder {
public:
    Folder() {
        if (mkdtemp(name.data()) == nullptr) {
            throw std::runtime_error("cannot make " + name);
        }
    }
    ~Folder() {
        std::error_code ignored;
        std::filesystem::remove_all(name, ignored);
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

    std::string name = std::filesystem::temp_directory_path() / "pixweld-XXXXXX";
};

inline int64_t count_entries(const std::filesystem::path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

} // namespace test
