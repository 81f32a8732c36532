#include "../../src/os/ascii.h"
#include "commands.h"
#include "console.h"
#include "engine.h"
#include "errors.h"
#include "image_files.h"
#include "overwrites.h"

#include <filesystem>

namespace cli {
namespace {

/// So that a slip cannot put text in place of a picture.
void check_cube_path(const std::string& path) {
    const std::string extension = std::filesystem::path(path).extension().string();
    if (pxw::os::lower_case(extension) != ".cube") {
        fail_usage("{}: bake writes a .cube file; use that extension, or - to print", path);
    }
    pixweld::check(pxw_file_check(path.c_str()));
}

} // namespace

void bake_command(const Options& options) {
    if (options.outputs.size() != 1) {
        fail_usage("bake needs one output: -o FILE.cube, or -o - to print");
    }
    if (options.bake.size == 1) {
        fail_usage("--size: a table needs at least 2 entries on a side");
    }
    const std::string& path = options.outputs[0];
    if (path != "-") {
        check_cube_path(path);
    }
    pxw_bake_desc desc = PXW_INIT(pxw_bake_desc);
    desc.flags = options.bake.unbounded ? uint32_t{PXW_BAKE_UNBOUNDED} : 0U;
    desc.size = options.bake.size;
    desc.title = options.bake.title.c_str();
    desc.transfer = options.video.input_tags.transfer;
    desc.primaries = options.video.input_tags.primaries;
    const std::string graph_text = read_graph_text(options);
    const pixweld::Context context = open_context(options);
    pixweld::Graph graph = make_graph(context, graph_text, options);
    check_graph_files_are_spared(context, graph, options.outputs, options);
    const std::string cube = graph.bake(desc);
    if (path == "-") {
        print(cube);
        return;
    }
    write_file(text_file(path, cube));
}

} // namespace cli
