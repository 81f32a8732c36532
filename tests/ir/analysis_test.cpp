// Structure, find_varying and verify.

#include "core/error.h"
#include "ir/test_builder.h"

#include <gmock/gmock.h>

namespace pxw::test {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

std::vector<bool> varying_in(const TestBuilder& b) {
    return ir::find_varying(b.function(), ir::Structure(b.function()),
                            [](const ir::Inst& inst) { return inst.op == Op::PixelX; });
}

auto is_refused(const std::string& reason) {
    return testing::ResultOf(
        [](const ir::Function& function) -> std::string {
            try {
                ir::verify(function);
            } catch (const Error& error) {
                return error.status() == PXW_ERROR_INTERNAL ? error.what() : "";
            }
            return "accepted";
        },
        testing::HasSubstr(reason));
}

TEST(Structure, FindsRegionsAndParents) {
    TestBuilder b;
    const Value x = b.input(Type::F32);
    const Value flag = b.flag();
    b.begin_loop();
    const Value carried = b.carried(x);
    b.loop_while(flag);
    b.begin_if(flag);
    const Value inner = b.op(Op::Sin, x);
    b.end_if();
    const Value phi = b.phi(inner, x);
    b.end_loop();

    const ir::Structure structure(b.function());
    const ir::Region& loop = structure.region(carried);
    const ir::Region& branch = structure.region(phi);
    EXPECT_EQ(b.op_of(loop.middle), Op::While);
    EXPECT_EQ(b.op_of(branch.middle), Op::Else);
    EXPECT_EQ(loop.results, std::vector{carried});
    EXPECT_EQ(branch.results, std::vector{phi});
    EXPECT_EQ(structure.parent(inner), branch.begin);
    EXPECT_EQ(structure.parent(phi), loop.begin);
    EXPECT_EQ(structure.parent(carried), ir::no_value);
}

TEST(Varying, FollowsArgumentsAndWritableMemory) {
    TestBuilder b;
    const Value x = b.op(Op::PixelX);
    const Value y = b.op(Op::PixelY);
    const uint32_t table = b.add_memory({ir::Space::Block, 9, 0, true});
    const uint32_t array = b.add_memory({ir::Space::Private, 9});
    const std::array uniform = {b.mul(y, y), b.load(Type::I32, table, y)};
    const std::array differing = {b.mul(x, y), b.load(Type::I32, table, x),
                                  b.load(Type::I32, array, y)};
    const std::vector<bool> varying = varying_in(b);
    for (const Value value : uniform) {
        EXPECT_FALSE(varying[value]) << value;
    }
    for (const Value value : differing) {
        EXPECT_TRUE(varying[value]) << value;
    }
}

TEST(Varying, MarksTheResultsOfRegionsWhoseConditionVaries) {
    for (const Op axis : {Op::PixelX, Op::PixelY}) {
        TestBuilder b;
        const Value zero = b.i32(0);
        const Value limit = b.op(axis);
        b.begin_if(b.op(Op::Lt, zero, limit));
        const Value inside = b.input(Type::I32);
        b.end_if();
        const Value phi = b.phi(inside, zero);
        b.begin_loop();
        const Value i = b.carried(zero);
        b.loop_while(b.op(Op::Lt, i, limit));
        b.set_next(i, b.add(i, b.i32(1)));
        b.end_loop();

        const std::vector<bool> varying = varying_in(b);
        EXPECT_FALSE(varying[inside]);
        EXPECT_EQ(varying[phi], axis == Op::PixelX);
        EXPECT_EQ(varying[i], axis == Op::PixelX);
    }
}

TEST(Varying, FlowsRoundALoop) {
    TestBuilder b;
    const Value zero = b.i32(0);
    b.begin_loop();
    const Value i = b.carried(zero);
    const Value two_behind = b.carried(zero);
    const Value one_behind = b.carried(zero);
    b.loop_while(b.op(Op::Lt, i, b.i32(5)));
    b.set_next(i, b.add(i, b.i32(1)));
    b.set_next(two_behind, one_behind);
    b.set_next(one_behind, b.op(Op::PixelX));
    b.end_loop();

    const std::vector<bool> varying = varying_in(b);
    EXPECT_TRUE(varying[two_behind]);
    EXPECT_FALSE(varying[i]);
}

TEST(Verify, RefusesTypesThatDoNotAgree) {
    const auto with = [](Op op, Type first, Type second) {
        TestBuilder b;
        b.op(op, b.input(first, 0), b.input(second, 1));
        return b.function();
    };
    EXPECT_NO_THROW(ir::verify(with(Op::Shl, Type::I32, Type::U32)));
    EXPECT_THAT(with(Op::Add, Type::I32, Type::U32), is_refused("(add) has types"));
    EXPECT_THAT(with(Op::Lt, Type::F32, Type::I32), is_refused("(lt) has types"));
    EXPECT_THAT(with(Op::And, Type::F32, Type::F32), is_refused("(and) has types"));
    EXPECT_THAT(with(Op::Rem, Type::F32, Type::F32), is_refused("(rem) has types"));
    EXPECT_THAT(with(Op::Sin, Type::F32, Type::F32), is_refused("(sin) has types"));
}

TEST(Verify, RefusesValuesOutOfSight) {
    const auto after = [](const auto& leave) {
        TestBuilder b;
        b.begin_if(b.flag());
        const Value inside = b.input(Type::F32, 1);
        leave(b, inside);
        return b.function();
    };
    const auto refused = is_refused("cannot see");
    EXPECT_THAT(after([](TestBuilder& b, Value inside) {
                    b.end_if();
                    b.output(inside);
                }),
                refused);
    EXPECT_THAT(after([](TestBuilder& b, Value inside) {
                    b.begin_else();
                    b.output(inside);
                    b.end_if();
                }),
                refused);
    EXPECT_THAT(after([](TestBuilder& b, Value inside) {
                    b.end_if();
                    b.phi(b.f32(0), inside);
                }),
                refused);

    TestBuilder b;
    const Value flag = b.flag();
    b.begin_loop();
    const Value before_while = b.input(Type::F32, 1);
    b.loop_while(flag);
    b.end_loop();
    b.output(before_while);
    EXPECT_THAT(b.function(), refused);

    ir::Function own_argument = {.code = {{.op = Op::Neg, .type = Type::F32}}, .memories = {}};
    own_argument.code[0].args[0] = 0;
    EXPECT_THAT(own_argument, refused);
}

TEST(Verify, RefusesBrokenRegions) {
    const auto of = [](std::initializer_list<Op> ops) {
        ir::Function function = {.code = {{.op = Op::Const, .type = Type::Bool}}, .memories = {}};
        for (const Op op : ops) {
            function.code.push_back({.op = op});
            function.code.back().args[0] = op == Op::If || op == Op::While ? 0 : ir::no_value;
        }
        return function;
    };
    EXPECT_NO_THROW(
        ir::verify(of({Op::Loop, Op::While, Op::If, Op::Else, Op::EndIf, Op::EndLoop})));
    EXPECT_THAT(of({Op::EndIf}), is_refused("do not nest"));
    EXPECT_THAT(of({Op::If, Op::Else}), is_refused("not closed"));
    EXPECT_THAT(of({Op::If, Op::EndIf}), is_refused("no Else"));
    EXPECT_THAT(of({Op::Loop, Op::While, Op::While, Op::EndLoop}), is_refused("two middles"));
}

TEST(Verify, RefusesMisplacedInstructions) {
    TestBuilder late_phi;
    late_phi.begin_if(late_phi.flag());
    late_phi.end_if();
    late_phi.op(Op::PixelX);
    late_phi.phi(late_phi.i32(1), late_phi.i32(2));
    EXPECT_THAT(late_phi.function(), is_refused("stands apart"));

    TestBuilder inner_emit;
    inner_emit.begin_if(inner_emit.flag());
    inner_emit.emit(Op::Emit, Type::Void, 1, inner_emit.emit(Op::Own, Type::Quad, 0));
    inner_emit.end_if();
    EXPECT_THAT(inner_emit.function(), is_refused("inside a region"));

    TestBuilder b;
    b.store(b.add_memory({ir::Space::Block, 1, 0, true}), b.i32(0), b.i32(1));
    EXPECT_THAT(b.function(), is_refused("read-only"));
}

} // namespace
} // namespace pxw::test
