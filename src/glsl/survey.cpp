#include "glsl/survey.h"

#include "glsl/size_limits.h"

#include <algorithm>

namespace pxw::glsl {
namespace {

void mark_written(const TIntermNode* target, Usage& usage) {
    for (const auto* access = target->getAsBinaryNode();
         access != nullptr && is_access(access->getOp()); access = target->getAsBinaryNode()) {
        target = access->getLeft();
    }
    if (const Symbol* symbol = target->getAsSymbolNode()) {
        usage.written.insert(symbol->getId());
    }
}

/// glslang gives the other aggregates a type that means nothing.
bool has_value(const TIntermNode& node) {
    const glslang::TIntermAggregate* aggregate = node.getAsAggregate();
    return node.getAsTyped() != nullptr &&
           (aggregate == nullptr || aggregate->getOp() != glslang::EOpSequence);
}

} // namespace

bool Usage::overlaps(const Usage& other) const {
    return std::ranges::any_of(globals, [&](SymbolId id) { return other.globals.contains(id); }) ||
           std::ranges::any_of(
               locals, [&](const auto& local) { return other.locals.contains(local.first); });
}

Survey::Survey(const SyntaxTree& tree) : tree_(tree) {
    for (const Symbol* global : tree.globals()) {
        global_ids_.insert(global->getId());
        check_type(global->getType(), [&] { return tree.declaration(*global); });
    }
    for (const TIntermNode* initialiser : tree.initialisers()) {
        usage(*initialiser);
    }
    for (const auto& entry : tree.routines()) {
        usage(*entry.second.node);
    }
}

const Usage& Survey::usage(const TIntermNode& node) {
    if (const auto found = known_.find(&node); found != known_.end()) {
        return found->second;
    }
    Usage result;
    in_progress_.insert(&node);
    visit(node, result);
    in_progress_.erase(&node);
    return known_.emplace(&node, std::move(result)).first->second;
}

void Survey::visit(const TIntermNode& node, Usage& usage) {
    if (++depth_ > limit::nesting) {
        refuse_past_limit(tree_.location(node), limit::nesting, "levels of nesting");
    }
    for (const TIntermNode* child : children_of(node)) {
        visit(*child, usage);
    }
    if (has_value(node)) {
        check_type(node.getAsTyped()->getType(), [&] { return tree_.location(node); });
    }
    if (const Symbol* symbol = node.getAsSymbolNode()) {
        if (global_ids_.contains(symbol->getId()) || symbol->getName().starts_with("gl_")) {
            usage.globals.insert(symbol->getId());
        } else {
            usage.locals.emplace(symbol->getId(), symbol);
        }
    } else if (const auto* operation = node.getAsOperator()) {
        visit_operator(*operation, usage);
    } else if (const auto* jump = node.getAsBranchNode()) {
        usage.discards = usage.discards || jump->getFlowOp() == glslang::EOpKill;
    }
    --depth_;
}

void Survey::visit_operator(const glslang::TIntermOperator& node, Usage& usage) {
    const std::vector<const TIntermNode*> operands = children_of(node);
    for (size_t i = 0; i < operands.size(); ++i) {
        if (writes_argument(node, i) || (i == 0 && node.modifiesState())) {
            mark_written(operands[i], usage);
        }
    }
    const bool is_atomic =
        node.getOp() >= glslang::EOpAtomicAdd && node.getOp() <= glslang::EOpAtomicCompSwap;
    usage.calls =
        usage.calls || node.getOp() == glslang::EOpFunctionCall || is_atomic || node.isImage();
    if (const Routine* callee = tree_.callee(node)) {
        visit_call(node, *callee, usage);
    }
}

void Survey::visit_call(const glslang::TIntermOperator& call, const Routine& callee, Usage& usage) {
    if (in_progress_.contains(callee.node)) {
        refuse(tree_.location(call), "'{}' calls itself, and GLSL has no recursion", callee.name);
    }
    const Usage& inner = this->usage(*callee.node);
    usage.discards = usage.discards || inner.discards;
    for (const SymbolId global : inner.globals) {
        usage.globals.insert(global);
        if (inner.written.contains(global)) {
            usage.written.insert(global);
        }
    }
}

void Survey::check_type(const glslang::TType& type, const std::function<Location()>& where) {
    const glslang::TStorageQualifier storage = type.getQualifier().storage;
    if (tree_.stage() == ShaderStage::Compute &&
        (storage == glslang::EvqBuffer || type.getBasicType() == glslang::EbtBlock)) {
        return; // Checked as its declaration is read.
    }
    check_members(type, where);
    if (word_count(type) > limit::variable_words) {
        refuse_past_limit(where(), limit::variable_words, "numbers in a variable");
    }
}

/// Gives how deeply its structs nest.
uint32_t Survey::check_members(const glslang::TType& type, const std::function<Location()>& where) {
    if (type.getBasicType() == glslang::EbtBlock) {
        refuse(where(), "blocks are not supported; declare each uniform by itself");
    }
    if (type.isUnsizedArray()) {
        refuse(where(), "an array needs a size");
    }
    if (!type.isStruct()) {
        if (!scalar_type(type) && type.getBasicType() != glslang::EbtVoid) {
            refuse(where(), "the type '{}' is not supported", type.getBasicTypeString().c_str());
        }
        return 0;
    }
    if (const auto found = struct_depths_.find(type.getStruct()); found != struct_depths_.end()) {
        return found->second;
    }
    uint32_t deepest = 0;
    if (++depth_ <= limit::nesting) {
        for (const glslang::TTypeLoc& member : *type.getStruct()) {
            deepest = std::max(deepest, check_members(*member.type, where));
        }
    }
    if (deepest + depth_-- > limit::nesting) {
        refuse_past_limit(where(), limit::nesting, "levels of nesting");
    }
    return struct_depths_[type.getStruct()] = deepest + 1;
}

} // namespace pxw::glsl
