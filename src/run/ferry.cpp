#include "run/ferry.h"

#include "os/stopwatch.h"
#include "run/context.h"

#include <numeric>

namespace pxw::run {
namespace {

template <typename T> std::shared_ptr<T> unowned(T& object) {
    return {std::shared_ptr<T>(), &object};
}

} // namespace

Ferry::Ferry(Context& context, const ExternalKind& kind, backend::Direction direction)
    : context_(unowned(context)), make_bridge_(kind.make_bridge), direction_(direction) {}

double Ferry::carry(const BoundFrame& theirs, const Allocation* ours) {
    crossing_.open(context_, theirs,
                   {.direction = direction_, .is_unused = ours == nullptr, .inner = ours});
    wanted_.restart();
    crossing_.add_identities(wanted_);
    crossing_.add_steps_before(context_, wanted_);
    crossing_.add_steps_after(context_, wanted_);
    step_ms_.resize(wanted_.steps().size());
    if (!step_ms_.empty() && wanted_ != recorded_) {
        if (!commands_) {
            commands_ = context_->device().make_commands();
        }
        recorded_ = wanted_;
        commands_->record(recorded_.steps());
    }

    const os::Stopwatch clock;
    crossing_.start();
    if (!step_ms_.empty()) {
        commands_->submit();
    }
    crossing_.note_submitted();
    if (!step_ms_.empty()) {
        commands_->wait(step_ms_);
    }
    crossing_.finish();
    // The device's clock does not see another API's work.
    return theirs.external.route == PXW_ROUTE_DEVICE_COPY && !step_ms_.empty()
               ? std::reduce(step_ms_.begin(), step_ms_.end())
               : clock.milliseconds();
}

BoundFrame Ferry::spare_frame(const Layout& layout, backend::Placement placement) {
    if (spare_ && spare_->is_on_host() != (placement == backend::Placement::Host)) {
        spare_.reset();
    }
    const Allocation& buffer = reserve_buffer(spare_, context_, layout.bytes(), placement);
    return {.frame = buffer.as_frame(layout), .owner = unowned(buffer), .is_native = true};
}

} // namespace pxw::run
