#include "renderer.h"

#include <algorithm>

namespace hosts::engine {
namespace {

pxw_external place_of(const pxw_effect_texture& texture) {
    pxw_external where = PXW_INIT(pxw_external);
    where.kind = texture.kind;
    where.flags = texture.flags;
    where.handles[0] = texture.handle;
    where.vulkan_layout = texture.vulkan_layout;
    return where;
}

pixweld::Frame shape_of(const pxw_effect_texture& texture, double seconds) {
    pixweld::Frame frame(texture.width, texture.height, texture.format);
    frame.alpha = texture.alpha;
    frame.transfer = texture.transfer;
    frame.primaries = texture.primaries;
    frame.time = time_from_seconds(seconds);
    return frame;
}

} // namespace

Renderer::Renderer(const pxw_effect_desc& desc, Outcomes& outcomes)
    : backend_(pixweld::detail::or_empty(desc.backend)),
      device_(pixweld::detail::or_empty(desc.device)), outcomes_(outcomes) {
    if (desc.adopt != nullptr) {
        adopt_ = *desc.adopt;
        adopt_->struct_size = sizeof(pxw_adopted_device);
        extensions_.assign(adopt_->vulkan_extensions,
                           adopt_->vulkan_extensions + adopt_->vulkan_extension_count);
    }
}

void Renderer::open(pxw_external_kind kind) {
    const bool is_unnamed = backend_.empty() || backend_ == "auto";
    pxw_context_desc desc = PXW_INIT(pxw_context_desc);
    desc.backend = is_unnamed ? nullptr : backend_.c_str();
    desc.device = device_.empty() ? nullptr : device_.c_str();
    if (kind == PXW_EXTERNAL_GL_TEXTURES && (is_unnamed || backend_.starts_with("gles"))) {
        desc.flags = PXW_CONTEXT_CURRENT_GL;
    }
    std::vector<const char*> extensions(extensions_.size());
    std::ranges::transform(extensions_, extensions.begin(), &std::string::c_str);
    if (adopt_) {
        adopt_->vulkan_extensions = extensions.data();
        desc.adopt = &*adopt_;
    }
    try {
        context_.emplace(desc);
    } catch (const pixweld::Error& error) {
        refusal_ = error;
    }
}

void Renderer::follow(const GraphState& state) {
    if (state.source != state_.source) {
        graph_ = make_graph(*context_, *state.source);
        state_ = {state.source, {}, state.resets};
    }
    if (state.values != state_.values) {
        pixweld::Edit edit;
        for (const auto& [place, value] : state.values) {
            std::visit(
                [&, &at = place](const auto& given) { edit.set(at.first, at.second, given); },
                value);
        }
        graph_->apply(edit);
        state_.values = state.values;
    }
    if (std::exchange(state_.resets, state.resets) != state.resets) {
        graph_->reset();
    }
}

void Renderer::run(const Order& order) {
    if (!context_ && !refusal_) {
        open(order.output.kind);
    }
    if (refusal_) {
        throw pixweld::Error(*refusal_);
    }
    follow(order.state);

    std::vector<pxw_external> places;
    places.reserve(order.inputs.size() + 1);
    const auto frame_of = [&](const pxw_effect_texture& texture) {
        pixweld::Frame frame = shape_of(texture, order.seconds);
        frame.memory = PXW_MEMORY_EXTERNAL;
        frame.external = &places.emplace_back(place_of(texture));
        return frame;
    };
    std::vector<pixweld::Frame> inputs(order.inputs.size());
    std::ranges::transform(order.inputs, inputs.begin(), frame_of);
    const pixweld::Ticket ticket =
        graph_->submit(inputs, frame_of(order.output), [this](pxw_ticket* done, pxw_status status) {
            if (status != PXW_OK) {
                outcomes_.note_failure(status, pxw_last_error());
            } else if (pxw_ticket_wrote_output(done, 0) != 0) {
                outcomes_.note_output(pxw_ticket_output_route(done, 0));
            }
        });
    if (adopt_ && adopt_->lock_queue == nullptr) {
        pxw_ticket_wait(ticket.get(), -1);
    }
}

void Renderer::release() {
    graph_.reset();
    context_.reset();
}

} // namespace hosts::engine
