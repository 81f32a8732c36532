#include "fuzz/checks.h"

#include <cstring>
#include <fstream>
#include <sstream>

namespace fuzz {

void expect(bool holds, const std::string& what) {
    if (!holds) {
        throw std::logic_error("expected " + what);
    }
}

void expect_same(const std::string& a, const std::string& b, const std::string& what) {
    if (a != b) {
        throw std::logic_error(what + " differ:\n" + a + "\n-- and --\n" + b);
    }
}

bool accepts(const std::function<void()>& body) {
    try {
        body();
        return true;
    } catch (const pixweld::Error& error) {
        const pxw_status status = error.status();
        if (status == PXW_ERROR_INTERNAL || status == PXW_ERROR_MEMORY ||
            status == PXW_ERROR_DEVICE || std::strlen(error.what()) == 0) {
            throw std::logic_error("status " + std::to_string(status) + ": " + error.what());
        }
        return false;
    }
}

const std::filesystem::path& scratch_folder() {
    struct Folder {
        Folder() {
            std::string name = std::filesystem::temp_directory_path() / "pixweld-fuzz-XXXXXX";
            expect(mkdtemp(name.data()) != nullptr, "a scratch folder");
            path = name;
            create_directory(path / "include");
        }
        ~Folder() {
            std::error_code ignored;
            remove_all(path, ignored);
        }
        std::filesystem::path path;
    };
    static const Folder folder;
    return folder.path;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    remove(path); // Some file systems flush a file that is emptied and written again.
    std::ofstream file(path, std::ios::binary);
    expect(!(file << bytes).flush().fail(), "to write a scratch file");
}

std::string read_file(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

pixweld::Context closed_context() {
    const char* folder = scratch_folder().c_str();
    pxw_context_desc desc = PXW_INIT(pxw_context_desc);
    desc.flags = PXW_CONTEXT_NO_FILES | PXW_CONTEXT_NO_DISK_CACHE;
    desc.backend = "reference";
    desc.threads = 1;
    desc.log = [](pxw_log_level, const char*, void*) {};
    desc.filter_folders = &folder;
    desc.filter_folder_count = 1;
    return pixweld::Context(desc);
}

void expect_round_trips(const pixweld::Context& context, const pixweld::Graph& graph) {
    const auto load = [&](const std::string& saved) {
        try {
            return pixweld::Graph(context, saved);
        } catch (const pixweld::Error& error) {
            throw std::logic_error("cannot load what was saved: " +
                                   (error.what() + ('\n' + saved)));
        }
    };
    const std::string text = graph.save();
    const pixweld::Graph from_text = load(text);
    expect(from_text.input_count() == graph.input_count() &&
               from_text.required_input_count() == graph.required_input_count() &&
               from_text.output_count() == graph.output_count(),
           "the same inputs and outputs from " + text);

    std::string json;
    if (!accepts([&] { json = graph.save(PXW_FORM_JSON); })) {
        return; // It is not UTF-8.
    }
    const pixweld::Graph from_json = load(json);
    expect_same(json, from_json.save(PXW_FORM_JSON), "JSON and its copy");
    expect_same(text, from_json.save(), "text and its copy through JSON");
    // Text needs a further node for an output that is an input, or another output again.
    if (from_text.nodes().size() == graph.nodes().size()) {
        expect_same(json, from_text.save(PXW_FORM_JSON), "JSON and its copy through text");
    }
}

void try_to_plan(pixweld::Graph& graph) {
    const std::vector inputs(graph.input_count(), pixweld::Frame(8, 6, PXW_RGBA8));
    accepts([&] { static_cast<void>(graph.describe_output(inputs)); });
}

} // namespace fuzz
