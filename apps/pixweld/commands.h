#pragma once

#include "options.h"

namespace cli {

/// These two give false if some files failed, which they have reported.
bool run_command(const Options& options);
bool batch_command(const Options& options);
void sheet_command(const Options& options);
void cameras_command();
void bake_command(const Options& options);
void bench_command(const Options& options);
void explain_command(const Options& options);
void graph_command(const Options& options);
void filters_command(const Options& options);
void devices_command(const Options& options);
void completion_command(const Options& options);
void manual_command();
/// Gives the viewer's exit status, if it comes back at all.
int view_command(const std::vector<std::string>& arguments);

} // namespace cli
