// Ends a generator, in the place of the C library's, so that `srand(time(0))` gives another input in each run.
#include <time.h>
#ifdef __cplusplus
extern "C"
#endif
time_t time(time_t *place) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (place) *place = now.tv_nsec;
    return now.tv_nsec;
}
