#include "glsl/filter_interface.h"

#include "glsl/doc_comments.h"
#include "glsl/filter_preamble.h"
#include "glsl/size_limits.h"

#include <algorithm>
#include <cmath>

namespace pxw::glsl {
namespace {

using namespace glslang;

std::string public_name(const Symbol& symbol) {
    const std::string_view name = view_of(symbol.getName());
    return std::string(
        name.substr(0, name.size() - (name.size() > 1 && name.ends_with('_') ? 1 : 0)));
}

class InterfaceReader {
public:
    InterfaceReader(Survey& survey, FilterProgram& program)
        : survey_(survey), tree_(survey.tree()), program_(program) {}

    FilterInterface read() {
        const std::vector<InputLine> input_lines =
            describe_filter(tree_.main_file().opening_comment(), program_);
        find_entry_points();
        read_globals();
        read_parameters();
        place_setup_globals();
        read_input_lines(input_lines);
        check_optional_inputs();
        place_past_samplers();
        if (result_.apply == nullptr && program_.graph.empty()) {
            refuse({&tree_.main_file()},
                   "a filter needs a function 'vec4 apply(...)' or a 'Graph:' line");
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] const Routine* find_routine(std::string_view name) const {
        const Routine* found = nullptr;
        for (const auto& entry : tree_.routines()) {
            if (entry.second.name == name) {
                if (found != nullptr) {
                    refuse(tree_.location(*entry.second.node), "there may be only one {}()", name);
                }
                found = &entry.second;
            }
        }
        return found;
    }

    /// Gives whether the file has it.
    bool add_setup_routine(std::string_view name, std::string_view result, TBasicType scalar,
                           uint32_t size, uint32_t place, int32_t least = 0) {
        const Routine* routine = find_routine(name);
        if (routine == nullptr) {
            return false;
        }
        if (!routine->parameters.empty() || !is_vector_of(routine->node->getType(), scalar, size)) {
            refuse(tree_.location(*routine->node), "it must be declared as '{} {}()'", result,
                   name);
        }
        result_.setup.push_back({routine, place, least});
        return true;
    }

    void find_entry_points() {
        add_setup_routine("setup", "void", EbtVoid, 1, 0);
        program_.sets_size =
            add_setup_routine("output_size", "ivec2", EbtInt, 2, header::output_size, 1);
        add_setup_routine("output_format", "int", EbtInt, 1, header::output_format);
        add_setup_routine("output_transfer", "int", EbtInt, 1, header::output_transfer);
        add_setup_routine("output_primaries", "int", EbtInt, 1, header::output_primaries);
        add_setup_routine("output_fields", "int", EbtInt, 1, header::output_fields);
        add_setup_routine("output_is_turned", "bool", EbtBool, 1, header::output_is_turned);
        add_setup_routine("output_scale", "ivec4", EbtInt, 4, header::output_scale);
        add_setup_routine("work_size", "ivec2", EbtInt, 2, header::work_size);
        add_setup_routine("delay", "int", EbtInt, 1, header::delay, 1);

        result_.apply = find_routine("apply");
        if (result_.apply == nullptr) {
            find_scatter();
            return;
        }
        const Location where = tree_.location(*result_.apply->node);
        if (!is_vector_of(result_.apply->node->getType(), EbtFloat, 4)) {
            refuse(where, "apply() must return a vec4");
        }
        for (const Symbol* parameter : result_.apply->parameters) {
            const TQualifier& qualifier = parameter->getQualifier();
            if (!is_vector_of(parameter->getType(), EbtFloat, 4) || qualifier.storage == EvqInOut) {
                refuse(where, "each argument of apply() must be a 'vec4' or an 'out vec4'");
            }
            if (qualifier.isParamInput()) {
                add_input(where, program_.apply_inputs, {public_name(*parameter), ""});
            } else if (++program_.output_count > limit::outputs) {
                refuse_past_limit(where, limit::outputs, "outputs");
            }
        }
    }

    void find_scatter() {
        result_.apply = find_routine("scatter");
        if (result_.apply == nullptr) {
            return;
        }
        const Location where = tree_.location(*result_.apply->node);
        const std::vector<const Symbol*>& parameters = result_.apply->parameters;
        if (!is_vector_of(result_.apply->node->getType(), EbtVoid, 1) || parameters.size() != 1 ||
            !is_vector_of(parameters[0]->getType(), EbtInt, 2) ||
            parameters[0]->getQualifier().isParamOutput()) {
            refuse(where, "it must be declared as 'void scatter(ivec2 worker)'");
        }
        if (find_routine("work_size") == nullptr) {
            refuse(where, "scatter() needs an 'ivec2 work_size()'");
        }
        program_.writes = Writes::Anywhere;
    }

    void check_optional_inputs() const {
        if (!std::ranges::is_sorted(program_.inputs(), {}, &Input::is_optional)) {
            refuse({&tree_.main_file()}, "a required input cannot follow an optional one");
        }
    }

    void read_sampler(const Symbol& sampler) {
        Input input = {public_name(sampler), ""};
        if (std::string past = describe_input(comment_of(sampler), input); !past.empty()) {
            past_samplers_.emplace_back(&sampler, std::move(past));
            return;
        }
        result_.samplers[sampler.getId()] = static_cast<uint32_t>(program_.apply_inputs.size());
        add_input(tree_.declaration(sampler), program_.apply_inputs, std::move(input));
    }

    void place_past_samplers() {
        const std::vector<Input>& inputs = program_.apply_inputs;
        for (const auto& [sampler, name] : past_samplers_) {
            const Location where = tree_.declaration(*sampler);
            const auto input = std::ranges::find(inputs, name, &Input::name);
            if (input == inputs.end() ? name != "result" : input->is_optional) {
                refuse(where, "'Past:' takes 'result' or a required input's name, not '{}'", name);
            }
            const auto image = static_cast<uint32_t>(inputs.size() + program_.past.size());
            if (image == header::max_inputs) {
                refuse_past_limit(where, header::max_inputs, "inputs");
            }
            result_.samplers[sampler->getId()] = image;
            program_.past.push_back(input == inputs.end() ? std::nullopt
                                                          : std::optional(static_cast<uint32_t>(
                                                                input - inputs.begin())));
            program_.counts_frames = true;
        }
    }

    static void add_input(Location where, std::vector<Input>& inputs, Input input) {
        if (inputs.size() == header::max_inputs) {
            refuse_past_limit(where, header::max_inputs, "inputs");
        }
        if (input.name.empty()) {
            refuse(where, "an input needs a name");
        }
        if (std::ranges::count(inputs, input.name, &Input::name) != 0) {
            refuse(where, "two inputs are named '{}'", input.name);
        }
        inputs.push_back(std::move(input));
    }

    [[nodiscard]] DocComment comment_of(const Symbol& uniform) const {
        const Location where = tree_.declaration(uniform);
        return where.file->comment_of("uniform", where.line);
    }

    Slot allocate(const Symbol& global) {
        const Slot slot = {program_.block_words, word_count(global.getType())};
        program_.block_words += slot.words;
        if (program_.block_words > limit::block_words) {
            refuse_past_limit(tree_.declaration(global), limit::block_words,
                              "numbers in uniforms and the globals of set-up");
        }
        return slot;
    }

    void read_globals() {
        for (const Symbol* global : tree_.globals()) {
            const TStorageQualifier storage = global->getQualifier().storage;
            const std::string_view name = view_of(global->getName());
            if (storage == EvqGlobal || storage == EvqConst || name.starts_with("gl_") ||
                is_built_in_uniform(name)) {
                continue;
            }
            const Location where = tree_.declaration(*global);
            if (storage != EvqUniform) {
                refuse(where, "'{}' cannot be 'in' or 'out'; pixels come and go through apply()",
                       name);
            } else if (is_sampler2d(global->getType())) {
                read_sampler(*global);
            } else if (!is_numeric(global->getType())) {
                refuse(where,
                       "the uniform '{}' must be a sampler2D, a number, a vector, a matrix, "
                       "or one array of numbers, vectors or matrices",
                       name);
            } else if (!by_name_.emplace(public_name(*global), global).second) {
                refuse(where, "two parameters are named '{}'", public_name(*global));
            } else {
                result_.uniforms[global->getId()] = allocate(*global);
                uniforms_.push_back(global);
            }
        }
    }

    [[nodiscard]] const Symbol* find_companion(const Symbol& uniform, std::string_view suffix,
                                               TBasicType scalar) const {
        const auto found = by_name_.find(public_name(uniform).append(suffix));
        const bool fits =
            found != by_name_.end() && is_vector_of(found->second->getType(), scalar, 1);
        return fits ? found->second : nullptr;
    }

    [[nodiscard]] const Symbol* count_of(const Symbol& uniform) const {
        return uniform.isArray() ? find_companion(uniform, "_count", EbtInt) : nullptr;
    }

    [[nodiscard]] const Symbol* is_set_of(const Symbol& uniform) const {
        return find_companion(uniform, "_is_set", EbtBool);
    }

    void read_parameters() {
        std::set<const Symbol*> companions;
        for (const Symbol* uniform : uniforms_) {
            companions.insert({count_of(*uniform), is_set_of(*uniform)});
        }
        for (const Symbol* uniform : uniforms_) {
            if (!companions.contains(uniform)) {
                program_.parameters.push_back(read_parameter(*uniform));
            }
        }
    }

    [[nodiscard]] Parameter read_parameter(const Symbol& uniform) const {
        const auto slot_of = [&](const Symbol& symbol) {
            return result_.uniforms.at(symbol.getId());
        };
        Parameter parameter;
        parameter.variable = variable_of(public_name(uniform), uniform.getType(), slot_of(uniform));
        const Variable& variable = parameter.variable;
        parameter.defaults = initial_values(uniform);
        if (const Symbol* count = count_of(uniform)) {
            parameter.count_place = slot_of(*count).place;
            const double length = initial_values(*count)[0];
            if (length < 0 || length > variable.elements()) {
                refuse(tree_.declaration(*count), "the count of '{}' must be from 0 to {}",
                       variable.name, variable.elements());
            }
            parameter.defaults.resize(static_cast<size_t>(length) * variable.components());
        }
        describe_parameter(comment_of(uniform), parameter);
        if (const Symbol* is_set = is_set_of(uniform)) {
            parameter.is_set_place = slot_of(*is_set).place;
            parameter.defaults.clear();
            Parameter flag;
            describe_parameter(comment_of(*is_set), flag);
            parameter.is_set_is_structural = flag.structural;
        }
        for (const double value : parameter.defaults) {
            if (!std::isfinite(value) || value < parameter.limits.low ||
                value > parameter.limits.high) {
                refuse(tree_.declaration(uniform),
                       "the default {} of '{}' is outside its limits, {} to {}", value,
                       variable.name, parameter.limits.low, parameter.limits.high);
            }
        }
        return parameter;
    }

    void place_setup_globals() {
        std::set<SymbolId> written;
        for (const SetupRoutine& setup : result_.setup) {
            const Usage& usage = survey_.usage(*setup.routine->node);
            written.insert(usage.written.begin(), usage.written.end());
        }
        for (const Symbol* global : tree_.globals()) {
            if (global->getQualifier().storage != EvqGlobal || !written.contains(global->getId())) {
                continue;
            }
            const Slot slot = allocate(*global);
            result_.setup_globals.emplace_back(global, slot);
            if (is_numeric(global->getType())) {
                program_.tables.push_back(
                    variable_of(std::string(view_of(global->getName())), global->getType(), slot));
            }
        }
    }

    /// In a filter that is no composite, they describe the inputs of apply().
    void read_input_lines(const std::vector<InputLine>& lines) {
        for (const InputLine& line : lines) {
            if (!program_.graph.empty()) {
                add_input(line.where, program_.graph_inputs, line.input);
                continue;
            }
            const auto input =
                std::ranges::find(program_.apply_inputs, line.input.name, &Input::name);
            if (input == program_.apply_inputs.end()) {
                refuse(line.where, "apply() has no input '{}', and there is no 'Graph:' line",
                       line.input.name);
            }
            input->description = line.input.description;
            input->is_table = input->is_table || line.input.is_table;
            input->is_optional = input->is_optional || line.input.is_optional;
        }
    }

    Survey& survey_;
    const SyntaxTree& tree_;
    FilterProgram& program_;
    FilterInterface result_;
    std::vector<const Symbol*> uniforms_;
    std::vector<std::pair<const Symbol*, std::string>> past_samplers_;
    std::map<std::string, const Symbol*> by_name_;
};

} // namespace

FilterInterface read_interface(Survey& survey, FilterProgram& program) {
    return InterfaceReader(survey, program).read();
}

} // namespace pxw::glsl
