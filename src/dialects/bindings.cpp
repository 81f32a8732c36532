#include "dialects/bindings.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace pxw::dialects {
namespace {

constexpr std::string_view output_size_name = "output_size";

double as_type(ir::Type type, double number) {
    return type == ir::Type::F32    ? number
           : type == ir::Type::Bool ? static_cast<double>(number != 0)
                                    : std::trunc(number);
}

/// What a constructor makes of these arguments, with a matrix by rows.
std::vector<double> constructed(const glsl::Variable& variable, const std::vector<double>& given) {
    std::vector<double> values;
    for (uint32_t i = 0; i < variable.words(); ++i) {
        const uint32_t within = i % variable.components();
        const uint32_t row = within / variable.columns;
        const uint32_t column = within % variable.columns;
        const bool is_off_diagonal = variable.columns > 1 && row != column;
        const double number = given.size() > 1  ? given[i - within + column * variable.rows + row]
                              : is_off_diagonal ? 0
                                                : given[0];
        values.push_back(as_type(variable.scalar, number));
    }
    return values;
}

/// Makes it a plain array, whose numbers go by columns.
void flatten_matrix(glsl::Parameter& parameter) {
    glsl::Variable& variable = parameter.variable;
    const std::vector<double> by_rows = parameter.defaults;
    for (uint32_t i = 0; i < by_rows.size(); ++i) {
        const uint32_t within = i % variable.components();
        parameter.defaults[i] = by_rows[i - within + within % variable.rows * variable.columns +
                                        within / variable.rows];
    }
    variable.array_length = variable.words();
    variable.rows = variable.columns = 1;
}

} // namespace

std::string name_of(const glsl::Symbol& symbol) {
    return in_users_words(glsl::view_of(symbol.getName()));
}

const glsl::Routine* find_routine(const glsl::SyntaxTree& tree, std::string_view name,
                                  size_t parameters) {
    // A mangled name is the plain one, a bracket and the parameters' types.
    const std::string start = fmt::format("{}(", name);
    for (auto next = tree.routines().lower_bound(start);
         next != tree.routines().end() && next->first.starts_with(start); ++next) {
        if (next->second.parameters.size() == parameters) {
            return &next->second;
        }
    }
    return nullptr;
}

void Bindings::read(const StageSource& source, const ShaderText& text) {
    const glsl::SyntaxTree tree = source.parse();
    const glsl::Survey checked(tree);
    for (const glsl::Symbol* global : tree.globals()) {
        const std::string name = name_of(*global);
        if (global->getQualifier().storage != glslang::EvqUniform ||
            find_routine(tree, fmt::format("{}{}", supplier_prefix, name), 0) != nullptr) {
            continue;
        }
        const auto declared = text.declarations().find(name);
        const Declaration declaration =
            declared != text.declarations().end() ? declared->second : Declaration{};
        const auto noted = design_.notes.find(name);
        const Note note = noted != design_.notes.end()
                              ? noted->second
                              : Note{help_text(declaration.comment), {}, {}, declaration.line};
        if (glsl::is_sampler2d(global->getType())) {
            samplers_.push_back({name, name, note.description});
        } else if (!name.starts_with("pxw_") || !note.name.empty()) {
            read_parameter(*global, note, text.at(note.line));
        }
    }
}

void Bindings::read_parameter(const glsl::Symbol& uniform, const Note& note, glsl::Location where) {
    const std::string name = name_of(uniform);
    if (!glsl::is_numeric(uniform.getType())) {
        refuse(where, "the uniform '{}' must be a sampler2D, or numbers that are not in a struct",
               name);
    }
    const uint32_t words = glsl::word_count(uniform.getType());
    if (const glsl::Slot* known = find_slot(name)) {
        if (known->words != words) {
            refuse(where, "the uniform '{}' has another type in the fragment shader", name);
        }
        return;
    }
    slots_[name] = {glsl::allocate_words(program, words, where), words};
    glsl::Parameter parameter;
    parameter.variable =
        glsl::variable_of(note.name.empty() ? name : note.name, uniform.getType(), slots_[name]);
    parameter.description = note.description;
    parameter.range = note.range;
    parameter.control = note.control;
    if (note.defaults.size() > 1 && note.defaults.size() != words) {
        refuse(where, "the default of '{}' has {} numbers, and needs {}", name,
               note.defaults.size(), words);
    }
    parameter.defaults = note.defaults.empty() ? glsl::initial_values(uniform)
                                               : constructed(parameter.variable, note.defaults);
    if (design_.takes_matrices_as_uploaded && parameter.variable.columns > 1) {
        flatten_matrix(parameter);
    }
    const ir::Type type = parameter.variable.scalar;
    const double most_whole = type == ir::Type::U32 ? UINT32_MAX : uint32_t{INT32_MAX};
    const double most = type == ir::Type::F32 ? FLT_MAX : most_whole;
    for (const double value : parameter.defaults) {
        if (!(value <= most && value >= (type == ir::Type::U32 ? 0 : -most - 1))) {
            refuse(where, "the default {} of '{}' does not fit its type", value, name);
        }
    }
    add(std::move(parameter));
}

