// An input is a line of fields and then a file. The readers are called directly, since the C
// interface would copy the file into a string that has room after its end.
#include "core/error.h"
#include "fuzz/checks.h"
#include "fuzz/fields.h"
#include "fuzz/targets.h"
#include "tables/color_table.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace fuzz {
namespace {

namespace tables = pxw::tables;
using Entries = std::vector<std::array<float, 4>>;

Entries entries_of(const pxw::SharedPicture& picture) {
    Entries entries(picture ? picture->size.pixels() : 0);
    for (size_t i = 0; i < entries.size(); ++i) {
        std::memcpy(&entries[i], &picture->pixels.at(i * sizeof entries[i]), sizeof entries[i]);
        expect(std::ranges::all_of(entries[i], [](float v) { return std::isfinite(v); }),
               "finite entries");
    }
    return entries;
}

void expect_usable(const tables::ColorTable& table) {
    expect(table.curves || table.cube, "a table");
    expect(!table.curves || entries_of(table.curves).size() >= 2, "two entries in a curve");
    for (const tables::Domain& domain : {table.curves_domain, table.cube_domain}) {
        for (size_t i = 0; i < domain.low.size(); ++i) {
            const float scale = 1 / (domain.high[i] - domain.low[i]);
            expect(std::isfinite(scale) && scale > 0, "a domain that can be divided by");
        }
    }
    if (!table.cube) {
        return;
    }
    const uint32_t side = table.cube->size.width;
    expect(side >= 2 && table.cube->size.height == side * side, "a cube");
    const Entries entries = entries_of(table.cube);
    std::string text;
    try {
        text = tables::write_cube(entries, side, "");
    } catch (const pxw::Error&) {
        return; // Video range can take an entry past what the format holds.
    }
    const Entries copy = entries_of(tables::read_cube("copy", text).cube);
    for (size_t i = 0; i < 4 * entries.size(); ++i) {
        expect(std::abs(entries[i / 4][i % 4] - copy.at(i / 4)[i % 4]) <= 1e-6,
               "the same cube, to six decimals, when it is written and read");
    }
}

void expect_usable(const std::array<std::vector<double>, 4>& curves) {
    for (const std::vector<double>& points : curves) {
        expect(points.size() >= 4 && points.size() <= 2 * tables::limit::acv_points &&
                   std::ranges::min(points) >= 0 && std::ranges::max(points) <= 1,
               "a curve of points from 0 to 1");
    }
}

/// The bytes are repeated to fill the picture.
void try_picture(const Fields& fields, std::string_view bytes) {
    constexpr pxw_format orders[] = {PXW_RGBA, PXW_BGRA, PXW_ARGB, PXW_RGB, PXW_BGR, PXW_GRAY};
    constexpr pxw_format samples[] = {PXW_U8, PXW_U16, PXW_F16, PXW_F32};
    const auto side = [&](const char* key) { return std::clamp(fields.number(key), 1U, 32U); };
    pxw::ConstantPicture picture({side("width"), side("height")},
                                 orders[fields.number("order") % std::size(orders)] |
                                     samples[fields.number("sample") % std::size(samples)]);
    for (size_t i = 0; i < picture.pixels.size() && !bytes.empty(); ++i) {
        picture.pixels[i] = static_cast<std::byte>(bytes[i % bytes.size()]);
    }
    const auto layout = static_cast<tables::ImageLayout>(fields.number("layout") % 3);
    expect(tables::read_table_image("table", picture, layout).cube->size.pixels() ==
               picture.size.pixels(),
           "an entry for each pixel");
}

} // namespace

bool color_table(std::string_view input) {
    const Fields fields(take_until(input, '\n'));
    const std::vector<char> exact(input.begin(), input.end());
    const std::string_view file(exact.data(), exact.size());
    const std::string type = fields.text("type");
    try {
        if (type == "picture") {
            try_picture(fields, file);
        } else if (type == "acv") {
            expect_usable(tables::read_acv("table", file));
        } else if (type == "3dl") {
            const uint32_t depth = fields.number("depth") % (tables::limit::depth + 1);
            expect_usable(tables::read_3dl("table", file, depth));
        } else {
            expect_usable(tables::read_cube("table", file));
        }
        return true;
    } catch (const pxw::Error& error) {
        expect((error.status() == PXW_ERROR_FILE || error.status() == PXW_ERROR_LIMIT) &&
                   std::string_view(error.what()).starts_with("table:"),
               std::string("a refusal that names the file, not: ") + error.what());
        return false;
    }
}

} // namespace fuzz
