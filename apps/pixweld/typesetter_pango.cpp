// Pango shapes any script, and finds a font for each character. The few calls that are needed are
// declared here, so that no build needs its headers.
#ifndef _WIN32
#include "console.h"
#include "errors.h"
#include "replace_all.h"
#include "typesetter.h"

#include <algorithm>

#include <dlfcn.h>

namespace cli {
namespace {

#ifdef __APPLE__
constexpr const char* pango_library = "libpangocairo-1.0.0.dylib";
#else
constexpr const char* pango_library = "libpangocairo-1.0.so.0";
#endif

constexpr int pango_scale = 1024;
constexpr int pango_wrap_word_char = 2;
constexpr int pango_ellipsize_end = 3;
constexpr int cairo_format_a8 = 2;

/// It stays loaded, since GLib cannot be unloaded.
void* load_pango() {
    void* library = dlopen(pango_library, RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr) {
        fail(PXW_ERROR_FILE,
             "labels need Pango, which cannot be loaded ({}); install it (libpangocairo-1.0-0 on "
             "Debian), or give --no-labels",
             dlerror());
    }
    return library;
}

/// Cairo's and GLib's functions are found through Pango, which needs them.
struct PangoApi {
    struct Symbol {
        void* address;
        template <typename Function> operator Function*() const {
            return reinterpret_cast<Function*>(address);
        }
    };

    [[nodiscard]] Symbol find(const char* name) const {
        void* address = dlsym(library, name);
        if (address == nullptr) {
            fail(PXW_ERROR_FILE, "labels need a newer Pango, with {}; or give --no-labels", name);
        }
        return {address};
    }

    void* library = load_pango();

    char* (*make_valid)(const char*, ptrdiff_t) = find("g_utf8_make_valid");
    void (*free_text)(void*) = find("g_free");
    void (*unref)(void*) = find("g_object_unref");

    void* (*default_font_map)() = find("pango_cairo_font_map_get_default");
    void* (*new_context)(void*) = find("pango_font_map_create_context");
    void* (*new_font)(const char*) = find("pango_font_description_from_string");
    void (*free_font)(void*) = find("pango_font_description_free");
    void* (*load_font)(void*, void*) = find("pango_context_load_font");
    void* (*new_layout)(void*) = find("pango_layout_new");
    void (*set_font)(void*, void*) = find("pango_layout_set_font_description");
    void (*set_text)(void*, const char*, int) = find("pango_layout_set_text");
    void (*set_width)(void*, int) = find("pango_layout_set_width");
    void (*set_height)(void*, int) = find("pango_layout_set_height");
    void (*set_wrap)(void*, int) = find("pango_layout_set_wrap");
    void (*set_ellipsize)(void*, int) = find("pango_layout_set_ellipsize");
    void (*set_alignment)(void*, int) = find("pango_layout_set_alignment");
    void (*set_auto_direction)(void*, int) = find("pango_layout_set_auto_dir");
    void (*get_size)(void*, int*, int*) = find("pango_layout_get_pixel_size");
    int (*count_unknown_glyphs)(void*) = find("pango_layout_get_unknown_glyphs_count");
    void (*show_layout)(void*, void*) = find("pango_cairo_show_layout");

    void* (*new_surface)(uint8_t*, int, int, int,
                         int) = find("cairo_image_surface_create_for_data");
    void (*free_surface)(void*) = find("cairo_surface_destroy");
    void* (*new_painter)(void*) = find("cairo_create");
    void (*free_painter)(void*) = find("cairo_destroy");
};

class PangoTypesetter : public Typesetter {
public:
    PangoTypesetter() : context_(api_.new_context(api_.default_font_map()), api_.unref) {
        const Owned font(api_.load_font(context_.get(), font_for({12}).get()), api_.unref);
        if (!font) {
            fail(PXW_ERROR_FILE, "labels need a font, and none was found; install one "
                                 "(fonts-dejavu-core on Debian), or give --no-labels");
        }
    }

    TextMask set(const std::string& text, const TextStyle& style, uint32_t width,
                 uint32_t most_height) override {
        const Owned layout = lay_out(text, style, width, most_height);
        if (!has_warned_ && api_.count_unknown_glyphs(layout.get()) != 0) {
            report_warning(fmt::format("no installed font has all the characters of '{}'", text));
            has_warned_ = true;
        }
        int height = 0;
        api_.get_size(layout.get(), nullptr, &height);
        const uint32_t stride = (width + 3) / 4 * 4; // As Cairo needs.
        TextMask mask = {stride, static_cast<uint32_t>(height), {}};
        mask.coverage.resize(size_t{stride} * mask.height);
        const Owned surface(api_.new_surface(mask.coverage.data(), cairo_format_a8,
                                             static_cast<int>(width), height,
                                             static_cast<int>(stride)),
                            api_.free_surface);
        const Owned painter(api_.new_painter(surface.get()), api_.free_painter);
        api_.show_layout(painter.get(), layout.get());
        return mask;
    }

private:
    using Owned = std::unique_ptr<void, void (*)(void*)>;

    [[nodiscard]] Owned font_for(const TextStyle& style) const {
        const std::string name =
            fmt::format("sans-serif {}{}px", style.is_bold ? "Bold " : "", style.size);
        return {api_.new_font(name.c_str()), api_.free_font};
    }

    [[nodiscard]] Owned lay_out(const std::string& text, const TextStyle& style, uint32_t width,
                                uint32_t most_height) const {
        // With a zero-width space, a long name breaks between its words.
        const std::string breakable = replace_all(text, "_", "_\u200B");
        const Owned valid(api_.make_valid(breakable.c_str(), -1), api_.free_text);
        Owned layout(api_.new_layout(context_.get()), api_.unref);
        api_.set_font(layout.get(), font_for(style).get());
        api_.set_text(layout.get(), static_cast<const char*>(valid.get()), -1);
        api_.set_width(layout.get(), static_cast<int>(width) * pango_scale);
        api_.set_height(layout.get(), static_cast<int>(most_height) * pango_scale);
        api_.set_wrap(layout.get(), pango_wrap_word_char);
        api_.set_ellipsize(layout.get(), pango_ellipsize_end);
        api_.set_alignment(layout.get(), style.is_centered ? 1 : 0);
        api_.set_auto_direction(layout.get(), 0); // Or an Arabic name would go to the far edge.
        return layout;
    }

    PangoApi api_;
    Owned context_;
    bool has_warned_ = false;
};

} // namespace

std::unique_ptr<Typesetter> open_typesetter() { return std::make_unique<PangoTypesetter>(); }

} // namespace cli
#endif
