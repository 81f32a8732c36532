#include "run/relay.h"

#include <algorithm>
#include <map>

namespace pxw::run {

void Relay::record(std::span<const backend::Step> steps) {
    for (Lane& lane : lanes_) {
        lane.recorded_leg.reset();
    }
    std::map<const backend::ForeignWork*, size_t> last_visit;
    for (size_t i = 0; i < steps.size(); ++i) {
        if (const auto* foreign = std::get_if<backend::Foreign>(&steps[i])) {
            last_visit[foreign->work] = i;
        }
    }
    legs_.assign(1, {});
    for (size_t i = 0; i < steps.size(); ++i) {
        const auto* foreign = std::get_if<backend::Foreign>(&steps[i]);
        if (auto* node = foreign != nullptr ? dynamic_cast<NativeStep*>(foreign->work) : nullptr) {
            add({node, i, last_visit[node] == i});
        } else {
            add(steps[i], i);
        }
    }
}

void Relay::add(const backend::Step& step, size_t counted_in) {
    legs_.back().steps.push_back(step);
    legs_.back().counted_in.push_back(counted_in);
}

void Relay::add(const Visit& visit) {
    NativeStep& node = *visit.node;
    for (const backend::Copy& copy : node.downloads()) {
        add(copy, visit.step);
    }
    if (!node.is_on_device()) {
        legs_.back().then_on_host = visit;
    }
    // A node's work must have ended before it is asked for more.
    if (node.needs_host() || std::ranges::count(legs_.back().on_device, &node, &Visit::node) > 0) {
        legs_.emplace_back();
    }
    if (node.is_on_device()) {
        add(backend::Foreign{&node}, visit.step);
        legs_.back().on_device.push_back(visit);
    }
    for (const backend::Copy& copy : node.uploads()) {
        add(copy, visit.step);
    }
}

Relay::Lane& Relay::lane_of(size_t leg) {
    Lane& lane = lanes_[leg % lanes_.size()];
    if (!lane.commands) {
        lane.commands = make_commands_();
    }
    return lane;
}

void Relay::start(size_t leg) {
    if (legs_[leg].steps.empty()) {
        return;
    }
    for (const Visit& visit : legs_[leg].on_device) {
        visit.node->get_ready();
    }
    Lane& lane = lane_of(leg);
    if (std::exchange(lane.recorded_leg, leg) != leg) {
        lane.commands->record(legs_[leg].steps);
    }
    lane.commands->submit();
}

void Relay::finish(size_t leg, std::span<double> step_ms) {
    const Leg& done = legs_[leg];
    leg_ms_.resize(done.steps.size());
    if (!done.steps.empty()) {
        lane_of(leg).commands->wait(leg_ms_);
    }
    for (size_t i = 0; i < leg_ms_.size(); ++i) {
        step_ms[done.counted_in[i]] += leg_ms_[i];
    }
    for (const Visit& visit : done.on_device) {
        visit.node->finish(visit.is_last);
    }
    if (const std::optional<Visit>& visit = done.then_on_host) {
        visit->node->get_ready();
        const os::Stopwatch clock;
        visit->node->add_to(nullptr);
        step_ms[visit->step] += clock.milliseconds();
        visit->node->finish(visit->is_last);
    }
}

void Relay::wait(std::span<double> step_ms) {
    std::ranges::fill(step_ms, 0);
    finish(0, step_ms);
    for (size_t leg = 1; leg < legs_.size(); ++leg) {
        start(leg);
        finish(leg, step_ms);
    }
}

} // namespace pxw::run
