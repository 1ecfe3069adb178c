/* When this is preloaded, the wall clock runs an hour ahead for as long as the file "suspended" exists. To a program,
 * that looks like a suspend of an hour, during which the monotonic clock stands still. */
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name) */
int clock_gettime(clockid_t clock, struct timespec* time) {
  const int result = (int)syscall(SYS_clock_gettime, clock, time);
  if (result == 0 && clock == CLOCK_REALTIME && access("suspended", F_OK) == 0) time->tv_sec += 3600;
  return result;
}
