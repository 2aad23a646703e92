/* A fork-join thread pool with guided self-scheduling (Polychronopoulos and Kuck, 1987).
 *
 * The caller publishes a loop, opens the gate, and starts on the loop itself. Workers enter while the gate is
 * open. When no item is left the caller shuts the gate, and waits only for those who did enter: a worker that
 * is asleep, or has no core, delays nobody. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl*): POSIX, and Linux's affinity masks. */
#include "parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "host_openmp.h"

enum {
    SPINS = 4096,        /* About 0.1 ms, which bridges the loops of one time step. Then a thread sleeps. */
    MAX_PORTIONS = 32,   /* Of a loop. More threads than that share them. */
    MIN_STACK = 1 << 20, /* Some systems give a new thread less than a query needs. */
    CACHE_LINE = 128,    /* Or a pair of lines that are fetched together. */
};

/* The gate is one word, so that a worker enters by one compare-and-swap:
 *   bits 0 to 15, the workers inside; 16 to 31, the loop's threads, or 0 when shut; 32 to 63, its serial
 * number. */
enum { THREADS_SHIFT = 16, SERIAL_SHIFT = 32 };
#define INSIDE_MASK UINT64_C(0xffff)
#define THREADS_MASK (INSIDE_MASK << THREADS_SHIFT)
_Static_assert(PO_MAX_THREADS <= INSIDE_MASK, "a count of threads fits a field of the gate");

typedef struct parallel_loop {
    size_t threads, count, grain;
    po_loop_body *body;
    void *context;
} parallel_loop;

/* Where threads sleep until the gate changes. */
typedef struct wait_queue {
    pthread_cond_t changed;
    atomic_int sleepers;
} wait_queue;

typedef struct worker {
    struct po_team *team;
    struct worker *next;
    size_t index;
    pthread_t thread;
} worker;

typedef struct po_team {
    pid_t process;             /* The one that has the threads. */
    struct po_team *inherited; /* The team that fork() copied from the parent, without its threads. */
    atomic_bool busy;          /* Whoever sets it may write `workers` and `loop`. */
    worker *workers;           /* The highest index first. */
    bool borrows;              /* It has no workers, and runs loops on the host's OpenMP threads. */
    int spins;
    pthread_mutex_t mutex;
    wait_queue idle, joining;
    parallel_loop loop; /* With no body, it tells the workers to end. */
    _Atomic uint64_t gate;
    struct {
        char apart[CACHE_LINE]; /* Claims must not disturb each other, or those who watch the gate. */
        atomic_size_t claimed;  /* The first grain that is left. */
    } portions[MAX_PORTIONS];
} po_team;

static void relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* Returns the gate once it differs from `seen`. A sleeper is counted before its last look at the gate, and
 * wake() reads the count after the gate has changed; so one of the two notices the other. */
static uint64_t await_change(po_team *team, wait_queue *queue, uint64_t seen)
{
    uint64_t gate;
    for (int spin = 0; spin < team->spins; ++spin) {
        if ((gate = atomic_load(&team->gate)) != seen)
            return gate;
        relax();
    }
    pthread_mutex_lock(&team->mutex);
    atomic_fetch_add(&queue->sleepers, 1);
    while ((gate = atomic_load(&team->gate)) == seen)
        pthread_cond_wait(&queue->changed, &team->mutex);
    atomic_fetch_sub(&queue->sleepers, 1);
    pthread_mutex_unlock(&team->mutex);
    return gate;
}

static void wake(po_team *team, wait_queue *queue)
{
    if (atomic_load(&queue->sleepers) == 0)
        return;
    pthread_mutex_lock(&team->mutex); /* A sleeper holds it from its last look until it waits. */
    pthread_mutex_unlock(&team->mutex);
    pthread_cond_broadcast(&queue->changed);
}

static size_t portion_count(const parallel_loop *loop)
{
    return loop->threads < MAX_PORTIONS ? loop->threads : MAX_PORTIONS;
}

/* Its first grain. */
static size_t portion_start(const parallel_loop *loop, size_t portion)
{
    const size_t grains = (loop->count - 1) / loop->grain + 1, count = portion_count(loop);
    return grains / count * portion + grains % count * portion / count;
}

/* Claims ranges of the loop and does them, until none is left. A thread begins with its own portion, whose
 * data are in its core's cache from the last step, and then helps the others. A claim takes a part of what is
 * left of a portion, so that all end together. */
static void take_part(po_team *team, size_t thread)
{
    const parallel_loop loop = team->loop;
    const size_t count = portion_count(&loop), parts = 1 + 2 * loop.threads / count;
    for (size_t k = 0; k < count; ++k) {
        const size_t portion = (thread + k) % count, last = portion_start(&loop, portion + 1);
        atomic_size_t *claimed = &team->portions[portion].claimed;
        for (size_t first = atomic_load(claimed); first < last;) {
            const size_t end = first + (last - first - 1) / parts + 1;
            if (!atomic_compare_exchange_weak(claimed, &first, end))
                continue;
            const size_t start = first * loop.grain, length = (end - first) * loop.grain;
            loop.body(loop.context, start, length < loop.count - start ? start + length : loop.count, thread);
            first = atomic_load(claimed);
        }
    }
}

static void *run_worker(void *argument)
{
    const worker *self = argument;
    po_team *team = self->team;
    uint64_t gate = atomic_load(&team->gate), served = UINT64_MAX;
    for (;;) {
        if (gate >> SERIAL_SHIFT == served || self->index >= (gate & THREADS_MASK) >> THREADS_SHIFT) {
            gate = await_change(team, &team->idle, gate);
        } else if (atomic_compare_exchange_weak(&team->gate, &gate, gate + 1)) {
            if (!team->loop.body)
                return NULL;
            served = gate >> SERIAL_SHIFT;
            take_part(team, self->index);
            gate = atomic_fetch_sub(&team->gate, 1) - 1;
            if ((gate & INSIDE_MASK) == 0)
                wake(team, &team->joining);
        }
    }
}

