// The qualifiers in each place that they may stand, and what is inferred without them.
#include <stdio.h>

typedef private int secret_t;
struct account { open int id; private long balance; int visits; };

input private int deposit;
open int audits = 1;

static private long after(private const long *balance, open int years) { return *balance + years; }
static open int count(open int *counter) { return ++*counter; }
static int twice(int x) { return 2 * x; }

int main(void) {
    struct account account = {7, 100, 0};
    account.balance += deposit;
    account.visits++;
    secret_t hidden = (private int)account.id;
    int scratch = twice(deposit);
    printf("%d\n", scratch);
    scratch = twice(account.visits);
    int open shown = (open int)scratch + count(&audits);
    if (deposit > 0) {
        open int local = shown;
        hidden += ++local;
    }
    printf("%ld %d %d\n", after(&account.balance, shown), hidden, shown);
    return 0;
}
