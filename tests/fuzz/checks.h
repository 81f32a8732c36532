#pragma once

#include <pixweld/pixweld.hpp>

#include <filesystem>

namespace fuzz {

/// Throws a std::logic_error, which no target catches.
void expect(bool holds, const std::string& what);
void expect_same(const std::string& a, const std::string& b, const std::string& what);

/// False if `body` is refused, which must be with a message and as the input's fault.
bool accepts(const std::function<void()>& body);

/// This process's own, and removed at exit.
const std::filesystem::path& scratch_folder();
void write_file(const std::filesystem::path& path, std::string_view bytes);
std::string read_file(const std::filesystem::path& path);

/// It reads no file but those in the scratch folder's `include/`.
pixweld::Context closed_context();

/// Saves the graph in both forms, loads each, and expects the same graph.
void expect_round_trips(const pixweld::Context& context, const pixweld::Graph& graph);
/// Runs its filters' set-up for small pictures.
void try_to_plan(pixweld::Graph& graph);

} // namespace fuzz
