// A header-only C++20 wrapper over <pixweld/pixweld.h>, whose comments are the contract.
// It adds ownership, and throws pixweld::Error where the C call fails.
#ifndef PIXWELD_PIXWELD_HPP
#define PIXWELD_PIXWELD_HPP

#include <pixweld/native.h>
#include <pixweld/pixweld.h>
#include <pixweld/tables.h>

#include <chrono>
#include <exception>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace pixweld {

class Error : public std::runtime_error {
public:
    Error(pxw_status status, const std::string& message)
        : std::runtime_error(message), status_(status) {}
    [[nodiscard]] pxw_status status() const noexcept { return status_; }

private:
    pxw_status status_;
};

inline void check(pxw_status status) {
    if (status < 0) {
        throw Error(status, pxw_last_error());
    }
}

namespace detail {

template <auto destroy> struct Destroyer {
    template <typename T> void operator()(T* handle) const noexcept { destroy(handle); }
};
template <typename T, auto destroy> using Handle = std::unique_ptr<T, Destroyer<destroy>>;

inline std::string take_text(char* text) { return Handle<char, pxw_text_free>(text).get(); }
inline std::string or_empty(const char* text) { return text != nullptr ? text : ""; }

} // namespace detail

/// Describes pixels that someone else owns.
struct Frame : pxw_frame {
    Frame() : pxw_frame(PXW_INIT(pxw_frame)) {}
    Frame(const pxw_frame& frame) : pxw_frame(frame) { struct_size = sizeof(pxw_frame); }
    /// `pixels` is the first plane, which is all that a packed format has.
    Frame(uint32_t frame_width, uint32_t frame_height, pxw_format frame_format,
          const void* pixels = nullptr, ptrdiff_t row_stride = 0)
        : Frame() {
        width = frame_width;
        height = frame_height;
        format = frame_format;
        planes[0] = {const_cast<void*>(pixels), row_stride, 0};
    }
};

/// The inputs or the outputs of a run: one frame, {a, b}, or a vector of frames or of pointers.
class Frames {
public:
    Frames() = default;
    Frames(const pxw_frame& frame) : one_(&frame) {}
    Frames(std::initializer_list<std::reference_wrapper<const pxw_frame>> frames) {
        for (const pxw_frame& frame : frames) {
            many_.push_back(&frame);
        }
    }
    Frames(std::vector<const pxw_frame*> frames) : many_(std::move(frames)) {}
    template <typename F, typename = std::enable_if_t<std::is_base_of_v<pxw_frame, F>>>
    Frames(const std::vector<F>& frames) {
        for (const pxw_frame& frame : frames) {
            many_.push_back(&frame);
        }
    }

    [[nodiscard]] const pxw_frame* const* data() const {
        return one_ != nullptr ? &one_ : many_.data();
    }
    [[nodiscard]] uint32_t size() const {
        return one_ != nullptr ? 1 : static_cast<uint32_t>(many_.size());
    }

private:
    const pxw_frame* one_ = nullptr;
    std::vector<const pxw_frame*> many_;
};

/// A frame that owns what pxw_frame_alloc gave it.
class OwnedFrame : public Frame {
public:
    OwnedFrame() = default;
    OwnedFrame(pxw_context* context, const pxw_frame& like, pxw_memory where) : Frame(like) {
        memory = where;
        check(pxw_frame_alloc(context, this));
    }
    OwnedFrame(OwnedFrame&& other) noexcept { std::swap<Frame>(*this, other); }
    OwnedFrame& operator=(OwnedFrame&& other) noexcept {
        std::swap<Frame>(*this, other);
        return *this;
    }
    ~OwnedFrame() { pxw_frame_free(this); }
};

inline pxw_format_info describe_format(pxw_format format) {
    pxw_format_info info = PXW_INIT(pxw_format_info);
    check(pxw_format_describe(format, &info));
    return info;
}

