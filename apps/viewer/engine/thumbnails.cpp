#include "engine/thumbnails.h"

#include "document/graph_forms.h"
#include "document/values.h"
#include "engine/display_colors.h"
#include "engine/texture.h"

#include <fmt/format.h>

#include <cmath>

namespace viewer {
namespace {

constexpr uint32_t thumbnail_side = 240;

pixweld::Frame frame_of(const Thumbnail& thumbnail) {
    pixweld::Frame frame = thumbnail.shape;
    frame.planes[0] = pixweld::Frame(0, 0, PXW_RGBA8, thumbnail.pixels.data()).planes[0];
    return frame;
}

Thumbnail blank_thumbnail(pixweld::Frame shape) {
    shape.format = PXW_RGBA8;
    return {shape, std::vector<uint8_t>(size_t{4} * shape.width * shape.height)};
}

Thumbnail run_into_thumbnail(pixweld::Graph& graph, const std::vector<pixweld::Frame>& inputs) {
    Thumbnail thumbnail = blank_thumbnail(shape_of_output(graph, inputs));
    graph.reset();
    graph.run(inputs, frame_of(thumbnail));
    return thumbnail;
}

bool looks_same(const Thumbnail& a, const Thumbnail& b) {
    return std::ranges::equal(a.pixels, b.pixels,
                              [](int x, int y) { return std::abs(x - y) <= 2; });
}

/// Many filters change nothing by default, so one of their sliders is moved.
std::optional<Thumbnail> draw_with_a_slider_moved(pixweld::Graph& graph,
                                                  const pxw_filter_info& info,
                                                  const std::vector<pixweld::Frame>& inputs,
                                                  const Thumbnail& plain) {
    const std::string node = graph.nodes()[0].name;
    for (const pxw_param_info* param : std::span(info.params, info.param_count)) {
        if (std::string_view(param->type) != "float" || param->default_count != 1 ||
            param->is_structural != 0) {
            continue;
        }
        const double usual = param->defaults[0];
        const double end = param->range_max - usual >= usual - param->range_min ? param->range_max
                                                                                : param->range_min;
        const double value = usual + 0.3 * (end - usual);
        graph.set(node, param->name, value);
        if (Thumbnail moved = run_into_thumbnail(graph, inputs); !looks_same(moved, plain)) {
            moved.note = fmt::format("Shown with {}={:.3g}.", param->name, value);
            return moved;
        }
        graph.set(node, param->name, usual);
    }
    return std::nullopt;
}

class ThumbnailPainter {
public:
    explicit ThumbnailPainter(const Options& options)
        : context_(open_context(options, 1)), colors_(context_),
          flags_(options.graph_flags() | PXW_GRAPH_NO_SPARE_KERNELS) {}

    void shrink(const std::vector<Picture>& pictures) {
        pixweld::Graph graph(
            context_, fmt::format("scale={0}:{0}:method=area:mode=fit", thumbnail_side), flags_);
        small_.clear();
        pictures_ = pictures;
        for (const Picture& picture : pictures) {
            small_.push_back(run_into_thumbnail(graph, {picture.frame}));
        }
    }

    Thumbnail draw(const std::string& filter) {
        GraphModel model;
        const Node node = {.filter = filter};
        const FilterInfo info = describe(context_, node.call());
        model.insert(make_node(filter, {}, *info, small_.size()), {});
        pixweld::Graph graph =
            make_graph(context_, to_json(model, {{node.call(), info}}), {}, flags_);
        std::vector<pixweld::Frame> inputs(graph.input_count());
        for (size_t i = 0; i < inputs.size(); ++i) {
            inputs[i] = frame_of(small_.at(i));
        }
        const Thumbnail plain = run_into_thumbnail(graph, inputs);
        return for_screen(
            looks_same(plain, small_.at(0))
                ? draw_with_a_slider_moved(graph, *info, inputs, plain).value_or(plain)
                : plain);
    }

private:
    Thumbnail for_screen(const Thumbnail& thumbnail) {
        const auto conversion = colors_.conversion_of(frame_of(thumbnail));
        if (!conversion) {
            return thumbnail;
        }
        Thumbnail converted = blank_thumbnail(conversion->target);
        converted.note = thumbnail.note;
        conversion->graph.run(conversion->source, frame_of(converted));
        return converted;
    }

    pixweld::Context context_;
    DisplayColors colors_;
    uint32_t flags_;
    std::vector<Picture> pictures_; ///< The small ones borrow their profiles.
    std::vector<Thumbnail> small_;
};

} // namespace

Thumbnails::Thumbnails(const Options& options, std::function<void()> on_news)
    : options_(options), on_news_(std::move(on_news)), thread_([this] { run(); }) {}

Thumbnails::~Thumbnails() {
    {
        const std::lock_guard lock(mutex_);
        is_stopping_ = true;
    }
    bell_.ring();
    thread_.join();
}

void Thumbnails::use_pictures(std::vector<Picture> pictures) {
    const std::lock_guard lock(mutex_);
    pictures_ = std::move(pictures);
    ++source_;
    bell_.ring();
}

void Thumbnails::want(std::vector<std::string> filters) {
    const std::lock_guard lock(mutex_);
    if (filters != wanted_) {
        wanted_ = std::move(filters);
        bell_.ring();
    }
}

std::shared_ptr<const Thumbnail> Thumbnails::find(const std::string& filter) const {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(filter);
    return found != entries_.end() ? found->second.thumbnail : nullptr;
}

void Thumbnails::run() {
    std::optional<ThumbnailPainter> painter;
    uint64_t shrunk = 0;
    std::unique_lock lock(mutex_);
    while (!is_stopping_) {
        const auto next = std::ranges::find_if(
            wanted_, [&](const std::string& name) { return entries_[name].source != source_; });
        if (next == wanted_.end() || pictures_.empty()) {
            lock.unlock();
            bell_.wait();
            lock.lock();
            continue;
        }
        const std::string& filter = entries_.find(*next)->first; // It outlives `wanted_`.
        const std::vector<Picture> pictures = pictures_;
        const uint64_t source = source_;
        lock.unlock();
        Thumbnail thumbnail;
        try {
            if (!painter) {
                painter.emplace(options_);
            }
            if (shrunk != source) {
                painter->shrink(pictures);
                shrunk = source;
            }
            thumbnail = painter->draw(filter);
        } catch (const std::exception& error) {
            thumbnail.note = error.what();
        }
        lock.lock();
        entries_[filter] = {std::make_shared<const Thumbnail>(std::move(thumbnail)), source};
        on_news_();
    }
}

} // namespace viewer
