// Preloaded into the daemon, it counts the work of the threads that serve calls, in the file that WORK_COUNTS names.
// Nearly every loop in Rust allocates or compares bytes, and unlike time, these counts don't depend on the machine's load.

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { ALLOCATIONS, BYTES, COMPARISONS, KINDS };

extern void *__libc_malloc(size_t);
extern void *__libc_calloc(size_t, size_t);
extern void *__libc_realloc(void *, size_t);

static uint64_t *counts;
static __thread __attribute__((tls_model("initial-exec"))) unsigned events, serves;

__attribute__((constructor)) static void open_counts(void) {
    const char *path = getenv("WORK_COUNTS");
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0) return;
    void *mapped = mmap(NULL, KINDS * sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapped != MAP_FAILED) counts = mapped;
}

static void count(int kind, uint64_t amount) {
    // A thread gets its name soon after its start.
    if (events < 64) {
        char name[16] = "";
        prctl(PR_GET_NAME, name);
        serves = strcmp(name, "serve") == 0;
        events++;
    }
    if (counts && serves) __atomic_fetch_add(&counts[kind], amount, __ATOMIC_RELAXED);
}

static void count_allocation(size_t bytes) {
    count(ALLOCATIONS, 1);
    count(BYTES, bytes);
}

void *malloc(size_t bytes) {
    count_allocation(bytes);
    return __libc_malloc(bytes);
}

void *calloc(size_t items, size_t size) {
    count_allocation(items * size);
    return __libc_calloc(items, size);
}

void *realloc(void *old, size_t bytes) {
    count_allocation(bytes);
    return __libc_realloc(old, bytes);
}

int memcmp(const void *one, const void *other, size_t length) {
    count(COMPARISONS, 1);
    const unsigned char *left = one, *right = other;
    for (size_t at = 0; at < length; at++) {
        if (left[at] != right[at]) return left[at] - right[at];
    }
    return 0;
}

int bcmp(const void *one, const void *other, size_t length) {
    return memcmp(one, other, length);
}
