#include "glsl/compile_compute.h"

#include "glsl/buffer_layout.h"
#include "glsl/compute_declarations.h"
#include "glsl/doc_comments.h"
#include "glsl/environment_code.h"

#include <algorithm>

namespace pxw::glsl {
namespace {

using namespace glslang;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr const char* compute_preamble =
    "uniform highp float pxw_time;\nuniform highp int pxw_frame_number;\n";

struct ComputeShader {
    const SyntaxTree& tree;
    FilterProgram& program;
    ComputeInterface& compute;
    ComputeDeclarations declared;

    /// Null if there is none.
    [[nodiscard]] const Routine* routine(const std::string& name) const {
        const auto found = tree.routines().find(name + '(');
        return found != tree.routines().end() ? &found->second : nullptr;
    }
};

/// What main() and the functions that give sizes share: uniforms, and the resources' sizes.
class ComputeEnvironment : public Environment {
public:
    explicit ComputeEnvironment(ComputeShader& shader) : shader_(shader) {}

    Place find_global(Lowering& lowering, const Symbol& symbol) override {
        ir::Builder& b = lowering.builder();
        const std::string_view name = view_of(symbol.getName());
        if (const auto slot = shader_.declared.uniforms.find(symbol.getId());
            slot != shader_.declared.uniforms.end()) {
            return block_place(b, slot->second, true);
        }
        if (name == "pxw_time" || name == "pxw_frame_number") {
            shader_.program.reads_time = true;
            return block_place(b, {name == "pxw_time" ? header::time : header::frame_number, 1},
                               true);
        }
        const auto found = shader_.declared.resources.find(symbol.getId());
        if (found == shader_.declared.resources.end()) {
            refuse(lowering.location(), "'{}' is not available here", name);
        }
        const Resource& resource = shader_.compute.resources[found->second];
        if (resource.is_image) {
            return Place::temporary({b.constant(Type::I32, found->second)});
        }
        return {.kind = Place::Kind::Buffer,
                .base = memories_[found->second],
                .buffer = {&symbol.getType(), packing_of(symbol.getType()), b.boolean(true),
                           b.block_word(Type::I32, resource.place + extent::length)}};
    }

    std::optional<Words> perform(Lowering& lowering, const TIntermOperator& node,
                                 std::span<const Operand> operands) override {
        if (node.getOp() != EOpImageQuerySize && node.getOp() != EOpTextureQuerySize) {
            return std::nullopt;
        }
        ir::Builder& b = lowering.builder();
        const uint32_t place = shader_.compute.resources[resource_of(lowering, operands[0])].place;
        return Words{b.block_word(Type::I32, place + extent::width),
                     b.block_word(Type::I32, place + extent::height)};
    }

    [[nodiscard]] std::string_view why_read_only() const override {
        return "a uniform cannot be written";
    }

protected:
    static uint32_t resource_of(Lowering& lowering, const Operand& image) {
        const auto index = lowering.builder().constant_bits(image.scalars[0].value());
        if (!index) {
            refuse(lowering.location(),
                   "the choice of an image cannot be left until the shader runs");
        }
        return *index;
    }

    void add_buffers(ir::Builder& b) {
        memories_.clear();
        for (uint32_t i = 0; i < shader_.compute.resources.size(); ++i) {
            memories_.push_back(b.add_memory({.space = ir::Space::Buffer, .place = i}));
        }
    }

    ComputeShader& shader_;
    std::vector<uint32_t> memories_; ///< By resource.
};

class SizesEnvironment : public ComputeEnvironment {
public:
    using ComputeEnvironment::ComputeEnvironment;

    void build(Lowering& lowering) override {
        std::vector<const Routine*> routines;
        std::vector<uint32_t> places;
        const auto find = [&](const std::string& name, uint32_t components, uint32_t place) {
            if (const Routine* routine = shader_.routine(name)) {
                if (!is_vector_of(routine->node->getType(), EbtInt, components)) {
                    refuse(shader_.tree.location(*routine->node),
                           "it must be declared as 'ivec{} {}()'", components, name);
                }
                routines.push_back(routine);
                places.push_back(place);
            }
        };
        for (const Resource& resource : shader_.compute.resources) {
            if (resource.size_places) {
                find(resource.name + "_size", 2, resource.place);
            }
        }
        find("work_groups", 3, shader_.compute.grid_place);

        ir::Builder& b = lowering.builder();
        add_buffers(b);
        lowering.start_globals(routines);
        for (size_t i = 0; i < routines.size(); ++i) {
            std::vector<Words> no_arguments;
            for (const Value word : lowering.call(*routines[i], no_arguments)) {
                b.store(b.add_memory({.space = ir::Space::Block, .words = 1, .place = places[i]++}),
                        b.i32(0), b.op(Op::Max, word, b.i32(1)));
            }
        }
    }

