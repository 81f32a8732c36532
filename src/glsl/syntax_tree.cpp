#include "glsl/syntax_tree.h"

#include "glsl/glslang_process.h"
#include "glsl/growth.h"
#include "glsl/parse_errors.h"
#include "glsl/size_limits.h"

#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <charconv>
#include <set>

namespace pxw::glsl {
namespace {

/// All that 4.50 adds for a filter is mix() of integers, which an extension gives too. Its table of
/// built-in functions, made once in each process, takes over twice as long as that of 4.40.
constexpr int glsl_version = 440;
constexpr std::string_view extensions = "#extension GL_EXT_shader_integer_mix : enable\n"
                                        "#extension GL_GOOGLE_include_directive : enable\n";

int leading_number(std::string_view text) {
    int number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

/// GLSL ES allows not even a comment or an empty line before `#version`. Other lines stay in place.
std::string with_version_first(const SourceFile& file, const std::string& text) {
    for (uint32_t line = 1; line <= file.line_count(); ++line) {
        const std::string_view code = file.code_of(line);
        if (code.starts_with("#version")) {
            const size_t end = code.data() + code.size() - file.code().data();
            return std::string(code).append(line - 1, '\n').append(text, end);
        }
        if (!code.empty()) {
            break;
        }
    }
    return text;
}

} // namespace

/// glslang knows each file by its index, so that no name has to survive quoting.
class SyntaxTree::Includer : public glslang::TShader::Includer {
public:
    Includer(SyntaxTree& tree, const IncludeFinder& find, const TextOf& text_of)
        : tree_(tree), find_(find), text_of_(text_of) {}

    IncludeResult* includeLocal(const char* name, const char* includer, size_t /*depth*/) override {
        std::deque<SourceFile>& files = tree_.files_;
        try {
            const SourceFile& from = *tree_.location(includer, 1).file;
            if (++requests_ > limit::includes) {
                fail(PXW_ERROR_LIMIT, "{}: over the limit of {} includes", from.name(),
                     limit::includes);
            }
            const std::string includer_name = &from == &files.front() ? "" : from.name();
            if (const auto found = find_ && !failure ? find_(name, includer_name) : std::nullopt) {
                const auto index = static_cast<size_t>(
                    std::ranges::find(files, found->name, &SourceFile::name) - files.begin());
                if (!given_.insert(index).second) {
                    return &results_.emplace_back("0", "\n", 1, nullptr);
                }
                if (index == files.size()) {
                    tree_.add_file(found->name, found->text);
                }
                const std::string& text = text_of_(files[index]);
                return &results_.emplace_back(std::to_string(index), text.data(), text.size(),
                                              nullptr);
            }
        } catch (...) {
            failure = std::current_exception();
        }
        return nullptr;
    }

    void releaseInclude(IncludeResult* /*result*/) override {}

