// PageRank on a graph in compressed rows, behind bare pointers. A few pages have many links.
// scale: 8
#include "parallel.h"

typedef struct { int pages, *first, *source, *links_out; } Graph;

static double step(const Graph *g, const double *rank, double *share, double *next) {
  double stranded = 0, change = 0;
  PARALLEL(reduction(+ : stranded)) for (int p = 0; p < g->pages; p++) {
    share[p] = g->links_out[p] ? rank[p] / g->links_out[p] : 0;
    stranded += g->links_out[p] ? 0 : rank[p];
  }
  double base = (0.15 + 0.85 * stranded) / g->pages;
  PARALLEL(schedule(dynamic, 512) reduction(+ : change)) for (int p = 0; p < g->pages; p++) {
    double sum = 0;
    for (int k = g->first[p]; k < g->first[p + 1]; k++) sum += share[g->source[k]];
    next[p] = base + 0.85 * sum;
    change += fabs(next[p] - rank[p]);
  }
  return change;
}

int main(int argc, char **argv) {
  int n = 50000 * SCALE, rounds = 25 * SCALE;
  Graph g = {n, malloc((n + 1) * sizeof(int)), 0, calloc(n, sizeof(int))};
  g.first[0] = 0;
  for (int p = 0; p < n; p++) g.first[p + 1] = g.first[p] + (p % 997 == 0 ? 2000 : 2 + scramble(p) % 14);
  g.source = malloc(g.first[n] * sizeof(int));
  for (int p = 0; p < n; p++)
    for (int k = g.first[p]; k < g.first[p + 1]; k++) g.links_out[g.source[k] = (p + scramble(k) % 20000) % n]++;
  double *rank = malloc(n * sizeof(double)), *next = malloc(n * sizeof(double)), *share = malloc(n * sizeof(double));
  for (int p = 0; p < n; p++) rank[p] = 1.0 / n;
  for (int round = 1; round <= rounds; round++) {
    double change = step(&g, rank, share, next), *old = rank;
    rank = next, next = old;
    if (round == 5) printf("change %.5g\n", change);
  }
  printf("ranks %.5g %.5g\n", rank[997] * n, rank[n / 3] * n);
}
