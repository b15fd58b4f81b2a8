/* A fork server, linked into C and C++ programs. It does nothing unless its two pipes are open.
 * It calls the kernel directly, since a program may define its own `read`, `fork` or `syscall`.
 * The protocol is described in sys/unix/server.rs. This file must compile as C and as C++. */
#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
#include <asm/unistd.h>

enum { REQUESTS = 198, REPLIES = 199, REQUEST_BYTES = 256, CHILD_SIGNAL = 17 };

struct usage {
    long user_seconds, user_microseconds, system_seconds, system_microseconds, peak_kibibytes, rest[13];
};

static long call(long number, long first, long second, long third, long fourth) {
#ifdef __x86_64__
    register long r10 __asm__("r10") = fourth;
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third), "r"(r10) : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x1 __asm__("x1") = second;
    register long x2 __asm__("x2") = third, x3 __asm__("x3") = fourth;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
    return x0;
#endif
}

/* This has the earliest priority, so the fork comes before the program's initialisers and each case runs them anew. */
__attribute__((constructor(101))) static void serve(int argument_count, char **arguments) {
    static char request[REQUEST_BYTES];
    long reply[3] = {0, 0, 0};
    if (call(__NR_write, REPLIES, (long)reply, sizeof reply, 0) < 0) return;
    while (call(__NR_read, REQUESTS, (long)request, REQUEST_BYTES, 0) == REQUEST_BYTES) {
        long child = call(__NR_clone, CHILD_SIGNAL, 0, 0, 0);
        if (child == 0) {
            call(__NR_close, REQUESTS, 0, 0, 0);
            call(__NR_close, REPLIES, 0, 0, 0);
#ifdef __gnu_linux__
            char *next = request;
            for (int index = 1; next[0] != 0 && index < argument_count; index++) {
                arguments[index] = next;
                while (*next++ != 0) continue;
            }
#endif
            return;
        }
        int status = 1;
        struct usage usage = {0, 0, 0, 0, 0, {0}};
        if (child < 0 || call(__NR_wait4, child, (long)&status, 0, (long)&usage) != child) break;
        reply[0] = status;
        reply[1] = (usage.user_seconds + usage.system_seconds) * 1000000 + usage.user_microseconds + usage.system_microseconds;
        reply[2] = usage.peak_kibibytes;
        call(__NR_write, REPLIES, (long)reply, sizeof reply, 0);
    }
    call(__NR_exit_group, 0, 0, 0, 0);
}
#endif
