#pragma once

#include "document/catalog.h"
#include "document/document.h"
#include "engine/export.h"
#include "engine/renderer.h"
#include "engine/tasks.h"
#include "engine/thumbnails.h"

namespace viewer {

/// A message about something that the user did.
struct Notice {
    std::string text;
    bool is_error = false;
    std::string warning = {}; ///< About something that worked. It stays, as an error does.
    Clock::time_point time = Clock::now();

    /// Good news is shown for a while. An error stays until it is dismissed.
    [[nodiscard]] bool is_news() const {
        return !text.empty() && !is_error && seconds_since(time) < 6;
    }
};

/// All that the viewer does, apart from drawing. It belongs to the window's thread, and after the
/// constructor no call waits for a file or a compiler. A failure becomes the notice.
class Session {
public:
    /// Reads the inputs and the graph, and throws if it cannot.
    Session(const Options& options, const Renderer::Hooks& hooks);
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Before each drawing: takes in what other threads have done.
    void collect();
    /// After it: hands on what the user has changed.
    void commit();

    [[nodiscard]] const pxw_device_info& device() const { return context_.device(); }
    [[nodiscard]] pxw_context_stats stats() const { return context_.stats(); }
    [[nodiscard]] Document& document() { return document_; }
    [[nodiscard]] const Document& document() const { return document_; }
    [[nodiscard]] const GraphModel& graph() const { return document_.graph(); }
    [[nodiscard]] Player& player() { return *player_; }
    [[nodiscard]] Thumbnails& thumbnails() { return thumbnails_; }
    [[nodiscard]] const std::vector<CatalogEntry>& catalog() const { return catalog_; }
    [[nodiscard]] const Path& graph_file() const { return graph_file_; }

    /// The last good frame, or null.
    [[nodiscard]] const Shown* shown() const { return shown_.get(); }
    /// Whether that is a frame of the graph as it is now.
    [[nodiscard]] bool is_up_to_date() const;
    /// Why it is not, or why the video stopped.
    [[nodiscard]] const std::string& error() const { return error_; }
    [[nodiscard]] bool is_compiling() const { return is_compiling_; }
    [[nodiscard]] bool is_compile_slow() const { return compiler_.status().is_slow; }
    [[nodiscard]] bool is_busy() const;

    // What the user is looking at. A name that the graph has lost is forgotten.
    std::string selected;
    std::optional<Port> previewed; ///< In place of the output.
    uint32_t output = 0;
    std::string picked_key; ///< The selected node's colour that a click will set.
    bool is_comparing = false;
    Notice notice;

    [[nodiscard]] const Node* selected_node() const { return graph().find(selected); }
    [[nodiscard]] Port viewed() const;

    /// Puts the node after the selected one, or else at the end.
    void add(const std::string& filter, const Settings& loading, const FilterInfo& info);
    void change(const std::function<void(GraphModel&)>& edit);
    void set(const std::string& node, const pxw_param_info& param, const std::string& text);

    /// Pictures and videos become the inputs, or with `as_further_inputs` follow them. A graph
    /// replaces this one, and a shader or a colour table is added to it.
    void open(const std::vector<std::string>& paths, bool as_further_inputs = false);
    void save(const Path& path, const std::function<void()>& on_saved = {});
    void copy_command(const std::function<void(const std::string&)>& to_clipboard);
    void start_export(const Path& path);
    /// Null unless an export is running.
    [[nodiscard]] ExportProgress* export_progress() const { return export_.get(); }
    /// A name that no file has, beside the first input.
    [[nodiscard]] Path suggested_path(const std::string& extension) const;
    [[nodiscard]] std::string result_extension() const;

private:
    void attempt(const std::function<void()>& action);
    void forget_what_has_gone();
    void refresh_thumbnails();
    /// The graph with this as its one output.
    [[nodiscard]] DescribedGraph graph_ending_in(const Port& port) const;
    [[nodiscard]] std::vector<std::string> arguments_for(const GraphModel& model) const;

    const Options& options_;
    Bell bell_; ///< The renderer's.
    pixweld::Context context_;
    Document document_;
    Path graph_file_;
    std::shared_ptr<Player> player_;
    /// For the tasks that open files alone, which may be ahead of `player_`.
    std::vector<std::string> last_opened_ = player_->locations();
    std::vector<CatalogEntry> catalog_;

    Wish wish_;
    Presenter presenter_;
    Compiler compiler_;
    Renderer renderer_;
    Thumbnails thumbnails_;
    std::pair<const Player*, uint64_t> thumbnails_source_;

    std::shared_ptr<const Shown> shown_;
    std::weak_ptr<Plan> learnt_from_;
    std::string error_;
    bool is_compiling_ = false;
    bool is_rendering_ = false;

    std::shared_ptr<ExportProgress> export_;
    Tasks tasks_;
};

} // namespace viewer
