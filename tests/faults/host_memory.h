#pragma once

#include <functional>
#include <string>
#include <vector>

/// This program has an operator new and a pthread_create of its own, which obey Fault::HostMemory
/// where pixweld's own code calls them.
namespace test::host_memory {

/// Those of operator new: all of them, or those that pixweld's library asked for itself.
int64_t blocks_alive();
int64_t pixwelds_blocks_alive();

/// Runs `body`, and gives the numbers of the chances that can fail: all, or each site's first.
std::vector<int64_t> find_chances(const std::function<void()>& body, bool wants_all);
/// Where the fault first struck.
std::string place_of_fault();

} // namespace test::host_memory
