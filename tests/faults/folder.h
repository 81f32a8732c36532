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

} // namespace test
