#pragma once

#include <pixweld/pixweld.hpp>

#include <algorithm>
#include <atomic>

namespace viewer {

/// Hands out frames or textures again once nobody else holds them. One thread takes from it, and
/// only that thread destroys any while the pool lives.
template <typename Item> class Pool {
public:
    /// `make` gives a new Item like `shape`.
    template <typename Make> std::shared_ptr<Item> take(const pxw_frame& shape, const Make& make) {
        std::erase_if(items_, [&](const std::shared_ptr<Item>& item) {
            // One frame may take two formats in turn.
            return item.use_count() == 1 &&
                   (item->width != shape.width || item->height != shape.height);
        });
        for (const std::shared_ptr<Item>& item : items_) {
            if (item.use_count() == 1 && item->width == shape.width &&
                item->height == shape.height && item->format == shape.format) {
                std::atomic_thread_fence(std::memory_order_acquire); // use_count() orders nothing.
                return item;
            }
        }
        return items_.emplace_back(make());
    }

private:
    std::vector<std::shared_ptr<Item>> items_;
};

/// A frame, and what keeps its pixels alive.
struct Picture {
    pixweld::Frame frame;
    std::shared_ptr<const void> owner;
};

class FramePool {
public:
    FramePool(const pixweld::Context& context, pxw_memory memory)
        : context_(context), memory_(memory) {}

    /// It has the tags of `like`.
    Picture take(pixweld::Frame like) {
        const auto owned = frames_.take(like, [&] {
            const pixweld::Frame shape(like.width, like.height, like.format);
            return std::make_shared<pixweld::OwnedFrame>(context_.allocate(shape, memory_));
        });
        std::ranges::copy(owned->planes, like.planes);
        like.memory = owned->memory;
        like.buffer = owned->buffer;
        return {like, owned};
    }

private:
    const pixweld::Context& context_;
    pxw_memory memory_;
    Pool<pixweld::OwnedFrame> frames_;
};

} // namespace viewer