/// One plane of a frame, with no padding.
struct PlaneSize {
    size_t row_bytes;
    size_t rows;
};

inline PlaneSize plane_size(const pxw_frame& frame, uint32_t plane) {
    const pxw_format_info info = describe_format(frame.format);
    if (plane >= info.plane_count) {
        return {0, 0};
    }
    const auto blocks = [](size_t pixels, size_t block) { return (pixels + block - 1) / block; };
    return {blocks(frame.width, info.block_width[plane]) * info.pixel_bytes[plane],
            blocks(frame.height, info.block_height[plane])};
}

inline void settle_tags(pxw_frame& frame) { check(pxw_frame_settle_tags(&frame)); }

inline pxw_format parse_format(const std::string& name) {
    pxw_format format = 0;
    check(pxw_format_parse(name.c_str(), &format));
    return format;
}

struct Device {
    pxw_device_kind kind;
    uint32_t index;
    std::string backend;
    std::string name;
    std::string driver;
    std::string problem; ///< Empty if the device can be used.
    std::string limits;
};

inline std::vector<Device> list_devices() {
    std::vector<Device> devices;
    const auto add = [](const pxw_device_info* device, void* list) {
        static_cast<std::vector<Device>*>(list)->push_back(
            {device->kind, device->index, device->backend, detail::or_empty(device->name),
             detail::or_empty(device->driver), detail::or_empty(device->problem),
             detail::or_empty(device->limits)});
    };
    check(pxw_device_list(add, &devices));
    return devices;
}

inline std::vector<std::string> list_filters(const pxw_context* context = nullptr) {
    std::vector<std::string> names;
    const auto add = [](const char* name, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    };
    check(pxw_filter_list(context, add, &names));
    return names;
}

inline const pxw_filter_info& describe_filter(const std::string& name,
                                              const pxw_context* context = nullptr) {
    const pxw_filter_info* info = nullptr;
    check(pxw_filter_describe(context, name.c_str(), &info));
    return *info;
}

/// Spells any text as the value after a "key=" in graph text.
inline std::string quote(const std::string& value) {
    char* text = nullptr;
    check(pxw_text_quote(value.c_str(), &text));
    return detail::take_text(text);
}

class Context {
public:
    explicit Context(const pxw_context_desc& desc) { open(desc); }
    explicit Context(const std::string& backend = "auto") {
        pxw_context_desc desc = PXW_INIT(pxw_context_desc);
        desc.backend = backend.c_str();
        open(desc);
    }

    [[nodiscard]] pxw_context* get() const { return handle_.get(); }
    [[nodiscard]] const pxw_device_info& device() const { return *pxw_context_device(get()); }
    [[nodiscard]] pxw_context_stats stats() const {
        pxw_context_stats stats = PXW_INIT(pxw_context_stats);
        check(pxw_context_get_stats(get(), &stats));
        return stats;
    }
    void add_filter(const std::string& name, const std::string& glsl) const {
        check(pxw_filter_add(get(), name.c_str(), glsl.c_str()));
    }
    void add_native(const pxw_native_desc& desc) const {
        check(pxw_filter_add_native(get(), &desc));
    }
    void load_plugin(const std::string& path) const { check(pxw_plugin_load(get(), path.c_str())); }
    void add_table(const std::string& name, const std::string& text,
                   const std::string& format = "cube", uint32_t depth = 0) const {
        const pxw_table_desc desc = {sizeof desc, depth, format.c_str(), text.c_str(), text.size()};
        check(pxw_filter_add_table(get(), name.c_str(), &desc));
    }
    /// A frame with the size, format and tags of `like`.
    [[nodiscard]] OwnedFrame allocate(const pxw_frame& like,
                                      pxw_memory where = PXW_MEMORY_HOST) const {
        return {get(), like, where};
    }
    /// Gives the milliseconds that it took.
    double copy(const pxw_frame& from, const pxw_frame& to) const {
        double milliseconds = 0;
        check(pxw_frame_copy(get(), &from, &to, &milliseconds));
        return milliseconds;
    }

private:
    void open(const pxw_context_desc& desc) {
        pxw_context* context = nullptr;
        check(pxw_context_create(&desc, &context));
        handle_.reset(context);
    }