static void take_part_in_region(void *team)
{
    take_part(team, po_openmp_thread());
}

static bool start_thread(worker *added)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    size_t stack = 0;
    if (pthread_attr_getstacksize(&attributes, &stack) != 0 || stack < MIN_STACK)
        pthread_attr_setstacksize(&attributes, MIN_STACK);
    const bool started = pthread_create(&added->thread, &attributes, run_worker, added) == 0;
    pthread_attr_destroy(&attributes);
    if (started)
        po_spread_over_places(added->thread);
    return started;
}

/* Adds workers until they and the caller are `threads`, or the system gives no more. */
static void grow_team(po_team *team, size_t threads)
{
    for (size_t index = team->workers ? team->workers->index + 1 : 1; index < threads; ++index) {
        worker *added = malloc(sizeof *added);
        if (!added)
            return;
        *added = (worker){.team = team, .next = team->workers, .index = index};
        if (!start_thread(added)) {
            free(added);
            return;
        }
        team->workers = added;
    }
}

/* The pool's team in this process, or NULL without memory. An inherited team's locks may be held by threads
 * that are gone, so it is never used. It stays allocated, since other callers may be reading its `process`.
 */
static po_team *team_of(po_thread_pool *pool)
{
    const pid_t process = getpid();
    po_team *found = atomic_load(&pool->team);
    if (found && found->process == process)
        return found;
    po_team *team = malloc(sizeof *team);
    if (!team)
        return NULL;
    const char *policy = getenv("OMP_WAIT_POLICY");
    *team = (po_team){.process = process,
                      .inherited = found,
                      .borrows = po_openmp_is_safe(),
                      .spins = policy && strcasecmp(policy, "passive") == 0 ? 0 : SPINS,
                      .mutex = PTHREAD_MUTEX_INITIALIZER,
                      .idle = {.changed = PTHREAD_COND_INITIALIZER},
                      .joining = {.changed = PTHREAD_COND_INITIALIZER}};
    if (atomic_compare_exchange_strong(&pool->team, &found, team))
        return team;
    free(team);
    return found;
}

static void open_gate(po_team *team, size_t threads)
{
    atomic_fetch_add(&team->gate, (UINT64_C(1) << SERIAL_SHIFT) + ((uint64_t)threads << THREADS_SHIFT));
    wake(team, &team->idle);
}

static void shut_gate(po_team *team)
{
    uint64_t gate = atomic_fetch_and(&team->gate, ~THREADS_MASK) & ~THREADS_MASK;
    while (gate & INSIDE_MASK)
        gate = await_change(team, &team->joining, gate);
}

static long usable_cpus(void)
{
#ifdef __linux__
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus) == 0)
        return CPU_COUNT(&cpus);
#endif
#ifdef _WIN32
    return pthread_num_processors_np();
#else
    return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

/* What OpenMP would choose. */
static size_t usual_threads(void)
{
    const char *setting = getenv("OMP_NUM_THREADS");
    const long asked = setting ? strtol(setting, NULL, 10) : 0, threads = asked > 0 ? asked : usable_cpus();
    return threads > 0 ? (size_t)threads : 1;
}

size_t po_thread_count(po_thread_pool *pool)
{
    size_t threads = pool->threads == 1 ? 1 : po_openmp_threads(pool->threads);
    if (threads == 0 && (threads = atomic_load(&pool->usual_threads)) == 0)
        atomic_store(&pool->usual_threads, threads = usual_threads());
    return threads < PO_MAX_THREADS ? threads : PO_MAX_THREADS;
}

void po_parallel_for(po_thread_pool *pool, size_t threads, size_t count, size_t grain, po_loop_body *body,
                     void *context)
{
    if (count == 0)
        return;
    const size_t grains = (count - 1) / grain + 1;
    const size_t useful = threads < grains ? threads : grains;
    po_team *team = useful > 1 ? team_of(pool) : NULL;
    if (!team || atomic_exchange(&team->busy, true)) {
        body(context, 0, count, 0);
        return;
    }
    team->loop = (parallel_loop){useful, count, grain, body, context};
    for (size_t portion = 0; portion < portion_count(&team->loop); ++portion)
        atomic_store(&team->portions[portion].claimed, portion_start(&team->loop, portion));
    if (team->borrows) { /* With all its threads, since the runtime ends those that a region leaves out. */
        po_openmp_parallel(take_part_in_region, team, threads);
    } else {
        grow_team(team, useful);
        open_gate(team, useful);
        take_part(team, 0);
        shut_gate(team);
    }
    atomic_store(&team->busy, false);
}

static void end_threads(po_team *team)
{
    team->loop.body = NULL;
    open_gate(team, PO_MAX_THREADS);
    for (const worker *each = team->workers; each; each = each->next)
        pthread_join(each->thread, NULL);
    pthread_cond_destroy(&team->idle.changed);
    pthread_cond_destroy(&team->joining.changed);
    pthread_mutex_destroy(&team->mutex);
}

void po_thread_pool_release(po_thread_pool *pool)
{
    po_team *team = atomic_exchange(&pool->team, NULL);
    if (team && team->process == getpid())
        end_threads(team);
    while (team) {
        while (team->workers) {
            worker *ended = team->workers;
            team->workers = ended->next;
            free(ended);
        }
        po_team *inherited = team->inherited;
        free(team);
        team = inherited;
    }
}
