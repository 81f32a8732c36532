#pragma once

#include "dialects/bindings.h"
#include "glsl/environment_code.h"
#include "glsl/lowering.h"

namespace pxw::dialects {

using Varyings = std::map<std::string, glsl::Words>;

/// What differs between the passes of a shader.
struct PassFacts {
    uint32_t index = 0;
    bool has_state = false;
    std::set<uint32_t> images_of_its_size;
};

/// What one run of a shader's stage sees.
struct Invocation {
    glsl::Words size;
    glsl::Words uv;
    glsl::Words pixel_centre = {}; ///< Only a fragment has one.
    Varyings varyings = {};
};

Invocation fragment_invocation(ir::Builder& b, ir::Value row);

/// Stands in for OpenGL while one stage is lowered. Rows count the way that the dialect counts
/// them, and a Sample has no filtering yet: with_sampling() sees to both.
class Host final : public glsl::Environment {
public:
    using Body = std::function<void(Host& host, glsl::Lowering& lowering)>;

    Host(const Bindings& bindings, const PassFacts& pass, const glsl::SyntaxTree& tree, Body body)
        : bindings_(bindings), pass_(pass), tree_(tree), body_(std::move(body)) {}

    /// Gives the globals their first values, and calls the routine.
    glsl::Words run(glsl::Lowering& lowering, Invocation invocation, const glsl::Routine& routine,
                    std::vector<glsl::Words>& arguments);

    void build(glsl::Lowering& lowering) override { body_(*this, lowering); }
    glsl::Place find_global(glsl::Lowering& lowering, const glsl::Symbol& symbol) override;
    std::optional<glsl::Words> perform(glsl::Lowering& lowering,
                                       const glslang::TIntermOperator& node,
                                       std::span<const glsl::Operand> operands) override;
    [[nodiscard]] std::string_view why_read_only() const override { return "it is read-only"; }
    [[nodiscard]] bool can_discard() const override { return !invocation_.pixel_centre.empty(); }

private:
    void give_value(glsl::Lowering& lowering, const glsl::Symbol& global);

    const Bindings& bindings_;
    const PassFacts& pass_;
    const glsl::SyntaxTree& tree_;
    Body body_;
    Invocation invocation_;
};

} // namespace pxw::dialects
