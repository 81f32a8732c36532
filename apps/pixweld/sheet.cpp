#include "commands.h"
#include "console.h"
#include "engine.h"
#include "errors.h"
#include "json_output.h"
#include "overwrites.h"
#include "sheet_cells.h"
#include "sheet_painting.h"
#include "sheet_plan.h"
#include "small_job.h"
#include "threads.h"

#include <algorithm>
#include <atomic>
#include <filesystem>

namespace cli {
namespace {

constexpr uint64_t most_sheet_pixels = uint64_t{1} << 27U;
/// Cells are filled side by side for the sake of compiling, which takes one thread each. Large
/// pictures keep all cores busy anyway, and would only fill the memory.
constexpr uint64_t most_pixels_at_once = 16'000'000;

uint64_t area_of(Size size) { return uint64_t{size.width} * size.height; }

void check_sheet_files(const Options& options) {
    if (options.inputs.empty() || options.outputs.size() != 1) {
        fail_usage("sheet needs a picture and one output: give -i FILE and -o FILE");
    }
    const std::string& output = options.outputs.front();
    output_type(output, options);
    check_inputs_are_spared(options.inputs, options.outputs, options);
    pixweld::check(pxw_file_check(output.c_str()));
}

void check_sheet_size(Size size, const Options& options) {
    const pxw_image_type_info type = output_type(options.outputs.front(), options);
    if (area_of(size) > most_sheet_pixels) {
        fail(PXW_ERROR_LIMIT,
             "the sheet would be at least {}x{}, which is over {} pixels; lower --cell", size.width,
             size.height, most_sheet_pixels);
    }
    if (std::max(size.width, size.height) > type.max_side) {
        fail(PXW_ERROR_LIMIT,
             "the sheet would be at least {}x{}, but a side of a {} is at most {}; change --cell "
             "or --columns",
             size.width, size.height, type.name, type.max_side);
    }
}

struct SheetSizes {
    Size full;
    Size filtered;
    Size room; ///< For a cell's picture.
};

bool filters_full_size(const SheetOptions& options) {
    // A swept value is chosen in order to be used, and those in pixels depend on the size.
    return options.filters_full_size.value_or(options.sweep.has_value());
}

SheetSizes choose_sizes(const Image& image, const SheetOptions& options) {
    const uint32_t side = options.cell_side != 0 ? options.cell_side : options.sweep ? 360 : 240;
    const Size full = upright_size(*pxw_image_frame(image.get()));
    const Size shrunk = shrunk_to_fit(full, {side, side});
    const uint32_t times = side / std::max(shrunk.width, shrunk.height);
    return {full,
            filters_full_size(options) ? full : shrunk,
            {shrunk.width * times, shrunk.height * times}};
}

/// For the choice of a back end. A sheet of filters counts as one picture, since each of its cells
/// has kernels of its own to compile, which no GPU shortens.
uint64_t pixels_to_filter(const SheetSizes& sizes, const SheetOptions& options) {
    return area_of(sizes.filtered) * (options.sweep ? options.steps_or_default() : 1);
}

std::vector<Image> read_sheet_images(const Options& options) {
    std::vector<Image> images;
    images.reserve(options.inputs.size());
    for (const std::string& path : options.inputs) {
        images.push_back(read_image(path, options, !filters_full_size(options.sheet)));
        if (pxw_image_has_more(images.back().get()) != 0) {
            report_warning(path + ": only its first page or frame is read");
        }
    }
    return images;
}

std::string subtitle_for(const SheetSizes& sizes, const Options& options) {
    std::string text = fmt::format("{}×{}", sizes.full.width, sizes.full.height);
    text += sizes.filtered == sizes.full
                ? ", filtered at full size"
                : fmt::format(", filtered at {}×{}", sizes.filtered.width, sizes.filtered.height);
    if (const std::string graph = options.graph_file.value_or(options.graph_text); !graph.empty()) {
        text += " · " + graph;
    }
    for (const Setting& setting : options.settings) {
        text += fmt::format(" · {}.{}={}", setting.node, setting.key, setting.value);
    }
    return text;
}

std::vector<SheetCell*> all_cells(Sheet& sheet) {
    std::vector<SheetCell*> cells;
    for (SheetSection& section : sheet.sections) {
        for (SheetCell& cell : section.cells) {
            cells.push_back(&cell);
        }
    }
    return cells;
}

void fill_cells(const std::vector<SheetCell*>& cells, const CellFiller& filler, uint64_t workers) {
    ProgressBar progress(cells.size());
    std::atomic<size_t> next = 0;
    run_on_threads(static_cast<size_t>(std::min<uint64_t>(workers, cells.size())), [&] {
        for (size_t index = next++; index < cells.size(); index = next++) {
            filler.fill(*cells[index]);
            progress.advance();
        }
    });
}

void report_refusals(const std::vector<SheetCell*>& cells, const SheetOptions& options) {
    const auto has_picture = [](const SheetCell* cell) { return cell->picture.has_value(); };
    if (options.sweep && std::ranges::none_of(cells, has_picture)) {
        fail(PXW_ERROR_ARGUMENT, "--sweep: no value gives a picture. With {}: {}",
             cells.front()->label, cells.front()->refusal);
    }
    for (const SheetCell* cell : cells) {
        if (options.no_labels && !has_picture(cell)) {
            report_warning(fmt::format("{}: {}", cell->label, cell->refusal));
        }
    }
}

/// So that pictures lie side by side, to be compared.
void move_refusals_last(Sheet& sheet) {
    for (SheetSection& section : sheet.sections) {
        std::ranges::stable_partition(
            section.cells, [](const SheetCell& cell) { return cell.picture.has_value(); });
    }
}

/// They lead the only section, or else have one of their own.
void add_input_cells(Sheet& sheet, std::vector<SheetCell> cells) {
    if (sheet.sections.size() != 1) {
        sheet.sections.emplace(sheet.sections.begin());
    }
    std::vector<SheetCell>& first = sheet.sections.front().cells;
    first.insert(first.begin(), std::move_iterator(cells.begin()), std::move_iterator(cells.end()));
}

} // namespace

void sheet_command(const Options& options) {
    const SheetOptions& wanted = options.sheet;
    check_sheet_files(options);
    const std::string graph_text = wanted.sweep ? swept_graph_text(options) : "";
    const std::unique_ptr<Typesetter> typesetter = wanted.no_labels ? nullptr : open_typesetter();
    const std::vector<Image> images = read_sheet_images(options);
    const SheetSizes sizes = choose_sizes(images.front(), wanted);
    const pixweld::Context context =
        open_context_for(pixels_to_filter(sizes, wanted), graph_text, options);
    pixweld::Graph graph = make_graph(context, graph_text, options);
    check_graph_files_are_spared(context, graph, options.outputs, options);

    Sheet sheet;
    sheet.title = std::filesystem::path(options.inputs.front()).filename().string();
    sheet.subtitle = subtitle_for(sizes, options);
    if (wanted.sweep) {
        if (images.size() > std::max(1U, graph.input_count())) {
            check_input_count(graph, images.size());
        }
        sheet.sections.push_back(plan_sweep(context, graph, graph_text, options));
    } else {
        sheet.sections = plan_families(context, options);
    }
    check_sheet_size(lay_out_sheet(sheet, sizes.room, wanted.columns, nullptr).size, options);

    SheetInputs inputs(context, images, sizes.filtered, graph, options);
    const CellFiller filler(context, inputs, sizes.room, options);
    const std::vector<SheetCell*> cells = all_cells(sheet);
    fill_cells(
        cells, filler,
        std::min<uint64_t>(thread_count(options), most_pixels_at_once / area_of(sizes.filtered)));
    report_refusals(cells, wanted);
    if (!wanted.sweep) {
        move_refusals_last(sheet);
    }
    add_input_cells(sheet, filler.input_cells());

    const SheetLayout layout = lay_out_sheet(sheet, sizes.room, wanted.columns, typesetter.get());
    check_sheet_size(layout.size, options);
    std::vector<File> files;
    files.push_back(encode_image(options.outputs.front(), paint_sheet(sheet, layout).frame(),
                                 images.front(), options));
    if (options.form == PXW_FORM_JSON) {
        print(sheet_json(sheet));
    }
    write_files(files);
}

} // namespace cli
