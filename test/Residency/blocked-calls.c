// Threads wait in the kernel on memory that a region's range takes in.
// RUN: accc -O1 %s -o %t -pthread
// RUN: %resident ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --implicit-check-not='residency off'
// CHECK: launch kernel {{.*}} device=0
// CHECK: text 262143, message 20, sum 60000
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { N = 30000, TEXT = 1 << 18, PARTS = 5, WAITERS = 4 };

static struct arena {
  int counts[N];
  _Alignas(4096) pthread_mutex_t held;
  _Alignas(4096) pthread_mutex_t guard;
  _Alignas(4096) pthread_cond_t changed;
  _Alignas(4096) char message[PARTS][4096], text[TEXT];
} *all;
static int ready, received, ends[2], sockets[2];

static void *lock(void *unused) { return pthread_mutex_lock(&all->held), unused; }

static void *await(void *unused) {
  pthread_mutex_lock(&all->guard);
  while (!ready)
    pthread_cond_wait(&all->changed, &all->guard);
  return unused;
}

static void *print(void *unused) {
  FILE *out = fdopen(ends[1], "w");
  return fputs(all->text, out), fclose(out), unused;
}

static void *receive(void *unused) {
  char name[128], control[128];
  struct iovec parts[PARTS];
  for (int i = 0; i < PARTS; i++)
    parts[i] = (struct iovec){all->message[i], 4};
  received = recvmsg(sockets[0], &(struct msghdr){name, sizeof name, parts, PARTS, control, sizeof control}, 0);
  return unused;
}

static void ignore(int number) {}

// Only the allocation bounds it.
static void count(int *counts, const int *at) {
#pragma acc region
  for (int i = 0; i < N; i++)
    counts[at[i]]++;
}

int main(void) {
  int *at = malloc(N * sizeof *at), text = 0, sum = 0;
  for (int i = 0; i < N; i++)
    at[i] = i * 7 % N;
  all = memset(aligned_alloc(4096, sizeof *all), 0, sizeof *all);
  memset(all->text, 'x', TEXT - 1);
  if (pipe(ends) || socketpair(AF_UNIX, SOCK_DGRAM, 0, sockets))
    return 1;
  signal(SIGUSR1, ignore);
  pthread_mutex_lock(&all->held);
  pthread_t threads[WAITERS];
  void *(*const waits[])(void *) = {lock, await, print, receive};
  for (int i = 0; i < WAITERS; i++)
    pthread_create(&threads[i], 0, waits[i], 0);
  usleep(100000);
  count(all->counts, at), count(all->counts, at);
  // The kernel starts their calls again.
  for (int i = 0; i < WAITERS; i++)
    pthread_kill(threads[i], SIGUSR1);
  usleep(100000);
  char buffer[4096] = "";
  send(sockets[1], buffer, 20, 0);
  for (long bytes; (bytes = read(ends[0], buffer, sizeof buffer)) > 0;)
    text += bytes;
  pthread_mutex_unlock(&all->held);
  pthread_mutex_lock(&all->guard), ready = 1, pthread_cond_signal(&all->changed), pthread_mutex_unlock(&all->guard);
  for (int i = 0; i < WAITERS; i++)
    pthread_join(threads[i], 0);
  for (int i = 0; i < N; i++)
    sum += all->counts[i];
  printf("text %d, message %d, sum %d\n", text, received, sum);
}