    detail::Handle<pxw_context, pxw_context_destroy> handle_;
};

class Edit {
public:
    Edit() {
        pxw_edit* edit = nullptr;
        check(pxw_edit_create(&edit));
        handle_.reset(edit);
    }

    [[nodiscard]] pxw_edit* get() const { return handle_.get(); }
    Edit& load(const std::string& text) { return then(pxw_edit_load(get(), text.c_str())); }
    Edit& add_node(const std::string& node, const std::string& filter) {
        return then(pxw_edit_add_node(get(), node.c_str(), filter.c_str()));
    }
    Edit& remove_node(const std::string& node) {
        return then(pxw_edit_remove_node(get(), node.c_str()));
    }
    Edit& connect(const std::string& from, const std::string& to) {
        return connect(from, 0, to, 0);
    }
    Edit& connect(const std::string& from, uint32_t from_port, const std::string& to,
                  uint32_t to_port) {
        return then(pxw_edit_connect(get(), from.c_str(), from_port, to.c_str(), to_port));
    }
    Edit& connect_input(uint32_t input, const std::string& to, uint32_t to_port = 0) {
        return then(pxw_edit_connect(get(), nullptr, input, to.c_str(), to_port));
    }
    Edit& connect_output(const std::string& from, uint32_t output) {
        return connect_output(from, 0, output);
    }
    Edit& connect_output(const std::string& from, uint32_t from_port, uint32_t output) {
        return then(pxw_edit_connect(get(), from.c_str(), from_port, nullptr, output));
    }
    Edit& remove_output(uint32_t output) { return then(pxw_edit_remove_output(get(), output)); }
    Edit& set(const std::string& node, const std::string& key, const std::string& value) {
        return then(pxw_edit_set(get(), node.c_str(), key.c_str(), value.c_str()));
    }
    Edit& set(const std::string& node, const std::string& key, std::span<const double> numbers) {
        return then(
            pxw_edit_set_numbers(get(), node.c_str(), key.c_str(), numbers.data(), numbers.size()));
    }
    Edit& set(const std::string& node, const std::string& key,
              std::initializer_list<double> numbers) {
        return set(node, key, std::span(numbers.begin(), numbers.size()));
    }
    Edit& set(const std::string& node, const std::string& key, double number) {
        return set(node, key, std::span(&number, 1));
    }

private:
    Edit& then(pxw_status status) {
        check(status);
        return *this;
    }

    detail::Handle<pxw_edit, pxw_edit_destroy> handle_;
};

/// A frame that was submitted. Destroying it neither waits nor cancels.
class Ticket {
public:
    Ticket() = default;
    explicit Ticket(pxw_ticket* ticket) : handle_(ticket) {}

    [[nodiscard]] pxw_ticket* get() const { return handle_.get(); }
    /// These three throw if the frame failed or was cancelled.
    void wait() const { check(pxw_ticket_wait(get(), -1)); }
    [[nodiscard]] bool wait_for(std::chrono::duration<double, std::milli> time) const {
        const pxw_status status = pxw_ticket_wait(get(), time.count() < 0 ? 0 : time.count());
        check(status);
        return status == PXW_OK;
    }
    [[nodiscard]] bool done() const { return wait_for({}); }

