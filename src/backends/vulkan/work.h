#pragma once

#include "backends/backend.h"
#include "backends/vulkan/vulkan_api.h"

namespace pxw::backend::vulkan {

/// What goes with a command buffer to the queue. A semaphore with a value of 0 is binary.
struct Submission {
    struct Semaphores {
        std::vector<VkSemaphore> handles;
        std::vector<uint64_t> values;

        void add(VkSemaphore semaphore, uint64_t value = 0) {
            handles.push_back(semaphore);
            values.push_back(value);
        }
    };

    Semaphores waits;
    Semaphores signals;
    std::vector<VkFence> fences; ///< Beside that of the commands.

    void clear() {
        for (Semaphores* list : {&waits, &signals}) {
            list->handles.clear();
            list->values.clear();
        }
        fences.clear();
    }
};

/// Foreign work that knows Vulkan's commands.
class Work : public ForeignWork {
public:
    /// What add_to() records can be submitted again and again.
    [[nodiscard]] virtual bool is_constant() const { return false; }
    /// For each submit, and then once that has succeeded.
    virtual void add_to_submission(Submission& /*submission*/) {}
    virtual void note_submitted() {}
};

} // namespace pxw::backend::vulkan
