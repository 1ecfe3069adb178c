#include <gmock/gmock.h>

#include "platform/threads/worker_pool.h"

// The tests run on a pool of all cores, as the tools do.
int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const rdv::PoolScope pool(rdv::coreCount());
  return RUN_ALL_TESTS();
}
