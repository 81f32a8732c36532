#include "sheet_cells.h"

#include "engine.h"
#include "errors.h"
#include "param_values.h"
#include "still_work.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

namespace cli {
namespace {

constexpr uint64_t most_result_pixels = uint64_t{1} << 28U;
/// A result no thicker than this is a swatch or a row of bins, which has no shape to keep.
constexpr uint32_t thickest_strip = 4;

bool is_clear(const FrameBuffer& picture) {
    const std::span<const uint8_t> bytes = picture.bytes();
    for (size_t i = 3; i < bytes.size(); i += 4) {
        if (bytes[i] != 0) {
            return false;
        }
    }
    return true;
}

/// A list with no default, such as points to draw, is a filter's way to require an argument.
const pxw_param_info* empty_list_of(const pxw_filter_info& filter) {
    for (const pxw_param_info* param : std::span(filter.params, filter.param_count)) {
        if (param->default_count == 0 && std::string_view(param->type).ends_with("_list")) {
            return param;
        }
    }
    return nullptr;
}

std::string remark_on(const pxw_result& result) {
    if (std::string_view(result.type).ends_with("[]")) {
        return fmt::format("{}: {} found", result.name, result.element_count);
    }
    if (result.element_count == 1) {
        return fmt::format("{}: {:.3g}", result.name,
                           fmt::join(std::span(result.numbers, result.components), ", "));
    }
    return result.element_count == 0
               ? fmt::format("{}: none", result.name)
               : fmt::format("{}: {} values", result.name, result.element_count);
}

} // namespace

CellFiller::CellFiller(const pixweld::Context& context, SheetInputs& inputs, Size room,
                       const Options& options)
    : context_(context), inputs_(inputs), room_(room), options_(options),
      original_(resized(context, inputs.given().front(), upright_size(inputs.given().front()), "",
                        &options)) {}

void CellFiller::fill(SheetCell& cell) const {
    try {
        if (cell.refusal.empty()) {
            run_cell(cell);
        }
    } catch (const pixweld::Error& error) {
        if (is_device_lost(error)) {
            fail(error.status(), "{}: {}", cell.label, error.what());
        }
        cell.refusal = error.what();
        if (const std::string own = fmt::format("node '{}': ", cell.label);
            cell.refusal.starts_with(own)) {
            cell.refusal.erase(0, own.size());
        }
    }
}

std::vector<SheetCell> CellFiller::input_cells() const {
    std::vector<SheetCell> cells;
    const auto add = [&](std::string label, std::string remark, const pixweld::Frame& frame) {
        SheetCell& cell = cells.emplace_back();
        cell.label = std::move(label);
        if (!remark.empty()) {
            cell.remarks = {std::move(remark)};
        }
        cell.picture = fitted(frame);
    };
    add("Original", "", original_.frame());
    for (size_t i = 1; i < inputs_.given().size(); ++i) {
        add(fmt::format("Input {}", i),
            std::filesystem::path(options_.inputs[i]).filename().string(), inputs_.given()[i]);
    }
    if (inputs_.has_used_stand_in()) {
        add("Further input", "a stand-in; -i gives your own", inputs_.stand_in());
    }
    return cells;
}

void CellFiller::run_cell(SheetCell& cell) const {
    pixweld::Graph graph =
        make_graph(context_, cell.graph_text, options_, PXW_GRAPH_NO_SPARE_KERNELS);
    if (cell.swept) {
        graph.set(cell.swept->node, cell.swept->key, cell.swept->value);
        cell.graph_text = graph.save();
    }
    const std::vector<pixweld::Frame> inputs = inputs_for(graph, cell);
    Outcome outcome = run_graph(graph, inputs);
    // Many filters do nothing by default, and a page of originals would help nobody to choose.
    if (cell.filter != nullptr && cell.filter->result_count == 0 &&
        (is_unchanged(outcome.picture) || is_clear(outcome.picture))) {
        if (const pxw_param_info* list = empty_list_of(*cell.filter)) {
            fail(PXW_ERROR_ARGUMENT, "Needs a value for '{}'", list->name);
        }
        if (std::optional<Outcome> better = try_parameters(inputs, cell)) {
            outcome = std::move(*better);
        }
    }

    const Size size = size_of(outcome.picture.frame());
    if (size != size_of(original_.frame())) {
        cell.remarks.push_back(fmt::format("{}×{}", size.width, size.height));
    }
    const std::vector<pxw_result> results = outcome.ticket.results();
    if (results.empty() && is_unchanged(outcome.picture)) {
        cell.remarks.emplace_back("no change");
    }
    if (graph.output_count() > 1) {
        cell.remarks.push_back(fmt::format("first of {} outputs", graph.output_count()));
    }
    for (const pxw_result& result : results) {
        cell.remarks.push_back(remark_on(result));
    }
    cell.picture = fitted(outcome.picture.frame());
}

std::vector<pixweld::Frame> CellFiller::inputs_for(const pixweld::Graph& graph,
                                                   const SheetCell& cell) const {
    const std::vector<pixweld::Frame>& given = inputs_.given();
    const uint32_t required = graph.required_input_count();
    std::vector<pixweld::Frame> frames;
    for (uint32_t i = 0; i < graph.input_count() && (i < required || i < given.size()); ++i) {
        // In a sheet of filters the further pictures are meant for all, and so are no tables.
        const bool is_given =
            i < given.size() && (i == 0 || cell.swept || !graph.input_is_table(i));
        if (!is_given && i >= required) {
            break;
        }
        if (!is_given && graph.input_is_table(i)) {
            fail(PXW_ERROR_ARGUMENT, "Needs a table, map or mask as input {}",
                 cell.filter != nullptr ? fmt::format("'{}'", cell.filter->input_names[i])
                                        : std::to_string(i));
        }
        frames.push_back(is_given ? given[i] : inputs_.stand_in());
    }
    return frames;
}

CellFiller::Outcome CellFiller::run_graph(pixweld::Graph& graph,
                                          const pixweld::Frames& inputs) const {
    const pixweld::Frame natural = graph.describe_output(inputs);
    if (natural.width == 0) {
        fail(PXW_ERROR_ARGUMENT, "No picture: its branch is disabled");
    }
    if (uint64_t{natural.width} * natural.height > most_result_pixels) {
        fail(PXW_ERROR_LIMIT, "Too large to show: {}×{}", natural.width, natural.height);
    }
    // A mask too has no alpha form, but it has levels that can be shown.
    if (natural.alpha == PXW_ALPHA_RAW && !options_.raw_alpha &&
        (natural.format & PXW_SAMPLE_MASK) > PXW_U16) {
        fail(PXW_ERROR_ARGUMENT, "Makes data, not a picture ({}×{} {})", natural.width,
             natural.height, pixweld::describe_format(natural.format).name);
    }
    FrameBuffer picture = buffer_for_display(natural, options_);
    std::vector<const pxw_frame*> outputs(graph.output_count());
    outputs.front() = &picture.frame();
    pixweld::Ticket ticket = graph.run(inputs, outputs);
    return {std::move(picture), std::move(ticket)};
}

std::optional<CellFiller::Outcome> CellFiller::try_parameters(const pixweld::Frames& inputs,
                                                              SheetCell& cell) const {
    for (const pxw_param_info* param : std::span(cell.filter->params, cell.filter->param_count)) {
        const std::optional<std::string> value = telling_value(*param);
        if (!value) {
            continue;
        }
        const std::string setting = fmt::format("{}={}", param->name, *value);
        const std::string text = fmt::format("{}={}", cell.graph_text, setting);
        try {
            pixweld::Graph graph = make_graph(context_, text, options_, PXW_GRAPH_NO_SPARE_KERNELS);
            Outcome outcome = run_graph(graph, inputs);
            if (!is_unchanged(outcome.picture) && !is_clear(outcome.picture)) {
                cell.graph_text = text;
                cell.remarks.push_back(setting);
                return outcome;
            }
        } catch (const pixweld::Error& error) {
            if (is_device_lost(error)) { // Anything else means that the value does not suit.
                throw;
            }
        }
    }
    return std::nullopt;
}

bool CellFiller::is_unchanged(const FrameBuffer& picture) const {
    if (size_of(picture.frame()) != size_of(original_.frame())) {
        return false;
    }
    const std::span<const uint8_t> before = original_.bytes();
    const std::span<const uint8_t> after = picture.bytes();
    for (size_t i = 0; i < before.size(); ++i) {
        const size_t alpha = i | 3U;
        if (std::abs(before[i] - after[i]) > 1 && (before[alpha] != 0 || after[alpha] != 0)) {
            return false;
        }
    }
    return true;
}

FrameBuffer CellFiller::fitted(const pixweld::Frame& frame) const {
    const Size size = upright_size(frame);
    if (std::min(size.width, size.height) <= thickest_strip && size != size_of(original_.frame())) {
        return resized(context_, frame, room_, "area", &options_);
    }
    const uint32_t times = std::min(room_.width / size.width, room_.height / size.height);
    return times >= 1 ? resized(context_, frame, {size.width * times, size.height * times},
                                "nearest", &options_)
                      : resized(context_, frame, shrunk_to_fit(size, room_), "bicubic", &options_);
}

} // namespace cli