void Bindings::add(glsl::Parameter parameter) {
    std::string& name = parameter.variable.name;
    while (request_.is_taken(name) || name == output_size_name ||
           !parameter_names_.insert(name).second) {
        name += '_';
    }
    program.parameters.push_back(std::move(parameter));
}

uint32_t Bindings::add_setting(std::string name, std::string description,
                               std::vector<std::string> choices, double initial) {
    glsl::Parameter parameter;
    parameter.variable = {.name = std::move(name), .scalar = ir::Type::I32, .place = allocate(1)};
    parameter.description = std::move(description);
    parameter.defaults = {initial};
    parameter.limits = {0, static_cast<double>(choices.size() - 1)};
    parameter.choices = std::move(choices);
    parameter.structural = true;
    add(std::move(parameter));
    return program.parameters.back().variable.place;
}

void Bindings::number_images(glsl::Location where) {
    const auto is_input = [&](const std::string& sampler) {
        return std::ranges::count(samplers_, sampler, &NamedImage::sampler) > 0 &&
               std::ranges::count(design_.buffers, sampler, &BufferDesign::sampler) == 0 &&
               std::ranges::none_of(design_.imports,
                                    [&](const auto& image) { return image.first == sampler; });
    };
    std::vector<glsl::Input>& inputs = program.apply_inputs;
    for (const std::vector<NamedImage>& list : {design_.first_inputs, samplers_}) {
        for (const auto& [sampler, name, description] : list) {
            if (inputs.size() > glsl::header::max_inputs || !is_input(sampler)) {
                continue;
            }
            const auto same = std::ranges::find(inputs, name, &glsl::Input::name);
            const auto image = static_cast<uint32_t>(same - inputs.begin());
            if (images_.emplace(sampler, image).second && same == inputs.end()) {
                inputs.push_back({name, description});
            }
        }
    }
    for (size_t i = 0; design_.has_channels && i < inputs.size(); ++i) {
        const uint32_t repeats = add_setting(inputs[i].name + "_wrap", "What lies past its edges.",
                                             {"clamp", "repeat"}, 1);
        channels.push_back(
            {repeats, add_setting(inputs[i].name + "_filter", "How it is read between pixels.",
                                  {"linear", "nearest"}, 0)});
    }
    is_generator = inputs.empty();
    if (is_generator) {
        inputs.push_back({"canvas", "Gives only its size.", false, /*is_optional=*/true});
    }
    for (const auto& [sampler, path] : design_.imports) {
        images_[sampler] = first_buffer();
        inputs.push_back({sampler, path, /*is_table=*/true});
    }
    uint32_t next = first_buffer();
    for (const BufferDesign& buffer : design_.buffers) {
        images_[buffer.sampler] = next++;
    }
    // One more is the buffers' age.
    if (const uint32_t most = glsl::header::max_inputs - (design_.buffers.empty() ? 0 : 1);
        next > most) {
        refuse_past_limit(where, most, "images and buffers");
    }
}

void Bindings::add_output_size() {
    glsl::Parameter parameter;
    parameter.variable = {.name = std::string(output_size_name),
                          .scalar = ir::Type::I32,
                          .rows = 2,
                          .place = allocate(2)};
    parameter.description = "Width and height. Unset, they are the first input's.";
    parameter.limits.low = 1;
    parameter.is_set_place = allocate(1);
    program.parameters.push_back(parameter);
    output_size = std::move(parameter);
}

const glsl::Slot* Bindings::find_slot(std::string_view name) const {
    const auto found = slots_.find(name);
    return found != slots_.end() ? &found->second : nullptr;
}

} // namespace pxw::dialects
