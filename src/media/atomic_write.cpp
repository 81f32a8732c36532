#include "atomic_write.h"

#include "failure.h"
#include "system.h"

#include <cerrno>
#include <deque>
#include <filesystem>
#include <optional>
#include <random>

namespace pxw::media {
namespace {

namespace fs = std::filesystem;

void check_call(int64_t result) {
    if (result < 0) {
        fail_with_errno("write");
    }
}

struct Target {
    fs::path path; ///< Not a symbolic link.
    bool exists;
};

Target find_target(const std::string& path) {
    const os::FileKind kind = os::kind_of_file(path);
    if (kind == os::FileKind::Ordinary) {
        check_call(os::check_write_access(os::path_of(path)));
    } else if (kind != os::FileKind::None) {
        // Renaming over a device or a pipe would destroy it.
        fail(PXW_ERROR_FILE, "cannot write: it is {}",
             kind == os::FileKind::Folder ? "a folder" : "not an ordinary file");
    } else if (errno != ENOENT || path.empty()) {
        fail_with_errno("write");
    }
    Target target = {os::follow_links(path), kind == os::FileKind::Ordinary};
    if (os::names_descriptor(target.path)) {
        fail(PXW_ERROR_FILE, "cannot write: it stands for a file that is open already, which would "
                             "be replaced; give the path, or use - for standard output");
    }
    const fs::path folder = target.path.has_parent_path() ? target.path.parent_path() : ".";
    if (os::check_write_access(folder) != 0) {
        if (errno == ENOENT) {
            fail(PXW_ERROR_FILE, "cannot write: the folder {} does not exist", os::text_of(folder));
        }
        fail_with_errno("write");
    }
    return target;
}

std::string temporary_name_in(const fs::path& folder) {
    std::random_device random;
    return os::text_of(folder / fmt::format(".pixweld-{:08x}{:08x}.tmp", random(), random()));
}

} // namespace

Temporary::Temporary(const std::string& path) {
    const Target target = find_target(path);
    target_ = os::text_of(target.path);
    replaces_a_file_ = target.exists;
    path_ = temporary_name_in(target.path.parent_path());
    descriptor_ = os::create_file(path_, target.exists ? std::optional(target_) : std::nullopt);
    check_call(descriptor_);
}

Temporary::Temporary() {
    std::error_code error;
    path_ = temporary_name_in(fs::temp_directory_path(error));
    if (error) {
        fail(PXW_ERROR_FILE, "cannot write: {}", error.message());
    }
    descriptor_ = os::create_file(path_, path_); // It replaces nothing that others can open.
    check_call(descriptor_);
}

Temporary::~Temporary() {
    if (descriptor_ >= 0) {
        os::close_file(descriptor_);
    }
    if (!path_.empty()) {
        os::remove_file(path_);
    }
}

void Temporary::close() {
    if (replaces_a_file_) {
        // Otherwise a power cut could lose both the old content and the new.
        check_call(os::prepare_to_replace(descriptor_, target_));
    }
    check_call(os::close_file(std::exchange(descriptor_, -1)));
}

void Temporary::rename() {
    check_call(os::rename_over(path_, target_));
    path_.clear();
}

void Temporary::unlink() {
    check_call(os::remove_file(path_));
    path_.clear();
}

void write_fully(int descriptor, ByteView bytes) {
    while (!bytes.empty()) {
        const ptrdiff_t written = os::write_some(descriptor, bytes);
        if (written >= 0 || errno != EINTR) {
            check_call(written);
            bytes = bytes.subspan(written);
        }
    }
}

void check_writable(const std::string& path) {
    about_file(path, [&] { find_target(path); });
}

void write_atomically(std::span<const pxw_file* const> files) {
    std::deque<Temporary> temporaries;
    for (const pxw_file* file : files) {
        about_file(file->path, [&] {
            Temporary& temporary = temporaries.emplace_back(file->path);
            file->bytes->for_each_piece(
                [&](ByteView piece) { write_fully(temporary.descriptor(), piece); });
            temporary.close();
        });
    }
    for (size_t i = 0; i < files.size(); ++i) {
        about_file(files[i]->path, [&] { temporaries[i].rename(); });
    }
}

} // namespace pxw::media
