#pragma once

#include "api/filter_info.h"
#include "graph/scope.h"
#include "run/scheduler.h"

struct pxw_context {
    std::shared_ptr<pxw::run::Context> engine;
    pxw_device_info device;
    mutable pxw::api::FilterInfoCache filter_infos;
};

struct pxw_edit {
    using Change = std::function<void(pxw::graph::Graph&, const pxw_graph&)>;

    void apply(pxw::graph::Graph& state, const pxw_graph& owner) const {
        for (const Change& change : changes) {
            change(state, owner);
        }
        state.complete();
    }

    std::vector<Change> changes;
};

struct pxw_graph {
    pxw_graph(std::shared_ptr<pxw::run::Context> engine, uint32_t flags, uint32_t frames_in_flight,
              void* stream, const pxw::run::TileOptions& tile_options)
        : context(std::move(engine)), tiles(tile_options), binder(*context, flags),
          scheduler(context, frames_in_flight, stream, tiles) {}

    /// The graph as it is now. It never changes, so a frame sees one consistent state.
    [[nodiscard]] std::shared_ptr<const pxw::graph::Graph> snapshot() const {
        const std::lock_guard lock(state_mutex_);
        return state_;
    }

    /// Publishes what `change` makes of a copy, unless it throws. Frames do not wait for it.
    template <typename Change> void update(const Change& change) {
        const std::lock_guard one_writer(update_mutex_);
        auto next = std::make_shared<pxw::graph::Graph>(*snapshot());
        change(*next);
        const std::lock_guard lock(state_mutex_);
        state_ = std::move(next);
    }

    [[nodiscard]] pxw::graph::Scope new_scope() const {
        return pxw::graph::Scope(context->filters, folder);
    }

    const std::shared_ptr<pxw::run::Context> context;
    const pxw::run::TileOptions tiles;
    pxw::graph::Path folder;
    std::mutex binder_mutex;
    pxw::run::Binder binder;
    pxw::run::Shapes shapes; ///< Scratch, under binder_mutex.
    const std::shared_ptr<pxw::run::TicketPool> tickets = std::make_shared<pxw::run::TicketPool>();
    std::atomic<uint64_t> epoch = 0; ///< How often it has been reset.
    /// How many frames it has accepted in `counted_epoch`. Both are under binder_mutex.
    uint64_t frame_count = 0;
    uint64_t counted_epoch = 0;
    pxw::run::Scheduler scheduler;

private:
    std::mutex update_mutex_;
    mutable std::mutex state_mutex_;
    std::shared_ptr<const pxw::graph::Graph> state_ = std::make_shared<pxw::graph::Graph>();
};
