#include "backends/cpu/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace pxw::backend::cpu {
namespace {

bool differs_by_part(const std::string& text) { return text.find('$') != std::string::npos; }

std::string for_part(std::string text, uint32_t part) {
    std::ranges::replace(text, '$', static_cast<char>('0' + part));
    return text;
}

} // namespace

std::string index_vector(const std::vector<uint32_t>& indexes) {
    std::string list;
    for (const uint32_t index : indexes) {
        list += fmt::format("{}i32 {}", list.empty() ? "" : ", ", index);
    }
    return fmt::format("<{} x i32> <{}>", indexes.size(), list);
}

/// LLVM spells a float as the double that equals it. Infinities and NaNs keep their payload.
Reg Writer::f32(float value) {
    const uint64_t bits = std::bit_cast<uint32_t>(value);
    const bool is_finite = (bits & 0x7F800000U) != 0x7F800000U;
    const uint64_t wide = is_finite ? std::bit_cast<uint64_t>(static_cast<double>(value))
                                    : (bits >> 31U << 63U) | (uint64_t{7} << 60U) | (bits << 29U);
    return {"float", fmt::format("0x{:016X}", wide)};
}

Reg Writer::i32(int64_t value) { return {"i32", fmt::format("{}", static_cast<int32_t>(value))}; }
Reg Writer::i64(int64_t value) { return {"i64", fmt::format("{}", value)}; }
Reg Writer::boolean(bool value) { return {"i1", value ? "true" : "false"}; }
Reg Writer::zero(const Reg& like) { return {like.type, "zeroinitializer", like.varying}; }

Reg Writer::part_of(Reg reg, uint32_t part) {
    reg.name = for_part(reg.name, part);
    return reg;
}

std::string Writer::type_of(const Reg& reg) const {
    return reg.varying ? fmt::format("<{} x {}>", lanes(), reg.type) : reg.type;
}

std::string Writer::typed(const Reg& reg) const { return type_of(reg) + ' ' + reg.name; }

void Writer::line(const std::string& text) {
    for (uint32_t part = 0; part < (differs_by_part(text) ? parts_ : 1); ++part) {
        body_ += "  " + for_part(text, part) + '\n';
    }
}

Reg Writer::define(std::string type, bool varying, const std::string& expression) {
    std::string name = fmt::format("%v{}{}", names_++, differs_by_part(expression) ? ".$" : "");
    line(name + " = " + expression);
    return {std::move(type), std::move(name), varying};
}

Reg Writer::widen(const Reg& reg) {
    if (reg.varying) {
        return reg;
    }
    const auto spread = [&](const std::string& one) {
        return fmt::format("shufflevector <1 x {0}> {1}, <1 x {0}> poison, <{2} x i32> "
                           "zeroinitializer",
                           reg.type, one, lanes());
    };
    if (reg.name.starts_with('%') || reg.name.starts_with('@')) {
        const Reg one =
            define(reg.type, false,
                   fmt::format("insertelement <1 x {}> poison, {}, i32 0", reg.type, typed(reg)));
        return define(reg.type, true, spread(one.name));
    }
    const auto [entry, is_new] = wide_literals_.try_emplace(typed(reg));
    if (is_new) {
        entry->second = {reg.type, fmt::format("%c{}", names_++), true};
        line_at_entry(entry->second.name + " = " + spread('<' + typed(reg) + '>'));
    }
    return entry->second;
}

Reg Writer::lane_numbers() {
    Reg numbers = promise({"i32", "", true});
    for (uint32_t part = 0; part < parts_; ++part) {
        std::vector<uint32_t> indexes(lanes());
        std::iota(indexes.begin(), indexes.end(), part * lanes());
        line_at_entry(fmt::format("{} = bitcast {} to {}", for_part(numbers.name, part),
                                  index_vector(indexes), type_of(numbers)));
    }
    return numbers;
}

Reg Writer::first_lane(const Reg& reg) {
    return define(reg.type, false, fmt::format("extractelement {}, i32 0", typed(part_of(reg, 0))));
}

Reg Writer::first_of_each_part(const Reg& reg) {
    return define(reg.type, false, fmt::format("extractelement {}, i32 0", typed(reg)));
}

Reg Writer::with_last_part(const Reg& most, const Reg& last) {
    Reg joined = promise(most);
    for (uint32_t part = 0; part < parts_; ++part) {
        fulfil(part_of(joined, part), part_of(part + 1 < parts_ ? most : last, part));
    }
    return joined;
}

Reg Writer::slid(const Reg& reg) {
    std::vector<uint32_t> indexes(lanes());
    std::iota(indexes.begin(), indexes.end(), 1);
    Reg moved = promise(reg);
    for (uint32_t part = 0; part < parts_; ++part) {
        line(fmt::format("{} = shufflevector {}, {}, {}", part_of(moved, part).name,
                         typed(part_of(reg, part)), typed(part_of(reg, (part + 1) % parts_)),
                         index_vector(indexes)));
    }
    return moved;
}

Reg Writer::any(const Reg& mask) {
    Reg joined = part_of(mask, 0);
    for (uint32_t part = 1; part < parts_; ++part) {
        joined = binary("or", joined, part_of(mask, part));
    }
    return call(boolean(false), fmt::format("llvm.vector.reduce.or.v{}i1", lanes()), {joined});
}

Reg Writer::binary(std::string_view op, const Reg& a, const Reg& b) {
    const bool varying = a.varying || b.varying;
    const Reg left = widen_if(varying, a);
    return define(a.type, varying,
                  fmt::format("{} {}, {}", op, typed(left), widen_if(varying, b).name));
}

