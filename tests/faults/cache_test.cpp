// The kernel cache under processes that share it, are killed, run out of disk or lack rights.
#include "faults/folder.h"
#include "support/api.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr uid_t nobody = 65534;

class Cache : public testing::Test {
protected:
    /// Built-in filters are read once in a process. After that a cache gets kernels alone.
    static void SetUpTestSuite() {
        pxw_context_desc desc = strict_desc("cpu");
        desc.threads = 1;
        run(pixweld::Context(desc), "color_invert", Picture(1, 1));
    }

    /// Filters a picture in a new context, and gives how many kernels came from the folder.
    uint64_t kernels_loaded() {
        pxw_context_desc desc = PXW_INIT(pxw_context_desc);
        desc.backend = "cpu";
        desc.threads = 1;
        desc.cache_dir = folder.c_str();
        desc.log_user = &warnings;
        desc.log = [](pxw_log_level /*level*/, const char* message, void* list) {
            static_cast<std::vector<std::string>*>(list)->emplace_back(message);
        };
        warnings.clear();
        const pixweld::Context fresh(desc);
        pixweld::Graph graph(fresh, "color_invert");
        EXPECT_EQ(run(graph, Picture::row_of({{1, 2, 3, 4}})).levels(0, 0),
                  (Levels{254, 253, 252, 4}));
        return fresh.stats().kernels_from_disk;
    }

    [[nodiscard]] std::vector<fs::path> entries() const {
        return {fs::directory_iterator(folder), {}};
    }

    static pid_t start(const std::function<void()>& body) {
        std::fflush(nullptr);
        const pid_t child = fork();
        if (child == 0) {
            alarm(120);
            EXPECT_NO_THROW(body());
            std::fflush(nullptr);
            std::_Exit(HasFailure() ? 1 : 0);
        }
        return child;
    }

    static int status_of(pid_t child) {
        int status = -1;
        waitpid(child, &status, 0);
        return status;
    }

    static void limit_files_to(rlim_t bytes, void (*at_the_limit)(int)) {
        const rlimit limit = {bytes, RLIM_INFINITY};
        std::signal(SIGXFSZ, at_the_limit);
        ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
    }

    static constexpr uint64_t kernels = 2; ///< With and without the bypass.
    Folder home;
    fs::path folder = fs::path(home.name) / "new" / "cache" / "";
    std::vector<std::string> warnings;
};

TEST_F(Cache, IsPrivateWhateverTheUmask) {
    const mode_t usual = umask(0);
    kernels_loaded();
    umask(usual);
    EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
    ASSERT_EQ(entries().size(), kernels);
    for (const fs::path& entry : entries()) {
        EXPECT_EQ(fs::status(entry).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    }
}

TEST_F(Cache, AFolderThatOthersCanWriteToIsNeitherReadNorWritten) {
    kernels_loaded();
    fs::remove(entries().at(0));
    for (const fs::perms right : {fs::perms::group_write, fs::perms::others_write}) {
        fs::permissions(folder, fs::perms::owner_all | right);
        EXPECT_EQ(kernels_loaded(), 0);
        EXPECT_THAT(warnings, ElementsAre(testing::AllOf(HasSubstr(folder), HasSubstr("others"))));
        EXPECT_EQ(entries().size(), 1);
    }
    fs::permissions(folder, fs::perms::owner_all | fs::perms::others_read);
    EXPECT_EQ(kernels_loaded(), 1);
}

TEST_F(Cache, WhatAnotherUserOwnsIsNotRead) {
    if (geteuid() != 0) {
        GTEST_SKIP() << "only root can give a file away";
    }
    kernels_loaded();
    ASSERT_EQ(chown(entries().at(0).c_str(), nobody, nobody), 0);
    EXPECT_EQ(kernels_loaded(), kernels - 1);
    EXPECT_EQ(kernels_loaded(), kernels);
    ASSERT_EQ(chown(folder.c_str(), nobody, nobody), 0);
    EXPECT_EQ(kernels_loaded(), 0);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("another user")));
}

