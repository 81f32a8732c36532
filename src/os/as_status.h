#pragma once

#include <pixweld/pixweld.hpp>

#include <filesystem>

namespace pxw::os {

/// For a C function or a callback that is written with the C++ wrapper: no exception may leave it.
template <typename Work> pxw_status as_status(const Work& work) noexcept {
    try {
        work();
        return PXW_OK;
    } catch (const pixweld::Error& error) {
        return pxw_fail(error.status(), error.what());
    } catch (const std::bad_alloc&) {
        return pxw_fail(PXW_ERROR_MEMORY, "out of memory");
    } catch (const std::filesystem::filesystem_error& error) {
        return pxw_fail(PXW_ERROR_FILE, error.what());
    } catch (const std::exception& error) {
        return pxw_fail(PXW_ERROR_INTERNAL, error.what());
    } catch (...) {
        return pxw_fail(PXW_ERROR_INTERNAL, "a callback threw an exception");
    }
}

} // namespace pxw::os
