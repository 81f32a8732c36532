#include "graph/load_table.h"

#include "core/error.h"
#include "tables/color_table.h"

#include <algorithm>

namespace pxw::graph {
namespace {

/// Empty for a picture of either layout.
std::string table_format(const Load& load, bool is_file) {
    const std::vector<std::string> known = {"cube", "3dl", "hald", "gpuimage"};
    if (const std::optional<std::string> format = load.option("format")) {
        if (std::ranges::count(known, *format) == 0) {
            fail(PXW_ERROR_PARAMETER, "a table's format is one of {}, and not '{}'{}",
                 join(known, ", "), *format, did_you_mean(*format, known));
        }
        return *format;
    }
    const std::string extension = is_file ? load.extension() : ".cube";
    return extension == ".cube" || extension == ".3dl" ? extension.substr(1) : "";
}

uint32_t table_depth(const Load& load, const std::string& format) {
    const std::optional<std::string> text = load.option("depth");
    if (text && format != "3dl") {
        fail(PXW_ERROR_PARAMETER, "'depth' is only for a .3dl table");
    }
    glsl::Parameter depth;
    depth.variable.scalar = ir::Type::I32;
    depth.limits = {1, tables::limit::depth};
    return about([] { return std::string("depth"); },
                 [&] { return text ? static_cast<uint32_t>(parse_value(depth, *text)[0]) : 0; });
}

tables::ColorTable read_table(const Load& load) {
    const bool is_file = load.option("file").has_value();
    const std::string format = table_format(load, is_file);
    const uint32_t depth = table_depth(load, format);
    if (format == "cube") {
        return tables::read_cube(load.name, load.bytes);
    }
    if (format == "3dl") {
        return tables::read_3dl(load.name, load.bytes, depth);
    }
    if (!is_file) {
        fail(PXW_ERROR_PARAMETER, "a table in a string is a cube or a 3dl; a picture needs a file");
    }
    if (format.empty() && load.extension() == ".acv") {
        fail(PXW_ERROR_FILE, "{}: for Photoshop curves, write tone_curve=file=PATH", load.name);
    }
    // Every picture's header has a zero byte.
    if (format.empty() && load.bytes.find('\0') == std::string::npos) {
        fail(PXW_ERROR_FILE,
             "{}: not a picture, nor named .cube or .3dl; if it is one of those, say so with "
             "format=cube or format=3dl",
             load.name);
    }
    using tables::ImageLayout;
    return tables::read_table_image(load.name, load.scope.registry().images.load(load.name),
                                    format.empty()     ? ImageLayout::Unknown
                                    : format == "hald" ? ImageLayout::Hald
                                                       : ImageLayout::GpuImage);
}

} // namespace

std::shared_ptr<Filter> load_lut(const Load& load) {
    const tables::ColorTable table = read_table(load);
    std::shared_ptr<Filter> filter =
        with_defaults(*find_built_in("lut", load.scope.registry().cache), {});
    filter->family = "color";
    filter->program.internal = false;
    filter->pictures = {table.curves, table.cube};
    Node& reader = filter->body.node(0);
    const auto set = [&](std::string_view key, const tables::Rgb& color) {
        reader.set(reader.parameter_index(key), Numbers(color.begin(), color.end()));
    };
    set("curves_min", table.curves_domain.low);
    set("curves_max", table.curves_domain.high);
    set("cube_min", table.cube_domain.low);
    set("cube_max", table.cube_domain.high);
    return filter;
}

std::shared_ptr<Filter> load_tone_curve(const Load& load) {
    const std::array<Numbers, 4> curves = tables::read_acv(load.name, load.bytes);
    return with_defaults(*find_built_in("tone_curve"), {{"rgb_composite_control_points", curves[0]},
                                                        {"red_control_points", curves[1]},
                                                        {"green_control_points", curves[2]},
                                                        {"blue_control_points", curves[3]}});
}

} // namespace pxw::graph
