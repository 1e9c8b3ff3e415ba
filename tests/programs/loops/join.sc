// The decade and its scans are worked out once for each person, not for each pair.
// g-calls: 324
// needs: hoist-invariants promote-accumulators
#include <stdio.h>

struct person { int id, age; };
struct claim { int id, cost; };
input private struct person people[];
input private struct claim claims[];

int main(void) {
    int count[10] = {0};
    long sum[10] = {0};
    for (int i = 0; i < countof(people); i++)
        for (int j = 0; j < countof(claims); j++)
            if (people[i].id == claims[j].id) {
                count[people[i].age / 10]++;
                sum[people[i].age / 10] += claims[j].cost;
            }
    for (int g = 0; g < 10; g++) printf("%d %ld\n", count[g], sum[g]);
}
