#include "backends/cuda/replay.h"

namespace pxw::backend::cuda {

Replay::Replay(Context context, std::span<const Launch> launches,
               std::span<const OwnedEvent> events)
    : first_event_(events.front().get()), built_with_(launches.begin(), launches.end()),
      launches_(built_with_), nodes_(launches.size()), graph_(context, api().cuGraphCreate, 0U) {
    GraphNode mark = nullptr;
    api().cuGraphAddEventRecordNode(&mark, graph_.get(), nullptr, 0, first_event_);
    for (size_t i = 0; i < launches.size(); ++i) {
        const Described launch(launches[i]);
        api().cuGraphAddKernelNode(&nodes_[i], graph_.get(), &mark, 1, launch.node());
        api().cuGraphAddEventRecordNode(&mark, graph_.get(), &nodes_[i], 1, events[i + 1].get());
    }
    executable_ = {context, api().cuGraphInstantiateWithFlags, graph_.get(), 0ULL};
}

bool Replay::fits(std::span<const Launch> launches, std::span<const OwnedEvent> events) const {
    return launches.size() == launches_.size() && events.front().get() == first_event_;
}

void Replay::update(std::span<const Launch> launches) {
    for (size_t i = 0; i < launches.size(); ++i) {
        if (launches[i] != launches_[i]) {
            const Described launch(launches[i]);
            api().cuGraphExecKernelNodeSetParams(executable_.get(), nodes_[i], launch.node());
            launches_[i] = launches[i];
        }
    }
}

} // namespace pxw::backend::cuda