TEST_F(Cache, AnEntryThatIsNoPrivateFileOfASaneSizeIsReplaced) {
    kernels_loaded();
    const fs::path entry = entries().at(0);
    const fs::path elsewhere = fs::path(home.name) / "elsewhere";
    const std::array<std::function<void()>, 5> changes = {
        [&] { fs::permissions(entry, fs::perms::group_write, fs::perm_options::add); },
        [&] { fs::permissions(entry, fs::perms::others_write, fs::perm_options::add); },
        [&] { fs::rename(entry, elsewhere), fs::create_symlink(elsewhere, entry); },
        [&] { fs::remove(entry), mkfifo(entry.c_str(), S_IRWXU); },
        [&] { fs::resize_file(entry, uintmax_t{1} << 40U); }};
    for (const auto& change : changes) {
        change();
        EXPECT_EQ(kernels_loaded(), kernels - 1);
        EXPECT_EQ(kernels_loaded(), kernels);
    }
}

TEST_F(Cache, AReadOnlyOneServesWhatItHas) {
    const auto as_a_user_with_no_privilege = [&] {
        if (geteuid() == 0) {
            ASSERT_EQ(chown(home.name.c_str(), nobody, nobody), 0);
            ASSERT_EQ(setuid(nobody), 0);
        }
        kernels_loaded();
        fs::remove(entries().at(0));
        fs::permissions(entries().at(0), fs::perms::owner_read);
        fs::permissions(folder, fs::perms::owner_read | fs::perms::owner_exec);
        EXPECT_EQ(kernels_loaded(), kernels - 1);
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("Permission denied")));
        fs::permissions(folder, fs::perms::owner_all);
    };
    EXPECT_EQ(status_of(start(as_a_user_with_no_privilege)), 0);
}

TEST_F(Cache, AFullDiskCostsOneWarningAndLeavesNothing) {
    const auto with_a_full_disk = [&] {
        limit_files_to(100, SIG_IGN);
        kernels_loaded();
        limit_files_to(RLIM_INFINITY, SIG_IGN);
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("File too large")));
    };
    EXPECT_EQ(status_of(start(with_a_full_disk)), 0);
    EXPECT_THAT(entries(), IsEmpty());
}

TEST_F(Cache, AKillInTheMiddleOfAWriteSpoilsNothing) {
    const int status = status_of(start([&] {
        limit_files_to(100, [](int /*number*/) { std::raise(SIGKILL); });
        kernels_loaded();
    }));
    ASSERT_EQ(WTERMSIG(status), SIGKILL);
    ASSERT_EQ(entries().size(), 1);
    const fs::path left = entries()[0];
    EXPECT_EQ(fs::file_size(left), 100);
    EXPECT_EQ(kernels_loaded(), 0);
    EXPECT_EQ(kernels_loaded(), kernels);
    EXPECT_THAT(warnings, IsEmpty());
    // It never had an entry's name, and it goes as old entries do.
    EXPECT_EQ(entries().size(), kernels + 1);
    EXPECT_EQ(left.extension(), ".pxwkernel");
}

TEST_F(Cache, ProcessesShareItWhileItsEntriesComeAndGo) {
    const auto use_and_clear = [&] {
        for (int i = 0; i < 8; ++i) {
            kernels_loaded();
            EXPECT_THAT(warnings, IsEmpty());
            for (const fs::path& entry : entries()) {
                const bool is_being_written = entry.stem().string().find('-') != std::string::npos;
                if (i % 2 == 0 && !is_being_written) {
                    fs::remove(entry);
                }
            }
        }
    };
    for (const pid_t child : {start(use_and_clear), start(use_and_clear), start(use_and_clear)}) {
        EXPECT_EQ(status_of(child), 0);
    }
    kernels_loaded();
    EXPECT_EQ(kernels_loaded(), kernels);
    EXPECT_EQ(entries().size(), kernels);
}

} // namespace
} // namespace test
