#include "console.h"
#include "nearest_name.h"
#include "option_kinds.h"
#include "usage.h"

namespace cli {
namespace {

constexpr const char* examples = R"(Examples:
  pixweld run -i photo.jpg -f hsv_adjust=hue_shift=40 -o out.png
  pixweld batch photos -f contrast=1.2,vignette -o graded
  pixweld explain -f contrast=1.2,vignette --size 1920x1080
  pixweld filters vignette

'pixweld COMMAND --help' lists a command's options.
Exit status: 0 for success, 1 for a failure, 2 for wrong usage.)";

constexpr const char* run_examples = R"(Examples:
  pixweld run -i photo.jpg -f contrast=1.2,vignette -o out.png
  pixweld run -i base.png -i top.png -f '[0][1]screen_blend' -o out.webp --lossless
  pixweld run -i in_%03d.png -f sepia -o out_%03d.png
  pixweld run -f sepia -o '{name}-new.jpg' photos/*.jpg
  pixweld run -i in.mp4 -f contrast=1.1,vignette -o out.mp4
  pixweld run -i frame.yuv --size 1920x960 --format nv21 -f null -o frame.png)";

constexpr const char* batch_examples = R"(Examples:
  pixweld batch photos -f contrast=1.2,vignette -o graded
  pixweld batch 'scans/**/*.tif' -g look.txt -o web --type webp
  find photos -mtime -1 | pixweld batch --list - --root photos -f sepia -o aged

A file is skipped while it, its output, the graph and the options are as they
were when it was written. A bad file is reported, and the rest go on.)";

constexpr const char* view_examples = R"(Examples:
  pixweld view -i photo.jpg
  pixweld view -i clip.mp4 -f contrast=1.2,vignette

This runs the optional program pixweld-view, which lies beside pixweld, with
the same arguments. 'pixweld view --help' lists all of its options.)";

constexpr const char* sheet_examples = R"(Examples:
  pixweld sheet -i photo.jpg -o all.png
  pixweld sheet -i photo.jpg --family blend -i texture.png -o blends.png
  pixweld sheet -i photo.jpg --sweep swirl.angle -o sweep.png
  pixweld sheet -i photo.jpg -f sepia,blur --sweep blur.sigma=1,4,16 -o sweep.png
  pixweld sheet -i photo.jpg -f shader=my.glsl --sweep gain=0..2 -o sweep.png)";

constexpr const char* completion_examples = R"(Examples:
  source <(pixweld completion bash)
  source <(pixweld completion zsh)
  pixweld completion fish | source)";

Size parse_size(std::string_view text) {
    const size_t cross = text.find_first_of("xX");
    Size size = {};
    if (cross == std::string_view::npos ||
        !pxw::os::read_number(text.substr(0, cross), size.width) ||
        !pxw::os::read_number(text.substr(cross + 1), size.height)) {
        fail_usage("--size: '{}' is not WIDTHxHEIGHT, such as 1920x1080", text);
    }
    if (size.width == 0 || size.height == 0) {
        fail_usage("--size: {} is empty; the width and the height must not be zero", text);
    }
    return size;
}

/// As in 512M, 1.5G, 2GB or 2GiB, which all count in powers of 1024.
uint64_t parse_memory(const std::string& text) {
    constexpr double least = 1024;
    constexpr double most = 0x1p50;
    const size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::string unit = CLI::detail::to_lower(CLI::detail::trim_copy(text.substr(end)));
    double number = 0;
    double scale = 1;
    for (const std::string letter : {"k", "m", "g", "t"}) {
        scale *= 1024;
        if ((unit == letter || unit == letter + "b" || unit == letter + "ib") &&
            pxw::os::read_number(std::string_view(text).substr(0, end), number) &&
            number * scale >= least && number * scale <= most) {
            return static_cast<uint64_t>(number * scale);
        }
    }
    fail_usage("--memory: '{}' is not a size from 1K to 1024T, such as 512M or 1.5G", text);
}

