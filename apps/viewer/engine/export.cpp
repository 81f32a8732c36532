#include "engine/export.h"

#include "document/graph_files.h"
#include "engine/display_colors.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <pixweld/media.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <sstream>

namespace viewer {
namespace {

[[noreturn]] void fail_with_errno(const std::string& what, int error = errno) {
    throw std::runtime_error(what + ": " + std::generic_category().message(error));
}

/// Beside the target, so that a rename gives the result its name. A command that is killed leaves
/// its parts in here.
class ScratchFolder {
public:
    explicit ScratchFolder(const Path& target)
        : path_(target.parent_path() / ".pixweld-export-XXXXXX") {
        if (mkdtemp(path_.data()) == nullptr) {
            fail_with_errno(target.string() + ": cannot write");
        }
    }
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    [[nodiscard]] Path path() const { return path_; }

private:
    std::string path_;
};

/// Counts each line that the program prints as a frame, and gives its status as waitpid does.
int run_program(std::vector<std::string> words, const Path& log, ExportProgress& progress) {
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    std::array<int, 2> ends = {};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        fail_with_errno("cannot run " + words[0]);
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT,
                                     S_IRUSR | S_IWUSR);
    pid_t child = 0;
    const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    for (ssize_t got = 1; error == 0 && got != 0;) {
        if (progress.is_cancelled) {
            kill(child, SIGKILL); // On a gentler signal it would finish the frames so far.
            break;
        }
        constexpr int milliseconds = 50;
        std::array<char, 4096> printed = {};
        if (pollfd watched = {ends[0], POLLIN, 0}; poll(&watched, 1, milliseconds) > 0) {
            got = read(ends[0], printed.data(), printed.size());
            progress.frames += std::ranges::count(printed, '\n');
        }
    }
    close(ends[0]);
    if (error != 0) {
        fail_with_errno("cannot run " + words[0], error);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

/// Otherwise a power cut could lose both the old content and the new.
void put_on_disk(const Path& staged, const Path& path) {
    const pixweld::detail::Handle<std::FILE, fclose> file(std::fopen(staged.c_str(), "rbe"));
    if (!file || fsync(fileno(file.get())) != 0) {
        throw std::system_error(errno, std::generic_category(), path.string() + ": cannot write");
    }
}

/// What the command said, as if it had written `path` itself.
std::string complaint(const Path& log, const Path& staged, const Path& path) {
    std::ostringstream said;
    said << std::ifstream(log).rdbuf();
    std::string text = said.str();
    const auto replace = [&](const std::string& from, const std::string& to) {
        for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
            text.replace(at, from.size(), to);
        }
    };
    replace(staged, path);
    replace("pixweld: error: ", "");
    replace("pixweld: warning: ", "");
    return text.substr(0, text.find_last_not_of('\n') + 1);
}

} // namespace

Path command_path() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "pixweld";
}

std::string command_name() {
    const char* search_path = std::getenv("PATH");
    std::istringstream folders(search_path != nullptr ? search_path : "");
    std::error_code ignored;
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (const Path found = Path(folder) / "pixweld"; exists(found, ignored)) {
            return equivalent(found, command_path(), ignored) ? "pixweld" : command_path();
        }
    }
    return command_path();
}

std::optional<std::string> export_by_command(std::vector<std::string> arguments,
                                             const std::string& graph, const Path& path,
                                             ExportProgress& progress) {
    pixweld::check(pxw_file_check(path.c_str()));
    const Path target = weakly_canonical(absolute(path));
    const ScratchFolder scratch(target);
    const Path staged = scratch.path() / ("result" + path.extension().string());
    const Path graph_file = scratch.path() / "graph";
    const Path log = scratch.path() / "log";
    write_text(graph_file, graph);
    arguments.insert(arguments.begin(),
                     {command_path(), "run", "-g", graph_file, "-o", staged, "--results", "-"});
    const int status = run_program(arguments, log, progress);
    if (progress.is_cancelled) {
        return std::nullopt;
    }
    if (status != 0 || !exists(staged)) {
        throw std::runtime_error(WIFSIGNALED(status)
                                     ? fmt::format("{}: the export was ended by signal {}",
                                                   path.string(), WTERMSIG(status))
                                     : complaint(log, staged, path));
    }
    if (exists(target)) {
        put_on_disk(staged, path);
        permissions(staged, std::filesystem::status(target).permissions());
    }
    rename(staged, target);
    return complaint(log, staged, path);
}

std::string export_picture(const pixweld::Context& context, const pxw_frame& picture,
                           const Path& path) {
    const pixweld::OwnedFrame host = context.allocate(picture);
    context.copy(picture, host);
    pxw_image_write_desc desc = PXW_INIT(pxw_image_write_desc);
    desc.flags = PXW_IMAGE_WRITE_DROP_OPAQUE_ALPHA;
    std::string warning;
    desc.log_user = &warning;
    desc.log = [](pxw_log_level /*level*/, const char* message, void* user) {
        *static_cast<std::string*>(user) = message;
    };
    pixweld::check(pxw_image_write(path.c_str(), &host, &desc));
    return is_hdr(picture)
               ? path.string() +
                     ": the picture is HDR, which does not suit it; add the filter tonemap"
               : warning;
}

} // namespace viewer
