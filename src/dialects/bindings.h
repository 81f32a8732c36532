#pragma once

#include "dialects/stage_source.h"
#include "glsl/survey.h"
#include "glsl/uniforms.h"

#include <utility>

namespace pxw::dialects {

/// Where the block holds a channel's two settings.
struct ChannelSettings {
    uint32_t repeats = 0;
    uint32_t is_nearest = 0;
};

/// Turns the uniforms of a shader's stages into parameters and images, by name.
class Bindings {
public:
    Bindings(const Design& design, const Request& request) : design_(design), request_(request) {}

    void read(const StageSource& source, const ShaderText& text);
    /// After every read(): numbers the inputs, then the imports, then the buffers.
    void number_images(glsl::Location where);
    /// Lets the output have a size of its own.
    void add_output_size();

    [[nodiscard]] const glsl::Slot* find_slot(std::string_view name) const;
    [[nodiscard]] uint32_t image_of(const std::string& sampler) const {
        return images_.at(sampler);
    }
    [[nodiscard]] uint32_t first_buffer() const {
        return static_cast<uint32_t>(program.apply_inputs.size());
    }

    /// All but the code.
    glsl::FilterProgram program;
    std::vector<ChannelSettings> channels;
    bool is_generator = false; ///< Its one input is optional, and only gives it a size.
    std::optional<glsl::Parameter> output_size;

private:
    void read_parameter(const glsl::Symbol& uniform, const Note& note, glsl::Location where);
    uint32_t add_setting(std::string name, std::string description,
                         std::vector<std::string> choices, double initial);
    void add(glsl::Parameter parameter);
    uint32_t allocate(uint32_t words) {
        return std::exchange(program.block_words, program.block_words + words);
    }

    const Design& design_;
    const Request& request_;
    std::map<std::string, glsl::Slot, std::less<>> slots_;
    std::vector<NamedImage> samplers_;
    std::map<std::string, uint32_t> images_;
    std::set<std::string> parameter_names_;
};

std::string name_of(const glsl::Symbol& symbol);
/// Null if there is none. Of overloads, it gives the one with this many parameters.
const glsl::Routine* find_routine(const glsl::SyntaxTree& tree, std::string_view name,
                                  size_t parameters);

} // namespace pxw::dialects