    void cancel() const { pxw_ticket_cancel(get()); }
    /// Waits for the frame. The result lives as long as the ticket.
    [[nodiscard]] const pxw_timings& timings() const& {
        wait();
        return *pxw_ticket_timings(get());
    }
    [[nodiscard]] bool wrote_output(uint32_t output) const {
        return pxw_ticket_wrote_output(get(), output) != 0;
    }
    /// Waits for the frame. What they point to lives as long as the ticket.
    [[nodiscard]] std::vector<pxw_result> results() const& {
        wait();
        std::vector<pxw_result> found(pxw_ticket_result_count(get()));
        for (uint32_t i = 0; i < found.size(); ++i) {
            found[i] = *pxw_ticket_result(get(), i);
        }
        return found;
    }
    /// What these gave would outlive the ticket.
    void timings() const&& = delete;
    void results() const&& = delete;
    /// The numbers of one result, element after element. Throws if the frame has no such result.
    [[nodiscard]] std::vector<double> result(const std::string& node,
                                             const std::string& name) const {
        for (const pxw_result& found : results()) {
            if (node == found.node && name == found.name) {
                return {found.numbers,
                        found.numbers + size_t{found.element_count} * found.components};
            }
        }
        throw Error(PXW_ERROR_ARGUMENT, "the frame has no result " + node + "." + name);
    }

private:
    detail::Handle<pxw_ticket, pxw_ticket_destroy> handle_;
};

class Graph {
public:
    struct Node {
        std::string name;
        std::string filter;
    };
    /// Must not throw.
    using DoneCallback = std::function<void(pxw_ticket*, pxw_status)>;

    explicit Graph(const Context& context) { create(context, PXW_INIT(pxw_graph_desc)); }
    Graph(const Context& context, const pxw_graph_desc& desc) { create(context, desc); }
    Graph(const Context& context, const std::string& text, uint32_t flags = 0) {
        pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
        desc.text = text.c_str();
        desc.flags = flags;
        create(context, desc);
    }

    [[nodiscard]] pxw_graph* get() const { return handle_.get(); }
    [[nodiscard]] uint32_t input_count() const { return pxw_graph_input_count(get()); }
    [[nodiscard]] uint32_t required_input_count() const {
        return pxw_graph_required_input_count(get());
    }
    [[nodiscard]] uint32_t output_count() const { return pxw_graph_output_count(get()); }
    [[nodiscard]] bool input_is_table(uint32_t input) const {
        return pxw_graph_input_is_table(get(), input) != 0;
    }
    [[nodiscard]] std::vector<Node> nodes() const {
        std::vector<Node> nodes;
        const auto add = [](const char* node, const char* filter, void* list) {
            static_cast<std::vector<Node>*>(list)->push_back({node, filter});
        };
        check(pxw_graph_list_nodes(get(), add, &nodes));
        return nodes;
    }

    void load(const std::string& text) { check(pxw_graph_load(get(), text.c_str())); }
    void reset() { check(pxw_graph_reset(get())); }
    [[nodiscard]] std::string save(pxw_text_form form = PXW_FORM_TEXT) const {
        char* text = nullptr;
        check(pxw_graph_save(get(), form, &text));
        return detail::take_text(text);
    }
    [[nodiscard]] std::string bake(const pxw_bake_desc& desc = {sizeof(pxw_bake_desc), 0, 0,
                                                                nullptr, 0, 0}) const {
        char* text = nullptr;
        check(pxw_graph_bake(get(), &desc, &text));
        return detail::take_text(text);
    }
    void apply(const Edit& edit) { check(pxw_graph_apply(get(), edit.get())); }

    void set(const std::string& node, const std::string& key, const std::string& value) {
        check(pxw_graph_set(get(), node.c_str(), key.c_str(), value.c_str()));
    }
    void set(const std::string& node, const std::string& key, std::span<const double> numbers) {
        check(pxw_graph_set_numbers(get(), node.c_str(), key.c_str(), numbers.data(),
                                    numbers.size()));
    }
    void set(const std::string& node, const std::string& key,
             std::initializer_list<double> numbers) {
        set(node, key, std::span(numbers.begin(), numbers.size()));
    }
    void set(const std::string& node, const std::string& key, double number) {
        set(node, key, std::span(&number, 1));
    }
    [[nodiscard]] std::vector<double> numbers(const std::string& node,
                                              const std::string& key) const {
        std::vector<double> values;
        size_t count = 0;
        do { // Another thread may change a list's length in between.
            values.resize(count);
            check(pxw_graph_get_numbers(get(), node.c_str(), key.c_str(), values.data(),
                                        values.size(), &count));
        } while (count != values.size());
        return values;
    }

