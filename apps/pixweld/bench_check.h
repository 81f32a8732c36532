#pragma once

#include "bench_report.h"
#include "frame_buffer.h"
#include "options.h"

namespace cli {

/// One for each output, in ordinary memory.
FrameBuffers run_once(pixweld::Graph& graph, const FrameBuffers& inputs);

/// Throws unless `timed`, wherever it lives, has the bytes of `expected`. `got` is room for a copy.
void check_same(const pixweld::Context& context, const FrameBuffer& timed,
                const FrameBuffer& expected, const FrameBuffer& got, std::string_view what);

/// Runs a small part of `inputs` through `graph` and through the `reference` back end. Throws if
/// more than a few samples are over one level apart, and gives nothing if the graph cannot run
/// there.
std::optional<Agreement> check_against_reference(pixweld::Graph& graph, const std::string& text,
                                                 const FrameBuffers& inputs,
                                                 const Options& options);

} // namespace cli
