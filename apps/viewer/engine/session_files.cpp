// The part of a Session that opens, saves and exports.
#include "document/file_kinds.h"
#include "document/graph_files.h"
#include "document/shell.h"
#include "engine/session.h"

namespace viewer {
namespace {

struct Opened {
    std::shared_ptr<Player> player;
    std::optional<DescribedGraph> graph;
    Path graph_file;
    std::vector<std::pair<Node, FilterInfo>> filters;
};

bool is_image_name(const Path& path) {
    pxw_image_type_info type = PXW_INIT(pxw_image_type_info);
    return pxw_image_type_describe(path.c_str(), &type) == PXW_OK;
}

} // namespace

void Session::open(const std::vector<std::string>& paths, bool as_further_inputs) {
    const auto work = [this, paths, as_further_inputs] {
        Opened opened;
        const auto kept = as_further_inputs ? last_opened_ : std::vector<std::string>();
        std::vector<std::string> media = kept;
        for (const std::string& path : paths) {
            if (const FileKind kind = kind_of(path); kind == FileKind::Media) {
                media.push_back(path);
            } else if (kind == FileKind::Graph) {
                opened.graph = model_of(context_, read_graph(context_, path), folder_of(path));
                opened.graph_file = path;
            } else {
                const Node node = {.filter = loader_of(path),
                                   .loading = {{"file", folder_of(path) / Path(path).filename()}}};
                opened.filters.emplace_back(node, describe(context_, node.call()));
            }
        }
        try {
            if (media.size() > kept.size()) {
                opened.player = std::make_shared<Player>(context_, media, options_, bell_);
                last_opened_ = media;
            }
        } catch (const std::exception& error) {
            throw std::runtime_error(
                std::string(error.what()) +
                "\nThe viewer opens pictures, videos, graphs, shaders and colour tables.");
        }
        return [this, opened] {
            notice = {};
            player_ = opened.player ? opened.player : player_;
            if (opened.graph) {
                document_.learn(opened.graph->infos);
                document_.change([&](GraphModel& model) { model = opened.graph->graph; });
                document_.mark_saved(graph());
                graph_file_ = opened.graph_file;
                selected = graph().outputs[0].node;
                output = 0;
                previewed.reset();
                picked_key.clear();
            }
            for (const auto& [node, info] : opened.filters) {
                add(node.filter, node.loading, info);
            }
        };
    };
    tasks_.start(work, Tasks::Queue::Opening);
}

void Session::save(const Path& path, const std::function<void()>& on_saved) {
    const DescribedGraph described = {graph(), document_.infos()};
    const auto work = [this, path, on_saved, described, inputs = player_->locations()] {
        refuse_to_replace(path, inputs, described.infos);
        const std::string problem = save_graph(context_, described, path);
        return [this, path, on_saved, problem, saved = described.graph] {
            document_.mark_saved(saved);
            graph_file_ = path;
            notice = {"Saved " + path.filename().string() +
                      (problem.empty() ? "" : ", though it has an error")};
            if (on_saved) {
                on_saved();
            }
        };
    };
    tasks_.start(work, Tasks::Queue::Saving);
}

std::vector<std::string> Session::arguments_for(const GraphModel& model) const {
    const std::span inputs(player_->locations());
    const size_t count = std::min<size_t>(inputs.size(), model.input_count());
    return run_arguments(options_, inputs.first(count), player_->kinds(count));
}

void Session::copy_command(const std::function<void(const std::string&)>& to_clipboard) {
    const DescribedGraph described = graph_ending_in(graph().outputs[output]);
    tasks_.start([this, to_clipboard, described, arguments = arguments_for(described.graph),
                  result = suggested_path(result_extension())] {
        std::vector<std::string> words = {command_name(), "run"};
        words.insert(words.end(), arguments.begin(), arguments.end());
        const std::string text =
            make_graph(context_, to_json(described.graph, described.infos)).save();
        words.insert(words.end(), {"-f", text.empty() ? "null" : text, "-o", result});
        return [this, to_clipboard, line = shell_line(words)] {
            to_clipboard(line);
            notice = {"Copied the command"};
        };
    });
}

void Session::start_export(const Path& path) {
    attempt([&] {
        const Player::Status status = player_->status();
        const DescribedGraph described = graph_ending_in(graph().outputs[output]);
        // A frame of a video depends on its time and on those before it, so it is not made again.
        const bool is_snapshot = status.has_video && is_image_name(path);
        refuse_to_replace(path, player_->locations(), described.infos);
        refuse_to_replace(path, {graph_file_}, {});
        if (export_) {
            throw std::runtime_error("Another export is still running.");
        }
        if (is_snapshot && (!is_up_to_date() || !shown_->picture.owner ||
                            viewed() != described.graph.outputs[0])) {
            throw std::runtime_error(
                "A frame of a video is exported as it is shown, so show the result first.");
        }
        if (status.is_live && !is_snapshot) {
            throw std::runtime_error(
                "Of a camera or a stream, the viewer exports only single pictures. To record, "
                "copy the command, close the viewer and run it.");
        }
        // The command warns of a file with no nodes.
        const std::string text =
            described.graph.nodes.empty()
                ? "[" + std::to_string(described.graph.outputs[0].index) + "]null"
                : to_json(described.graph, described.infos);
        export_ = std::make_shared<ExportProgress>();
        tasks_.start([this, path, text, progress = export_, shown = is_snapshot ? shown_ : nullptr,
                      arguments = arguments_for(described.graph)] {
            Notice outcome = {"Exported " + path.filename().string()};
            try {
                if (shown) {
                    outcome.warning = export_picture(context_, shown->picture.frame, path);
                } else if (const auto said = export_by_command(arguments, text, path, *progress)) {
                    outcome.warning = *said;
                } else {
                    outcome.text = "The export was cancelled";
                }
            } catch (const std::exception& error) {
                outcome = {error.what(), true};
            }
            return [this, outcome] {
                export_.reset();
                notice = {outcome.text, outcome.is_error, outcome.warning};
            };
        });
    });
}

Path Session::suggested_path(const std::string& extension) const {
    const std::vector<std::string>& inputs = player_->locations();
    const bool is_file =
        !inputs.empty() && inputs[0].starts_with('/') && !player_->status().is_live;
    return unused_name(is_file ? Path(inputs[0]) : std::filesystem::current_path() / "picture",
                       extension);
}

std::string Session::result_extension() const {
    return player_->status().has_video ? ".mp4" : ".png";
}

} // namespace viewer