    [[nodiscard]] bool unrolls_loops() const override { return false; }
};

class MainEnvironment : public ComputeEnvironment {
public:
    MainEnvironment(ComputeShader& shader, const Routine& main)
        : ComputeEnvironment(shader), main_(&main) {}

    void build(Lowering& lowering) override {
        ir::Builder& b = lowering.builder();
        add_buffers(b);
        for (const Symbol* variable : shader_.declared.shared) {
            lowering.bind(*variable, Place::in_memory(
                                         b.add_memory({.space = ir::Space::Shared,
                                                       .words = word_count(variable->getType())})));
        }
        make_ids(b);
        lowering.start_globals({&main_, 1});
        std::vector<Words> no_arguments;
        lowering.call(*main_, no_arguments);
    }

    Place find_global(Lowering& lowering, const Symbol& symbol) override {
        const auto id = ids_.find(view_of(symbol.getName()));
        return id != ids_.end() ? Place::temporary(id->second)
                                : ComputeEnvironment::find_global(lowering, symbol);
    }

    std::optional<Words> perform(Lowering& lowering, const TIntermOperator& node,
                                 std::span<const Operand> operands) override {
        ir::Builder& b = lowering.builder();
        switch (node.getOp()) {
        case EOpBarrier: b.op(Op::Barrier); return Words();
        case EOpMemoryBarrier:
        case EOpMemoryBarrierBuffer:
        case EOpMemoryBarrierImage:
        case EOpGroupMemoryBarrier: b.op(Op::Fence); return Words();
        case EOpMemoryBarrierShared: return Words(); // barrier() does that too.
        case EOpImageLoad: return image(lowering, operands[0]).load(operands[1].scalars);
        case EOpImageStore:
            image(lowering, operands[0]).store(operands[1].scalars, operands[2].scalars);
            return Words();
        case EOpTexture:
        case EOpTextureLod: return sample(lowering, Op::Sample, operands);
        case EOpTextureFetch: return sample(lowering, Op::Fetch, operands);
        default: break;
        }
        const auto kind = atomic_kind(node.getOp());
        if (!kind) {
            return ComputeEnvironment::perform(lowering, node, operands);
        }
        if (shader_.declared.codings[resource_of(lowering, operands[0])].channels != 1) {
            refuse(lowering.location(), "an atomic function needs an image of r32i, r32ui or r32f");
        }
        Words values;
        for (const Operand& operand : operands.subspan(2)) {
            values.push_back(operand.scalars[0].value());
        }
        return image(lowering, operands[0]).update(operands[1].scalars, *kind, values);
    }

private:
    ImageAccess image(Lowering& lowering, const Operand& operand) {
        const uint32_t index = resource_of(lowering, operand);
        return {lowering.builder(), shader_.compute.resources[index],
                shader_.declared.codings[index], memories_[index]};
    }

    Words sample(Lowering& lowering, Op op, std::span<const Operand> operands) {
        ir::Builder& b = lowering.builder();
        const Vector& at = operands[1].scalars;
        const Value pixel =
            b.emit(op, Type::Quad,
                   shader_.compute.resources[resource_of(lowering, operands[0])].input.value_or(0),
                   at[0].value(), at[1].value());
        return lanes_of(b, pixel);
    }

    /// The kernel's y holds the shader's y and z, both of groups and of threads.
    void make_ids(ir::Builder& b) {
        const ComputeInterface& compute = shader_.compute;
        const auto [across, down, deep] = compute.local_size;
        const auto count = [&](uint32_t axis) {
            return Scalar(b, b.block_word(Type::I32, compute.grid_place + axis));
        };
        const auto thread = [&](uint32_t axis) {
            return Scalar(b, compute.group.threads[axis] == 1
                                 ? b.i32(0)
                                 : b.emit(Op::LocalId, Type::I32, axis));
        };
        const Scalar row(b, b.op(Op::PixelY));
        const Scalar is_flat = equal(count(2), 1);
        const Scalar layer = row / count(1);
        const Vector group = {Scalar(b, b.op(Op::PixelX)),
                              select(is_flat, row, row - layer * count(1)),
                              select(is_flat, Scalar(b, b.i32(0)), layer)};
        const Scalar slice = deep == 1 ? Scalar(b, b.i32(0)) : thread(1) / down;
        const Vector local = {thread(0), thread(1) - slice * down, slice};
        ids_ = {{"gl_LocalInvocationIndex",
                 {(thread(1) * across + thread(0)).bits_as(Type::U32).value()}}};
        for (uint32_t axis = 0; axis < 3; ++axis) {
            const Scalar global = group[axis] * compute.local_size[axis] + local[axis];
            for (const auto& [name, id] : {std::pair("gl_NumWorkGroups", count(axis)),
                                           std::pair("gl_WorkGroupID", group[axis]),
                                           std::pair("gl_LocalInvocationID", local[axis]),
                                           std::pair("gl_GlobalInvocationID", global)}) {
                ids_[name].push_back(id.bits_as(Type::U32).value());
            }
        }
    }

