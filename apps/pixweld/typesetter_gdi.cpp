// Windows sets text itself. Its libraries are loaded late, since user32 is slow to start.
#ifdef _WIN32
#undef NOGDI
#include "errors.h"
#include "typesetter.h"

#include <algorithm>

#include <windows.h>

namespace cli {
namespace {

template <typename Function> Function system_function(const wchar_t* library, const char* name) {
    const HMODULE module = LoadLibraryExW(library, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
    const FARPROC address = module != nullptr ? GetProcAddress(module, name) : nullptr;
    if (address == nullptr) {
        fail(PXW_ERROR_FILE, "labels need {}, which this Windows lacks; give --no-labels", name);
    }
    return reinterpret_cast<Function>(reinterpret_cast<void*>(address));
}

#define PXW_LOAD(library, name)                                                                    \
    decltype(&::name) name = system_function<decltype(&::name)>(library, #name)

struct GdiApi {
    PXW_LOAD(L"gdi32.dll", CreateCompatibleDC);
    PXW_LOAD(L"gdi32.dll", CreateDIBSection);
    PXW_LOAD(L"gdi32.dll", CreateFontIndirectW);
    PXW_LOAD(L"gdi32.dll", DeleteDC);
    PXW_LOAD(L"gdi32.dll", DeleteObject);
    PXW_LOAD(L"gdi32.dll", GdiFlush);
    PXW_LOAD(L"gdi32.dll", SelectObject);
    PXW_LOAD(L"gdi32.dll", SetBkMode);
    PXW_LOAD(L"gdi32.dll", SetTextColor);
    PXW_LOAD(L"user32.dll", DrawTextW);
};

/// GDI does not smooth small text, so it is drawn this many times as large, and averaged.
constexpr int oversampling = 3;

/// Bytes that are not UTF-8 become replacement characters.
std::wstring wide_text(const std::string& text) {
    const auto size = static_cast<int>(text.size());
    std::wstring wide(text.size(), L'\0');
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
    return wide;
}

TextMask averaged(const RGBQUAD* pixels, uint32_t width, uint32_t height) {
    TextMask mask = {width, height, std::vector<uint8_t>(size_t{width} * height)};
    for (size_t y = 0; y < height; ++y) {
        for (size_t x = 0; x < width; ++x) {
            int sum = 0;
            for (int i = 0; i < oversampling * oversampling; ++i) {
                const size_t row = y * oversampling + i / oversampling;
                sum += pixels[(row * width + x) * oversampling + i % oversampling].rgbGreen;
            }
            mask.coverage[y * width + x] =
                static_cast<uint8_t>(sum / (oversampling * oversampling));
        }
    }
    return mask;
}

class GdiTypesetter : public Typesetter {
public:
    TextMask set(const std::string& text, const TextStyle& style, uint32_t width,
                 uint32_t most_height) override {
        // An object cannot be deleted while a device context holds it, so these two outlive that.
        const Object font = font_for(style);
        Object bitmap(nullptr, api_.DeleteObject);
        const std::unique_ptr<HDC__, decltype(api_.DeleteDC)> painter(
            api_.CreateCompatibleDC(nullptr), api_.DeleteDC);
        api_.SelectObject(painter.get(), font.get());

        const std::wstring wide = wide_text(text);
        const UINT flags = DT_WORDBREAK | DT_EDITCONTROL | DT_NOPREFIX | DT_END_ELLIPSIS |
                           (style.is_centered ? DT_CENTER : DT_LEFT);
        const LONG large_width = static_cast<LONG>(width) * oversampling;
        const auto height_of = [&](const wchar_t* lines) {
            RECT area = {0, 0, large_width, 0};
            const int large = api_.DrawTextW(painter.get(), lines, -1, &area, flags | DT_CALCRECT);
            return static_cast<uint32_t>((large + oversampling - 1) / oversampling);
        };
        const uint32_t height =
            std::max(height_of(L"x"), std::min(height_of(wide.c_str()), most_height));
        RECT area = {0, 0, large_width, static_cast<LONG>(height) * oversampling};

        BITMAPINFO format = {};
        format.bmiHeader.biSize = sizeof format.bmiHeader;
        format.bmiHeader.biWidth = area.right;
        format.bmiHeader.biHeight = -area.bottom; // From the top down.
        format.bmiHeader.biPlanes = 1;
        format.bmiHeader.biBitCount = 32;
        void* pixels = nullptr;
        bitmap.reset(
            api_.CreateDIBSection(painter.get(), &format, DIB_RGB_COLORS, &pixels, nullptr, 0));
        if (!font || !bitmap) {
            fail(PXW_ERROR_FILE, "Windows cannot draw the labels; give --no-labels");
        }
        api_.SelectObject(painter.get(), bitmap.get());
        api_.SetBkMode(painter.get(), TRANSPARENT);
        api_.SetTextColor(painter.get(), RGB(255, 255, 255));
        api_.DrawTextW(painter.get(), wide.c_str(), -1, &area, flags);
        api_.GdiFlush();
        return averaged(static_cast<const RGBQUAD*>(pixels), width, height);
    }

private:
    using Object = std::unique_ptr<void, decltype(GdiApi::DeleteObject)>;

    [[nodiscard]] Object font_for(const TextStyle& style) const {
        LOGFONTW font = {};
        font.lfHeight = -static_cast<LONG>(style.size) * oversampling;
        font.lfWeight = style.is_bold ? FW_BOLD : FW_NORMAL;
        font.lfCharSet = DEFAULT_CHARSET;
        font.lfQuality = ANTIALIASED_QUALITY;
        font.lfPitchAndFamily = VARIABLE_PITCH | FF_SWISS;
        std::ranges::copy(L"Segoe UI", font.lfFaceName);
        return {api_.CreateFontIndirectW(&font), api_.DeleteObject};
    }

    GdiApi api_;
};

} // namespace

std::unique_ptr<Typesetter> open_typesetter() { return std::make_unique<GdiTypesetter>(); }

} // namespace cli
#endif
