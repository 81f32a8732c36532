#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pxw {

/// Compiled code that outlives the process. What load() gives is exactly what was stored.
class BinaryCache {
public:
    virtual ~BinaryCache() = default;
    /// The key must hold all that shapes the binary: source, compiler, driver and device.
    virtual std::optional<std::string> load(std::string_view key) = 0;
    virtual void store(std::string_view key, std::string_view binary) = 0;
};

} // namespace pxw
