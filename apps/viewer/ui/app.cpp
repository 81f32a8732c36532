#include "ui/app.h"

#include "ui/graph_panel.h"
#include "ui/panels.h"
#include "ui/report.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"
#include "ui/window.h"

namespace viewer {
namespace {

class App {
public:
    explicit App(const Options& options)
        : options_(options), window_(options), session_(options, window_.hooks()),
          dialogs_(session_) {}

    void run() {
        while (true) {
            // The toolbar comes before the canvas, which may then fit itself to a new size.
            do {
                window_.compose([&] { step(); });
            } while (zoom_in_toolbar_ != canvas_.zoom() && !dialogs_.has_closed());
            if (dialogs_.has_closed()) {
                return;
            }
            window_.paint(title());
            if (!options_.report_file.empty()) {
                write_report(options_.report_file, session_, window_.input().pause_presses());
            }
            Window::wait(is_changing_with_time() ? 0.25 : 60);
        }
    }

private:
    void step() {
        clear_report();
        session_.collect();
        Input& input = window_.input();
        if (!input.dropped_paths.empty()) {
            dialogs_.open_paths(std::exchange(input.dropped_paths, {}), false);
        }
        if (std::exchange(input.wants_to_close, false)) {
            dialogs_.close();
        }
        obey_keys(session_, dialogs_, canvas_, browser_);
        draw_panels();
        dialogs_.draw();
        if (!ImGui::IsAnyMouseDown()) {
            session_.document().end_gesture();
        }
        session_.commit();
    }

    void draw_panels() {
        ImRect rest({0, 0}, ImGui::GetIO().DisplaySize);
        zoom_in_toolbar_ = canvas_.zoom();
        draw_toolbar(session_, dialogs_, canvas_, cut_top(rest, px(44)));
        const ImRect status_bar = cut_bottom(rest, px(26));
        ImRect side = cut_right(rest, px(300));
        draw_histogram(session_, cut_top(side, px(112)));
        // Before the graph, so that a value that is being typed is taken before another node is.
        draw_inspector(session_, side);
        graph_panel_.draw(session_, rest);
        browser_.draw(session_, cut_left(rest, px(276)));
        draw_transport(session_.player(), rest);
        draw_errors(session_, rest);
        canvas_.draw(session_, rest);
        draw_status_bar(session_, canvas_, status_bar);
    }

    [[nodiscard]] bool is_changing_with_time() const {
        return is_tip_coming() || session_.is_busy() || session_.notice.is_news();
    }

    std::string title() {
        std::string text;
        for (const std::string& input : session_.player().locations()) {
            text += (text.empty() ? "" : ", ") + Path(input).filename().string();
        }
        if (!session_.graph_file().empty()) {
            text += (text.empty() ? "" : " – ") + session_.graph_file().filename().string();
        }
        return (session_.document().has_unsaved_changes() ? "*" : "") + text +
               (text.empty() ? "" : " – ") + "pixweld";
    }

    const Options& options_;
    Window window_;
    Session session_;
    Dialogs dialogs_;
    Browser browser_;
    Canvas canvas_;
    float zoom_in_toolbar_ = 0;
    GraphPanel graph_panel_;
};

} // namespace

void run_viewer(const Options& options) { App(options).run(); }

} // namespace viewer
