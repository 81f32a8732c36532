#include "engine/session.h"

#include "document/graph_files.h"

namespace viewer {
namespace {

Document first_document(const pixweld::Context& context, const Options& options) {
    const bool is_file = !options.graph_file.empty();
    const Path folder = is_file ? folder_of(options.graph_file) : std::filesystem::current_path();
    pixweld::Graph graph = is_file ? read_graph(context, options.graph_file)
                                   : make_graph(context, options.graph_text, folder);
    for (const std::string& setting : options.settings) {
        const size_t dot = setting.find('.');
        const size_t equals = setting.find('=');
        graph.set(setting.substr(0, dot), setting.substr(dot + 1, equals - dot - 1),
                  setting.substr(equals + 1));
    }
    auto [model, infos] = model_of(context, graph, folder);
    return {std::move(model), std::move(infos)};
}

} // namespace

Session::Session(const Options& options, const Renderer::Hooks& hooks)
    : options_(options), context_(open_context(options)),
      document_(first_document(context_, options)), graph_file_(options.graph_file),
      player_(std::make_shared<Player>(context_, options.inputs, options, bell_)),
      presenter_(context_), compiler_(context_, options.graph_flags(), presenter_,
                                      [this, wake_window = hooks.on_news] {
                                          bell_.ring();
                                          wake_window();
                                      }),
      renderer_(context_, compiler_, presenter_, bell_, hooks), thumbnails_(options, hooks.on_news),
      tasks_(hooks.on_news) {
    selected = graph().outputs[0].node;
    tasks_.start(
        [this] { return [this, catalog = read_catalog(context_)] { catalog_ = catalog; }; });
    commit();
}

Session::~Session() {
    if (export_) {
        export_->is_cancelled = true;
    }
}

void Session::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        notice = {error.what(), true};
    }
    forget_what_has_gone();
}

void Session::collect() {
    for (bool may_be_more = true; may_be_more;) {
        attempt([&] { may_be_more = tasks_.end_one(); });
    }
    const Compiler::Status compiled = compiler_.status();
    const Renderer::Status rendered = renderer_.status();
    shown_ = rendered.shown;
    is_compiling_ = compiled.is_busy;
    is_rendering_ = rendered.is_busy;
    error_ = !compiled.error.empty()   ? compiled.error
             : !rendered.error.empty() ? rendered.error
                                       : player_->status().error;
    if (compiled.stage && compiled.stage->plan != learnt_from_.lock()) {
        document_.learn(compiled.stage->plan->wish.described.infos);
        learnt_from_ = compiled.stage->plan;
    }
    refresh_thumbnails();
}

void Session::commit() {
    forget_what_has_gone();
    renderer_.want_original(is_comparing);
    DescribedGraph wanted = graph_ending_in(viewed());
    if (player_->locations().empty() && wanted.graph.nodes.empty()) {
        return; // There is nothing to show until a picture is opened.
    }
    if (wanted.graph != wish_.described.graph || wanted.infos != wish_.described.infos ||
        player_ != wish_.player) {
        wish_ = {wish_.revision + 1, std::move(wanted), player_};
        compiler_.request(wish_);

        is_compiling_ = true;
    }
}

void Session::forget_what_has_gone() {
    if (selected_node() == nullptr) {
        selected.clear();
        picked_key.clear();
    }
    if (previewed && (previewed->node.empty() ? previewed->index >= player_->locations().size()
                                              : graph().find(previewed->node) == nullptr)) {
        previewed.reset();
    }
    output = output < graph().outputs.size() ? output : 0;
}

/// A video's are drawn again wherever it stops.
void Session::refresh_thumbnails() {
    const Player::Status status = player_->status();
    const std::pair<const Player*, uint64_t> source = {player_.get(), status.changes};
    if (shown_ && (source.first != thumbnails_source_.first ||
                   (source != thumbnails_source_ && !status.is_playing))) {
        thumbnails_source_ = source;
        thumbnails_.use_pictures(player_->pictures_on_host());
    }
}

bool Session::is_up_to_date() const { return shown_ && shown_->stage->revision == wish_.revision; }

bool Session::is_busy() const {
    const Player::Status status = player_->status();
    const bool lags = is_up_to_date() && error_.empty() && shown_->picture.owner &&
                      ((!status.is_playing &&
                        (status.is_awaiting_frame || shown_->moment.changes != status.changes)) ||
                       (is_comparing && !shown_->inputs.empty() && !shown_->original.texture));
    return is_compiling_ || is_rendering_ || lags || tasks_.is_busy();
}

Port Session::viewed() const {
    // A key colour is picked from what the node is given, not from what it leaves.
    if (const Node* node = selected_node(); node != nullptr && !picked_key.empty()) {
        return node->inputs.empty() ? Port{} : node->inputs[0];
    }
    return previewed.value_or(graph().outputs.at(output < graph().outputs.size() ? output : 0));
}

DescribedGraph Session::graph_ending_in(const Port& port) const {
    DescribedGraph described = {{graph().nodes, {port}}, {}};
    for (const Node& node : graph().nodes) {
        described.infos.insert(*document_.infos().find(node.call()));
    }
    return described;
}

void Session::add(const std::string& filter, const Settings& loading, const FilterInfo& info) {
    const Node node = make_node(filter, loading, *info, player_->locations().size());
    const Port after = selected.empty() ? graph().outputs[output] : Port{selected};
    document_.learn({{node.call(), info}});
    change([&](GraphModel& model) { selected = model.insert(node, after); });
    picked_key.clear();
    if (previewed == after) {
        previewed = Port{selected};
    }
}

void Session::change(const std::function<void(GraphModel&)>& edit) {
    attempt([&] { document_.change(edit); });
}

void Session::set(const std::string& node, const pxw_param_info& param, const std::string& text) {
    attempt([&] { document_.set(node, param, text); });
}

} // namespace viewer