pxw_rect parse_region(const std::string& text) {
    const std::vector<std::string> parts = CLI::detail::split(text, ',');
    std::array<uint32_t, 4> numbers{};
    for (size_t i = 0; i < numbers.size(); ++i) {
        if (parts.size() != numbers.size() ||
            !pxw::os::read_number(CLI::detail::trim_copy(parts[i]), numbers[i])) {
            fail_usage("--region: '{}' is not X,Y,WIDTH,HEIGHT, such as 100,50,640,480", text);
        }
    }
    if (numbers[2] == 0 || numbers[3] == 0) {
        fail_usage("--region: {} is empty; the width and the height must not be zero", text);
    }
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

Setting parse_setting(const std::string& text) {
    const size_t equals = text.find('=');
    const size_t dot = text.rfind('.', equals);
    if (equals == std::string::npos || dot == std::string::npos || dot == 0 || dot + 1 == equals) {
        fail_usage("--set: '{}' is not NODE.KEY=VALUE", text);
    }
    return {text.substr(0, dot), text.substr(dot + 1, equals - dot - 1), text.substr(equals + 1)};
}

CLI::Option* add_form(CLI::App& app, const char* name, Options& options, pxw_text_form form,
                      const char* help) {
    return app.add_flag_callback(
        name, [&options, form] { options.form = form; }, help);
}

CLI::Option* add_json(CLI::App& app, Options& options) {
    return add_form(app, "--json", options, PXW_FORM_JSON, "Print JSON");
}

void add_filter_sources(CLI::App& app, Options& options) {
    add_repeated(
        app, "--filter-path", "FOLDER", options.filter_folders,
        [](const std::string& folder) { return folder; },
        "Where NAME.glsl is the filter NAME; may be repeated");
    add_paths(app, "--plugin", options.plugins, "A library of native filters; may be repeated");
}

void add_graph_text(CLI::App& app, Options& options) {
    app.add_option("-f,--filters", options.graph_text, "Graph text, such as contrast=1.2,vignette")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->type_name("TEXT");
    app.add_option("-g,--graph", options.graph_file, "A file of graph text or JSON, instead of -f")
        ->type_name("FILE");
}

void add_graph_source(CLI::App& app, Options& options) {
    app.option_defaults()->group("Graph");
    add_graph_text(app, options);
    add_repeated(app, "--set", "NODE.KEY=VALUE", options.settings, parse_setting,
                 "Change a parameter; may be repeated");
    add_filter_sources(app, options);
    app.add_flag("--no-files", options.no_files, "Forbid the graph to read files");
}

void add_backend(CLI::App& app, Options& options) {
    app.add_option("--backend", options.backend, "See 'pixweld devices' (default: the best)")
        ->type_name("NAME");
}

void add_device(CLI::App& app, Options& options) {
    app.add_option("--device", options.device, "An index or a part of a name")->type_name("DEVICE");
}

void add_engine(CLI::App& app, Options& options, bool takes_many_devices = false) {
    add_graph_source(app, options);
    add_choice(app, "--alpha", options.raw_alpha, {{"auto", false}, {"raw", true}},
               "raw: filters take the channels as they are");
    add_choice(app, "--compat", options.compat_gpuimage, {{"gpuimage", true}},
               "Restore GPUImage's quirks and roundings");
    app.add_flag("--no-fusion", options.no_fusion, "One pass for each node, for comparison");

    app.option_defaults()->group("Device");
    add_backend(app, options);
    if (takes_many_devices) {
        add_repeated(app, "--device", "[BACKEND:]DEVICE", options.batch.devices, std::identity(),
                     "An index or a part of a name; may be repeated (default: every GPU)");
    } else {
        add_device(app, options);
    }
    add_number(app, "--threads", options.threads, 1024, "CPU threads (default: all cores)");
    app.add_flag("--no-cache", options.no_cache, "Do not use the kernel cache on disk");
    app.add_flag("--validate", options.validate, "Turn on the driver's validation layers");
    app.add_flag("-v,--verbose", options.verbosity, "Show the log; twice for more");
    app.option_defaults()->group("Options");
}

void add_max_pixels(CLI::App& app, Options& options) {
    add_number(app, "--max-pixels", options.max_pixels, uint64_t{1} << 40U,
               "Refuse larger input files (default: 2^31 in strips, else 2^28)");
}

void add_effort(CLI::App& app, Options& options) {
    add_number(app, "--effort", options.effort, 9, "1 to 9: more time for smaller files");
}

void add_tiling(CLI::App& app, Options& options) {
    app.add_option_function<std::string>(
           "--memory", [&options](const std::string& text) { options.memory = parse_memory(text); },
           "Work in strips and tiles to keep pixels within this, such as 512M")
        ->type_name("SIZE");
    add_number(app, "--tile", options.tile_side, 1'000'000, "Work in tiles of at most this side");
}

void add_shapes(CLI::App& app, Options& options) {
    add_repeated(app, "--size", "WxH", options.sizes, parse_size,
                 "One for each input; the last serves the rest");
    add_repeated(
        app, "--format", "FORMAT", options.formats,
        [](const std::string& name) { return parse_format(name, "--format"); },
        "Likewise: rgba8, bgr16, gray16f, rgb32f_planar...");
}

/// What `run` and `batch` do to each picture.
void add_filtering(CLI::App& app, Options& options, bool takes_many_devices) {
    app.add_flag("--timings", options.timings, "Report where each frame's time went");
    app.add_option_function<std::string>(
           "--region", [&options](const std::string& text) { options.region = parse_region(text); },
           "Compute and write only this part of each output")
        ->type_name("X,Y,W,H");
    add_tiling(app, options);
    add_max_pixels(app, options);
    add_engine(app, options, takes_many_devices);

    app.option_defaults()->group("Encoding");
    add_number(app, "--quality", options.quality, 100,
               "Of JPEG, WebP and video, 1 to 100 (default: 90)");
    app.add_flag("--lossless", options.lossless, "Write lossless WebP or video");
    add_effort(app, options);
    add_choice<pxw_format>(app, "--depth", options.depth,
                           {{"8", PXW_U8}, {"16", PXW_U16}, {"16f", PXW_F16}, {"32f", PXW_F32}},
                           "Bits in a sample (default: as the inputs)");
}

void add_run(CLI::App& app, Options& options) {
    app.add_option("files", options.files, "A batch: each file in turn is input 0")
        ->type_name("FILE");
    add_paths(app, "-i,--input", options.inputs, "An image, a sequence or a video, for each input");
    add_paths(app, "-o,--output", options.outputs,
              "An image, a sequence or a video, for each output");
    app.add_option("--results", options.results, "Write a JSON line for each frame; - to print")
        ->type_name("FILE");
    add_filtering(app, options, false);

    app.option_defaults()->group("Video in: raw frames and cameras");
    add_shapes(app, options);
    add_video_options(app, options.video);
    app.footer(run_examples);
}

void add_batch(CLI::App& app, Options& options) {
    BatchOptions& batch = options.batch;
    // CLI11's own kind of list would take the brackets off a folder named [2020].
    add_repeated(app, "sources", "FILE", batch.sources, std::identity(),
                 "Folders, pictures, and patterns with *, ?, [a-z] or **")
        ->expected(CLI::detail::expected_max_vector_size, -1);
    add_paths(app, "--list", batch.lists, "Names one picture on each line; - for standard input");
    add_repeated(app, "-o,--output", "FOLDER", options.outputs, std::identity(),
                 "Where the tree is made again, for each output");
    app.add_option("--root", batch.root,
                   "What -o stands for (default: the folder that holds all sources)")
        ->type_name("FOLDER");
    add_paths(app, "-i,--input", options.inputs, "A further input, the same for every picture");
    app.add_flag("--force", batch.force, "Do again what is already done");
    app.add_flag("-n,--dry-run", batch.dry_run, "Print what would be written, and write nothing");
    app.add_option("--report", batch.report, "Write a JSON line for each file; - to print")
        ->type_name("FILE");
    add_filtering(app, options, true);

    CLI::Option* type = add_choice<std::string>(app, "--type", batch.extension,
                                                {{"png", ".png"},
                                                 {"jpg", ".jpg"},
                                                 {"jpeg", ".jpeg"},
                                                 {"webp", ".webp"},
                                                 {"tif", ".tif"},
                                                 {"tiff", ".tiff"}},
                                                "Of the outputs (default: each as its input)");
    app.add_flag("--add-extension", batch.adds_extension, "Write a.jpg.webp instead of a.webp")
        ->needs(type);
    app.footer(batch_examples);
}

void add_explain(CLI::App& app, Options& options) {
    add_shapes(app, options);
    add_paths(app, "-i,--input", options.inputs, "Take an input's size and format from a file");
    add_tiling(app, options);
    add_max_pixels(app, options);
    CLI::Option* json = add_json(app, options);
    CLI::Option* source =
        add_form(app, "--source", options, PXW_FORM_SOURCE, "Print the generated kernels");
    CLI::Option* dot = add_form(app, "--dot", options, PXW_FORM_DOT, "Print a Graphviz picture");
    json->excludes(source)->excludes(dot);
    source->excludes(dot);
    add_engine(app, options);
}

void add_bench(CLI::App& app, Options& options) {
    add_shapes(app, options);
    add_paths(app, "-i,--input", options.inputs, "Content, tiled or cropped (default: synthetic)");
    add_paths(app, "-o,--output", options.outputs, "Save the timed result");
    add_number(app, "--runs", options.runs, 1'000'000, "Timed runs of each kind (default: 30)");
    app.add_flag("--kernel-only", options.kernel_only, "Time no round trips");
    CLI::Option* every =
        app.add_flag("--every-filter", options.every_filter,
                     "Instead of a graph: the kernels of each filter with its defaults");
    app.add_option("--family", options.family, "Only the filters of this family")
        ->type_name("NAME")
        ->needs(every);
    add_max_pixels(app, options);
    add_json(app, options);
    add_engine(app, options);
}

void add_bake(CLI::App& app, Options& options) {
    add_paths(app, "-o,--output", options.outputs, "The .cube file; - to print");
    add_number(app, "--size", options.bake.size, 129, "Entries on a side, 2 to 129 (default: 33)");
    app.add_option("--title", options.bake.title, "Written into the file")->type_name("TEXT");
    app.add_flag("--unbounded", options.bake.unbounded, "As for float pictures: clamp nothing");
    add_color_space(app, options.video.input_tags, "Of the pictures that the table is for");
    add_engine(app, options);
}

void add_sheet(CLI::App& app, Options& options) {
    SheetOptions& sheet = options.sheet;
    add_paths(app, "-i,--input", options.inputs, "The picture; again for filters' further inputs");
    add_paths(app, "-o,--output", options.outputs, "The sheet");
    CLI::Option* family = add_repeated(app, "--family", "NAME", sheet.families, std::identity(),
                                       "Only the filters of this family; may be repeated");
    CLI::Option* sweep = app.add_option("--sweep", sheet.sweep,
                                        "Vary one parameter, over its range or =A,B,C or =FROM..TO")
                             ->type_name("NODE.KEY")
                             ->excludes(family);
    add_number(app, "--steps", sheet.steps, SheetOptions::most_steps,
               "Values in a sweep's range (default: 9)")
        ->needs(sweep);
    add_number(app, "--cell", sheet.cell_side, 4096,
               "A picture's longer side (default: 240, or 360 in a sweep)");
    add_number(app, "--columns", sheet.columns, 1024, "Cells in a row (default: to suit a screen)");
    add_choice<std::optional<bool>>(
        app, "--filter-at", sheet.filters_full_size, {{"cell", false}, {"full", true}},
        "The size that is filtered (default: cell, or full in a sweep)");
    app.add_flag("--no-labels", sheet.no_labels, "Draw no text, and so need no fonts");
    add_form(app, "--json", options, PXW_FORM_JSON, "Print each cell's place, words and graph");
    add_max_pixels(app, options);
    add_engine(app, options);

    app.option_defaults()->group("Encoding");
    add_number(app, "--quality", options.quality, 100, "Of JPEG and WebP, 1 to 100 (default: 90)");
    app.add_flag("--lossless", options.lossless, "Write lossless WebP");
    add_effort(app, options);
    app.footer(sheet_examples);
}

/// For the man page and the shells alone: main hands the arguments over unread.
void add_view(CLI::App& program, Options& options) {
    CLI::App& app = *program.add_subcommand("view", "Open a window, to see a graph and change it");
    app.preparse_callback([](size_t) { fail_usage("'view' must be the first argument"); });
    add_paths(app, "-i,--input", options.inputs, "An image, a video or a camera");
    add_graph_text(app, options);
    add_backend(app, options);
    add_device(app, options);
    app.footer(view_examples);
}

void add_commands(CLI::App& app, Options& options) {
    const auto add = [&](const char* name, Command command, const char* help) -> CLI::App& {
        return *app.add_subcommand(name, help)->callback([&options, command] {
            options.command = command;
        });
    };
    add_run(add("run", Command::Run, "Filter images or video"), options);
    add_batch(add("batch", Command::Batch, "Filter folders of images, skipping what is done"),
              options);
    add_view(app, options);
    add_sheet(add("sheet", Command::Sheet, "Make a contact sheet of filters, or of a parameter"),
              options);

    CLI::App& filters = add("filters", Command::Filters, "List the filters, or describe one");
    filters.add_option("name", options.filter_name, "A filter, or shader=FILE")->type_name("NAME");
    add_filter_sources(filters, options);
    add_json(filters, options);

    add_json(add("devices", Command::Devices, "List the devices, and why any are missing"),
             options);
    add("cameras", Command::Cameras, "List the cameras and their modes");
    add_explain(add("explain", Command::Explain, "Show a graph's passes and kernels"), options);
    add_bench(add("bench", Command::Bench, "Time a graph against a plain copy"), options);
    add_bake(add("bake", Command::Bake, "Write a colour-only graph as a .cube table"), options);

    CLI::App& graph = add("graph", Command::Graph, "Check a graph and print it as text or JSON");
    add_json(graph, options);
    add_graph_source(graph, options);

    CLI::App& completion =
        add("completion", Command::Completion, "Print a shell's completion script");
    add_choice<Shell>(completion, "shell", options.shell,
                      {{"bash", Shell::Bash}, {"zsh", Shell::Zsh}, {"fish", Shell::Fish}},
                      "The shell")
        ->required();
    completion.footer(completion_examples);
    add("manual", Command::Manual, "Print the man page, as roff");
}

void define_program(CLI::App& app, Options& options) {
    app.name("pixweld");
    app.description("Runs graphs of image filters, fused into a few kernels for a GPU or the CPU.");
    app.allow_extras(); // check_command has more to say about them.
    app.require_subcommand(0, 1);
    app.set_version_flag("--version", fmt::format("pixweld {}", pxw_version()));
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    add_commands(app, options);
    app.footer(examples);
}

CommandUsage usage_of(const CLI::App& app) {
    CommandUsage usage = {app.get_name(), app.get_description(), app.get_footer(), {}};
    for (const CLI::Option* option : app.get_options()) {
        OptionUsage& described = usage.options.emplace_back();
        for (const std::string& name : option->get_snames()) {
            described.names.push_back("-" + name);
        }
        for (const std::string& name : option->get_lnames()) {
            described.names.push_back("--" + name);
        }
        described.operand = option->get_positional() ? option->get_name() : "";
        described.value = option->get_items_expected_max() != 0 ? option->get_type_name() : "";
        described.takes_many = option->get_items_expected_max() > 1;
        described.is_required = option->get_required();
        described.help = option->get_description();
        described.group = option->get_group();
    }
    return usage;
}

[[noreturn]] void fail_unknown_word(const CLI::App& app, const std::string& argument) {
    const std::string word = argument.substr(0, argument.find('='));
    std::vector<std::string> names;
    for (const CLI::App* command : app.get_subcommands({})) {
        names.push_back(command->get_name());
    }
    const bool wants_command = !names.empty();
    for (const CLI::Option* option : app.get_options()) {
        for (const std::string& name : option->get_lnames()) {
            names.push_back("--" + name);
        }
    }
    const std::string advice = suggest_name(
        word, names,
        fmt::format("see 'pixweld {}--help'", wants_command ? "" : app.get_name() + " "));
    const char* kind = word.starts_with('-') ? "unknown option"
                       : wants_command       ? "unknown command"
                                             : "unexpected argument";
    fail_usage("{} '{}'; {}", kind, word, advice);
}

void check_command(const CLI::App& app) {
    if (const std::vector<std::string> extra = app.remaining(); app.remaining_size() != 0) {
        fail_unknown_word(app, extra[extra.front() == "--" ? 1 : 0]);
    }
    const CLI::Option* text = app.get_option_no_throw("-f");
    if (const CLI::Option* every = app.get_option_no_throw("--every-filter");
        every != nullptr && every->count() != 0) {
        if (text->count() + app.count("-g") + app.count("--set") + app.count("-o") != 0) {
            fail_usage("--every-filter takes no -f, -g, --set or -o");
        }
    } else if (const CLI::Option* sweep = app.get_option_no_throw("--sweep"); sweep != nullptr) {
        const size_t graphs = text->count() + app.count("-g");
        if (sweep->count() == 0 && graphs + app.count("--set") != 0) {
            fail_usage("with -f, -g or --set, say which parameter to vary: --sweep NODE.KEY");
        }
        if (graphs > 1) {
            fail_usage(
                "sheet takes one graph: either -f TEXT or -g FILE. Join filters with commas.");
        }
    } else if (text != nullptr && text->count() + app.count("-g") != 1) {
        fail_usage("{} needs one graph: either -f TEXT or -g FILE. Join filters with commas.",
                   app.get_name());
    }
}

} // namespace

Usage describe_usage() {
    Options unused;
    CLI::App app;
    define_program(app, unused);
    Usage usage = {usage_of(app), {}};
    for (const CLI::App* command : std::as_const(app).get_subcommands({})) {
        usage.commands.push_back(usage_of(*command));
    }
    return usage;
}

std::optional<Options> parse_arguments(int argc, const char* const* argv) {
    Options options;
    CLI::App app;
    define_program(app, options);
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForVersion& version) {
        print(version.what());
        return std::nullopt;
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        fail_usage("{}", error.what());
    }
    check_command(app);
    if (app.get_subcommands().empty()) {
        fail_usage("a command is needed\n\n{}", app.help());
    }
    check_command(*app.get_subcommands().front());
    for (const CLI::Option* option : app.get_subcommands().front()->get_options()) {
        if (option->count() != 0 && option->get_group().starts_with(video_group)) {
            options.video.given[option->get_name()] = option->get_group();
        }
    }
    return options;
}

} // namespace cli