    [[nodiscard]] Frame describe_output(const Frames& inputs, uint32_t index = 0) {
        Frame output;
        check(pxw_graph_describe_output(get(), inputs.data(), inputs.size(), index, &output));
        return output;
    }
    void prepare(const Frames& inputs, const Frames& outputs = {}) {
        const pxw_run_desc run = describe_run(inputs, outputs);
        check(pxw_graph_prepare(get(), &run));
    }
    [[nodiscard]] std::string explain(const Frames& inputs, pxw_text_form form = PXW_FORM_TEXT,
                                      const Frames& outputs = {}) {
        const pxw_run_desc run = describe_run(inputs, outputs);
        char* text = nullptr;
        check(pxw_graph_explain(get(), &run, form, &text));
        return detail::take_text(text);
    }

    Ticket run(const Frames& inputs, const Frames& outputs) {
        const pxw_run_desc desc = describe_run(inputs, outputs);
        pxw_ticket* ticket = nullptr;
        check(pxw_graph_run(get(), &desc, &ticket));
        return Ticket(ticket);
    }
    /// The frames of each picture in turn. `edits` is empty, or has one or null for each picture.
    Ticket run_batch(uint32_t pictures, const Frames& inputs, const Frames& outputs,
                     std::span<const pxw_edit* const> edits = {}) {
        if (pictures == 0 || inputs.size() % pictures != 0 || outputs.size() % pictures != 0 ||
            (!edits.empty() && edits.size() != pictures)) {
            throw Error(PXW_ERROR_ARGUMENT,
                        "each picture of a batch needs as many frames and edits");
        }
        pxw_run_desc desc = describe_run(inputs, outputs);
        desc.batch_size = pictures;
        desc.input_count /= pictures;
        desc.output_count /= pictures;
        desc.edits = edits.empty() ? nullptr : edits.data();
        pxw_ticket* ticket = nullptr;
        check(pxw_graph_run(get(), &desc, &ticket));
        return Ticket(ticket);
    }
    Ticket submit(const Frames& inputs, const Frames& outputs, DoneCallback on_done = {}) {
        pxw_run_desc desc = describe_run(inputs, outputs);
        std::unique_ptr<DoneCallback> callback;
        if (on_done) {
            callback = std::make_unique<DoneCallback>(std::move(on_done));
            desc.user = callback.get();
            desc.on_done = [](pxw_ticket* ticket, pxw_status status, void* user) noexcept {
                (*std::unique_ptr<DoneCallback>(static_cast<DoneCallback*>(user)))(ticket, status);
            };
        }
        pxw_ticket* ticket = nullptr;
        check(pxw_graph_submit(get(), &desc, &ticket));
        [[maybe_unused]] const DoneCallback* owned_by_the_frame = callback.release();
        return Ticket(ticket);
    }

private:
    void create(const Context& context, const pxw_graph_desc& desc) {
        pxw_graph* graph = nullptr;
        check(pxw_graph_create(context.get(), &desc, &graph));
        handle_.reset(graph);
    }

    static pxw_run_desc describe_run(const Frames& inputs, const Frames& outputs) {
        pxw_run_desc run = PXW_INIT(pxw_run_desc);
        run.inputs = inputs.data();
        run.input_count = inputs.size();
        run.outputs = outputs.data();
        run.output_count = outputs.size();
        return run;
    }

    detail::Handle<pxw_graph, pxw_graph_destroy> handle_;
};

} // namespace pixweld
#endif