    std::exception_ptr failure; ///< Kept for later, since glslang is built without exceptions.

private:
    SyntaxTree& tree_;
    const IncludeFinder& find_;
    const TextOf& text_of_;
    std::set<size_t> given_ = {0};
    std::deque<IncludeResult> results_;
    uint32_t requests_ = 0;
};

SyntaxTree::SyntaxTree(std::string_view file_name, std::string_view source,
                       const std::string& preamble, const IncludeFinder& find_include,
                       ShaderStage stage)
    : stage_(stage) {
    add_file(file_name, source);
    start_glslang();
    if (!parse(preamble, find_include, &SourceFile::text)) {
        const ParseError error(shader_->getInfoLog());
        const SourceFile& faulty = *location(error.file_tag, 1).file;
        report_parse_error(error, faulty, [&](const std::string& changed) {
            parse(preamble, find_include, [&](const SourceFile& file) -> const std::string& {
                return &file == &faulty ? changed : file.text();
            });
            return std::string(shader_->getInfoLog());
        });
    }
    index(*shader_->getIntermediate()->getTreeRoot());
}

bool SyntaxTree::parse(const std::string& preamble, const IncludeFinder& find_include,
                       const TextOf& text_of) {
    const bool is_compute = stage_ == ShaderStage::Compute;
    shader_.reset();
    shader_ = std::make_unique<glslang::TShader>(is_compute ? EShLangCompute : EShLangFragment);
    const std::string whole_preamble = std::string(extensions) + preamble;
    const std::string source = with_version_first(main_file(), text_of(main_file()));
    const char* const text = source.data();
    const int length = static_cast<int>(source.size());
    const char* const tag = "0";
    shader_->setStringsWithLengthsAndNames(&text, &length, &tag, 1);
    shader_->setPreamble(whole_preamble.c_str());
    Includer includer(*this, find_include, text_of);
    const bool parsed = shader_->parse(GetDefaultResources(), glsl_version, ECoreProfile,
                                       !is_compute, false, EShMsgSuppressWarnings, includer);
    if (includer.failure) {
        std::rethrow_exception(includer.failure);
    }
    return parsed;
}

SyntaxTree::~SyntaxTree() = default;

std::array<uint32_t, 3> SyntaxTree::local_size() const {
    const glslang::TIntermediate& parsed = *shader_->getIntermediate();
    return {parsed.getLocalSize(0), parsed.getLocalSize(1), parsed.getLocalSize(2)};
}

void SyntaxTree::add_file(std::string_view name, std::string_view text) {
    source_bytes_ += text.size();
    if (source_bytes_ > limit::source_bytes) {
        const SourceFile unread(name, "");
        refuse_past_limit({&unread}, limit::source_bytes, "bytes of source");
    }
    files_.emplace_back(name, text).drop_line_directives();
    check_growth(files_);
}

void SyntaxTree::index(const TIntermNode& node) {
    if (const auto* assignment = node.getAsBinaryNode()) {
        initialisers_.push_back(assignment);
    }
    const glslang::TIntermAggregate* aggregate = node.getAsAggregate();
    if (aggregate == nullptr) {
        return;
    }
    const Nodes children = aggregate->getSequence();
    if (aggregate->getOp() == glslang::EOpFunction) {
        Routine routine = {aggregate, plain_name(*aggregate), {}, children.subspan(1)};
        for (const TIntermNode* parameter : children_of(*children[0])) {
            routine.parameters.push_back(parameter->getAsSymbolNode());
        }
        routines_.emplace(view_of(aggregate->getName()), std::move(routine));
        return;
    }
    for (const TIntermNode* child : children) {
        if (aggregate->getOp() == glslang::EOpLinkerObjects) {
            globals_.push_back(child->getAsSymbolNode());
        } else {
            index(*child);
        }
    }
}

Location SyntaxTree::location(std::string_view file_tag, int line) const {
    const auto file = static_cast<size_t>(leading_number(file_tag));
    return {&files_[file < files_.size() ? file : 0], static_cast<uint32_t>(std::max(line, 1))};
}

Location SyntaxTree::location(const TIntermNode& node) const {
    const glslang::TSourceLoc& loc = node.getLoc();
    Location where = location(loc.name == nullptr ? "" : view_of(*loc.name), loc.line);
    where.column = loc.name == nullptr ? 0 : static_cast<uint32_t>(std::max(loc.column, 0));
    return where;
}

/// glslang keeps no line for a declaration, so it is found by its name.
Location SyntaxTree::declaration(const Symbol& global) const {
    const bool is_block = global.getBasicType() == glslang::EbtBlock;
    const std::string_view name =
        view_of(is_block ? global.getType().getTypeName() : global.getName());
    for (const auto find : {&SourceFile::find_uniform, &SourceFile::find_word}) {
        for (const SourceFile& file : files_) {
            if (const auto found = (file.*find)(name)) {
                return *found;
            }
        }
    }
    return {&main_file()};
}

const Routine* SyntaxTree::callee(const glslang::TIntermOperator& call) const {
    if (call.getOp() != glslang::EOpFunctionCall) {
        return nullptr;
    }
    const auto found = routines_.find(view_of(call.getAsAggregate()->getName()));
    return found == routines_.end() ? nullptr : &found->second;
}

std::string_view plain_name(const glslang::TIntermAggregate& call_or_definition) {
    const std::string_view mangled = view_of(call_or_definition.getName());
    return mangled.substr(0, mangled.find('('));
}

std::vector<const TIntermNode*> children_of(const TIntermNode& node) {
    std::vector<const TIntermNode*> children;
    if (const auto* aggregate = node.getAsAggregate()) {
        children.assign(aggregate->getSequence().begin(), aggregate->getSequence().end());
    } else if (const auto* binary = node.getAsBinaryNode()) {
        children = {binary->getLeft(), binary->getRight()};
    } else if (const auto* unary = node.getAsUnaryNode()) {
        children = {unary->getOperand()};
    } else if (const auto* choice = node.getAsSelectionNode()) {
        children = {choice->getCondition(), choice->getTrueBlock(), choice->getFalseBlock()};
    } else if (const auto* loop = node.getAsLoopNode()) {
        children = {loop->getTest(), loop->getTerminal(), loop->getBody()};
    } else if (const auto* cases = node.getAsSwitchNode()) {
        children = {cases->getCondition(), cases->getBody()};
    } else if (const auto* jump = node.getAsBranchNode()) {
        children = {jump->getExpression()};
    }
    std::erase(children, nullptr);
    return children;
}

bool writes_argument(const glslang::TIntermOperator& call, size_t index) {
    const glslang::TIntermAggregate* aggregate = call.getAsAggregate();
    if (aggregate == nullptr || index >= aggregate->getQualifierList().size()) {
        return false;
    }
    const glslang::TStorageQualifier qualifier = aggregate->getQualifierList()[index];
    return qualifier == glslang::EvqOut || qualifier == glslang::EvqInOut;
}

bool is_access(glslang::TOperator op) {
    return op == glslang::EOpIndexDirect || op == glslang::EOpIndexIndirect ||
           op == glslang::EOpIndexDirectStruct || op == glslang::EOpVectorSwizzle;
}

} // namespace pxw::glsl
