#include "core/error.h"
#include "graph/values.h"
#include "plan/pipeline_builder.h"

namespace pxw::plan {

void PipelineBuilder::check_result(const Found& found) const {
    const glsl::Result& result = *found.result;
    const Size size = size_of(found.edge);
    const uint32_t most_rows = result.kind == glsl::Result::Kind::Array ? 2 : 1;
    const bool fits = result.is_counted() ? size.width > 1 : size.width == result.length;
    if (!fits || size.height > most_rows) {
        fail(PXW_ERROR_FILTER, "its result '{}' is a {}, which a picture of {}x{} does not hold",
             result.name, result.type, size.width, size.height);
    }
}

void PipelineBuilder::add_report(const Found& found) {
    add_stage({.kind = StageKind::Report,
               .inputs = {found.edge},
               .size = edge(found.edge).size,
               .detail = static_cast<uint32_t>(result_.reports.size()),
               .result = found.result,
               .writes = glsl::Writes::Anywhere},
              {});
    result_.reports.push_back(found);
}

std::vector<Feed> PipelineBuilder::add_drive(const Found& found, const glsl::Parameter& parameter) {
    const uint32_t words = parameter.variable.words();
    Block defaults;
    if (!parameter.count_place) {
        glsl::Parameter alone;
        alone.variable = parameter.variable;
        alone.variable.place = 0;
        defaults.resize(words);
        graph::write_value(alone, parameter.defaults, defaults);
    }
    const Edge row = row_of_words(words + 2);
    const EdgeId id = add_stage({.kind = StageKind::Drive,
                                 .inputs = {found.edge},
                                 .size = row.size,
                                 .place = add_values(defaults),
                                 .parameter = &parameter,
                                 .result = found.result},
                                std::array{row})[0];
    std::vector<Feed> feeds = {{parameter.variable.place, words, id, 0}};
    if (parameter.count_place) {
        feeds.push_back({*parameter.count_place, 1, id, words});
    }
    if (parameter.is_set_place) {
        feeds.push_back({*parameter.is_set_place, 1, id, words + 1});
    }
    return feeds;
}

Edge PipelineBuilder::row_of_words(uint32_t words) {
    return {.size = add_size({words, 1}), .exact = true, .alpha = PXW_ALPHA_RAW};
}

} // namespace pxw::plan
