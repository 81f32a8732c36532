#include "glsl/compute_declarations.h"

#include "core/format.h"
#include "glsl/buffer_layout.h"
#include "glsl/doc_comments.h"

#include <algorithm>

namespace pxw::glsl {
namespace {

/// With the padding of std140, that still counts in an int.
constexpr uint32_t most_fixed_numbers = 1U << 26U;

struct Contents {
    std::set<ir::Type> scalars;
    double numbers = 0;
};

void add_contents(const glslang::TType& type, double copies, Contents& contents, Location where) {
    for (int i = 0; type.isArray() && i < type.getArraySizes()->getNumDims(); ++i) {
        copies *= std::max(type.getArraySizes()->getDimSize(i), 1);
    }
    if (type.getQualifier().layoutMatrix == glslang::ElmRowMajor) {
        refuse(where, "row_major is not supported in a buffer");
    }
    if (type.isStruct()) {
        for (const glslang::TTypeLoc& member : *type.getStruct()) {
            add_contents(*member.type, copies, contents, where);
        }
        return;
    }
    const auto scalar = scalar_type(type);
    if (!scalar) {
        refuse(where, "the type '{}' is not supported", type.getBasicTypeString().c_str());
    }
    contents.scalars.insert(*scalar == ir::Type::Bool ? ir::Type::U32 : *scalar);
    contents.numbers += copies * row_count(type) * column_count(type);
    if (contents.numbers > most_fixed_numbers) {
        refuse_past_limit(where, most_fixed_numbers, "numbers in a buffer's sized parts");
    }
}

/// A block goes by its instance, its one member, or else its own name.
std::string resource_name(const Symbol& symbol) {
    if (!glslang::IsAnonymous(symbol.getName())) {
        return std::string(view_of(symbol.getName()));
    }
    const glslang::TTypeList& members = *symbol.getType().getStruct();
    return std::string(view_of(members.size() == 1 ? members[0].type->getFieldName()
                                                   : symbol.getType().getTypeName()));
}

class DeclarationReader {
public:
    DeclarationReader(const SyntaxTree& tree, ComputeInterface& compute, FilterProgram& program)
        : tree_(tree), compute_(compute), program_(program) {}

    ComputeDeclarations read() {
        for (const Symbol* global : tree_.globals()) {
            const std::string_view name = view_of(global->getName());
            if (!name.starts_with("gl_") && !name.starts_with("pxw_")) {
                read_global(*global);
            }
        }
        return std::move(result_);
    }

private:
    void read_global(const Symbol& global) {
        const glslang::TType& type = global.getType();
        const glslang::TStorageQualifier storage = type.getQualifier().storage;
        if (storage == glslang::EvqShared) {
            result_.shared.push_back(&global);
            compute_.shared_bytes += 4 * word_count(type);
        }
        if (storage != glslang::EvqUniform && storage != glslang::EvqBuffer) {
            return;
        }
        const Location where = tree_.declaration(global);
        if (type.isArray() && (type.isStruct() || type.getBasicType() == glslang::EbtSampler)) {
            refuse(where,
                   "arrays of blocks, structs and images are not supported as uniforms or buffers");
        }
        if (storage == glslang::EvqBuffer) {
            read_buffer(global, where);
        } else if (type.getBasicType() == glslang::EbtSampler) {
            read_image(global, where);
        } else {
            const Slot slot = {allocate_words(program_, word_count(type), where), word_count(type)};
            result_.uniforms[global.getId()] = slot;
            if (type.isStruct()) {
                read_members(type, slot.place, where);
            } else {
                add_parameter(view_of(global.getName()), type, slot.place, initial_values(global),
                              where, "uniform");
            }
        }
    }

    void read_members(const glslang::TType& block, uint32_t place, Location where) {
        for (const glslang::TTypeLoc& member : *block.getStruct()) {
            const std::string_view name = view_of(member.type->getFieldName());
            const Location line = {where.file, static_cast<uint32_t>(std::max(member.loc.line, 1))};
            add_parameter(name, *member.type, place, std::vector<double>(word_count(*member.type)),
                          line, name);
            place += word_count(*member.type);
        }
    }

    void add_parameter(std::string_view name, const glslang::TType& type, uint32_t place,
                       std::vector<double> defaults, Location where, std::string_view first_word) {
        if (!is_numeric(type)) {
            refuse(where,
                   "the uniform '{}' must be a number, a vector, a matrix, or one array of those",
                   name);
        }
        program_.parameters.push_back(
            plain_parameter(variable_of(std::string(name), type, {place, word_count(type)}),
                            std::move(defaults), where.file->comment_of(first_word, where.line)));
    }

    Resource& add_resource(const Symbol& symbol, Location where, std::string_view first_word) {
        result_.resources[symbol.getId()] = static_cast<uint32_t>(compute_.resources.size());
        result_.codings.emplace_back();
        const glslang::TQualifier& qualifier = symbol.getQualifier();
        result_.uses.push_back({qualifier.readonly, qualifier.writeonly, qualifier.writeonly,
                                joined(where.file->comment_of(first_word, where.line)), where});
        return compute_.resources.emplace_back(
            Resource{.name = resource_name(symbol),
                     .place = allocate_words(program_, extent::words, where)});
    }

