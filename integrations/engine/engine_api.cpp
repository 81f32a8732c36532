#include "../../src/os/as_status.h"
#include "../../src/os/struct_size.h"
#include "effect.h"

#include <climits>

using namespace hosts::engine;
using pxw::os::as_status;

namespace {

class Effects {
public:
    pxw_effect add(std::shared_ptr<Effect> effect) {
        const std::lock_guard lock(mutex_);
        if (last_ == INT_MAX) {
            throw pixweld::Error(PXW_ERROR_LIMIT, "no number is left for another effect");
        }
        all_[++last_] = std::move(effect);
        return last_;
    }
    std::shared_ptr<Effect> find(pxw_effect number) {
        const std::lock_guard lock(mutex_);
        const auto found = all_.find(number);
        return found != all_.end() ? found->second : nullptr;
    }
    void remove(pxw_effect number) {
        const std::lock_guard lock(mutex_);
        all_.erase(number);
    }

private:
    std::mutex mutex_;
    std::map<pxw_effect, std::shared_ptr<Effect>> all_;
    pxw_effect last_ = 0;
};

/// Never destroyed: at exit, the engine's device is gone.
Effects& effects() {
    static auto& all = *new Effects;
    return all;
}

[[noreturn]] void refuse(const std::string& problem) {
    throw pixweld::Error(PXW_ERROR_ARGUMENT, problem);
}

template <typename T> T* required(T* pointer, const std::string& name) {
    if (pointer == nullptr) {
        refuse("the argument '" + name + "' is null");
    }
    return pointer;
}

template <typename T> const T& read_struct(const T* given, const std::string& name) {
    pxw::os::check_struct<pixweld::Error>(*required(given, name), name.c_str());
    return *given;
}

pxw_effect_texture read_texture(const pxw_effect_texture* given, const std::string& name) {
    const pxw_effect_texture& texture = read_struct(given, name);
    if (texture.kind != PXW_EXTERNAL_GL_TEXTURES && texture.kind != PXW_EXTERNAL_VULKAN_IMAGES &&
        texture.kind != PXW_EXTERNAL_D3D11_TEXTURE) {
        refuse("'" + name + "' must be an OpenGL texture, a Vulkan image or a Direct3D 11 texture");
    }
    return texture;
}

std::shared_ptr<Effect> living(pxw_effect number) {
    std::shared_ptr<Effect> effect = effects().find(number);
    if (!effect || effect->is_destroyed()) {
        refuse("there is no effect " + std::to_string(number));
    }
    return effect;
}

} // namespace

void PXW_ENGINE_CALL pxw_engine_event(pxw_effect effect, void* frame) {
    as_status([&] {
        const std::shared_ptr<Effect> found = effects().find(effect);
        if (found && !found->handle_event(reinterpret_cast<uintptr_t>(frame))) {
            effects().remove(effect);
        }
    });
}

pxw_engine_event_function pxw_engine_get_event_function() { return pxw_engine_event; }

const char* pxw_engine_last_error() { return pxw_last_error(); }

pxw_status pxw_effect_create(const pxw_effect_desc* desc, pxw_effect* effect) {
    return as_status([&] {
        *required(effect, "effect") = 0;
        if (read_struct(desc, "desc").adopt != nullptr &&
            read_struct(desc->adopt, "adopt").vulkan_extension_count != 0) {
            for (const char* name :
                 std::span(required(desc->adopt->vulkan_extensions, "extensions"),
                           desc->adopt->vulkan_extension_count)) {
                required(name, "extension");
            }
        }
        *effect = effects().add(std::make_shared<Effect>(*desc));
    });
}

void pxw_effect_destroy(pxw_effect effect) {
    if (const std::shared_ptr<Effect> found = effects().find(effect); found && !found->destroy()) {
        effects().remove(effect);
    }
}

pxw_status pxw_effect_load(pxw_effect effect, const char* graph) {
    return as_status([&] { living(effect)->load(required(graph, "graph")); });
}

pxw_status pxw_effect_set(pxw_effect effect, const char* node, const char* key, const char* value) {
    return as_status([&] {
        living(effect)->set(required(node, "node"), required(key, "key"),
                            std::string(required(value, "value")));
    });
}

pxw_status pxw_effect_set_numbers(pxw_effect effect, const char* node, const char* key,
                                  const double* numbers, size_t count) {
    return as_status([&] {
        const double* first = count != 0 ? required(numbers, "numbers") : numbers;
        living(effect)->set(required(node, "node"), required(key, "key"),
                            std::vector(first, first + count));
    });
}

pxw_status pxw_effect_reset(pxw_effect effect) {
    return as_status([&] { living(effect)->reset(); });
}

pxw_status pxw_effect_queue(pxw_effect effect, const pxw_effect_texture* const* inputs,
                            uint32_t input_count, const pxw_effect_texture* output, double seconds,
                            void** frame) {
    return as_status([&] {
        *required(frame, "frame") = nullptr;
        Order order;
        for (uint32_t i = 0; i < input_count; ++i) {
            order.inputs.push_back(read_texture(required(inputs, "inputs")[i], "input"));
        }
        order.output = read_texture(output, "output");
        order.seconds = seconds;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        *frame = reinterpret_cast<void*>(living(effect)->queue(std::move(order)));
    });
}

pxw_status pxw_effect_poll(pxw_effect effect, pxw_effect_report* report) {
    return as_status([&] {
        pxw_effect_report unwanted = {};
        if (report != nullptr) {
            read_struct(report, "report");
        }
        living(effect)->poll(report != nullptr ? *report : unwanted);
    });
}