    const Routine* main_;
    std::map<std::string_view, Words> ids_;
};

/// Qualifiers are often left out, so the code decides what is an input and what an output.
void note_uses(const ir::Function& code, const Usage& of_main, ComputeDeclarations& declared) {
    std::vector<ResourceUse>& uses = declared.uses;
    for (const ir::Inst& inst : code.code) {
        if (!accesses_memory(inst.op) || code.memories[inst.imm].space != ir::Space::Buffer) {
            continue;
        }
        ResourceUse& use = uses[code.memories[inst.imm].place];
        use.is_read = use.is_read || inst.op != Op::Store;
        use.is_written = use.is_written || inst.op != Op::Load;
    }
    // Also what is only measured, or read in a branch that a constant turns off.
    for (const auto& [symbol, index] : declared.resources) {
        uses[index].is_read |= of_main.globals.contains(symbol) && !uses[index].is_written;
    }
}

/// The printer gives a memory one type.
void check_atomics(const ir::Function& code, Location file) {
    std::map<uint32_t, Type> compared_as;
    for (const ir::Inst& inst : code.code) {
        const auto kind =
            static_cast<ir::AtomicKind>(inst.op == Op::Atomic ? code[inst.args[2]].imm : 0);
        if ((kind == ir::AtomicKind::Min || kind == ir::AtomicKind::Max) &&
            compared_as.emplace(inst.imm, inst.type).first->second != inst.type) {
            refuse(file, "atomicMin and atomicMax cannot take both an int and a uint of one buffer "
                         "or shared variable");
        }
    }
}

} // namespace

FilterProgram compile_compute(std::string_view file_name, std::string_view source,
                              const IncludeFinder& find_include) {
    const SyntaxTree tree(file_name, without_vulkan_qualifiers(source), compute_preamble,
                          find_include, ShaderStage::Compute);
    const Location file = {&tree.main_file()};
    Survey survey(tree);
    FilterProgram program;
    if (!describe_filter(tree.main_file().opening_comment(), program).empty() ||
        !program.graph.empty() || !program.results.empty()) {
        refuse(file, "a compute shader has no 'Input:', 'Graph:' or 'Result:' line");
    }
    const auto compute = std::make_shared<ComputeInterface>();
    compute->local_size = tree.local_size();
    compute->group.threads = {compute->local_size[0],
                              compute->local_size[1] * compute->local_size[2]};

    compute->grid_place = allocate_words(program, grid_words, file);
    ComputeShader shader = {tree, program, *compute, read_declarations(tree, *compute, program)};
    const Routine* main = shader.routine("main");
    if (main == nullptr) {
        refuse(file, "a compute shader needs a function 'void main()'");
    }

    MainEnvironment environment(shader, *main);
    std::vector<ResourceUse>& uses = shader.declared.uses;
    note_uses(lower(survey, environment), survey.usage(*main->node), shader.declared);
    connect_resources(*compute, uses, program, file);
    for (size_t i = 0; i < uses.size(); ++i) {
        Resource& resource = compute->resources[i];
        if (resource.is_image && !resource.output &&
            shader.declared.codings[i].scalar == Type::F32 &&
            shader.declared.codings[i].channels > 1) {
            resource.format = 0; // Filters before it can then fuse into its loads.
        }
    }
    program.apply = lower(survey, environment);
    check_atomics(program.apply, file);
    compute->covers_rows = std::ranges::count(program.apply.code, Op::PixelY, &ir::Inst::op) != 0;
    study_accesses(*compute, program.apply);

    SizesEnvironment sizes(shader);
    compute->sizes = lower(survey, sizes);
    if (std::ranges::count(compute->sizes.memories, ir::Space::Buffer, &ir::Memory::space) != 0) {
        refuse(file, "a function that gives a size can ask for a buffer's length, but not reach "
                     "its contents");
    }
    program.compute = compute;
    return program;
}

} // namespace pxw::glsl
