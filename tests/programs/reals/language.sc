#pragma secc precision 32
#include <stdio.h>
#include <stdlib.h>

input private double x[5];
input open double y[5];

struct point { int id; double at[2]; float weight; };
static const double kThird = 1.0 / 3;
struct point origin = {1, {-0.5, 2e12}, kThird * 1.5};
double table[] = {0.25, -1e3, 0x1.8p1, 7};
int sized[(int)2.9];

static double power(double base, int n) { return n == 0 ? 1 : base * power(base, n - 1); }
static void swap(double *a, double *b) { double kept = *a; *a = *b; *b = kept; }

int main(void) {
    int whole = x[1], count = 5;
    count *= 1.5;
    double z = x[0];
    z++, z -= count, z /= 2, z *= y[0];
    printf("%d %d %.3f %d %d %zu\n", whole, count, z, !x[0], x[1] && 0.5, countof(sized));
    struct point p = origin;
    if (x[2] > 7) p.at[0] += x[3], p.weight = x[4] / 4;
    printf("%.2f %.1f %.3f %.2f\n", p.at[0], p.at[1], p.weight, table[x[0] > 1]);
    double *heap = malloc(2 * sizeof(double));
    heap[0] = power(x[0], 3), heap[1] = table[2] * y[4];
    swap(heap, heap + 1);
    printf("%.3f %.3f %.4f\n", heap[0], heap[1], x[2] / x[1]);
    printf("%d %d\n", (int)(4 * x[0] / (y[1] + 2)), x[0] / (y[1] + 2) == 0.5);
    return 0;
}
