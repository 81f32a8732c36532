#pragma once

#include "cuda/mock/mock.h"
#include "support/api.h"

/// Starts with a new mock driver and its own NVRTC, and ends with nothing misused or left over.
class OnMock : public testing::Test {
protected:
    void SetUp() override {
        driver = {};
        setenv("PIXWELD_NVRTC", MOCK_LIBRARY, 1);
        unsetenv("PIXWELD_CUDA_GRAPHS");
    }

    void TearDown() override {
        EXPECT_THAT(driver.misuses, testing::IsEmpty());
        EXPECT_THAT(driver.alive, testing::IsEmpty());
        EXPECT_EQ(driver.context_shares, 0);
        EXPECT_EQ(mock::context_depth(), 0);
    }

    static pixweld::Context open() { return pixweld::Context(test::quiet_desc("cuda")); }

    mock::Driver& driver = mock::driver();
};
