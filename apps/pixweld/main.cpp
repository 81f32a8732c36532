#include "commands.h"
#include "console.h"
#include "errors.h"
#include "interrupts.h"
#include "name_field.h"
#include "results_file.h"
#include "terminal.h"
#include "video_run.h"

namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

bool carry_out(const cli::Options& options) {
    switch (options.command) {
    case cli::Command::Run:
        cli::check_results_name(options);
        cli::check_output_fields(options);
        if (!cli::involves_video(options)) {
            return cli::run_command(options);
        }
        cli::run_video(cli::checked_for_video(options));
        break;
    case cli::Command::Batch: return cli::batch_command(options);
    case cli::Command::Sheet: cli::sheet_command(options); break;
    case cli::Command::Cameras: cli::cameras_command(); break;
    case cli::Command::Filters: cli::filters_command(options); break;
    case cli::Command::Devices: cli::devices_command(options); break;
    case cli::Command::Explain: cli::explain_command(options); break;
    case cli::Command::Bench: cli::bench_command(options); break;
    case cli::Command::Bake: cli::bake_command(options); break;
    case cli::Command::Graph: cli::graph_command(options); break;
    case cli::Command::Completion: cli::completion_command(options); break;
    case cli::Command::Manual: cli::manual_command(); break;
    }
    return true;
}

} // namespace

int main(int argc, char** argv) {
    cli::prepare_standard_streams();
    try {
        // Before anything else, so that the viewer gets its arguments and signals untouched.
        if (argc > 1 && std::string_view(argv[1]) == "view") {
            return cli::view_command({argv + 2, argv + argc});
        }
        cli::handle_interrupts();
        const std::optional<cli::Options> options = cli::parse_arguments(argc, argv);
        return !options || carry_out(*options) ? 0 : exit_failure;
    } catch (const cli::UsageError& error) {
        cli::report_error(error);
        return exit_usage;
    } catch (const std::exception& error) {
        cli::report_error(error);
        return exit_failure;
    }
}
