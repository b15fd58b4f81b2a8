// Appended to a generator to replace the C library's `time`, so that `srand(time(0))` gives a new input in each run.
#include <time.h>
#ifdef __cplusplus
extern "C"
#endif
time_t time(time_t *result) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (result) *result = now.tv_nsec;
    return now.tv_nsec;
}