    void read_image(const Symbol& symbol, Location where) {
        const glslang::TString kind = symbol.getType().getSampler().getString();
        const bool is_sampler = is_sampler2d(symbol.getType());
        if (!is_sampler && !kind.ends_with("image2D")) {
            refuse(where, "'{}' must be a sampler2D, an image2D, an iimage2D or a uimage2D",
                   view_of(symbol.getName()));
        }
        Resource& resource = add_resource(symbol, where, "uniform");
        resource.is_image = true;
        resource.element_bytes = 4;
        if (is_sampler) {
            result_.uses.back().is_read = true;
            return;
        }
        const ImageCoding& coding = result_.codings.back() = coding_of(symbol.getType(), where);
        resource.format = coding.held;
        resource.rounded_to = coding.rounded_to;
        resource.element_bytes = format_of(coding.held).planes[0].pixel_bytes;
        if (is_whole_number(coding.held & PXW_SAMPLE_MASK)) {
            resource.is_array = true;
            resource.numbers = Resource::Numbers::Integers;
        }
    }

    void read_buffer(const Symbol& symbol, Location where) {
        const glslang::TType& block = symbol.getType();
        Contents contents;
        add_contents(block, 1, contents, where);
        Resource& resource = add_resource(symbol, where, "buffer");
        const Packing packing = packing_of(block);
        const auto last = static_cast<uint32_t>(block.getStruct()->size() - 1);
        const glslang::TType& tail = *(*block.getStruct())[last].type;
        resource.fixed_bytes = 4 * (member_offset(block, last, packing) +
                                    (tail.isArray() ? 0 : size_in_words(tail, packing)));
        resource.element_bytes = tail.isArray() ? 4 * stride_in_words(tail, packing) : 0;
        resource.fixed_length = tail.isSizedArray() ? tail.getOuterArraySize() : 0;

        const bool has_floats = contents.scalars.contains(ir::Type::F32);
        resource.numbers = !has_floats                    ? Resource::Numbers::Integers
                           : contents.scalars.size() == 1 ? Resource::Numbers::Floats
                                                          : Resource::Numbers::Mixed;
        resource.format = take_format_tag(result_.uses.back().description, where);
        resource.is_array = resource.format == 0;
        if (resource.is_array) {
            const pxw_format sample =
                contents.scalars.size() > 1 || contents.scalars.contains(ir::Type::U32) ? PXW_U32
                : has_floats                                                            ? PXW_F32
                                                                                        : PXW_I32;
            resource.format =
                (last == 0 && !tail.isStruct() && !tail.isMatrix() && row_count(tail) == 4
                     ? PXW_RGBA
                     : PXW_GRAY) |
                sample;
        }
    }

    const SyntaxTree& tree_;
    ComputeInterface& compute_;
    FilterProgram& program_;
    ComputeDeclarations result_;
};

bool is_for_vulkan(std::string_view qualifier, bool is_push_constant) {
    const std::string_view name = trimmed(qualifier.substr(0, qualifier.find('=')));
    return (is_push_constant && name == "std430") || name == "set" || name == "push_constant" ||
           name == "constant_id" || (name.starts_with("local_size_") && name.ends_with("_id"));
}

/// `inside` is the text between a layout's brackets. Gives whether any qualifier is left.
bool blank_qualifiers(std::span<char> inside) {
    const bool is_push_constant =
        std::string_view(inside.data(), inside.size()).find("push_constant") != nowhere;
    bool has_kept = false;
    for (auto start = inside.begin(); start != inside.end();) {
        const auto end = std::find(start + 1, inside.end(), ',');
        const bool has_comma = *start == ',';
        const bool is_dropped = is_for_vulkan({start + (has_comma ? 1 : 0), end}, is_push_constant);
        if (is_dropped) {
            std::replace_if(
                start, end, [](char c) { return c != '\n' && c != '\r'; }, ' ');
        } else if (has_comma && !has_kept) {
            *start = ' ';
        }
        has_kept = has_kept || !is_dropped;
        start = end;
    }
    return has_kept;
}

} // namespace

ComputeDeclarations read_declarations(const SyntaxTree& tree, ComputeInterface& compute,
                                      FilterProgram& program) {
    return DeclarationReader(tree, compute, program).read();
}

std::string without_vulkan_qualifiers(std::string_view source) {
    constexpr std::string_view word = "layout";
    std::string text(source);
    for (size_t at = text.find(word); at != nowhere; at = text.find(word, at)) {
        const size_t open = text.find_first_not_of(" \t\r\n", at + word.size());
        if (open == nowhere || text[open] != '(') {
            at += word.size();
            continue;
        }
        const size_t close = std::min(text.find(')', open), text.size() - 1);
        if (close > open + 1 &&
            !blank_qualifiers(std::span(text).subspan(open + 1, close - open - 1))) {
            text.replace(at, word.size(), word.size(), ' ');
            text[open] = text[close] = ' ';
        }
        at = close;
    }
    return text;
}

} // namespace pxw::glsl
