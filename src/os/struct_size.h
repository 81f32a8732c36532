// How each of the libraries takes a struct that another release's header may have declared.
#pragma once

#include <pixweld/pixweld.h>

#include <algorithm>
#include <functional>
#include <string>

namespace pxw::os {

/// `Error` is the library's own exception, made of a status and a message.
template <typename Error, typename T> void check_struct_size(const T& given, const char* name) {
    constexpr uint32_t far_above_any_struct = 4096;
    if (given.struct_size < sizeof(T) || given.struct_size > far_above_any_struct) {
        throw Error(PXW_ERROR_ARGUMENT, std::string("'") + name + "' has a struct_size of " +
                                            std::to_string(given.struct_size) +
                                            ", and should have " + std::to_string(sizeof(T)) +
                                            ": start from PXW_INIT");
    }
}

/// A newer header's struct is accepted as long as the fields that are unknown here are unused.
template <typename Error, typename T> void check_struct(const T& given, const char* name) {
    check_struct_size<Error>(given, name);
    const auto* bytes = reinterpret_cast<const unsigned char*>(&given);
    if (std::any_of(bytes + sizeof(T), bytes + given.struct_size, std::identity())) {
        throw Error(PXW_ERROR_UNSUPPORTED, std::string("'") + name +
                                               "' sets a field that pixweld " + pxw_version() +
                                               " does not have");
    }
}

} // namespace pxw::os