Reg Writer::compare(std::string_view predicate, const Reg& a, const Reg& b) {
    Reg result = binary(fmt::format("{}cmp {}", a.type == "float" ? 'f' : 'i', predicate), a, b);
    result.type = "i1";
    return result;
}

Reg Writer::select(const Reg& condition, const Reg& a, const Reg& b) {
    const bool varying = condition.varying || a.varying || b.varying;
    // Widened, since LLVM would branch on a scalar condition.
    const Reg mask = widen_if(varying, condition);
    const Reg first = widen_if(varying, a);
    const Reg second = widen_if(varying, b);
    return define(a.type, varying,
                  fmt::format("select {}, {}, {}", typed(mask), typed(first), typed(second)));
}

Reg Writer::unary(std::string_view op, const Reg& a) {
    return define(a.type, a.varying, fmt::format("{} {}", op, typed(a)));
}

Reg Writer::cast(std::string_view op, const Reg& a, const std::string& type) {
    if (a.type == type) {
        return a;
    }
    return define(type, a.varying,
                  fmt::format("{} {} to {}", op, typed(a), type_of({type, "", a.varying})));
}

Reg Writer::as(const std::string& type, const Reg& a) { return cast("bitcast", a, type); }

Reg Writer::intrinsic(std::string_view name, std::initializer_list<Reg> args) {
    const bool varying = std::ranges::any_of(args, &Reg::varying);
    const Reg first = widen_if(varying, *args.begin());
    const std::string function =
        fmt::format("llvm.{}.{}{}", name, varying ? fmt::format("v{}", lanes()) : "",
                    first.type == "float" ? "f32" : first.type);
    const auto other = [&](size_t index) { return widen_if(varying, args.begin()[index]); };
    return args.size() == 1   ? call(first, function, {first})
           : args.size() == 2 ? call(first, function, {first, other(1)})
                              : call(first, function, {first, other(1), other(2)});
}

Reg Writer::call(const Reg& result_like, const std::string& function,
                 std::initializer_list<Reg> args) {
    std::string types;
    std::string values;
    for (const Reg& arg : args) {
        types += (types.empty() ? "" : ", ") + type_of(arg);
        values += (values.empty() ? "" : ", ") + typed(arg);
    }
    const std::string result = type_of(result_like);
    global(fmt::format("declare {} @{}({})", result, function, types));
    const std::string text = fmt::format("call {} @{}({})", result, function, values);
    if (result == "void") {
        line(text);
        return result_like;
    }
    return define(result_like.type, result_like.varying, text);
}

Reg Writer::element(const std::string& type, const Reg& base, const Reg& index) {
    return define("ptr", base.varying || index.varying,
                  fmt::format("getelementptr {}, {}, {}", type, typed(base), typed(index)));
}

Reg Writer::load(const std::string& type, bool varying, const Reg& address, uint32_t alignment) {
    return define(type, varying,
                  fmt::format("load {}, {}, align {}", type_of({type, "", varying}), typed(address),
                              alignment));
}

void Writer::store(const Reg& value, const Reg& address, uint32_t alignment) {
    line(fmt::format("store {}, {}, align {}", typed(value), typed(address), alignment));
}

Reg Writer::gather(const Reg& addresses) {
    gathers_ = true;
    const Reg words = {"i32", "poison", true};
    return call(words, fmt::format("llvm.masked.gather.v{0}i32.v{0}p0", lanes()),
                {addresses, i32(1), all_lanes(), words});
}

void Writer::scatter(const Reg& words, const Reg& addresses) {
    call({"void", ""}, fmt::format("llvm.masked.scatter.v{0}i32.v{0}p0", lanes()),
         {widen(words), addresses, i32(1), all_lanes()});
}

std::string Writer::new_label(std::string_view purpose) {
    return fmt::format("{}{}", purpose, names_++);
}

void Writer::begin_block(const std::string& label) {
    label_ = label;
    body_ += label + ":\n";
}

void Writer::branch(const Reg& condition, const std::string& yes, const std::string& no) {
    line(fmt::format("br {}, label %{}, label %{}", typed(condition), yes, no));
}

void Writer::branch_likely(const Reg& condition, const std::string& yes, const std::string& no) {
    global("!0 = !{!\"branch_weights\", i32 1000, i32 1}");
    line(fmt::format("br {}, label %{}, label %{}, !prof !0", typed(condition), yes, no));
}

Reg Writer::phi(const Reg& a, const std::string& a_from, const Reg& b, const std::string& b_from) {
    return define(
        a.type, a.varying,
        fmt::format("phi {} [{}, %{}], [{}, %{}]", type_of(a), a.name, a_from, b.name, b_from));
}

Reg Writer::promise(const Reg& like) {
    return {like.type, fmt::format("%v{}{}", names_++, like.varying ? ".$" : ""), like.varying};
}

void Writer::fulfil(const Reg& promised, const Reg& value) {
    line(fmt::format("{} = bitcast {} to {}", promised.name,
                     typed(widen_if(promised.varying, value)), type_of(promised)));
}

std::string Writer::finish(const std::string& signature) const {
    std::string text = fmt::format("{} {{\nentry:\n{}{}}}\n\n", signature, entry_, body_);
    for (const std::string& item : globals_) {
        text += item + '\n';
    }
    return text;
}

} // namespace pxw::backend::cpu
